//! The panels, driven as a user would, with no GPU.

mod bars;
mod exporting;
mod placing;
mod running;

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use motes::glam::Vec3;
use motes::{Integrator, Mode, Time};

use super::Panels;
use crate::studio::args::ViewArgs;
use crate::studio::request::{Reading, Report, Request, Show};

const STREAM: &str = "[[emitter]]\nrate = 100\nlife = 2\n";

struct State {
    panels: Panels,
    report: Report,
    request: Option<Request>,
    folder: tempfile::TempDir,
}

type Window = Harness<'static, State>;

fn open(name: &str, scene: &str, flags: &[&str]) -> Window {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, scene).unwrap();
    let args = ViewArgs::of(&[&[path.to_str().unwrap(), "--paused"], flags].concat());
    let state =
        State { panels: args.panels().unwrap(), report: Report::default(), request: None, folder };
    let show = |ui: &mut egui::Ui, state: &mut State| {
        state.request = Some(state.panels.show(ui, &state.report))
    };
    Harness::builder()
        .with_size([800.0, 600.0])
        .allow_missing_glyphs()
        .with_step_dt(0.05)
        .with_max_steps(60)
        .build_ui_state(show, state)
}

fn request(window: &Window) -> Request {
    window.state().request.unwrap()
}

fn press(window: &mut Window, key: Key) {
    window.key_press(key);
    window.run();
}

fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run();
}

fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    window.hover_at(from);
    window.drag_at(from);
    window.hover_at(to);
    window.drop_at(to);
    window.run();
}

/// Where the ruler has `seconds`, in a scene whose loop is 4 s and whose ruler therefore 5 s.
fn on_ruler(window: &Window, seconds: f32) -> Pos2 {
    let track = window.get_by_label("Timeline").rect().shrink2(vec2(9.0, 0.0));
    track.lerp_inside(vec2(seconds / 5.0, 0.3))
}

fn scene(window: &Window) -> &motes::Scene {
    window.state().panels.editor.scene()
}

/// What the document has at `pointer`, in JSON.
fn written(window: &Window, pointer: &str) -> String {
    window
        .state()
        .panels
        .editor
        .values()
        .pointer(pointer)
        .map(ToString::to_string)
        .unwrap_or_default()
}

fn undo(window: &mut Window) {
    window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    window.run();
}

fn is_edited(window: &Window) -> bool {
    window.state().panels.editor.is_edited()
}
