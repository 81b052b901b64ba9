//! Opening, saving and reloading.

use super::*;

#[test]
fn a_file_keeps_its_line_ends_and_becomes_utf_8() {
    let text = FILE.replace('\n', "\r\n");
    let marked = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let mut studio = Studio::new(marked.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    studio.enter(Role::SpinButton, "rate", "2k");
    studio.press(Key::S);
    assert_eq!(studio.text("jet.toml"), text.replace("100", "2000"));
}

#[test]
fn quitting_by_its_shortcut_asks_about_edits() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::SpinButton, "rate", "2k");
    studio.press(Key::Q);
    assert!(studio.shows("not saved") && !studio.ui.state().may_close);
    studio.click("Discard");
    assert!(studio.ui.state().may_close);
}

#[test]
fn edits_outlive_a_crash_until_they_are_saved_or_discarded() {
    let (kept, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("jet.toml");
    std::fs::write(&path, FILE).unwrap();
    let open = || {
        let mut studio = Studio::of(&path, tempfile::tempdir().unwrap());
        studio.ui.state_mut().keep_edits_in(kept.path().into());
        studio.settle();
        studio
    };
    let copies = || kept.path().read_dir().unwrap().count();
    let crash_with = |rate| open().enter(Role::SpinButton, "rate", rate);

    crash_with("2k");
    let mut studio = open();
    studio.click("Restore them");
    assert_eq!((&studio.scene().emitters[0].births, copies()), (&Births::Rate(2000.0), 1));
    studio.press(Key::S);
    assert_eq!(
        (std::fs::read_to_string(&path).unwrap(), copies()),
        (FILE.replace("100", "2000"), 0)
    );

    crash_with("3k");
    let mut studio = open();
    studio.click("Discard them");
    studio.enter(Role::SpinButton, "rate", "4k");
    studio.press(Key::Q);
    studio.click("Discard");
    assert_eq!(copies(), 0);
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
