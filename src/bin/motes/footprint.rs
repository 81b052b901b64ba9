//! The memory that a command takes besides its pools: pictures on their way from the GPU to a file,
//! and points on their way to the GPU.

use motes::scene::{Births, Blend, Emitter};
use motes::{Renderer, Scene};

use crate::args::PictureArgs;
use crate::failure::{Failure, Outcome};
use crate::terminal;

/// For a row of points: its staging, its record in a view or its readback, and the allocator's slack.
const BYTES_BESIDE_A_ROW: u64 = 200;

#[derive(Clone, Copy)]
pub struct Pictures {
    pub args: PictureArgs,
    pub is_linear: bool,
    pub is_averaged: bool,
    /// How many more are held at once: a sheet's frames, or those that are compared.
    pub held: u32,
    pub has_motion_vectors: bool,
}

impl Pictures {
    pub fn new(args: PictureArgs) -> Self {
        Self { args, is_linear: false, is_averaged: false, held: 0, has_motion_vectors: false }
    }

    fn bytes(self, scene: &Scene) -> u64 {
        // In bytes a pixel: the canvas, its readback, and two copies for the encoder.
        let stored = if self.is_linear { 16 } else { 4 };
        let light = if self.is_linear || scene.hdr.is_some() { 12 } else { 0 };
        let sums = if self.is_averaged { 32 } else { 0 };
        let layers = if self.args.renderer() == Renderer::Quads { 0 } else { layers(scene) };
        let liquid = if scene.emitters.iter().any(|own| own.matter.is_some()) { 37 } else { 0 };
        let pixels: u64 = self.args.size.map(u64::from).iter().product();
        let each_held = 2 * stored + if self.has_motion_vectors { 20 } else { 0 };
        (4 * stored + each_held * u64::from(self.held) + light + sums + layers + liquid) * pixels
    }
}

/// What `scene` and its `pictures` leave of `available` bytes. They are refused if that is nothing.
pub fn left_for_pools(available: u64, scene: &Scene, pictures: Option<Pictures>) -> Outcome<u64> {
    let rows = |emitter: &Emitter| match &emitter.births {
        Births::Points(points) if !emitter.mute => points.rows() as u64,
        _ => 0,
    };
    let for_points = BYTES_BESIDE_A_ROW * scene.emitters.iter().map(rows).sum::<u64>();
    let for_pictures = pictures.map_or(0, |own| own.bytes(scene));
    available.checked_sub(for_points + for_pictures).ok_or_else(|| {
        let (what, cure) = match pictures.filter(|_| for_pictures > for_points) {
            Some(Pictures { args: PictureArgs { size: [width, height], .. }, held, .. }) => {
                let count = if held > 0 { format!("{held} pictures") } else { "a picture".into() };
                (format!("{count} of {width}x{height}"), "lower --size")
            }
            None => ("loading the points".into(), "thin them out"),
        };
        let [needed, there] = [for_points + for_pictures, available].map(terminal::bytes);
        Failure::input(
            format!("{what} would take {needed} of memory, of {there}"),
            format!("{cure}; if there is more memory than that, say so with --memory"),
        )
    })
}

/// The most bytes a pixel that the layers of splats and of reduced resolution can take.
fn layers(scene: &Scene) -> u64 {
    let shown: Vec<_> = scene.emitters.iter().filter(|emitter| !emitter.mute).collect();
    let runs =
        shown.chunk_by(|first, second| first.blend == Blend::Add && second.blend == Blend::Add);
    let of_run = |run: &[&Emitter]| match run[0].blend {
        Blend::Add => 24 + 3,
        _ if run[0].is_order_free() => 32 + 3,
        _ => 3,
    };
    runs.map(of_run).sum()
}
