//! The timeline's rows: a bar for each emitter to drag and trim, with its bursts and keys.

mod lanes;

use egui::{Color32, CursorIcon, Rect, Response, Role, Sense, Shape, Stroke, Ui, pos2, vec2};
use motes::Scene;
use serde_json::Value as Json;

use self::lanes::Handle;
pub use self::lanes::Span;
use super::outlines::color_of;
use super::ruler::{PLAYHEAD, Scale, name};
use crate::studio::editor::{List, Retiming, Selection};
use crate::studio::request::Solo;

pub const NAMES_WIDTH: f32 = 132.0;
const ROW_HEIGHT: f32 = 20.0;
const SWITCH_WIDTH: f32 = 18.0;
const INDENT: f32 = 9.0;
const HANDLE_WIDTH: f32 = 9.0;

/// What the rows show.
pub struct Sheet<'a> {
    pub scene: &'a Scene,
    pub spans: &'a [Option<Span>],
    pub values: &'a Json,
    pub selection: Selection,
    pub solo: Solo,
    pub scale: Scale,
    pub now: f64,
    pub snaps: bool,
}

/// What the user does in them.
pub enum Click {
    Select(Selection),
    Mute(Selection, bool),
    Solo(usize),
    Retime(Selection, Retiming),
    Cancel,
}

/// A drag as it began. It goes on by the pointer alone, since its handle may move out of sight.
struct Drag {
    part: Selection,
    handle: Handle,
    span: Option<Span>,
    seconds: f64,
    x: f32,
    has_moved: bool,
}

#[derive(Default)]
pub struct Bars {
    drag: Option<Drag>,
    clicks: Vec<Click>,
}

