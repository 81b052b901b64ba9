//! Carries out the actions of keys and buttons.

use egui::{Context, Ui};
use motes::Integrator;

use super::actions::{Action, KEYS};
use super::gizmo::Tool;
use super::start_page::StartPage;
use super::{Overlay, Panels};
use crate::studio::editor::{self, Command, Grip};

impl Panels {
    pub(super) fn take_keys(&mut self, context: &Context) {
        // The document's commands do not reach it through an overlay, and quitting closes that.
        for (command, _, shortcut) in editor::SHORTCUTS {
            if self.overlay.is_some()
                && context.input_mut(|input| input.consume_shortcut(&shortcut))
                && matches!(command, Command::Close)
            {
                self.overlay = None;
                self.run(Action::Quit);
            }
        }
        if context.text_edit_focused() || self.editor.has_dialog() {
            return;
        }
        let has_focus = context.memory(|memory| memory.focused().is_some());
        for (action, _, keys) in KEYS {
            let is_allowed = match action {
                Action::Help => self.overlay.is_none_or(|own| own == Overlay::Help),
                _ if self.overlay.is_some() => false,
                // A control that the user has tabbed to takes these itself.
                Action::Play | Action::StepBack | Action::StepForward => !has_focus,
                _ => true,
            };
            for &key in keys.iter().filter(|_| is_allowed) {
                for _ in 0..context
                    .input_mut(|input| input.count_and_consume_key(action.modifiers(), key))
                {
                    self.run(action);
                }
            }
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
            Action::Engine => self.wants_engine = Some(!self.shows_engine()),
            Action::Tool(tool) => {
                self.tools.tool = tool;
                let grip = self
                    .editor
                    .grip()
                    .filter(|grip| tool == Tool::Move || !matches!(grip, Grip::Key(_)));
                self.select(self.editor.selection(), grip.unwrap_or(Grip::Whole));
            }
            Action::Snap => self.tools.snaps ^= true,
            Action::Frame => self.frame_selection(),
            Action::Outlines => self.tools.shows_outlines ^= true,
            Action::Grid => self.tools.shows_grid ^= true,
            Action::Overdraw => self.choices.shows_overdraw ^= true,
            Action::StartPage => {
                self.start_page = self.start_page.is_none().then(StartPage::default)
            }
            Action::Export => self.overlay = Some(Overlay::Export),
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

    fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Repeat => self.clock.repeats(),
            Action::Engine => self.shows_engine(),
            Action::Tool(tool) => self.tools.tool == tool,
            Action::Snap => self.tools.snaps,
            Action::Outlines => self.tools.shows_outlines,
            Action::Grid => self.tools.shows_grid,
            Action::Overdraw => self.choices.shows_overdraw,
            Action::Figures => self.shows_figures(),
            Action::StartPage => self.start_page.is_some(),
            _ => false,
        }
    }

    pub(super) fn menus(&mut self, ui: &mut Ui) {
        use Action::*;
        let on = Vec::from_iter(
            KEYS.map(|(action, ..)| action).into_iter().filter(|&own| self.is_on(own)),
        );
        let chosen = std::cell::Cell::new(None);
        let groups = |ui: &mut Ui, groups: &[&[Action]], is_menu: bool| {
            for (index, group) in groups.iter().enumerate() {
                if index > 0 || !is_menu {
                    ui.separator();
                }
                for &action in *group {
                    let button = egui::Button::selectable(on.contains(&action), action.label());
                    let response = match is_menu {
                        true => ui.add(button.shortcut_text(action.keys())),
                        false => ui.add(button).on_hover_text(action.tip()),
                    };
                    chosen.set(chosen.get().or(response.clicked().then_some(action)));
                }
            }
        };
        self.editor.menus(ui, |ui| {
            groups(ui, &[&[StartPage], &[Export, Screenshot, RenderCommand], &[Quit]], true)
        });
        ui.menu_button("View", |ui| {
            let time = [Repeat, SetEnd(0), SetEnd(1), ResetRange];
            groups(
                ui,
                &[&[Outlines, Grid, Overdraw, Figures], &[Frame, KeepCamera, ResetCamera], &time],
                true,
            );
        });
        ui.menu_button("Help", |ui| groups(ui, &[&[Help]], true));
        ui.spacing_mut().button_padding.x = 5.0;
        ui.spacing_mut().item_spacing.x = 4.0;
        let tools = [self::Tool::Move, self::Tool::Turn, self::Tool::Size].map(Action::Tool);
        groups(ui, &[&tools, &[Snap, Grid], &[Overdraw, Figures], &[Export], &[Engine]], false);
        chosen.get().into_iter().for_each(|action| self.run(action));
    }
}
