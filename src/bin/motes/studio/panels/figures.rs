//! What the scene costs, and how far it is from right.

use std::time::Duration;

use egui::{Color32, Ui};
use egui_plot::{GridInput, GridMark, HLine, Line, LineStyle, Plot, Points};
use motes::{Integrator, Mode};
use serde_json::Value as Json;

use super::clock::Clock;
use super::ruler::round_step;
use crate::studio::editor::{List, Selection};
use crate::studio::request::{Errors, Report, Show};
use crate::terminal;

const GOOD: Color32 = Color32::from_rgb(110, 200, 130);
const EULER: Color32 = Color32::from_rgb(255, 170, 70);
const BAD: Color32 = Color32::from_rgb(255, 100, 100);
/// The powers of ten that the plot of errors has room for. No error at all lies on the first.
const POWERS: [f64; 2] = [-3.0, 9.0];
/// egui_plot's default.
const POINTS_IN_A_BASE_STEP: f64 = 8.0;

fn milliseconds(duration: Duration) -> f64 {
    1e3 * duration.as_secs_f64()
}

fn frame_time(clock: &Clock) -> String {
    match clock.frame_time().map(milliseconds).filter(|_| !clock.paused) {
        Some(frame) => format!("{frame:.1} ms, {:.0} fps", 1e3 / frame),
        None => "paused".into(),
    }
}

fn fixed(plot: Plot<'_>) -> Plot<'_> {
    plot.allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
}

/// Marks at least so many `points` apart. The plot's own go by tens, and leave most unlabelled.
fn round_marks(points: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds, base_step_size }| {
        let (step_size, _) = round_step(base_step_size * points / POINTS_IN_A_BASE_STEP);
        let steps = (bounds.0 / step_size).ceil() as i64..=(bounds.1 / step_size).floor() as i64;
        steps.take(100).map(|step| GridMark { value: step as f64 * step_size, step_size }).collect()
    }
}

/// The main figures in one line.
pub fn summary(ui: &mut Ui, report: &Report, clock: &Clock) {
    let gpu: Duration = report.passes.iter().map(|(_, time)| *time).sum();
    let parts = [
        Some(format!("{} alive", terminal::count(report.counts.alive))),
        Some(terminal::bytes(report.counts.bytes)),
        (!report.passes.is_empty()).then(|| format!("GPU {:.2} ms", milliseconds(gpu))),
        Some(frame_time(clock)),
    ];
    ui.label(parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  "));
    let share = clock.share_of_real_time();
    let warnings = [
        (report.counts.dropped > 0)
            .then(|| format!("{} dropped", terminal::count(report.counts.dropped))),
        (share < 1.0 && !clock.paused)
            .then(|| format!("Slow frames: the clock runs at {:.0}%", 100.0 * share)),
    ];
    for warning in warnings.into_iter().flatten() {
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
}

/// Each emitter's count and cost, by its name among the scene's `values`. Returns whether the user asks to time them.
pub fn emitters(ui: &mut Ui, report: &Report, values: &Json) -> bool {
    egui::Grid::new("emitters").striped(true).num_columns(3).spacing([10.0, 2.0]).show(ui, |ui| {
        ["emitter", "alive", "ms"].into_iter().for_each(|heading| drop(ui.strong(heading)));
        ui.end_row();
        for (index, counts) in report.emitters.iter().enumerate() {
            ui.allocate_ui(egui::vec2(68.0, 14.0), |ui| {
                ui.set_width(68.0);
                ui.add(
                    egui::Label::new(Selection::Part(List::Emitter, index).name(values)).truncate(),
                )
            });
            ui.monospace(terminal::count(counts.alive))
                .on_hover_text(terminal::bytes(counts.bytes));
            match report.costs.get(index).map(|cost| [cost.step, cost.draw].map(milliseconds)) {
                Some([step, draw]) => ui
                    .monospace(format!("{:.2}", step + draw))
                    .on_hover_text(format!("{step:.2} ms to step, {draw:.2} ms to draw")),
                None => ui.weak("-"),
            };
            ui.end_row();
        }
    });
    let button =
        egui::Button::new(if report.is_timing { "Timing…" } else { "Time each emitter" });
    ui.add_enabled(!report.is_timing, button)
        .on_hover_text("Pauses, and times each alone, at this instant and in this view")
        .clicked()
}

pub fn costs(ui: &mut Ui, report: &Report, clock: &Clock, show: Show) {
    ui.strong("Frame time in ms");
    let frames = (0..).zip(&clock.frames);
    let points: Vec<_> =
        frames.map(|(index, &frame)| [f64::from(index), milliseconds(frame)]).collect();
    fixed(Plot::new("frame times"))
        .height(80.0)
        .include_y(0.0)
        .include_y(20.0)
        .show_axes([false, true])
        .show_grid([false, true])
        .y_grid_spacer(round_marks(25.0))
        .show(ui, |plot| plot.line(Line::new("ms", points).color(GOOD)));
    ui.add_space(4.0);
    let mut rows: Vec<_> = (report.passes.iter())
        .map(|(name, time)| (format!("GPU {name}"), format!("{:.2} ms", milliseconds(*time))))
        .collect();
    if rows.is_empty() {
        rows.push(("GPU time".into(), "not reported".into()));
    }
    let [splat, quads] = report.drawn.map_or([0; 2], |drawn| [drawn.splat, drawn.quads]);
    let share =
        |count: u64| format!("{:.1}%", 100.0 * count as f64 / (splat + quads).max(1) as f64);
    let (counts, is_estimate) = (report.counts, show == Show::One(Mode::ClosedForm));
    let more = [
        ("splatted", share(splat)),
        ("drawn as quads", share(quads)),
        (if is_estimate { "alive at most" } else { "alive" }, terminal::count(counts.alive)),
        ("free", terminal::count(counts.free)),
        ("dropped", terminal::count(counts.dropped)),
        ("births a second", report.births_a_second.map_or("-".into(), terminal::count)),
        ("GPU memory", terminal::bytes(counts.bytes)),
    ];
    rows.extend(more.map(|(name, value)| (name.into(), value)));
    egui::Grid::new("costs").striped(true).min_col_width(96.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.monospace(value);
            ui.end_row();
        }
    });
    ui.add_space(4.0);
    ui.weak(&report.adapter);
}