impl Bars {
    pub fn is_dragged(&self) -> bool {
        self.drag.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, sheet: &Sheet, most_height: f32) -> Vec<Click> {
        let lanes = lanes::lanes(sheet.scene, sheet.values);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (lanes.len() as f32 * ROW_HEIGHT).min(most_height.max(ROW_HEIGHT));
        let area = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false);
        area.show_rows(ui, ROW_HEIGHT, lanes.len(), |ui, rows| {
            for &(part, depth) in &lanes[rows] {
                let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                let (head, track) = row.split_left_right_at_x(row.left() + NAMES_WIDTH);
                let mut ui = ui.new_child(
                    egui::UiBuilder::new().max_rect(row).scope_id(ui.scope_id().with(part)),
                );
                self.head(&mut ui, sheet, (part, depth), head);
                ui.shrink_clip_rect(track);
                self.track(&ui, sheet, part, track);
            }
        });
        self.follow_drag(ui, sheet);
        std::mem::take(&mut self.clicks)
    }

    /// Its name, and its switches for mute and solo.
    fn head(&mut self, ui: &mut Ui, sheet: &Sheet, (part, depth): (Selection, usize), head: Rect) {
        let title = part.name(sheet.values);
        let (left, switches) =
            head.shrink(1.0).split_left_right_at_x(head.right() - 2.0 * SWITCH_WIDTH - 4.0);
        let left = left.with_min_x(left.left() + INDENT * depth as f32);
        if depth > 0 {
            let corner = left.left_center() - vec2(4.0, 0.0);
            let elbow = vec![corner - vec2(0.0, 8.0), corner, left.left_center()];
            ui.painter().line(elbow, Stroke::new(1.0, ui.visuals().weak_text_color()));
        }
        let button =
            egui::Button::selectable(sheet.selection == part, (title.as_str(), egui::Atom::grow()))
                .truncate();
        let button = ui.place(left, button);
        name(&button, Role::Button, &format!("row of {title}"));
        self.clicks.extend(button.clicked().then_some(Click::Select(part)));

        let Selection::Part(List::Emitter, index) = part else { return };
        let is_muted = sheet.scene.emitters[index].mute;
        let all = [
            ("M", "Mute", is_muted, Click::Mute(part, !is_muted)),
            ("S", "Solo", sheet.solo.has(index), Click::Solo(index)),
        ];
        ui.spacing_mut().button_padding.x = 0.0;
        for (place, (letter, verb, is_on, click)) in (0_u8..).zip(all) {
            let corner = switches.min + vec2(f32::from(place) * SWITCH_WIDTH, 0.0);
            let rect = Rect::from_min_size(corner, vec2(SWITCH_WIDTH, switches.height()));
            let switch = ui.place(rect, egui::Button::selectable(is_on, letter));
            name(&switch, Role::Button, &format!("{verb} {title}"));
            self.clicks.extend(switch.on_hover_text(verb).clicked().then_some(click));
        }
    }

    fn track(&mut self, ui: &Ui, sheet: &Sheet, part: Selection, track: Rect) {
        let (scale, painter, mut color) = (sheet.scale, ui.painter(), color_of(part));
        painter.rect_filled(track.shrink2(vec2(0.0, 0.5)), 0.0, ui.visuals().extreme_bg_color);
        let (mut span, mut handles) = (None, Vec::new());
        if let Selection::Part(List::Emitter, index) = part {
            let emitter = &sheet.scene.emitters[index];
            let is_hidden = if sheet.solo.is_any() { !sheet.solo.has(index) } else { emitter.mute };
            color = if is_hidden { Color32::from_gray(110) } else { color };
            span = sheet.spans[index];
            let can_stop = sheet.scene.loop_period.is_none();
            handles = span.map(|span| span.handles(can_stop, scale.span[1])).unwrap_or_default();
        }
        match span {
            Some(span) => {
                let bar = paint_span(painter, scale, track, span, color);
                self.offer(ui, sheet, (part, Some(span)), (Handle::Bar, span.births[0]), bar);
            }
            None if matches!(part, Selection::Part(List::Emitter, _)) => {
                let (font, color) =
                    (egui::FontId::proportional(11.0), ui.visuals().weak_text_color());
                painter.text(
                    track.left_center() + vec2(9.0, 0.0),
                    egui::Align2::LEFT_CENTER,
                    "a game fires it",
                    font,
                    color,
                );
            }
            None => {}
        }
        painter.vline(scale.x_of(sheet.now), track.y_range(), Stroke::new(1.0, PLAYHEAD));

        // Keys have the lower half of the row, so that they never cover the ends of a bar.
        let (upper, lower) = track.split_top_bottom_at_fraction(0.55);
        let mut last_x = f32::NAN;
        for (handle, seconds) in handles.into_iter().chain(lanes::keys(sheet.values, part)) {
            let (x, is_key) = (scale.x_of(seconds), matches!(handle, Handle::Key(..)));
            if !track.x_range().contains(x) || is_key && (x - last_x).abs() < 1.0 {
                continue;
            }
            let rows = if is_key && span.is_some() {
                lower
            } else if is_key {
                track
            } else {
                upper
            };
            let rect =
                Rect::from_center_size(pos2(x, rows.center().y), vec2(HANDLE_WIDTH, rows.height()));
            let is_hot =
                self.offer(ui, sheet, (part, span), (handle.clone(), seconds), rect).hovered();
            painter.add(mark(
                &handle,
                rect,
                if is_hot { Color32::WHITE } else { color.lerp_to_gamma(Color32::WHITE, 0.5) },
            ));
            last_x = if is_key { x } else { f32::NAN };
        }
    }

    /// Lets `handle`, which is at so many `seconds`, be clicked and dragged in `rect`.
    fn offer(
        &mut self,
        ui: &Ui,
        sheet: &Sheet,
        (part, span): (Selection, Option<Span>),
        (handle, seconds): (Handle, f64),
        rect: Rect,
    ) -> Response {
        let response = ui.interact(rect, ui.scope_id().with(&handle), Sense::DRAG);
        name(
            &response,
            Role::Slider,
            &format!("{} of {}", handle.label(), part.name(sheet.values)),
        );
        let is_fixed = handle == Handle::Bar && span.is_some_and(|span| span.is_fixed);
        if let Some(pointer) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started())
        {
            self.clicks.push(Click::Select(part));
            let drag = Drag {
                part,
                handle: handle.clone(),
                span,
                seconds,
                x: pointer.x,
                has_moved: false,
            };
            self.drag = Some(drag).filter(|_| !is_fixed);
        }
        match (&handle, span) {
            _ if is_fixed => {
                response.on_hover_text("Its births follow from its parent or its file")
            }
            (Handle::Bar, _) => response.on_hover_cursor(CursorIcon::Grab),
            (_, span) => {
                let shown = match (&handle, span) {
                    (Handle::Life, Some(span)) => span.life,
                    (Handle::Every, Some(span)) => seconds - span.births[0],
                    (Handle::Stop, Some(span)) => span.births[1],
                    _ => seconds,
                };
                let shown = if shown.is_finite() {
                    format!("{} s", (1e3 * shown).round() / 1e3)
                } else {
                    "never".into()
                };
                response
                    .on_hover_cursor(CursorIcon::ResizeHorizontal)
                    .on_hover_text(format!("{}: {shown}", handle.label()))
            }
        }
    }

    fn follow_drag(&mut self, ui: &Ui, sheet: &Sheet) {
        let Some(drag) = &mut self.drag else { return };
        let (pointer, is_down) =
            ui.input(|input| (input.pointer.interact_pos(), input.pointer.primary_down()));
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.clicks.push(Click::Cancel);
            return self.drag = None;
        }
        let points = pointer.map(|pointer| pointer.x - drag.x);
        // A click that slips is no edit.
        drag.has_moved |= points.is_some_and(|points| points.abs() > 3.0);
        if let Some(points) = points.filter(|_| drag.has_moved) {
            let scale = sheet.scale;
            let to = scale
                .round(drag.seconds + f64::from(points) * scale.seconds_a_point(), sheet.snaps);
            self.clicks.push(Click::Retime(
                drag.part,
                drag.handle.retiming(drag.span, [drag.seconds, to], scale.span[1]),
            ));
        }
        self.drag.take_if(|_| !is_down);
    }
}

