//! The editor's panels, driven as a user drives them.

mod editing;
mod faults;
mod files;
mod listing;
mod typing;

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
        let builder = Harness::builder().with_size(vec2(340.0, 3000.0)).with_step_dt(0.05);
        let mut editor = Editor::open(name).unwrap();
        editor
            .inspector
            .listing
            .unfolded
            .extend(format::emitter_groups().map(|(heading, _)| heading));
        Self { ui: builder.build_ui_state(frame, editor), folder }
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
