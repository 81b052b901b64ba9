//! The window's layout and all that the user has chosen in it. Nothing here knows of the GPU.

mod actions;
mod choices;
mod clock;
mod command;
mod figures;
mod outlines;
mod perform;
mod ruler;
mod steering;
#[cfg(test)]
mod tests;
mod timeline;
mod viewport;

use std::path::PathBuf;

use egui::{Panel, ScrollArea, Ui};
use motes::scene::{Amount, Camera, CameraKeys};
use motes::{Mode, Scene, Time};

use self::choices::Choices;
use self::clock::Clock;
use self::ruler::Ruler;
use self::steering::Steered;
use super::args::ViewArgs;
use super::editor::Editor;
use super::request::{Look, Report, Request, Setup, Show};
use crate::args::SceneArgs;
use crate::terminal;

const INSPECTOR_WIDTH: f32 = 320.0;
const FIGURES_WIDTH: f32 = 220.0;
/// A narrower window leaves the figures' room to the stage, until they are asked for.
const WIDTH_WITH_FIGURES: f32 = 1200.0;
/// What the inspector leaves of the window, which the transport's buttons need.
const NARROWEST_STAGE: f32 = 480.0;

#[derive(Clone, Copy, PartialEq)]
enum Overlay {
    Help,
    RenderCommand,
}

pub struct Panels {
    pub editor: Editor,
    /// The start of the name of a screenshot that is wanted.
    pub screenshot: Option<PathBuf>,
    /// What has just happened, until it is dismissed.
    pub notice: Option<String>,
    /// Nobody has named a scene or a count, so the adapter is to decide it.
    lacks_count: bool,
    facts: Facts,
    choices: Choices,
    clock: Clock,
    ruler: Ruler,
    steered: Option<Steered>,
    shows_outlines: bool,
    wants_figures: Option<bool>,
    is_wide: bool,
    shows_warnings: bool,
    overlay: Option<Overlay>,
}

/// What is worked out once for each revision of the scene.
struct Facts {
    opening: u64,
    revision: [u64; 2],
    /// The scene with the overridden parameters, if there are any.
    overridden: Option<Scene>,
    /// The parameters as the document has them.
    defaults: Vec<(String, Amount)>,
    peak: u64,
    is_scalable: bool,
    lack_of_closed_form: Option<String>,
    camera: (Camera, CameraKeys),
}

impl Facts {
    fn of(editor: &Editor, overrides: &SceneArgs) -> Self {
        let overridden = (!overrides.settings.is_empty()).then(|| editor.scene().clone()).and_then(
            |mut scene| {
                overrides.set_parameters(&mut scene, editor.name().as_ref()).ok().map(|()| scene)
            },
        );
        let scene = overridden.as_ref().unwrap_or(editor.scene());
        let lack_of_closed_form = (0..scene.emitters.len()).find_map(|index| {
            let reason = scene.lack_of_closed_form(index)?;
            Some(format!("{} has no closed form, because {reason}", scene.label(index)))
        });
        Self {
            opening: editor.openings,
            revision: editor.revision(),
            peak: scene.peak().alive,
            is_scalable: scene.with_particles(1000).is_ok(),
            lack_of_closed_form,
            camera: (scene.camera, scene.camera_keys.clone()),
            defaults: editor.scene().parameters.clone(),
            overridden,
        }
    }
}

impl Panels {
    pub fn new(editor: Editor, args: &ViewArgs) -> Self {
        let mut clock = Clock::new(args.time, args.paused);
        clock.follow(editor.scene());
        Self {
            facts: Facts::of(&editor, &args.changes),
            editor,
            screenshot: None,
            notice: None,
            lacks_count: args.scene.is_none() && args.changes.particles.is_none(),
            choices: Choices {
                show: if args.compare { Show::Compare } else { Show::One(args.mode.mode()) },
                integrator: args.integrator.integrator(),
                renderer: args.picture.renderer(),
                overrides: args.changes.clone(),
                dragged_particles: None,
            },
            clock,
            ruler: Ruler::default(),
            steered: None,
            shows_outlines: true,
            wants_figures: None,
            is_wide: false,
            shows_warnings: true,
            overlay: None,
        }
    }

    /// What is shown: the document's scene, with the overridden parameters.
    pub fn scene(&self) -> &Scene {
        self.facts.overridden.as_ref().unwrap_or(self.editor.scene())
    }

    pub fn title(&self) -> String {
        format!("{}{} - Motes", self.editor.name(), if self.editor.is_edited() { " *" } else { "" })
    }

    /// The user's choices, as far as the scene allows them.
    pub fn setup(&self) -> Setup {
        let has_closed_form = self.facts.lack_of_closed_form.is_none();
        Setup {
            opening: self.facts.opening,
            revision: self.facts.revision,
            settings: self.choices.overrides.settings.len(),
            seed: self.choices.overrides.seed,
            particles: self.choices.overrides.particles.filter(|_| self.facts.is_scalable),
            show: if has_closed_form { self.choices.show } else { Show::One(Mode::Compute) },
            integrator: self.choices.integrator,
        }
    }

    fn shows_figures(&self) -> bool {
        self.wants_figures.unwrap_or(self.is_wide)
    }

    /// Plays `particles`, and says so, if the count was left to the adapter.
    pub fn offer_count(&mut self, particles: u64) {
        if std::mem::take(&mut self.lacks_count) {
            self.choices.overrides.particles = Some(particles);
            let count = terminal::count(particles);
            terminal::note(&format!(
                "note: playing {count} particles, which suits this adapter; --particles sets another count"
            ));
            self.notice = Some(format!("Playing {count} particles, which suits this adapter"));
        }
    }

