//! The editor's panels, driven as a user drives them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use motes::Scene;
use motes::glam::Vec4;
use motes::scene::format::{self, Kind};
use motes::scene::{Births, Preset, Sprite};

use super::{Editor, List, Selection};

const FILE: &str = "\
# A jet

[[emitter]]
name = 'jet'   # the only one
rate = 100
life = 2.0     # seconds
velocity = [0, 1, 0]
color = '#ff8000'
size_over_life = [{ time = 0, value = 1 }, { time = 1, value = 0 }]

[[field]]
kind = 'noise'
only = ['jet']
";

struct Studio {
    ui: Harness<'static, Editor>,
    folder: tempfile::TempDir,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Studio {
    fn new(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("jet.toml"), bytes).unwrap();
        Self::of(&folder.path().join("jet.toml"), folder)
    }

    fn of(name: &Path, folder: tempfile::TempDir) -> Self {
        let frame = |ui: &mut egui::Ui, editor: &mut Editor| {
            editor.start_frame(ui.ctx());
            ui.horizontal(|ui| editor.menus(ui, |_| ()));
            editor.messages(ui);
            editor.inspector(ui);
            editor.finish_frame(ui.ctx());
        };
        let builder = Harness::builder().with_size(vec2(340.0, 2400.0)).with_step_dt(0.05);
        Self { ui: builder.build_ui_state(frame, Editor::open(name).unwrap()), folder }
    }

    fn settle(&mut self) {
        self.ui.run_steps(5);
    }

