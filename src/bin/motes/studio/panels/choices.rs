//! How the scene is run. None of it enters the file.

use egui::Ui;
use motes::scene::format::Bounds;
use motes::{Integrator, Mode, Renderer};

use super::actions::Action;
use crate::args::{RENDERERS, SceneArgs};
use crate::studio::request::{Report, Show, Solo};
use crate::studio::typed::NumberReader;
use crate::terminal;

const COUNTS: Bounds = Bounds(1.0, 1e15, "a count of 1 or more, such as 5000 or 2M");

pub struct Choices {
    pub show: Show,
    pub integrator: Integrator,
    pub renderer: Renderer,
    pub overrides: SceneArgs,
    pub solo: Solo,
    pub shows_overdraw: bool,
    /// The number while it is dragged, because each new one allocates a pool.
    pub dragged_particles: Option<u64>,
}

const SHOWS: [(Show, &str); 3] = [
    (Show::One(Mode::Compute), "Integrates each particle tick by tick"),
    (Show::One(Mode::ClosedForm), "Evaluates the formulas, with no state"),
    (Show::Compare, "Both modes, their difference, and the error over time"),
];

impl Choices {
    pub fn is_usual(&self) -> bool {
        (self.show, self.integrator, self.renderer)
            == (Show::One(Mode::Compute), Integrator::Exact, Renderer::Auto)
    }

    /// `peak` is the number of particles that the scene itself gives.
    pub fn toolbar(&mut self, ui: &mut Ui, peak: u64, report: &Report) {
        for (show, tip) in SHOWS {
            let action = Action::Show(show);
            ui.selectable_value(&mut self.show, show, action.label())
                .on_hover_text(format!("{tip} ({})", action.keys()));
        }
        ui.separator();
        ui.label("Integrator");
        ui.selectable_value(&mut self.integrator, Integrator::Exact, "exact")
            .on_hover_text("Exact for a constant acceleration");
        ui.selectable_value(&mut self.integrator, Integrator::Euler, "Euler")
            .on_hover_text("The step of most engines, which drifts (E)");
        ui.separator();
        ui.label("Renderer");
        for (renderer, name) in RENDERERS {
            let tip = match renderer {
                Renderer::Auto => "The cheapest way for each sprite, by its size on screen",
                Renderer::Splat => "A compute rasteriser, wherever paint order allows it",
                _ => "The rasteriser alone, which is the reference",
            };
            ui.selectable_value(&mut self.renderer, renderer, name).on_hover_text(tip);
        }
        ui.separator();
        self.particles(ui, peak, report.most_particles);
    }

    fn particles(&mut self, ui: &mut Ui, peak: u64, most: Option<u64>) {
        let mut is_overridden = self.overrides.particles.is_some();
        let switch = ui.checkbox(&mut is_overridden, "Override count");
        if switch.on_hover_text("Scales every rate and count, in this view alone").changed() {
            self.overrides.particles = is_overridden.then_some(peak.max(1));
        }
        let mut particles = self.dragged_particles.or(self.overrides.particles).unwrap_or(peak);
        let speed = (particles as f64 / 50.0).max(0.2);
        let reader = NumberReader::new(COUNTS, "", terminal::count(particles));
        let number = egui::DragValue::new(&mut particles)
            .speed(speed)
            .update_while_editing(false)
            .custom_formatter(|number, _| terminal::count(number as u64))
            .custom_parser(|text| reader.read(text));
        let room = most.map_or(String::new(), |most| {
            format!(" This adapter holds about {}.", terminal::count(most))
        });
        let response = ui.add(number).on_hover_text(format!(
            "Particles alive at the peak: drag, or type one such as 2M.{room}"
        ));
        reader.explain(ui);
        if response.dragged() {
            self.dragged_particles = Some(particles.max(1));
        } else if self.dragged_particles.take().is_some() || response.changed() {
            self.overrides.particles = Some(particles.max(1));
        }
    }
}
