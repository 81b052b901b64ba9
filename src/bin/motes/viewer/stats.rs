//! The numbers that the viewer shows.

use std::collections::VecDeque;
use std::time::Duration;

use egui::Ui;
use motes::{Mode, Simulation, Time};

use super::clock::Clock;
use super::player::Player;
use crate::terminal;

pub struct Stats<'a> {
    pub player: &'a Player,
    pub adapter: &'a wgpu::AdapterInfo,
    /// The GPU's time for each pass, if it has timestamps.
    pub passes: Vec<(&'a str, Duration)>,
}

pub fn mode_name(mode: Mode) -> &'static str {
    if mode == Mode::Compute { "compute" } else { "closed form" }
}

fn milliseconds(duration: Duration) -> f64 {
    1e3 * duration.as_secs_f64()
}

impl Stats<'_> {
    pub fn show(&self, ui: &mut Ui, clock: &Clock) {
        if let Some(progress) = self.player.seeking {
            ui.add(egui::ProgressBar::new(progress.share).text("seeking"));
        }
        let frame = clock.frame_time().map(milliseconds);
        ui.label(frame.map_or("frame".into(), |frame| {
            format!("frame {frame:.1} ms ({:.1} fps)", 1e3 / frame)
        }));
        let points: egui_plot::PlotPoints<'_> = (0..)
            .zip(&clock.frames)
            .map(|(index, &frame)| [f64::from(index), milliseconds(frame)])
            .collect();
        egui_plot::Plot::new("frame times")
            .height(80.0)
            .include_y(0.0)
            .show_axes([false, true])
            .show_grid([false, true])
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .show(ui, |plot| plot.line(egui_plot::Line::new("ms", points)));
        let share = clock.share_of_real_time();
        if share < 1.0 && !clock.paused {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("Slow frames: the clock runs at {:.0}%", 100.0 * share),
            );
        }
        egui::Grid::new("stats").striped(true).min_col_width(120.0).show(ui, |ui| {
            for (name, value) in self.rows() {
                ui.label(name);
                ui.monospace(value);
                ui.end_row();
            }
        });
        ui.add_space(4.0);
        ui.label(format!("{} ({})", self.adapter.name, self.adapter.backend));
    }

    fn rows(&self) -> Vec<(String, String)> {
        let passes = self
            .passes
            .iter()
            .filter(|(name, _)| *name != "compare" || self.player.drift.is_some());
        let mut rows: Vec<_> = passes
            .map(|(name, time)| (format!("GPU {name}"), format!("{:.2} ms", milliseconds(*time))))
            .collect();
        if rows.is_empty() {
            rows.push(("GPU time".into(), "not reported".into()));
        }
        let pane = &self.player.panes[0];
        let counts = pane.simulation.counts();
        let bytes = self.player.panes.iter().map(|pane| pane.simulation.counts().bytes).sum();
        let drawn = pane.view.drawn();
        let share = |count: u64| {
            format!("{:.1}%", 100.0 * count as f64 / (drawn.splat + drawn.quads).max(1) as f64)
        };
        let more = [
            ("splatted", share(drawn.splat)),
            ("drawn as quads", share(drawn.quads)),
            (
                if pane.mode == Mode::Compute { "alive" } else { "alive at most" },
                terminal::count(counts.alive),
            ),
            ("free", terminal::count(counts.free)),
            ("dropped", terminal::count(counts.dropped)),
            ("births a second", terminal::count(self.player.births.per_second())),
            ("GPU memory", terminal::bytes(bytes)),
        ];
        rows.extend(more.map(|(name, value)| (name.into(), value)));
        rows
    }

    /// Names the halves of the side-by-side view, and gives the distance between them.
    pub fn label_panes(&self, ui: &Ui, stage: egui::Rect) {
        let Some(drift) = &self.player.drift else { return };
        let painter = ui.painter_at(stage);
        painter.vline(stage.center().x, stage.y_range(), (1.0, egui::Color32::GRAY));
        let label = |at: egui::Pos2, text: String| {
            let galley = painter.layout_no_wrap(
                text,
                egui::FontId::proportional(16.0),
                egui::Color32::WHITE,
            );
            let rect = egui::Align2::CENTER_CENTER.anchor_size(at, galley.size());
            painter.rect_filled(rect.expand(6.0), 4.0, egui::Color32::from_black_alpha(200));
            painter.galley(rect.min, galley, egui::Color32::WHITE);
        };
        for (share, pane) in [0.25, 0.75].into_iter().zip(&self.player.panes) {
            label(
                egui::pos2(stage.left() + share * stage.width(), stage.top() + 24.0),
                mode_name(pane.mode).into(),
            );
        }
        if let Some(error) = drift.largest() {
            label(
                stage.center_bottom() - egui::vec2(0.0, 28.0),
                format!("largest error {error:.2e}"),
            );
        }
    }
}

/// The births over the last second or so of the scene's time.
#[derive(Default)]
pub struct BirthRate(VecDeque<(Time, u64)>);

impl BirthRate {
    pub fn record(&mut self, simulation: &Simulation) {
        let now = simulation.time();
        self.0.retain(|(time, _)| *time < now);
        while self.0.get(1).is_some_and(|(time, _)| *time + Duration::from_secs(1) <= now) {
            self.0.pop_front();
        }
        self.0.push_back((now, simulation.counts().born));
    }

    fn per_second(&self) -> u64 {
        match (self.0.front(), self.0.back()) {
            (Some(first), Some(last)) if first.0 < last.0 => {
                ((last.1 - first.1) as f64 / (last.0.seconds() - first.0.seconds())).round() as u64
            }
            _ => 0,
        }
    }
}
