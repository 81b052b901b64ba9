//! What the user can do from a key, a menu or a button, and the help that lists it.

use egui::{Context, Key, KeyboardShortcut, Modifiers, Ui};
use motes::{Integrator, Mode};

use super::{Overlay, Panels};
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
const KEYS: [(Action, &str, &[Key]); 20] = [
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

impl Panels {
    pub(super) fn take_keys(&mut self, context: &Context) {
        if context.text_edit_focused() || self.editor.has_dialog() {
            return;
        }
        let has_focus = context.memory(|memory| memory.focused().is_some());
        for (action, _, keys) in KEYS {
            let is_allowed = match action {
                Action::Help => self.overlay != Some(Overlay::RenderCommand),
                _ if self.overlay.is_some() => false,
                // A control that the user has tabbed to takes these itself.
                Action::Play | Action::StepBack | Action::StepForward => !has_focus,
                _ => true,
            };
            for &key in keys.iter().filter(|_| is_allowed) {
                for _ in
                    0..context.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key))
                {
                    self.run(action);
                }
            }
        }
        for (.., shortcut) in editor::SHORTCUTS.iter().filter(|_| self.overlay.is_some()) {
            context.input_mut(|input| input.consume_shortcut(shortcut));
        }
    }

    pub(super) fn run(&mut self, action: Action) {
        let tick_rate = self.editor.scene().tick_rate;
        match action {
            Action::Play => self.clock.paused ^= true,
            Action::StepBack => self.clock.step(tick_rate, false),
            Action::StepForward => self.clock.step(tick_rate, true),
            Action::Rewind => self.clock.rewind(),
            Action::Repeat => self.clock.toggle_repeating(),
            Action::SetEnd(which) => self.clock.set_end(which, self.clock.time()),
            Action::ResetRange => self.clock.reset_range(),
            Action::Show(show) => self.choices.show = show,
            Action::Euler => {
                let is_exact = self.choices.integrator == Integrator::Exact;
                self.choices.integrator =
                    if is_exact { Integrator::Euler } else { Integrator::Exact };
            }
            Action::Outlines => self.shows_outlines ^= true,
            Action::Figures => self.wants_figures = Some(!self.shows_figures()),
            Action::KeepCamera => {
                self.steered
                    .take()
                    .iter()
                    .for_each(|steered| self.editor.set_camera(&steered.camera));
            }
            Action::ResetCamera => self.steered = None,
            Action::Screenshot => self.screenshot = Some(self.screenshot_stem()),
            Action::RenderCommand => {
                (self.overlay, self.clock.paused) = (Some(Overlay::RenderCommand), true)
            }
            Action::Help => self.overlay = self.overlay.is_none().then_some(Overlay::Help),
            Action::Quit => self.editor.ask_to_close(),
        }
    }

    pub(super) fn menus(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        let mut items = |ui: &mut Ui, actions: &[(Action, bool)]| {
            for &(action, is_on) in actions {
                let button =
                    egui::Button::new(action.label()).selected(is_on).shortcut_text(action.keys());
                if ui.add(button).clicked() {
                    chosen = Some(action);
                }
            }
        };
        self.editor.menus(ui, |ui| {
            items(ui, &[(Action::Screenshot, false), (Action::RenderCommand, false)]);
            ui.separator();
            items(ui, &[(Action::Quit, false)]);
        });
        ui.menu_button("View", |ui| {
            items(
                ui,
                &[(Action::Outlines, self.shows_outlines), (Action::Figures, self.shows_figures())],
            );
            items(ui, &[(Action::KeepCamera, false), (Action::ResetCamera, false)]);
            ui.separator();
            items(ui, &[(Action::Repeat, self.clock.repeats())]);
            items(
                ui,
                &[Action::SetEnd(0), Action::SetEnd(1), Action::ResetRange]
                    .map(|action| (action, false)),
            );
        });
        ui.menu_button("Help", |ui| items(ui, &[(Action::Help, false)]));
        chosen.into_iter().for_each(|action| self.run(action));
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
