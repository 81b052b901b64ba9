//! The memory that a picture takes on its way from the GPU to its file.

use motes::scene::Blend;
use motes::{Renderer, Scene};

use super::RenderArgs;
use crate::failure::{Failure, Outcome};
use crate::terminal;

/// What the pictures leave of `available` bytes. They are refused if that is nothing.
pub fn left_for_particles(
    args: &RenderArgs,
    scene: &Scene,
    is_linear: bool,
    available: u64,
) -> Outcome<u64> {
    let [width, height] = args.picture.size;
    let cells = args.flipbook.map_or(0, |[columns, rows]| u64::from(columns * rows));
    // In bytes a pixel: the canvas, its readback, and two copies for the encoder.
    let stored = if is_linear { 16 } else { 4 };
    let light = if is_linear || scene.hdr.is_some() { 12 } else { 0 };
    let sums = if args.supersample > 1 || args.motion_blur.is_some() { 32 } else { 0 };
    let layers = if args.picture.renderer() == Renderer::Quads { 0 } else { layers(scene) };
    let needed =
        (stored * (4 + 2 * cells) + light + sums + layers) * u64::from(width) * u64::from(height);
    available.checked_sub(needed).ok_or_else(|| {
        let [needed, there] = [needed, available].map(terminal::bytes);
        let quads = if layers > 0 { ", or use --renderer quads" } else { "" };
        Failure::input(
            format!("a picture of {width}x{height} needs {needed} of memory, of {there}"),
            format!("lower --size{quads}; if there is more memory than that, say so with --memory"),
        )
    })
}

/// The most bytes a pixel that the layers of splats and of reduced resolution can take.
fn layers(scene: &Scene) -> u64 {
    let shown: Vec<_> = scene.emitters.iter().filter(|emitter| !emitter.mute).collect();
    let runs =
        shown.chunk_by(|first, second| first.blend == Blend::Add && second.blend == Blend::Add);
    let of_run = |run: &[&motes::scene::Emitter]| match run[0].blend {
        Blend::Add => 24 + 3,
        _ if run[0].is_order_free() => 32 + 3,
        _ => 3,
    };
    runs.map(of_run).sum()
}