/// Births are solid, or marks if they come in bursts, and one life runs on from them. Returns the whole.
fn paint_span(
    painter: &egui::Painter,
    scale: Scale,
    track: Rect,
    span: Span,
    color: Color32,
) -> Rect {
    let between = |from: f64, to: f64| {
        Rect::from_x_y_ranges(scale.x_of(from)..=scale.x_of(to), track.y_range().shrink(3.0))
    };
    let ([first, last], life) =
        (span.births, between(span.shown_birth(), span.shown_birth() + span.life));
    let strength = if span.is_fixed || span.every.is_some() { 0.25 } else { 0.45 };
    painter.rect_filled(between(first, last), 2.0, color.gamma_multiply(strength));
    let wedge = vec![life.left_top(), life.right_top(), life.left_bottom()];
    painter.add(Shape::convex_polygon(wedge, color.gamma_multiply(0.3), Stroke::NONE));
    // Bursts that are too close to tell apart leave the bar plain.
    if let Some(every) = span
        .every
        .filter(|every| *every > 3.0 * scale.seconds_a_point())
        .map(|own| own.min(f64::MAX))
    {
        let skipped = ((scale.span[0] - first) / every).ceil().max(0.0);
        let times = (0_u32..).map(|burst| first + (skipped + f64::from(burst)) * every);
        for time in
            times.take_while(|&time| time <= scale.span[1] && (time < last || time == first))
        {
            painter.vline(scale.x_of(time), life.y_range(), Stroke::new(2.0, color));
        }
    }
    between(first, last).union(life).expand2(vec2(4.0, 2.0)).intersect(track)
}

fn mark(handle: &Handle, rect: Rect, color: Color32) -> Shape {
    let center = rect.center();
    match handle {
        Handle::Key(..) => {
            let corners = [vec2(0.0, -4.5), vec2(4.5, 0.0), vec2(0.0, 4.5), vec2(-4.5, 0.0)];
            Shape::convex_polygon(
                corners.map(|corner| center + corner).into(),
                color,
                Stroke::new(1.0, Color32::BLACK),
            )
        }
        Handle::Life => Shape::circle_filled(center, 3.0, color),
        _ => Shape::rect_filled(
            Rect::from_center_size(center + vec2(0.0, 4.5), vec2(4.0, ROW_HEIGHT - 4.0)),
            1.0,
            color,
        ),
    }
}
