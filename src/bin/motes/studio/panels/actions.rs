//! What the user can do from a key, a menu or a button, and the help that lists it.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use motes::Mode;

use super::gizmo::Tool;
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
    Engine,
    Tool(Tool),
    Snap,
    Frame,
    Outlines,
    Grid,
    Overdraw,
    Figures,
    StartPage,
    Export,
    KeepCamera,
    ResetCamera,
    Screenshot,
    RenderCommand,
    Help,
    Quit,
}

/// In the order of the help.
pub const KEYS: [(Action, &str, &[Key]); 30] = [
    (Action::Tool(Tool::Move), "Move", &[Key::G]),
    (Action::Tool(Tool::Turn), "Turn", &[Key::T]),
    (Action::Tool(Tool::Size), "Size", &[Key::S]),
    (Action::Snap, "Snap", &[Key::N]),
    (Action::Frame, "Frame the selection", &[Key::Period]),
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
    (Action::Engine, "Engine", &[Key::F4]),
    (Action::Euler, "Euler or exact steps", &[Key::E]),
    (Action::Outlines, "Outlines", &[Key::O]),
    (Action::Grid, "Grid", &[Key::H]),
    (Action::Overdraw, "Overdraw", &[Key::V]),
    (Action::Figures, "Statistics", &[Key::F]),
    (Action::KeepCamera, "Use this view", &[Key::U]),
    (Action::ResetCamera, "Reset the camera", &[Key::C]),
    (Action::StartPage, "Templates", &[Key::F2]),
    (Action::Export, "Export…", &[Key::E]),
    (Action::Screenshot, "Save a screenshot", &[Key::F12, Key::P]),
    (Action::RenderCommand, "Render command…", &[Key::M]),
    (Action::Help, "Keys and mouse", &[Key::F1, Key::Questionmark]),
    (Action::Quit, "Quit", &[Key::Q]),
];

const MOUSE: [(&str, &str); 10] = [
    ("Click", "Select a part or a key"),
    ("Ctrl while dragging", "Snap, or not"),
    ("Escape", "Take the drag back"),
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

    /// Besides the Shift that a sign may need.
    pub fn modifiers(self) -> Modifiers {
        if self == Self::Export { Modifiers::COMMAND } else { Modifiers::NONE }
    }

    pub fn keys(self) -> String {
        let command = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
        let held = if self.modifiers().command { command } else { "" };
        let name = |key: &Key| {
            format!("{held}{}", if *key == Key::Questionmark { "?" } else { key.name() })
        };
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