    /// Lays out the whole window, and returns what the stage should show.
    pub fn show(&mut self, ui: &mut Ui, report: &Report) -> Request {
        let (context, window) = (ui.ctx().clone(), ui.available_size());
        self.is_wide = window.x >= WIDTH_WITH_FIGURES;
        if context.current_pass_index() == 0 {
            let waits = report.seeking.is_some() || report.is_preparing() || self.ruler.is_held;
            self.clock.start_frame(context.input(|input| input.time), waits);
        }
        self.take_keys(&context);
        self.editor.start_frame(&context);

        Panel::top("menus").show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                self.menus(ui);
                ui.separator();
                self.choices.modes(ui);
            })
        });
        Panel::top("choices").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.choices.toolbar(ui, self.facts.peak, report));
        });
        Panel::bottom("status")
            .show(ui, |ui| ui.horizontal(|ui| figures::summary(ui, report, &self.clock)));
        Panel::left("inspector")
            .resizable(true)
            .default_size(INSPECTOR_WIDTH)
            .size_range(260.0..=(window.x - NARROWEST_STAGE).max(INSPECTOR_WIDTH))
            .show(ui, |ui| {
                ui.add_space(4.0);
                // Apart, or a row that is too wide would widen the panel in every frame.
                let room = ui.available_rect_before_wrap();
                self.editor.inspector(&mut ui.new_child(egui::UiBuilder::new().max_rect(room)));
                ui.advance_cursor_after_rect(room);
            });
        self.follow_scene();
        Panel::bottom("timeline").show(ui, |ui| self.timeline(ui));
        self.messages(ui, report, window.y / 4.0);
        if self.shows_figures() {
            Panel::right("figures").resizable(false).exact_size(FIGURES_WIDTH).show(ui, |ui| {
                ui.add_space(4.0);
                ScrollArea::vertical()
                    .show(ui, |ui| figures::costs(ui, report, &self.clock, self.setup().show));
            });
        }
        let look = self.viewport(ui, report);
        self.show_overlay(&context, window, look);
        self.editor.finish_frame(&context);
        self.follow_scene();

        if !self.clock.paused {
            context.request_repaint();
        }
        Request {
            setup: self.setup(),
            time: self.clock.time(),
            simulated_time: self.clock.simulated_time(),
            look,
        }
    }

    fn follow_scene(&mut self) {
        if self.facts.revision == self.editor.revision() {
            return;
        }
        let is_another = self.facts.opening != self.editor.openings;
        if is_another {
            self.choices.overrides = SceneArgs::default();
        }
        // A parameter's slider would do nothing under its override.
        let edited =
            self.facts.defaults.iter().filter(|own| !self.editor.scene().parameters.contains(own));
        self.choices
            .overrides
            .settings
            .retain(|(name, _)| edited.clone().all(|(own, _)| own != name));
        let before =
            std::mem::replace(&mut self.facts, Facts::of(&self.editor, &self.choices.overrides));
        if self.facts.overridden.is_none() {
            self.choices.overrides.settings.clear();
        }
        if is_another {
            // Paused at zero, most scenes show nothing.
            let paused = self.clock.paused;
            let time = if paused { self.editor.scene().peak().picture_time } else { Time::ZERO };
            (self.clock, self.ruler) = (Clock::new(time, paused), Ruler::default());
            (self.notice, self.shows_warnings) = (None, true);
        }
        // An edit of the camera would not show through a steered one.
        if is_another || before.camera != self.facts.camera {
            self.steered = None;
        }
        self.clock.follow(self.editor.scene());
    }

    fn messages(&mut self, ui: &mut Ui, report: &Report, most_height: f32) {
        let has_warnings = self.shows_warnings && !self.editor.warnings().is_empty();
        if !self.editor.has_messages() && report.problem.is_none() && !has_warnings {
            return;
        }
        Panel::bottom("messages").resizable(false).exact_size(most_height.min(130.0)).show(
            ui,
            |ui| {
                ui.add_space(4.0);
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    if let Some(problem) = &report.problem {
                        ui.label(
                            egui::RichText::new(problem)
                                .monospace()
                                .color(ui.visuals().error_fg_color),
                        );
                    }
                    if self.editor.has_messages() {
                        self.editor.messages(ui);
                    }
                    if has_warnings {
                        ui.horizontal(|ui| {
                            ui.label("The effect was imported with warnings.");
                            self.shows_warnings = !ui.button("Hide").clicked();
                        });
                        for warning in self.editor.warnings() {
                            ui.colored_label(ui.visuals().warn_fg_color, warning);
                        }
                    }
                });
            },
        );
    }

    fn show_overlay(&mut self, context: &egui::Context, window: egui::Vec2, look: Look) {
        let Some(overlay) = self.overlay else { return };
        let modal =
            egui::Modal::new(egui::Id::unique(("overlay", overlay as u8))).show(context, |ui| {
                ui.set_width(580.0);
                let height = window.y - 90.0;
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
                    ui,
                    |ui| match overlay {
                        Overlay::Help => actions::help(ui),
                        Overlay::RenderCommand => self.show_commands(ui, look),
                    },
                );
                ui.add_space(6.0);
                ui.button("Close").clicked()
            });
        if modal.inner || modal.should_close() {
            self.overlay = None;
        }
    }
}
