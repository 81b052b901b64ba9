//! Small pictures of the images and meshes that the selected part names.

use egui::{Color32, ColorImage, Context, TextureHandle, Ui};
use motes::Scene;
use motes::scene::{ColliderKind, Pictured, Shape};

use super::leaves::name_for_readers;
use super::selection::{List, Selection};

/// In points. Each has twice as many pixels, for dense displays.
const SIDE: f32 = 56.0;

/// The keys that lead from a part to a file.
type KeyPath = &'static [&'static str];

#[derive(Default)]
pub struct Thumbnails {
    made_for: Option<(u64, Selection)>,
    made: Vec<(KeyPath, Pictured, TextureHandle)>,
}

impl Thumbnails {
    /// `revision` changes whenever `scene` does.
    pub fn follow(
        &mut self,
        context: &Context,
        (scene, revision): (&Scene, u64),
        selection: Selection,
    ) {
        if self.made_for.replace((revision, selection)) == Some((revision, selection)) {
            return;
        }
        let with_texture = |(path, asset): (KeyPath, Pictured)| {
            let known = self.made.iter().find(|(_, own, _)| *own == asset);
            let texture = known.map_or_else(
                || texture(context, &asset.thumbnail(2 * SIDE as u32)),
                |(.., own)| own.clone(),
            );
            (path, asset, texture)
        };
        self.made =
            assets(scene, selection).unwrap_or_default().into_iter().map(with_texture).collect();
    }

    /// Shows that of the key at `path`, if it has one, `indent` points from the left.
    pub fn show(&self, ui: &mut Ui, path: &[&str], indent: f32) {
        let Some((.., texture)) = self.made.iter().find(|(own, ..)| *own == path) else { return };
        ui.horizontal(|ui| {
            ui.add_space(indent);
            let size = texture.resolution_vec2() * SIDE / texture.resolution_vec2().max_elem();
            let picture =
                ui.add(egui::Image::new((texture.id(), size)).bg_fill(Color32::from_gray(48)));
            name_for_readers(&picture, &format!("picture of {}", path.join(" ")));
        });
    }
}

pub fn texture(context: &Context, image: &image::RgbaImage) -> TextureHandle {
    let size = [image.width(), image.height()].map(|side| side as usize);
    context.load_texture(
        "thumbnail",
        ColorImage::from_rgba_unmultiplied(size, image),
        Default::default(),
    )
}

fn assets(scene: &Scene, selection: Selection) -> Option<Vec<(KeyPath, Pictured)>> {
    let Selection::Part(list, index) = selection else { return None };
    let all: Vec<(KeyPath, Option<Pictured>)> = match list {
        List::Emitter => {
            let emitter = scene.emitters.get(index)?;
            vec![
                (&["sprite"], Some(Pictured::Sprite(emitter.sprite.clone()))),
                (&["mesh"], emitter.mesh.clone().map(Pictured::Mesh)),
                (&["texture"], emitter.texture.clone().map(Pictured::Sprite)),
                (&["normal_map"], emitter.normal_map.clone().map(Pictured::Sprite)),
                (&["position", "file"], emitter.shape.as_ref().and_then(of_shape)),
                (&["target", "file"], emitter.target.as_ref().and_then(|own| of_shape(&own.shape))),
            ]
        }
        List::Collider => match &scene.colliders.get(index)?.kind {
            ColliderKind::Mesh { mesh, .. } => {
                vec![(&["file"], Some(Pictured::Mesh(mesh.clone())))]
            }
            ColliderKind::Heightfield { heights, .. } => {
                vec![(&["file"], Some(Pictured::Heights(heights.clone())))]
            }
            _ => Vec::new(),
        },
        List::Prop => {
            let prop = scene.props.get(index)?;
            vec![
                (&["mesh"], Some(Pictured::Mesh(prop.mesh.clone()))),
                (&["texture"], prop.texture.clone().map(Pictured::Sprite)),
            ]
        }
        List::Field | List::Light => Vec::new(),
    };
    Some(all.into_iter().filter_map(|(path, asset)| Some((path, asset?))).collect())
}

fn of_shape(shape: &Shape) -> Option<Pictured> {
    match shape {
        Shape::Mesh { mesh, .. } => Some(Pictured::Mesh(mesh.clone())),
        Shape::Image { pixels, .. } => Some(Pictured::Pixels(pixels.clone())),
        _ => None,
    }
}
