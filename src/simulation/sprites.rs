//! The sprites and meshes of a scene's emitters. A simulation only holds them, so that they are uploaded
//! while loading and not in a view's first frame.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::Context;
use crate::gpu::meshes::{MeshBuffers, Usage};
use crate::gpu::sprites::{Source, SpriteSet};
use crate::scene::{Emitter, Order, Scene, Sprite};

/// What an emitter is drawn with.
pub struct Appearance {
    /// All in depth order have one set.
    pub sprites: Arc<SpriteSet>,
    /// The numbers of its own sprite and of its normal map among them.
    pub numbers: (usize, Option<usize>),
    pub mesh: Option<Arc<MeshBuffers>>,
}

pub fn upload(context: &Context, queue: &wgpu::Queue, scene: &Scene) -> Result<Vec<Appearance>> {
    let sorted: Vec<&Emitter> =
        scene.emitters.iter().filter(|own| own.order == Order::Depth).collect();
    let sorted_sprites: Vec<&Sprite> =
        scene.sorted_sprites().into_iter().map(|(_, sprite)| sprite).collect();
    let of_emitter = |emitter: &Emitter| {
        let (sprites, users) = match emitter.order {
            Order::Depth => (sorted_sprites.clone(), &sorted[..]),
            _ => (
                std::iter::once(&emitter.sprite).chain(&emitter.normal_map).collect(),
                &[emitter][..],
            ),
        };
        let sources: Vec<Source> =
            sprites.iter().map(|sprite| Source::new(sprite, users)).collect();
        let number = |sprite: &Sprite| sprites.iter().position(|own| *own == sprite).unwrap_or(0);
        let is_users = emitter.shade.is_some();
        let usage = Usage {
            is_instanced: true,
            reads_normals: emitter.lit || is_users,
            reads_uvs: is_users,
        };
        let mesh = emitter.mesh.as_ref().map(|mesh| {
            context.meshes.get((&context.device, queue), mesh, emitter.texture.as_ref(), usage)
        });
        Ok(Appearance {
            sprites: context.sprites.get((&context.device, queue), &sources)?,
            numbers: (number(&emitter.sprite), emitter.normal_map.as_ref().map(number)),
            mesh: mesh.transpose()?,
        })
    };
    scene.emitters.iter().map(of_emitter).collect()
}
