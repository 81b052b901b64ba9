//! What is typed, and where it goes.

use super::*;

#[test]
fn saving_takes_in_what_is_being_typed() {
    let mut studio = Studio::new(FILE);
    studio.ui.get_by_role_and_label(Role::SpinButton, "rate").focus();
    studio.settle();
    studio.ui.event(egui::Event::Text("5".into()));
    studio.press(Key::S);
    assert_eq!(studio.text("jet.toml"), FILE.replace("100", "5"));
}

#[test]
fn what_is_being_typed_outlasts_a_click_on_another_part_and_closing() {
    let mut studio = Studio::new(FILE);
    studio.type_in(Role::TextInput, "name", "spray");
    studio.click("Camera");
    assert_eq!(studio.scene().emitters[0].name, "spray");
    studio.press(Key::S);
    studio.ui.state_mut().inspector.selection = Selection::Part(List::Emitter, 0);
    studio.settle();
    studio.type_in(Role::SpinButton, "rate", "10,000");
    studio.ui.state_mut().ask_to_close();
    studio.settle();
    assert_eq!(studio.scene().emitters[0].births, Births::Rate(1e4));
    assert!(studio.shows("not saved") && !studio.ui.state().may_close);
}

#[test]
fn a_colour_is_typed_in_hex_with_its_opacity_or_without() {
    let mut studio = Studio::new(FILE.replace("'#ff8000'", "[1, 1, 1, 0.001]"));
    let teal = Vec4::new(0.2, 0.6, 0.8, 0.001);
    for (typed, expected) in [
        ("3399CC", teal),
        ("#33", teal),
        ("café", teal),
        (" #f00 ", Vec4::X.with_w(0.001)),
        ("#00ff0033", Vec4::Y.with_w(0.2)),
    ] {
        studio.enter(Role::TextInput, "color in hex", typed);
        assert_eq!(studio.scene().emitters[0].color.max, expected, "{typed}");
    }
}

#[test]
fn typing_goes_to_the_key_that_it_was_typed_for() {
    let keys =
        "color_over_life = [{ time = 0, value = '#ff0000' }, { time = 1, value = '#0000ff' }]";
    let file = format!("[[emitter]]\ncount = 1\nlife = 1\n{keys}\n");
    for (role, label, typed, old, new) in [
        (Role::TextInput, "value in hex", "#00ff00", "'#ff0000'", "\"#00ff00\""),
        (Role::SpinButton, "time", "0.25", "time = 0", "time = 0.25"),
    ] {
        let mut studio = Studio::new(&file);
        studio.type_in(role, label, typed);
        studio.click("color_over_life key 1");
        studio.press(Key::S);
        assert_eq!(studio.text("jet.toml"), file.replace(old, new));
    }
}

#[test]
fn saving_takes_in_what_is_typed_in_the_same_frame() {
    let mut studio = Studio::new(FILE);
    studio.type_in(Role::TextInput, "color in hex", "#fff");
    let (key, modifiers) = (Key::S, Modifiers::COMMAND);
    let save =
        egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    studio.ui.input_mut().events.extend([egui::Event::Text("fe3".into()), save]);
    studio.settle();
    assert_eq!(studio.text("jet.toml"), FILE.replace("'#ff8000'", "\"#ffffe3\""));
}

#[test]
fn a_value_that_is_refused_says_why_and_changes_nothing() {
    let mut studio = Studio::new(FILE);
    for (role, label, typed, wanted) in [
        (Role::SpinButton, "spread", "400", "degrees from 0 to 180"),
        (Role::SpinButton, "life", "long", "a number from 0 to 1e9"),
        (Role::SpinButton, "velocity y", "inf", "a number between -1e9 and 1e9"),
        (Role::TextInput, "color in hex", "orange", "3, 4, 6 or 8 hex digits"),
    ] {
        studio.enter(role, label, typed);
        assert!(studio.shows(&format!("\"{typed}\" is refused: type {wanted}")), "{label}");
        assert!(!studio.ui.state().is_edited());
    }
    studio.enter(Role::SpinButton, "life", "3 s");
    assert!(!studio.shows("refused") && studio.scene().emitters[0].life == 3.0.into());
}
