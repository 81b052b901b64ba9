//! What the user can do from a key, a menu or a button, and the help that lists it.

use egui::{Key, KeyboardShortcut, Ui};
use motes::Mode;

use crate::studio::editor;
use crate::studio::request::Show;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Play,
    StepBack,
    StepForward,
    Rewind,
    Repeat,
    /// Of the loop range: 0 is its start.
    SetEnd(usize),
    ResetRange,
    Show(Show),
    Euler,
    Outlines,
    Figures,
    KeepCamera,
    ResetCamera,
    Screenshot,
    RenderCommand,
    Help,
    Quit,
}

/// In the order of the help. None has a modifier, but for the Shift that its sign may need.
pub const KEYS: [(Action, &str, &[Key]); 20] = [
    (Action::Play, "Play or pause", &[Key::Space]),
    (Action::StepBack, "Step back", &[Key::ArrowLeft]),
    (Action::StepForward, "Step forward", &[Key::ArrowRight]),
    (Action::Rewind, "Back to the start", &[Key::R, Key::Home]),
    (Action::Repeat, "Loop", &[Key::L]),
    (Action::SetEnd(0), "Start the loop here", &[Key::A]),
    (Action::SetEnd(1), "End the loop here", &[Key::B]),
    (Action::ResetRange, "Reset the loop", &[Key::X]),
    (Action::Show(Show::One(Mode::Compute)), "Compute", &[Key::Num1]),
    (Action::Show(Show::One(Mode::ClosedForm)), "Closed form", &[Key::Num2]),
    (Action::Show(Show::Compare), "Compare", &[Key::Num3]),
    (Action::Euler, "Euler or exact steps", &[Key::E]),
    (Action::Outlines, "Outlines", &[Key::O]),
    (Action::Figures, "Cost figures", &[Key::F]),
    (Action::KeepCamera, "Use this view", &[Key::U]),
    (Action::ResetCamera, "Reset the camera", &[Key::C]),
    (Action::Screenshot, "Save a screenshot", &[Key::F12, Key::P]),
    (Action::RenderCommand, "Render command…", &[Key::M]),
    (Action::Help, "Keys and mouse", &[Key::F1, Key::Questionmark]),
    (Action::Quit, "Quit", &[Key::Q]),
];

const MOUSE: [(&str, &str); 7] = [
    ("Drag", "Orbit; in 2D, pan"),
    ("Right or Shift drag", "Pan"),
    ("Scroll", "Zoom the view or timeline"),
    ("Double click", "Reset the camera"),
    ("Drop a scene", "Open it"),
    ("Drop a sprite", "Give it to the emitter"),
    ("Ctrl +, Ctrl -", "Larger or smaller panels"),
];

impl Action {
    fn entry(self) -> (&'static str, &'static [Key]) {
        KEYS.iter()
            .find(|(own, ..)| *own == self)
            .map_or(("", &[]), |&(_, label, keys)| (label, keys))
    }

    pub fn label(self) -> &'static str {
        self.entry().0
    }

    pub fn keys(self) -> String {
        let name = |key: &Key| if *key == Key::Questionmark { "?" } else { key.name() };
        self.entry().1.iter().map(name).collect::<Vec<_>>().join(", ")
    }

    pub fn tip(self) -> String {
        format!("{} ({})", self.label(), self.keys())
    }
}

pub fn help(ui: &mut Ui) {
    let keys = KEYS.map(|(action, label, _)| (action.keys(), label));
    let named = |shortcut: &KeyboardShortcut| ui.ctx().format_shortcut(shortcut);
    let files = editor::SHORTCUTS.iter().map(|(_, label, shortcut)| (named(shortcut), *label));
    let others: Vec<_> = files.chain(MOUSE.map(|(what, does)| (what.into(), does))).collect();
    ui.heading("Keys and mouse");
    ui.columns(2, |columns| {
        for (index, (ui, rows)) in columns.iter_mut().zip([&keys[..], &others]).enumerate() {
            egui::Grid::new(("help", index)).striped(true).show(ui, |ui| {
                for (keys, does) in rows {
                    ui.strong(keys);
                    ui.label(*does);
                    ui.end_row();
                }
            });
        }
    });
}
