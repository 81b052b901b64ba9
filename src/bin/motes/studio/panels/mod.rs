//! The window's layout and all that the user has chosen in it. Nothing here knows of the GPU.

mod actions;
mod bars;
mod choices;
mod clock;
mod command;
mod export;
mod facts;
mod figures;
mod gizmo;
mod grid;
mod handling;
mod messages;
mod outlines;
mod pane;
mod perform;
mod ruler;
mod start_page;
mod steering;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;
mod viewport;

use std::path::PathBuf;

use egui::{Panel, Rect, ScrollArea, Ui};
use motes::{Mode, Scene, Time};

use self::bars::Bars;
use self::choices::Choices;
use self::clock::Clock;
use self::export::Export;
use self::facts::Facts;
use self::gizmo::Drag;
use self::ruler::Ruler;
use self::start_page::StartPage;
use self::steering::Steered;
use self::tools::Tools;
use super::args::ViewArgs;
use super::editor::Editor;
use super::request::{Look, Question, Report, Request, Setup, Show, Solo};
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
    Export,
}

pub struct Panels {
    pub editor: Editor,
    /// The start of the name of a screenshot that is wanted.
    pub screenshot: Option<PathBuf>,
    /// It waits for a whole picture.
    pub question: Option<Question>,
    /// What has just happened, until it is dismissed.
    pub notice: Option<String>,
    /// Nobody has named a scene or a count, so the adapter is to decide it.
    lacks_count: bool,
    facts: Facts,
    choices: Choices,
    clock: Clock,
    ruler: Ruler,
    steered: Option<Steered>,
    bars: Bars,
    tools: Tools,
    drag: Option<Drag>,
    /// Where the first picture was in the last frame.
    stage: Rect,
    export: Export,
    /// In the inspector's place.
    start_page: Option<StartPage>,
    wants_engine: Option<bool>,
    wants_figures: Option<bool>,
    is_wide: bool,
    shows_warnings: bool,
    overlay: Option<Overlay>,
}

impl Panels {
    pub fn new(editor: Editor, args: &ViewArgs) -> Self {
        let mut clock = Clock::new(args.time, args.paused);
        clock.follow(editor.scene());
        Self {
            facts: Facts::of(&editor, &args.changes),
            editor,
            screenshot: None,
            question: None,
            notice: None,
            lacks_count: args.scene.is_none() && args.changes.particles.is_none(),
            choices: Choices {
                show: if args.compare { Show::Compare } else { Show::One(args.mode.mode()) },
                integrator: args.integrator.integrator(),
                renderer: args.picture.renderer(),
                overrides: args.changes.clone(),
                solo: Solo::default(),
                shows_overdraw: false,
                dragged_particles: None,
            },
            clock,
            ruler: Ruler::default(),
            steered: None,
            bars: Bars::default(),
            tools: Tools::default(),
            drag: None,
            stage: Rect::ZERO,
            export: Export::new(args.gpu.words()),
            start_page: args.scene.is_none().then(StartPage::default),
            wants_engine: None,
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
        let show = if has_closed_form { self.choices.show } else { Show::One(Mode::Compute) };
        Setup {
            opening: self.facts.opening,
            revision: self.facts.revision,
            settings: self.choices.overrides.settings.len(),
            seed: self.choices.overrides.seed,
            particles: self.choices.overrides.particles.filter(|_| self.facts.is_scalable),
            solo: self.choices.solo,
            show,
            shows_overdraw: self.choices.shows_overdraw && show != Show::Compare,
            integrator: self.choices.integrator,
        }
    }

    fn shows_figures(&self) -> bool {
        self.wants_figures.unwrap_or(self.is_wide)
    }

    /// Its row keeps out of the way until one of its choices is an unusual one.
    fn shows_engine(&self) -> bool {
        self.wants_engine.unwrap_or(!self.choices.is_usual())
    }

    /// For when the device that held them is gone.
    pub fn forget_textures(&mut self) {
        self.editor.forget_textures();
        self.start_page.iter_mut().for_each(|page| *page = StartPage::default());
    }

    /// Plays `particles`, and says so, if the count was left to the adapter.
    pub fn offer_count(&mut self, particles: u64) {
        if std::mem::take(&mut self.lacks_count) {
            self.choices.overrides.particles = Some(particles);
            let count = terminal::count(particles);
            terminal::note(&format!(
                "note: playing {count} particles, which suits this adapter; --particles sets another count"
            ));
            self.notice =
                Some(format!("Playing about {count} particles, which suits this adapter"));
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

        Panel::top("menus").show(ui, |ui| egui::MenuBar::new().ui(ui, |ui| self.menus(ui)));
        if self.shows_engine() {
            // It stays when its choices are usual again, or it would go from under the pointer.
            self.wants_engine = Some(true);
            Panel::top("engine").show(ui, |ui| {
                ui.horizontal_wrapped(|ui| self.choices.toolbar(ui, self.facts.peak, report));
            });
        }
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
                let inner = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
                match &mut self.start_page {
                    Some(page) => {
                        let stays = page.show(inner, &mut self.editor);
                        self.start_page.take_if(|_| !stays);
                    }
                    None => self.editor.inspector(inner),
                }
                ui.advance_cursor_after_rect(room);
            });
        self.follow_scene();
        Panel::bottom("timeline").show(ui, |ui| self.timeline(ui, window.y / 5.0));
        self.messages(ui, report, window.y / 4.0);
        if self.shows_figures() {
            Panel::right("figures").resizable(false).exact_size(FIGURES_WIDTH).show(ui, |ui| {
                ui.add_space(4.0);
                ScrollArea::vertical().show(ui, |ui| {
                    if figures::emitters(ui, report, self.editor.values()) {
                        (self.question, self.clock.paused) = (Some(Question::Costs), true);
                    }
                    ui.separator();
                    figures::costs(ui, report, &self.clock, self.setup().show)
                });
            });
        }
        let look = self.viewport(ui, report);
        self.show_overlay(&context, window, look);
        self.editor.is_exporting = self.export.progress().is_some();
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
            (self.notice, self.shows_warnings, self.start_page) = (None, true, None);
            self.export.forget_choices();
        }
        if is_another || before.emitters != self.facts.emitters {
            self.choices.solo = Solo::default();
        }
        // An edit of the camera would not show through a steered one.
        if is_another || before.camera != self.facts.camera {
            self.steered = None;
        }
        self.clock.follow(self.editor.scene());
    }

    fn show_overlay(&mut self, context: &egui::Context, window: egui::Vec2, look: Look) {
        let Some(overlay) = self.overlay else { return };
        if overlay == Overlay::Export {
            let subject = self.export_subject(look);
            return self.overlay = self.export.show(context, &subject).then_some(overlay);
        }
        let modal =
            egui::Modal::new(egui::Id::unique(("overlay", overlay as u8))).show(context, |ui| {
                ui.set_width(580.0);
                let height = window.y - 90.0;
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
                    ui,
                    |ui| match overlay {
                        Overlay::Help => actions::help(ui),
                        _ => self.show_commands(ui, look),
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
