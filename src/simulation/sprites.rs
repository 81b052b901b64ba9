//! The sprites of a scene's emitters. A simulation only holds them, so that they are uploaded
//! while loading and not in a view's first frame.

use std::sync::Arc;

use crate::error::{InputError, Result};
use crate::gpu::Context;
use crate::gpu::sprites::{Source, SpriteSet};
use crate::scene::{Emitter, Order, Scene, Sprite};

/// For each emitter, the sprites that it is drawn with and the number of its own among them. All in
/// depth order have one set.
pub fn upload(
    context: &Context,
    queue: &wgpu::Queue,
    scene: &Scene,
) -> Result<Vec<(Arc<SpriteSet>, usize)>> {
    let firsts = scene.sorted_sprites();
    let shared_by = |first: &usize| {
        let sprite = &scene.emitters[*first].sprite;
        let sorted = scene.emitters.iter().filter(|own| own.order == Order::Depth);
        Source::new(sorted.filter(move |own| own.sprite == *sprite))
    };
    let sorted: Vec<Source> = firsts.iter().filter_map(shared_by).collect();
    let of_emitter = |emitter: &Emitter| {
        let number =
            firsts.iter().position(|&first| scene.emitters[first].sprite == emitter.sprite);
        let (sources, number) = match number.filter(|_| emitter.order == Order::Depth) {
            Some(number) => (sorted.clone(), number),
            None => (Vec::from_iter(Source::new(std::iter::once(emitter))), 0),
        };
        Ok((context.sprites.get((&context.device, queue), &sources)?, number))
    };
    scene.emitters.iter().map(of_emitter).collect()
}

pub fn check_sprite(sprite: &Sprite, owner: &str, limits: &wgpu::Limits) -> Result<()> {
    let (width, height) = sprite.image().dimensions();
    let most = limits.max_texture_dimension_2d;
    if width.max(height) <= most {
        return Ok(());
    }
    let problem = format!(
        "the sprite of {owner} is {width}x{height}, and this device takes {most} pixels a side"
    );
    Err(InputError::new(problem, "scale the image down").into())
}
