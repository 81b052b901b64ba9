//! The ruler of the timeline, with its playhead and the span that repeats.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use motes::Time;

use super::clock::Clock;

const RULER_HEIGHT: f32 = 42.0;
/// The strip at the ruler's foot that holds the loop range.
const BAND_HEIGHT: f32 = 12.0;
const HANDLE_WIDTH: f32 = 9.0;
const POINTS_PER_LABEL: f64 = 64.0;
pub const PLAYHEAD: Color32 = Color32::from_rgb(255, 200, 80);

#[derive(Default)]
pub struct Ruler {
    /// The seconds at its ends.
    pub span: [f64; 2],
    /// The user has zoomed it or moved the range, so it no longer fits itself to that.
    is_set: bool,
    last_time: Option<Time>,
    pub is_held: bool,
}

/// The way between seconds and points along the ruler.
#[derive(Clone, Copy)]
pub struct Scale {
    pub span: [f64; 2],
    track: Rect,
}

impl Scale {
    pub fn x_of(&self, seconds: f64) -> f32 {
        let share = (seconds - self.span[0]) / (self.span[1] - self.span[0]);
        self.track.left() + self.track.width() * share.clamp(-1.0, 2.0) as f32
    }

    pub fn seconds_a_point(&self) -> f64 {
        (self.span[1] - self.span[0]) / f64::from(self.track.width().max(1.0))
    }

    /// To the decimals that a point can tell apart or, if it `snaps`, to the ruler's marks.
    pub fn round(&self, seconds: f64, snaps: bool) -> f64 {
        let (major, parts) = self.marks();
        let steps = if snaps {
            parts as f64 / major
        } else {
            10f64.powf((-self.seconds_a_point().log10()).round().max(0.0))
        };
        (seconds * steps).round() / steps
    }

    /// The seconds between labels, and into how many parts the marks cut them.
    fn marks(&self) -> (f64, i64) {
        round_step(POINTS_PER_LABEL * self.seconds_a_point())
    }

    fn time_at(&self, x: f32) -> Time {
        let points = f64::from(self.track.x_range().clamp(x) - self.track.left());
        Time::from_seconds(self.round(self.span[0] + self.seconds_a_point() * points, false))
    }
}

pub fn name(response: &egui::Response, kind: Role, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(kind, true, label));
}

impl Ruler {
    /// It does not fit itself to the scene while it `is_fixed`.
    pub fn show(&mut self, ui: &mut Ui, clock: &mut Clock, is_fixed: bool) -> Scale {
        let (whole, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), RULER_HEIGHT),
            Sense::CLICK | Sense::DRAG,
        );
        name(&response, Role::Slider, "Timeline");
        let track = whole.shrink2(vec2(HANDLE_WIDTH, 0.0));
        if !self.is_held && !is_fixed {
            self.fit(clock);
        }
        if let Some(pointer) = response.hover_pos() {
            self.zoom(ui.input(|input| input.smooth_scroll_delta), pointer.x, track);
        }

        let scale = Scale { span: self.span, track };
        self.is_held = response.is_pointer_button_down_on();
        if let Some(pointer) = response.interact_pointer_pos() {
            clock.set_time(scale.time_at(pointer.x));
        }
        let mut is_hot = [false; 2];
        for (which, label) in ["Loop start", "Loop end"].into_iter().enumerate() {
            let place = handle(clock, which, scale).expand(2.0).intersect(whole);
            if !place.is_positive() {
                continue;
            }
            let handle = ui.interact(place, response.id.with(which), Sense::DRAG);
            name(&handle, Role::Slider, label);
            if let Some(pointer) =
                handle.interact_pointer_pos().filter(|_| handle.drag_delta().x != 0.0)
            {
                clock.set_end(which, scale.time_at(pointer.x));
                self.is_set = true;
            }
            is_hot[which] = handle.hovered() || handle.dragged();
            handle.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
        }
        paint(ui, whole, scale, clock, is_hot);
        scale
    }

    /// Shows the loop range, and turns the page when the playhead moves off it.
    fn fit(&mut self, clock: &Clock) {
        let has_moved = self.last_time.replace(clock.time()) != Some(clock.time());
        let (time, end) = (clock.time().seconds(), clock.range()[1].seconds());
        if !self.is_set {
            // Doubling keeps zero in reach for a good while.
            let doublings = (time / (1.25 * end)).log2().ceil().clamp(0.0, 4.0);
            let length = 1.25 * end * doublings.exp2();
            self.span = [self.span[0], self.span[0] + length];
        }
        let length = self.span[1] - self.span[0];
        if has_moved && !(self.span[0]..=self.span[1]).contains(&time) {
            let start = (time / length).floor() * length;
            self.span = [start, start + length];
        }
    }

    fn zoom(&mut self, scroll: egui::Vec2, pointer: f32, track: Rect) {
        if scroll == egui::Vec2::ZERO {
            return;
        }
        let share = |x: f32| f64::from((x - track.left()) / track.width());
        let pivot = egui::lerp(self.span[0]..=self.span[1], share(pointer - scroll.x));
        let length =
            ((self.span[1] - self.span[0]) * f64::from(-0.004 * scroll.y).exp()).clamp(0.05, 1e6);
        let start = (pivot - share(pointer) * length).clamp(0.0, Time::MAX.seconds());
        (self.span, self.is_set) = ([start, start + length], true);
    }
}

