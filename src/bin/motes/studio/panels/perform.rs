//! Carries out the actions of keys and buttons.

use egui::{Context, Modifiers, Ui};
use motes::Integrator;

use super::actions::{Action, KEYS};
use super::{Overlay, Panels};
use crate::studio::editor;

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
