//! The controls: the side panel, the keys, and dragging in the picture.

use egui::{Key, Modifiers, Ui};
use motes::glam::Vec2;
use motes::scene::{Camera, Projection};
use motes::{Integrator, Mode, Renderer, Time};

use super::clock::Clock;
use super::orbit;
use super::player::{Player, Setup, Show, Source};
use super::stats::{Stats, mode_name};
use crate::args::RENDERERS;
use crate::terminal;

const PANEL_WIDTH: f32 = 290.0;
const SHOWS: [(Show, Key); 3] = [
    (Show::One(Mode::Compute), Key::Num1),
    (Show::One(Mode::ClosedForm), Key::Num2),
    (Show::SideBySide, Key::Num3),
];

/// A camera that the user has taken over from the scene.
#[derive(Clone, Copy)]
pub struct Steered {
    pub camera: Camera,
    /// The scene's camera at that moment.
    home: Camera,
}

pub struct Controls {
    pub clock: Clock,
    pub steered: Option<Steered>,
    pub renderer: Renderer,
    pub problem: Option<String>,
    pub quit: bool,
    setup: Setup,
    setup_changed: bool,
    /// The slider's value while it is held, because each new number allocates a pool.
    dragged_particles: Option<u64>,
}

impl Controls {
    pub fn new(setup: Setup, clock: Clock, renderer: Renderer) -> Self {
        Self {
            clock,
            steered: None,
            renderer,
            problem: None,
            quit: false,
            setup,
            setup_changed: false,
            dragged_particles: None,
        }
    }

    pub fn play(&mut self, name: String, scene: motes::Scene) {
        self.setup.source = Source { name, scene, particles: self.setup.source.particles };
        self.setup_changed = true;
    }

    pub fn take_new_setup(&mut self) -> Option<Setup> {
        std::mem::take(&mut self.setup_changed).then(|| self.setup.clone())
    }

    pub fn refuse(&mut self, playing: Setup, problem: String) {
        (self.setup, self.problem) = (playing, Some(problem));
    }

    /// Returns the part of the window that is left for the particles.
    pub fn show(&mut self, ui: &mut Ui, stats: &Stats<'_>) -> egui::Rect {
        // Keys come first, or a focused button would take the space bar too.
        let typing = ui.ctx().text_edit_focused();
        let keys =
            [Key::Space, Key::ArrowRight, Key::R, Key::C, Key::Q, Key::Num1, Key::Num2, Key::Num3];
        let pressed: Vec<Key> = keys
            .into_iter()
            .filter(|&key| !typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)))
            .collect();
        self.quit |= pressed.contains(&Key::Q);

        egui::Panel::right("controls").resizable(false).exact_size(PANEL_WIDTH).show(ui, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                ui.heading("Motes");
                self.scene(ui, stats.player);
                self.modes(ui, &pressed);
                ui.separator();
                self.transport(ui, &pressed);
                if let Some(problem) = &self.problem {
                    ui.colored_label(ui.visuals().error_fg_color, problem);
                }
                ui.separator();
                stats.show(ui, &self.clock);
                ui.separator();
                ui.weak("Drag to orbit and scroll to zoom.\nC resets the camera, and Q quits.");
            });
        });
        let stage = ui.available_rect_before_wrap();
        self.steer_camera(ui, stage, &pressed);
        stats.label_panes(ui, stage);
        stage
    }

    fn scene(&mut self, ui: &mut Ui, player: &Player) {
        let Some(most) = player.most_particles else { return };
        let current = self.setup.source.particles.unwrap_or(player.peak);
        let mut particles = self.dragged_particles.unwrap_or(current);
        let slider = egui::Slider::new(&mut particles, 1..=most)
            .logarithmic(true)
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false)
            .custom_formatter(|number, _| terminal::count(number as u64))
            .custom_parser(|text| {
                crate::values::count(&text.replace(',', "")).ok().map(|count| count as f64)
            })
            .text("particles");
        let response = ui.add(slider).on_hover_text(format!(
            "Alive at the peak; this adapter holds about {}",
            terminal::count(most)
        ));
        self.dragged_particles = (response.is_pointer_button_down_on()).then_some(particles);
        if self.dragged_particles.is_none() && particles != current && !self.setup_changed {
            (self.setup.source.particles, self.setup_changed) = (Some(particles), true);
        }
    }

    fn modes(&mut self, ui: &mut Ui, pressed: &[Key]) {
        let before = (self.setup.show, self.setup.integrator);
        ui.horizontal(|ui| {
            for (show, key) in SHOWS {
                let label =
                    if let Show::One(mode) = show { mode_name(mode) } else { "side by side" };
                if ui
                    .selectable_label(self.setup.show == show, label)
                    .on_hover_text(key.name())
                    .clicked()
                    || pressed.contains(&key)
                {
                    self.setup.show = show;
                }
            }
        });
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.setup.integrator, Integrator::Exact, "exact");
            ui.selectable_value(&mut self.setup.integrator, Integrator::Euler, "Euler")
                .on_hover_text("The step of most engines, which drifts");
            ui.label("integrator");
        });
        ui.horizontal(|ui| {
            for (renderer, name) in RENDERERS {
                ui.selectable_value(&mut self.renderer, renderer, name);
            }
            ui.label("renderer");
        });
        self.setup_changed |= before != (self.setup.show, self.setup.integrator);
    }

    fn transport(&mut self, ui: &mut Ui, pressed: &[Key]) {
        let button = |ui: &mut Ui, label: &str, key: Key| {
            ui.button(label).on_hover_text(key.name()).clicked() || pressed.contains(&key)
        };
        ui.horizontal(|ui| {
            if button(ui, if self.clock.paused { "Play" } else { "Pause" }, Key::Space) {
                self.clock.paused ^= true;
            }
            if button(ui, "Step", Key::ArrowRight) {
                self.clock.step(self.setup.source.scene.tick_rate);
            }
            if button(ui, "Restart", Key::R) {
                self.clock.time = Time::ZERO;
            }
            ui.monospace(format!("{:.3} s", self.clock.time.seconds()));
        });
        ui.add(
            egui::Slider::new(&mut self.clock.speed, 0.01..=4.0)
                .logarithmic(true)
                .suffix("×")
                .text("speed"),
        );
    }

    fn steer_camera(&mut self, ui: &mut Ui, stage: egui::Rect, pressed: &[Key]) {
        let home = self.setup.source.scene.camera_at(self.clock.time);
        let response = ui.allocate_rect(stage, egui::Sense::click_and_drag());
        if pressed.contains(&Key::C)
            || response.double_clicked()
            || home.projection == Projection::Clip
        {
            self.steered = None;
            return;
        }
        let untouched = Steered { camera: home, home };
        if response.dragged() {
            let Steered { camera, .. } = self.steered.get_or_insert(untouched);
            orbit::turn(camera, Vec2::new(response.drag_delta().x, response.drag_delta().y));
        }
        let scroll = ui.input(|input| input.smooth_scroll_delta.y);
        if response.hovered() && scroll != 0.0 {
            let Steered { camera, home } = self.steered.get_or_insert(untouched);
            orbit::zoom(camera, home, scroll);
        }
    }
}