fn handle(clock: &Clock, which: usize, scale: Scale) -> Rect {
    let x = scale.x_of(clock.range()[which].seconds());
    let left = if which == 0 { x - HANDLE_WIDTH } else { x };
    Rect::from_min_size(
        pos2(left, scale.track.bottom() - BAND_HEIGHT),
        vec2(HANDLE_WIDTH, BAND_HEIGHT),
    )
}

fn paint(ui: &Ui, whole: Rect, scale: Scale, clock: &Clock, is_hot: [bool; 2]) {
    let (painter, visuals) = (ui.painter_at(whole), ui.visuals());
    painter.rect_filled(whole, 3.0, visuals.extreme_bg_color);
    let [start, end] = [0, 1].map(|which| handle(clock, which, scale));
    let color =
        if clock.repeats() { visuals.selection.bg_fill } else { visuals.widgets.inactive.bg_fill };
    let range = Rect::from_x_y_ranges(start.right()..=end.left(), whole.y_range());
    painter.rect_filled(range, 0.0, color.gamma_multiply(0.25));
    painter.rect_filled(range.with_min_y(start.top()), 0.0, color);
    for (handle, is_hot) in [start, end].into_iter().zip(is_hot) {
        painter.rect_filled(
            handle,
            2.0,
            if is_hot { Color32::WHITE } else { visuals.text_color() },
        );
    }

    let (major, parts) = scale.marks();
    let (minor, foot) = (major / parts as f64, start.top());
    for tick in (scale.span[0] / minor).ceil() as i64..=(scale.span[1] / minor) as i64 {
        let (seconds, is_major) = (tick as f64 * minor, tick % parts == 0);
        let x = scale.x_of(seconds);
        let top = if is_major { whole.top() + 4.0 } else { foot - 5.0 };
        painter.vline(x, top..=foot, Stroke::new(1.0, visuals.weak_text_color()));
        if is_major && x + 24.0 < whole.right() {
            let label = format!("{} s", (seconds * 1e4).round() / 1e4);
            painter.text(
                pos2(x + 4.0, top),
                Align2::LEFT_TOP,
                label,
                FontId::proportional(11.0),
                visuals.text_color(),
            );
        }
    }

    let tip = pos2(scale.x_of(clock.time().seconds()), whole.top() + 7.0);
    painter.vline(tip.x, whole.y_range(), Stroke::new(2.0, PLAYHEAD));
    let arrow = vec![tip, tip + vec2(-6.0, -7.0), tip + vec2(6.0, -7.0)];
    painter.add(Shape::convex_polygon(arrow, PLAYHEAD, Stroke::NONE));
}

/// The shortest step of 1, 2 or 5 times a power of ten from `least` up, and its round parts.
pub fn round_step(least: f64) -> (f64, i64) {
    let power = 10f64.powf(least.log10().floor());
    let steps = [(power, 5), (2.0 * power, 4), (5.0 * power, 5)];
    steps.into_iter().find(|(step, _)| *step >= least).unwrap_or((10.0 * power, 5))
}
