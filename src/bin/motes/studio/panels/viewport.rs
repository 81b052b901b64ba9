//! The stage's part of the window: its pictures, what lies over them, and the mouse in them.

use egui::emath::GuiRounding;
use egui::{
    Align, Color32, Layout, PointerButton, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2,
    vec2,
};
use motes::Renderer;
use motes::glam::Vec2;
use motes::scene::{Camera, Projection};

use super::actions::Action;
use super::facts::Facts;
use super::pane::Pane;
use super::steering::{self, Steered};
use super::{Panels, figures, grid};
use crate::studio::request::{HEAT, Look, Report, Show, Solo};
use crate::terminal;

const CAPTIONS: [&str; 3] = ["compute", "closed form", "difference: red is over 4/255"];
/// In points, between the quarters of the compare view.
const GAP: f32 = 2.0;
const BADGE_TEXT: Color32 = Color32::from_gray(220);

impl Panels {
    /// Fills what is left of `ui`, and returns what the pictures should show.
    pub(super) fn viewport(&mut self, ui: &mut Ui, report: &Report) -> Look {
        let scale = ui.pixels_per_point();
        let whole = ui.available_rect_before_wrap().round_to_pixels(scale);
        let is_comparing = self.setup().show == Show::Compare;
        let room =
            if is_comparing { (whole.size() - egui::Vec2::splat(GAP)) / 2.0 } else { whole.size() };
        // Whole pixels, so that the pictures are shown as they are.
        let pixels = (room * scale + egui::Vec2::splat(0.01)).floor().max(egui::Vec2::ZERO);
        let corners = [
            egui::Align2::LEFT_TOP,
            egui::Align2::RIGHT_TOP,
            egui::Align2::LEFT_BOTTOM,
            egui::Align2::RIGHT_BOTTOM,
        ];
        let quarters = corners.map(|corner| {
            corner.align_size_within_rect(pixels / scale, whole).round_to_pixels(scale)
        });
        let panes = &quarters[..if is_comparing { 3 } else { 1 }];

        let stage = ui.allocate_rect(whole, Sense::CLICK | Sense::DRAG);
        stage.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Stage"));
        self.stage = panes[0];
        if !self.handle_parts(ui, &stage, Pane::new(panes[0], self.camera())) {
            self.steer(ui, &stage, panes);
        }
        let mut camera = self.camera();
        // A sprite that is sized in pixels looks the same on a dense display.
        let density = ui.ctx().native_pixels_per_point().unwrap_or(1.0);
        if density != 1.0 {
            camera.reference_height.get_or_insert(pixels.y.max(1.0) / density);
        }

        let painter = ui.painter_at(whole);
        painter.rect_filled(whole, 0.0, ui.visuals().panel_fill);
        for (index, &pane) in panes.iter().enumerate() {
            painter.rect_filled(pane, 0.0, Color32::BLACK);
            if let Some(&picture) = report.pictures.get(index) {
                let mut mesh = egui::Mesh::with_texture(picture);
                mesh.add_rect_with_uv(
                    pane,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
                painter.add(mesh);
            }
            if self.shows_outlines() && index < 2 {
                let (painter, pane) = (ui.painter_at(pane), Pane::new(pane, camera));
                if self.tools.shows_grid && camera.projection != Projection::Clip {
                    grid::paint(&painter, &pane);
                }
                self.outlines().paint(&painter, &pane, self.editor.grip().is_some());
            }
            if is_comparing {
                badge(&mut over(ui, pane, Layout::bottom_up(Align::Min)), CAPTIONS[index], None);
            }
        }
        if is_comparing {
            figures::errors(
                &mut over(ui, quarters[3], Layout::default()),
                &report.errors,
                self.choices.integrator,
                self.ruler.span,
            );
        }
        self.paint_gizmo(ui, &stage, Pane::new(panes[0], camera));
        self.badges(&mut over(ui, whole, Layout::default()), report);
        let mut renderer = self.choices.renderer;
        if self.setup().shows_overdraw {
            heat_legend(&mut over(ui, whole, Layout::left_to_right(Align::Max)));
            // The others paint fewer pixels, in ways that cannot be counted.
            renderer = Renderer::Quads;
        }
        Look { size: [pixels.x as u32, pixels.y as u32], camera, renderer }
    }

    fn camera(&self) -> Camera {
        self.steered
            .map_or_else(|| self.scene().camera_at(self.clock.time()), |steered| steered.camera)
    }

    fn steer(&mut self, ui: &Ui, response: &Response, panes: &[Rect]) {
        let (camera, height) = (self.camera(), panes[0].height().max(1.0));
        if response.double_clicked() || camera.projection == Projection::Clip {
            self.steered = None;
            return;
        }
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        if drag != Vec2::ZERO {
            let orbits = response.dragged_by(PointerButton::Primary)
                && !ui.input(|input| input.modifiers.shift)
                && !steering::is_flat(&camera);
            let steered = self.steered.get_or_insert(Steered::new(camera));
            if orbits { steered.turn(drag) } else { steered.pan(drag / height) }
        }
        let scroll = ui.input(|input| input.smooth_scroll_delta.y);
        if let Some(pointer) = response.hover_pos().filter(|_| scroll != 0.0)
            && let Some(pane) = panes.iter().find(|pane| pane.contains(pointer))
        {
            let offset = (pointer - pane.center()) / height;
            self.steered
                .get_or_insert(Steered::new(camera))
                .zoom(scroll, Vec2::new(offset.x, offset.y));
        }
    }

    /// Says how the picture departs from the file, and what it waits for.
    fn badges(&mut self, ui: &mut Ui, report: &Report) {
        if let Some(particles) = self.setup().particles {
            let [shown, own] =
                [report.peak.unwrap_or(particles), self.facts.peak].map(terminal::count);
            let text = format!("Count overridden: {shown} particles, and the scene has {own}");
            if badge(ui, &text, Some("Use the scene's count")) {
                self.choices.overrides.particles = None;
            }
        } else if self.choices.overrides.particles.is_some() {
            badge(ui, "The count stays as it is: no rate or count gives any particles", None);
        }
        if let Some(seed) = self.choices.overrides.seed
            && badge(ui, &format!("Seed overridden: {seed}"), Some("Use the scene's seed"))
        {
            self.choices.overrides.seed = None;
        }
        let settings = self.choices.overrides.settings.iter();
        let settings =
            Vec::from_iter(settings.map(|(name, value)| format!("{name} = {value}"))).join(", ");
        if !settings.is_empty()
            && badge(ui, &format!("Overridden: {settings}"), Some("Use the scene's values"))
        {
            self.choices.overrides.settings.clear();
            self.facts = Facts::of(&self.editor, &self.choices.overrides);
        }
        if let Some(lack) = self
            .facts
            .lack_of_closed_form
            .as_ref()
            .filter(|_| self.setup().show != self.choices.show)
        {
            badge(ui, &format!("Showing compute: {lack}"), None);
        }
        if self.choices.solo.is_any()
            && badge(ui, "Solo: the other emitters are hidden", Some("Show all"))
        {
            self.choices.solo = Solo::default();
        }
        if self.steered.is_some() {
            let actions = [Action::KeepCamera, Action::ResetCamera];
            let clicked = badge_with(
                ui,
                RichText::new("Free camera").color(BADGE_TEXT),
                &actions.map(Action::label),
            );
            clicked.into_iter().for_each(|index| self.run(actions[index]));
        }
        if let Some(refusal) = self.refusal(Pane::new(self.stage, self.camera())) {
            badge(ui, &refusal, None);
        }
        if let Some(notice) = &self.notice
            && badge(ui, notice, Some("OK"))
        {
            self.notice = None;
        }
        if let Some(outcome) = self.export.outcome() {
            let is_bad = ["\nwarning: ", "\nerror: "].iter().any(|start| outcome.contains(start));
            let color = if is_bad { ui.visuals().warn_fg_color } else { BADGE_TEXT };
            if badge_with(ui, RichText::new(outcome).color(color), &["Dismiss"]).is_some() {
                self.export.dismiss();
            }
        }
        if let Some((doing, share)) = self.export.progress() {
            ui.horizontal(|ui| {
                ui.add(
                    egui::ProgressBar::new(share)
                        .desired_width(200.0)
                        .text(format!("Export: {doing}")),
                );
                if ui.button("Cancel the export").clicked() {
                    self.export.cancel();
                }
            });
        }
        if let Some(share) = report.compiling {
            ui.add(egui::ProgressBar::new(share).desired_width(160.0).text("Compiling shaders"));
        } else if let Some(share) = report.seeking {
            ui.add(egui::ProgressBar::new(share).desired_width(160.0).text("Seeking"));
        }
    }
}

fn heat_legend(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let mut swatch = |text: String, fill: Color32| {
        let ink = if fill.intensity() > 0.45 { Color32::BLACK } else { Color32::WHITE };
        ui.add(
            egui::Label::new(
                egui::RichText::new(format!("  {text}  ")).color(ink).background_color(fill),
            )
            .selectable(false),
        );
    };
    swatch("Layers, as quads".into(), Color32::BLACK);
    for (doublings, &[red, green, blue, _]) in HEAT[1..].iter().enumerate() {
        swatch((1 << doublings).to_string(), Color32::from_rgb(red, green, blue));
    }
}

/// A place for widgets that lie over `rect`, and take no room from it.
fn over(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    let inner = Rect::from_min_size(
        rect.min + vec2(6.0, 6.0),
        (rect.size() - vec2(12.0, 12.0)).max(vec2(1.0, 1.0)),
    );
    let mut child = ui.new_child(UiBuilder::new().max_rect(inner).layout(layout));
    child.shrink_clip_rect(rect);
    child
}

/// Returns whether the button was clicked.
fn badge(ui: &mut Ui, text: &str, button: Option<&str>) -> bool {
    badge_with(ui, RichText::new(text).color(BADGE_TEXT), button.as_slice()).is_some()
}

/// Returns which of the buttons was clicked.
fn badge_with(ui: &mut Ui, text: RichText, buttons: &[&str]) -> Option<usize> {
    let frame = egui::Frame::new()
        .fill(Color32::from_black_alpha(190))
        .corner_radius(4)
        .inner_margin(vec2(6.0, 2.0));
    let label = egui::Label::new(text).wrap().selectable(false);
    let shown = frame.show(ui, |ui| {
        if buttons.is_empty() {
            ui.add(label);
            return None;
        }
        let row = ui.horizontal_wrapped(|ui| {
            ui.add(label);
            (0..buttons.len()).filter(|&index| ui.small_button(buttons[index]).clicked()).last()
        });
        row.inner
    });
    shown.inner
}
