//! The start page, which offers the gallery as templates.

use egui::{TextureHandle, Ui, vec2};
use motes::scene::Preset;

use crate::studio::editor::{self, Command, Editor};

const CARD_WIDTH: f32 = 130.0;

macro_rules! templates {
    ($($name:literal)*) => {
        &[$(($name, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/gallery/", $name, ".jpg")))),*]
    };
}

/// Each preset with its picture, from the plainest to edit.
pub const TEMPLATES: &[(&str, &[u8])] = templates!(
    "campfire" "fountain" "fireworks" "blast" "bolt" "rain" "snow" "tornado" "logo" "words" "glass" "dam"
    "hourglass" "murmuration" "downpour" "nebula" "galaxy" "attractor"
);

#[derive(Default)]
pub struct StartPage {
    /// One more is decoded in each frame, so that the window opens as soon as without them.
    pictures: Vec<TextureHandle>,
}

impl StartPage {
    /// Returns whether it stays.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) -> bool {
        if let Some((_, jpeg)) = TEMPLATES.get(self.pictures.len()) {
            let picture = image::load_from_memory(jpeg).expect("the gallery's pictures are whole");
            self.pictures
                .push(editor::texture(ui.ctx(), &picture.thumbnail(240, 135).into_rgba8()));
            ui.ctx().request_repaint();
        }
        ui.heading("Start an effect");
        let mut stays = true;
        ui.horizontal_wrapped(|ui| {
            for (label, command) in [("New effect", Command::New), ("Open a file…", Command::Open)]
            {
                if ui.button(label).clicked() {
                    editor.run(command);
                }
            }
            stays = !ui.button("Edit this one").clicked();
        });
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let columns = ((ui.available_width() / CARD_WIDTH) as usize).max(1);
            ui.columns(columns, |columns| {
                for (index, &(name, _)) in TEMPLATES.iter().enumerate() {
                    let (preset, count) =
                        (Preset::named(name).expect("each template is a preset"), columns.len());
                    if card(&mut columns[index % count], preset, self.pictures.get(index)) {
                        editor.open_preset(preset);
                    }
                }
            });
        });
        stays
    }
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, preset: Preset, picture: Option<&TextureHandle>) -> bool {
    let (rect, card) =
        ui.allocate_exact_size(vec2(1.0, 9.0 / 16.0) * ui.available_width(), egui::Sense::click());
    super::ruler::name(&card, egui::Role::Button, &format!("template {}", preset.name()));
    picture.inspect(|own| {
        egui::Image::new((own.id(), rect.size())).corner_radius(4).paint_at(ui, rect)
    });
    ui.painter().rect_stroke(
        rect,
        4,
        ui.style().interact(&card).bg_stroke,
        egui::StrokeKind::Outside,
    );
    ui.label(preset.name());
    ui.add_space(4.0);
    card.on_hover_text(preset.summary()).on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