/// The worst particle's error as a share of its bound, over the seconds in `span`.
pub fn errors(ui: &mut Ui, errors: &Errors, integrator: Integrator, span: [f64; 2]) {
    if let Some(reading) = errors.latest {
        let (color, verdict) = match reading.share_of_bound {
            share if share <= 1.0 => {
                (GOOD, format!("Within the bound: {:.1}% of it", 100.0 * share))
            }
            share if share < 100.0 => (BAD, format!("Drifting: {share:.1} times the bound")),
            share => (BAD, format!("Drifting: {share:.0} times the bound")),
        };
        ui.colored_label(color, verdict)
            .on_hover_text("The bound is what f32 rounding can add up to, for each particle");
        ui.label(format!("largest error {:.2e}", reading.distance));
        if integrator == Integrator::Euler && reading.share_of_bound <= 1.0 {
            ui.weak("Euler drifts only where particles accelerate");
        }
    }
    let curves = [(Integrator::Exact, "exact", GOOD), (Integrator::Euler, "Euler", EULER)].map(
        |(integrator, name, color)| {
            let seen =
                errors.curve(integrator).filter(|[time, _]| (span[0]..=span[1]).contains(time));
            let power = |share: f64| {
                if share.is_nan() { POWERS[1] } else { share.log10().clamp(POWERS[0], POWERS[1]) }
            };
            (name, color, seen.map(|[time, share]| [time, power(share)]).collect::<Vec<_>>())
        },
    );
    ui.horizontal_wrapped(|ui| {
        ui.weak("error ÷ bound:");
        for (name, color, _) in &curves {
            ui.colored_label(*color, *name);
        }
    });
    fixed(Plot::new("errors"))
        .min_size(egui::Vec2::splat(16.0))
        .include_x(span[0])
        .include_x(span[1])
        .include_y(POWERS[0])
        .include_y(3.0)
        .show_x(false)
        .show_y(false)
        .y_axis_min_width(40.0)
        .y_grid_spacer(|grid| {
            (grid.bounds.0.ceil() as i32..=grid.bounds.1.floor() as i32)
                .map(|power| GridMark {
                    value: power.into(),
                    step_size: if power % 2 == 0 { 4.0 } else { 1.0 },
                })
                .collect()
        })
        .y_axis_formatter(|mark, _| {
            if mark.value == 0.0 { "bound".into() } else { format!("1e{}", mark.value) }
        })
        .x_grid_spacer(round_marks(70.0))
        .x_axis_formatter(|mark, _| format!("{} s", (1e3 * mark.value).round() / 1e3))
        .show(ui, |plot| {
            plot.hline(HLine::new("bound", 0.0).color(BAD).style(LineStyle::dashed_loose()));
            for (name, color, points) in curves {
                plot.points(Points::new(name, points.clone()).color(color).radius(1.5));
                plot.line(Line::new(name, points).color(color));
            }
        });
}
