//! Which renderer draws an emitter. The choice follows from the scene and the view, never from
//! timings, so that pictures repeat.

use glam::Vec3;

use super::{Camera, Target};
use crate::scene::Blend;
use crate::simulation::Simulation;

/// How a [`View`](crate::View) turns particles into pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Renderer {
    /// The cheaper of the two, by size on screen.
    #[default]
    Auto,
    /// The rasteriser alone, which is the reference.
    Quads,
    /// A compute rasteriser wherever paint order allows it: for `add`, and for `alpha` with
    /// `order = "none"`. Sprites over 48 pixels a side still go to the quads, and so do all if the
    /// target has a depth attachment and the view has no [`HostDepth`](crate::HostDepth).
    Splat,
}

/// The longest side that one thread splats. The limits are not round, so that round sizes do not
/// sit on them, where two shaders might round differently.
const LARGEST_SPLAT: f32 = 48.3;
/// The sides at which a splat costs about what a quad does, with one sum a pixel and with several.
const BREAK_EVEN_SIDES: [f32; 2] = [8.3, 4.3];
/// Clearing and resolving this many pixels costs about what one quad does.
const PIXELS_PER_QUAD: u64 = 32;
/// So many particles are splatted in a picture of any size.
const ALWAYS_MANY: u64 = 1 << 16;
/// Blending into f16 stalls near 2,500 equal lights, so from here on added light is summed.
const MANY_FOR_FLOATS: u64 = 2048;
/// A blend into 8 bits rounds light below this by a sixteenth or more, so it is summed however few
/// the particles are.
const FAINT: f32 = 8.0 / 255.0;
/// Up to this side, a sprite drawn as one triangle wastes less than a second triangle costs.
const LARGEST_TRIANGLE: f32 = 8.3;

/// How an emitter is drawn.
#[derive(Debug, Clone, Copy)]
pub enum Choice {
    Quads { one_triangle: bool },
    Splat(Splatting),
}

impl Choice {
    /// Whether the splat renderer hands some sprites on to the quads.
    pub fn is_split(self) -> bool {
        matches!(self, Self::Splat(Splatting { has_large: true, .. }))
    }
}

/// How an emitter is splatted.
#[derive(Debug, Clone, Copy)]
pub struct Splatting {
    pub kind: LayerKind,
    pub largest_side: f32,
    /// Whether any sprite can be larger than that.
    pub has_large: bool,
}

/// What a layer of sums holds. Emitters of one kind that follow each other share a layer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LayerKind {
    pub blend: Blend,
    pub tint: Option<Vec3>,
}

/// How an emitter is drawn now, and the layer that it would join if it were splatted.
#[derive(Debug, Clone, Copy)]
pub struct Plan {
    pub choice: Choice,
    pub kind: Option<LayerKind>,
}

impl Renderer {
    pub(super) fn plan(
        self,
        (simulation, index): (&Simulation, usize),
        camera: &Camera,
        target: Target,
    ) -> Plan {
        let (emitter, own) = (&simulation.scene().emitters[index], simulation.pools[index].extent);
        let (mut shortest, mut longest) = (f32::INFINITY, 0.0_f32);
        let (mut tint, mut strongest) = (own.tint, own.strongest);
        for extent in simulation.extents(index) {
            let sides = camera.sides(emitter, &extent);
            (shortest, longest) = (shortest.min(sides[0]), longest.max(sides[1]));
            (tint, strongest) = (tint.and(extent.tint), strongest.max(extent.strongest));
        }
        // A lone triangle covers only the centres of its pixels.
        let one_triangle =
            longest <= LARGEST_TRIANGLE && target.samples == 1 && !emitter.has_cards();
        let quads = Choice::Quads { one_triangle };
        if self == Self::Quads || !emitter.is_order_free() {
            return Plan { choice: quads, kind: None };
        }

        let break_even = BREAK_EVEN_SIDES[usize::from(tint.is_none())];
        // The pool's size and not the count, so that the renderer does not change as it fills.
        let pixels = camera.size().map(u64::from).into_iter().product::<u64>();
        let many = simulation.most_particles(index) >= (pixels / PIXELS_PER_QUAD).min(ALWAYS_MANY);
        let may_stall = emitter.blend == Blend::Add
            && !target.is_8_bit()
            && simulation.most_particles(index) >= MANY_FOR_FLOATS;
        let worthwhile = many || may_stall || strongest < FAINT;
        let largest_side = match self {
            Self::Splat => LARGEST_SPLAT,
            _ if worthwhile && emitter.blend == Blend::Add => break_even,
            // Splatting only some would put all the large sprites in front.
            _ if worthwhile && longest <= 1.5 * break_even => LARGEST_SPLAT,
            _ => f32::NEG_INFINITY,
        };
        let tint = tint.map(|[color, sprite]| {
            target.decode(color) * target.decode(sprite) * emitter.intensity
        });
        let kind = LayerKind { blend: emitter.blend, tint };
        // The margin covers what rounding and Euler's drift add to the extent.
        let has_large = longest > 0.75 * largest_side;
        let splat = Choice::Splat(Splatting { kind, largest_side, has_large });
        Plan { choice: if shortest > largest_side { quads } else { splat }, kind: Some(kind) }
    }
}