    fn scene(&self) -> &Scene {
        self.ui.state().scene()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The last of that name, which is the one in a menu or a dialog.
    #[track_caller]
    fn click(&mut self, label: &str) {
        let is_it = |name: String| name.trim_end_matches([' ', '⏵']) == label;
        let found = self.ui.get_all_by(|node| node.label().is_some_and(is_it)).last();
        found.unwrap().click();
        self.settle();
    }

    #[track_caller]
    fn type_in(&mut self, role: Role, label: &str, text: &str) {
        self.ui.get_by_role_and_label(role, label).focus();
        self.settle();
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.event(egui::Event::Text(text.into()));
        self.settle();
    }

    #[track_caller]
    fn enter(&mut self, role: Role, label: &str, text: &str) {
        self.type_in(role, label, text);
        self.ui.key_press(Key::Enter);
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.ui.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    fn drag(&mut self, from: egui::Pos2, to: egui::Pos2) {
        self.ui.hover_at(from);
        self.ui.drag_at(from);
        (1..=4_u8).for_each(|step| self.ui.hover_at(from.lerp(to, f32::from(step) / 4.0)));
        self.ui.drop_at(to);
        self.settle();
    }

    fn drop_file(&mut self, name: &str) {
        let file = Arc::new(Dropped(self.path(name)));
        self.ui.input_mut().dropped_files.push(file);
        self.settle();
    }

    fn shows(&self, words: &str) -> bool {
        self.ui.query_all_by_label_contains(words).next().is_some()
    }

    fn save_by_rename(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path("draft"), bytes).unwrap();
        std::fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    #[track_caller]
    fn wait_for(&mut self, happened: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !happened(self) {
            assert!(Instant::now() < deadline, "gave up waiting");
            std::thread::sleep(Duration::from_millis(10));
            self.ui.step();
        }
    }
}

fn png(grey: u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::GrayImage::from_pixel(2, 2, [grey].into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn sprite(grey: u8) -> Sprite {
    Sprite::from_rgba([2, 2], [grey, grey, grey, 255].repeat(4)).unwrap()
}

#[test]
fn an_edit_shows_is_undone_and_redone_and_saves_with_the_comments() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::SpinButton, "life", "3,5");
    assert_eq!(studio.scene().emitters[0].life, 3.5.into());
    studio.press(Key::Z);
    assert_eq!(studio.scene().emitters[0].life, 2.0.into());
    assert!(!studio.ui.state().is_edited());
    studio.press(Key::Y);
    studio.press(Key::S);
    assert_eq!(studio.text("jet.toml"), FILE.replace("2.0 ", "3.5 "));
    assert!(!studio.ui.state().is_edited());
    assert_eq!(studio.folder.path().read_dir().unwrap().count(), 1);
}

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
fn a_key_that_is_turned_off_and_on_has_its_value() {
    let mut studio = Studio::new(FILE.replace("value = 0 }", "value = 0.25 }"));
    let before = studio.scene().clone();
    for label in ["count", "size over life", "rate", "size over life"] {
        studio.click(label);
        studio.ui.run_steps(20);
    }
    assert_eq!(studio.scene(), &before);
}

#[test]
fn an_invalid_scene_is_saved_only_when_told_and_opens_to_be_mended() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::SpinButton, "life", "1e8");
    studio.press(Key::S);
    assert_eq!(studio.text("jet.toml"), FILE);
    studio.click("Save anyway");
    assert!(Editor::open(&studio.path("jet.toml")).is_err());
    studio.press(Key::N);
    studio.drop_file("jet.toml");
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
fn a_colour_is_typed_in_hex_and_keeps_its_opacity() {
    let mut studio = Studio::new(FILE.replace("'#ff8000'", "[1, 1, 1, 0.001]"));
    let teal = Vec4::new(0.2, 0.6, 0.8, 0.001);
    for (typed, expected) in
        [("3399CC", teal), ("#33", teal), ("café", teal), (" #f00 ", Vec4::X.with_w(0.001))]
    {
        studio.enter(Role::TextInput, "color in hex", typed);
        assert_eq!(studio.scene().emitters[0].color.max, expected, "{typed}");
    }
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
fn a_whole_drag_is_one_step_of_undo() {
    let mut studio = Studio::new(FILE);
    let rail = studio.ui.get_by_role_and_label(Role::Slider, "spread").rect();
    studio.drag(rail.left_center() + vec2(2.0, 0.0), rail.right_center() + vec2(20.0, 0.0));
    assert_eq!(studio.scene().emitters[0].spread, 180.0);
    studio.press(Key::Z);
    assert!(!studio.ui.state().is_edited());
}

#[test]
fn parts_are_added_copied_renamed_muted_and_removed() {
    let mut studio = Studio::new(FILE);
    studio.enter(Role::TextInput, "name", "spray");
    assert_eq!(studio.scene().fields[0].only, Some(vec!["spray".into()]));
    studio.click("Copy");
    studio.click("spray is on");
    let emitters = &studio.scene().emitters;
    assert_eq!(emitters[1].name, "spray 2");
    assert_eq!((emitters[0].mute, emitters[1].mute), (true, false));
    assert_eq!(emitters[1].size_over_life, emitters[0].size_over_life);
    studio.click("Up");
    assert_eq!(studio.scene().emitters[0].name, "spray 2");
    studio.click("Down");
    studio.click("Remove");
    assert_eq!(studio.scene().emitters.len(), 1);

    for (list, tagged) in [("Field", &format::FIELD), ("Collider", &format::COLLIDER)] {
        for variant in tagged.variants {
            ["Add", list, variant.name].into_iter().for_each(|label| studio.click(label));
        }
    }
    ["Add", "Emitter"].into_iter().for_each(|label| studio.click(label));
    let scene = studio.scene();
    assert_eq!((scene.emitters.len(), scene.fields.len(), scene.colliders.len()), (2, 8, 4));
    studio.click("Children of");
    studio.click("parent");
    let child = &studio.scene().emitters[1];
    assert_eq!(child.parent.as_ref().unwrap().name, "spray");
    assert_eq!(child.position, motes::glam::Vec3::ZERO.into());
    assert!(matches!(child.births, Births::Bursts { .. }) && !studio.ui.state().has_messages());
}

#[test]
fn every_key_has_a_row_and_turning_one_on_leaves_a_valid_scene() {
    let mut studio = Studio::new("[[emitter]]\nlife = 1\nrate = 9");
    format::GROUPS[1..].iter().for_each(|(heading, _)| studio.click(heading));
    let scene_keys = format::ROOT.iter().filter(|entry| {
        !matches!(entry.kind, Kind::List { .. })
            && !["format", "camera", "world"].contains(&entry.name)
    });
    for (selection, entries) in [
        (Selection::Part(List::Emitter, 0), format::EMITTER.iter().collect::<Vec<_>>()),
        (Selection::Scene, scene_keys.chain(format::WORLD).collect()),
        (Selection::Camera, format::CAMERA.iter().collect()),
    ] {
        studio.ui.state_mut().inspector.selection = selection;
        studio.settle();
        for entry in entries.into_iter().filter(|entry| entry.name != "mute") {
            let label = entry.name.replace('_', " ").replace("color", "colour");
            assert!(studio.ui.query_all_by_label(&label).next().is_some(), "{label}");
            let needs_more = ["rate", "points", "parent", "on", "max_events"].contains(&entry.name);
            if entry.presence == format::Presence::Optional && !needs_more {
                studio.click(&label);
                let editor = studio.ui.state();
                assert!(
                    editor.is_edited() && !editor.has_messages(),
                    "{label}: {:?}",
                    editor.document.problem
                );
                studio.press(Key::Z);
            }
        }
    }
}

#[test]
fn a_loop_keeps_to_whole_ticks_and_a_visited_number_keeps_its_digits() {
    let mut studio = Studio::new(FILE.replace("2.0", "2.00001"));
    studio.ui.get_by_role_and_label(Role::SpinButton, "life").focus();
    studio.settle();
    studio.ui.key_press(Key::Enter);
    studio.settle();
    assert!(!studio.ui.state().is_edited());
    ["Scene", "loop"].into_iter().for_each(|label| studio.click(label));
    studio.enter(Role::SpinButton, "loop", "1.337");
    assert_eq!(studio.scene().loop_period, Some(1.35));
}

#[test]
fn looking_at_a_preset_changes_nothing() {
    for preset in Preset::ALL {
        let mut studio = Studio::of(Path::new(preset.name()), tempfile::tempdir().unwrap());
        let scene = studio.scene().clone();
        let lengths = [scene.emitters.len(), scene.fields.len(), scene.colliders.len()];
        let parts = List::ALL.into_iter().zip(lengths);
        let parts =
            parts.flat_map(|(list, length)| (0..length).map(move |at| Selection::Part(list, at)));
        for selection in parts.chain([Selection::Scene, Selection::Camera]) {
            studio.ui.state_mut().inspector.selection = selection;
            studio.ui.run_steps(2);
        }
        assert!(!studio.ui.state().is_edited(), "{}", preset.name());
    }
}

#[test]
fn a_value_becomes_a_range_whose_ends_push_each_other() {
    let mut studio = Studio::new(FILE);
    ["form of life", "A random range"].into_iter().for_each(|label| studio.click(label));
    studio.enter(Role::SpinButton, "max", "4");
    assert_eq!(studio.scene().emitters[0].life, (2.0..=4.0).into());
    studio.enter(Role::SpinButton, "min", "5");
    assert_eq!(studio.scene().emitters[0].life, 5.0.into());
}

#[test]
fn the_keys_of_curves_and_gradients_are_dragged_added_and_removed() {
    let mut studio = Studio::new(FILE);
    let key = |studio: &Studio, name: &str| studio.ui.get_by_label(name).rect().center();
    let [first, last] =
        ["size_over_life key 0", "size_over_life key 1"].map(|name| key(&studio, name));
    studio.drag(last, first.lerp(last, 0.5));
    let moved = studio.scene().emitters[0].size_over_life[1];
    assert_eq!((moved.time, moved.value), (0.5, 0.5.into()));
    studio.ui.get_by_label("size_over_life key 0").click_secondary();
    studio.settle();
    assert_eq!(studio.scene().emitters[0].size_over_life, [moved]);

    ["form of color", "A gradient"].into_iter().for_each(|label| studio.click(label));
    studio.ui.run_steps(20);
    (0..2).for_each(|_| studio.ui.get_by_label("gradient curve").click());
    studio.settle();
    let [first, added, last] = studio.scene().emitters[0].gradient[..] else {
        panic!("no key was added")
    };
    let between: Vec4 = first.value.midpoint(last.value);
    assert!(added.time == 0.5 && added.value.abs_diff_eq(between, 0.003));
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
fn a_flipbooks_keys_start_with_values_that_work() {
    let mut studio = Studio::new("[[emitter]]\nlife = 1\nflipbook = { columns = 2, rows = 3 }");
    ["frames", "random_start"].into_iter().for_each(|label| studio.click(label));
    let book = studio.scene().emitters[0].flipbook.clone().unwrap();
    assert_eq!((book.frames, book.random_start, book.fps), (6, true, Some(0.0)));
}
