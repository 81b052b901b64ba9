//! Invalid edits and files, and how they are shown and mended.

use super::*;

#[test]
fn an_invalid_scene_is_saved_only_when_told_and_opens_to_be_mended() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::SpinButton, "life", "1e8");
    studio.press(Key::S);
    assert_eq!(studio.text("jet.toml"), FILE);
    studio.click("Save anyway");
    let mut studio = Studio::new(studio.text("jet.toml"));
    assert!(studio.shows("jet.toml:"));
    studio.enter(Role::SpinButton, "life", "2");
    assert_eq!(studio.scene(), &Scene::parse(FILE).unwrap());
}

#[test]
fn a_fault_marks_its_part_and_its_row_until_it_is_mended() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::SpinButton, "life", "1e8");
    assert_eq!(
        ["(!) jet", "(!) life", "(!) rate", "(!) noise"].map(|mark| studio.shows(mark)),
        [true, true, false, false]
    );
    studio.press(Key::Z);
    assert!(!studio.shows("(!)"));

    studio.save_by_rename("jet.toml", format!("tick_rate = 0\n{FILE}octaves = 99\n"));
    studio.wait_for(|studio| studio.shows("(!) noise"));
    assert!(!studio.shows("(!) jet"));
    studio.click("(!) Scene");
    assert!(studio.shows("(!) tick rate"));
}

#[test]
fn a_fault_is_marked_however_its_table_is_written() {
    let [good, bad] = [1, -1].map(|life| format!("count = 1, life = {life}"));
    let lone = "[[emitter]]\ncount = 1\nlife = 1\n";
    for (text, part, row) in [
        (format!("camera = {{ eye = [0, 0, 3], fov = 500 }}\n{lone}"), "Camera", "fov"),
        (format!("camera.near = 1\nseed = 1\ncamera.fov = 500\n{lone}"), "Camera", "fov"),
        (format!("emitter = [{{ name = 'é', {good} }}, {{ {bad} }}]"), "emitter 1", "life"),
        (format!("{lone}trail.length = 1\nsize = 1\ntrail.width = -1"), "emitter 0", "trail"),
        (format!("{lone}[hdr]\nbloom = -1"), "Scene", "hdr"),
    ] {
        let mut studio = Studio::new(FILE);
        studio.save_by_rename("jet.toml", &text);
        studio.wait_for(|studio| studio.shows("(!)"));
        let is_part = |name: String| name.starts_with(&format!("(!) {part}"));
        studio.ui.get_by(|node| node.label().is_some_and(is_part)).click();
        studio.settle();
        assert!(studio.shows(&format!("(!) {row}")), "{text}");
    }
}

#[test]
fn an_unknown_key_is_removed_in_the_inspector() {
    for (old, new) in [("rate", "colour = 1\nrate"), ("value = 1", "value = 1, colour = 1")] {
        let mut studio = Studio::new(FILE);
        studio.save_by_rename("jet.toml", FILE.replace(old, new));
        studio.wait_for(|studio| studio.shows("(!) unknown key colour"));
        studio.click("remove colour");
        studio.press(Key::S);
        assert_eq!(studio.text("jet.toml"), FILE);
    }
}

#[test]
fn a_fault_of_an_edit_names_its_part_and_shows_its_line() {
    let mut studio = Studio::new(FILE);
    let document = &mut studio.ui.state_mut().document;
    let mut values = document.values.clone().unwrap();
    let code = "fn force(p: Probe) -> vec3f {\n\treturn p.speed;\n}";
    values["field"][0] = serde_json::json!({ "kind": "wgsl", "code": code });
    document.edit(&values);
    let problem = document.problem.clone().unwrap();
    assert!(
        problem.starts_with("field \"wgsl\": ") && problem.contains("\n  return p.speed;\n"),
        "{problem}"
    );
}

#[test]
fn a_file_opens_at_its_fault_and_one_that_is_not_toml_is_mended_as_text() {
    let studio = Studio::new(format!("{FILE}octaves = 99\n"));
    assert!(studio.shows("(!) octaves") && studio.shows("jet.toml:14"));

    let mut studio = Studio::new(FILE.replace("2.0", "[2.0"));
    assert!(studio.shows("not TOML") && studio.shows("jet.toml:"));
    studio.type_in(Role::MultilineTextInput, "Scene text", FILE);
    studio.ui.key_press(Key::Escape);
    studio.settle();
    studio.enter(Role::SpinButton, "rate", "7");
    studio.press(Key::S);
    assert_eq!(studio.text("jet.toml"), FILE.replace("100", "7"));
}
