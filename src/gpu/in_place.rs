//! Has a stage read its uniforms where it uses them, and not from the copies that it makes at its start.
//!
//! A software driver would fetch them again for every lane and turn, so the shaders are written with
//! copies. On a GPU those outnumber the scalar registers, and spill.

/// Each private variable, and the uniform that a stage may copy into it.
const COPIES: [(&str, &str); 4] = [
    ("emitter", "parameters.emitter"),
    ("camera", "bound_camera"),
    ("look", "bound_look"),
    ("range", "bound.lone_range"),
];

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A member that `stage` or its `driven_rows` overwrite keeps to its copy, and so does a range that `is_shared`.
pub fn read_in_place(stage: &str, driven_rows: &str, is_shared: bool) -> String {
    let mut text = stage.to_owned();
    for (copy, uniform) in COPIES {
        if is_shared && copy == "range" || !stage.contains(&format!("{copy} = {uniform};")) {
            continue;
        }
        let (prefix, before) = (format!("{copy}."), std::mem::take(&mut text));
        let is_written = |member: &str| {
            let name = format!("{prefix}{member}");
            driven_rows.contains(&name) || stage.contains(&format!("{name} = "))
        };
        let mut pieces = before.split(&prefix);
        text.extend(pieces.next());
        for piece in pieces {
            let member = piece.split(|letter| !is_in_name(letter)).next().unwrap_or_default();
            let is_other = text.ends_with(|letter| is_in_name(letter) || letter == '.');
            text.extend([if is_other || is_written(member) { copy } else { uniform }, ".", piece]);
        }
    }
    text
}

#[test]
fn only_what_stays_as_the_uniform_has_it_is_read_from_there() {
    let stage = "emitter = parameters.emitter; emitter.size = emitter.fade * emitter.drag * own.emitter.fade * look.size;";
    let expected = stage.replacen("emitter.fade", "parameters.emitter.fade", 1);
    assert_eq!(read_in_place(stage, "emitter.drag.min = row;", false), expected);
}
