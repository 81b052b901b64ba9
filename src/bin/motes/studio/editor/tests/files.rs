//! Opening, saving and reloading.

use super::*;

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let stored = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let mut studio = Studio::new(stored(FILE));
    studio.enter(Role::SpinButton, "rate", "2k");
    studio.press(Key::S);
    assert_eq!(
        std::fs::read(studio.path("jet.toml")).unwrap(),
        stored(&FILE.replace("100", "2000"))
    );
}

#[test]
fn a_file_that_is_gone_counts_as_unsaved() {
    let mut studio = Studio::new(FILE);
    std::fs::remove_file(studio.path("jet.toml")).unwrap();
    studio.wait_for(|studio| studio.ui.state().is_edited());
    studio.ui.state_mut().ask_to_close();
    studio.settle();
    studio.click("Save");
    assert_eq!(studio.text("jet.toml"), FILE);
}

#[test]
fn files_reload_and_a_broken_one_keeps_the_last_good_scene() {
    let mut studio = Studio::new(FILE);
    studio.save_by_rename("jet.toml", FILE.replace("2.0", "3"));
    studio.wait_for(|studio| studio.scene().emitters[0].life == 3.0.into());
    std::fs::write(studio.path("jet.toml"), FILE.replace("2.0", "[")).unwrap();
    studio.wait_for(|studio| studio.shows("jet.toml:"));
    assert_eq!(studio.scene().emitters[0].life, 3.0.into());

    studio.save_by_rename("jet.toml", FILE.replace("rate", "sprite = 'art/dot.png'\nrate"));
    studio.wait_for(|studio| studio.shows("there is no file"));
    std::fs::create_dir(studio.path("art")).unwrap();
    for grey in [10, 20] {
        studio.save_by_rename("art/dot.png", png(grey));
        studio.wait_for(|studio| studio.scene().emitters[0].sprite == sprite(grey));
    }
    assert!(!studio.ui.state().has_messages() && !studio.ui.state().is_edited());
}

#[test]
fn neither_edits_nor_a_change_outside_are_lost_without_a_word() {
    let (mut studio, outside) = (Studio::new(FILE), FILE.replace("100", "7"));
    studio.enter(Role::SpinButton, "life", "4");
    studio.save_by_rename("jet.toml", &outside);
    studio.press(Key::S);
    assert!(studio.shows("has changed outside since"));
    studio.click("Cancel");
    assert_eq!((studio.text("jet.toml"), studio.scene().emitters[0].life), (outside, 4.0.into()));
    studio.click("Load the file");
    assert_eq!(studio.scene().emitters[0].births, Births::Rate(7.0));
    studio.press(Key::Z);

    studio.save_by_rename("jet.toml", "# another");
    studio.ui.state_mut().ask_to_close();
    studio.settle();
    studio.click("Cancel");
    assert!(!studio.ui.state().may_close);
    studio.ui.state_mut().ask_to_close();
    studio.settle();
    ["Save", "Overwrite"].into_iter().for_each(|label| studio.click(label));
    assert!(studio.ui.state().may_close);
    assert_eq!(studio.text("jet.toml"), FILE.replace("2.0", "4"));
}

#[test]
fn dropped_files_open_and_a_scene_saved_elsewhere_finds_its_own() {
    let mut studio = Studio::new(FILE);
    std::fs::write(studio.path("dot.png"), png(30)).unwrap();
    studio.drop_file("dot.png");
    studio.ui.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    studio.settle();
    studio.enter(Role::TextInput, "File name", "deep/copy");
    assert!(studio.text("deep/copy.toml").contains("sprite = \"../dot.png\""));
    assert_eq!(Scene::load(studio.path("deep/copy.toml")).unwrap().emitters[0].sprite, sprite(30));
    assert_eq!(studio.text("jet.toml"), FILE);

    let effect = "<particleEmitterConfig><texture name='dot.png'/><maxParticles value='11'/>\
        <particleLifeSpan value='1'/><startParticleSize value='5'/></particleEmitterConfig>";
    std::fs::write(studio.path("puff.pex"), effect).unwrap();
    studio.drop_file("puff.pex");
    assert_eq!(studio.ui.state().name(), "puff.pex");
    studio.press(Key::S);
    studio.click("Save");
    assert_eq!(&Scene::load(studio.path("puff.toml")).unwrap(), studio.scene());
    assert_eq!(studio.text("puff.pex"), effect);

    studio.drop_file("dot.txt");
    assert!(studio.shows("dot.txt") && studio.ui.state().name() == "puff.toml");
    studio.press(Key::O);
    ["jet.toml", "Open"].into_iter().for_each(|label| studio.click(label));
    assert_eq!(studio.ui.state().name(), "jet.toml");
    studio.press(Key::N);
    assert!(studio.ui.state().name() == "untitled" && studio.scene().peak().alive > 0);
}
