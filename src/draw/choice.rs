//! Which routes an emitter's particles may take. The choice follows from the scene, the view and
//! the kind of device, never from timings, so that pictures repeat.

use glam::Vec3;

use super::group::{Group, Member, Subject};
use super::{Camera, Target};
use crate::gpu::tuning::Tuning;
use crate::scene::Blend;

/// How a [`View`](crate::View) turns particles into pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Renderer {
    /// The cheapest way for each sprite, by its size on screen: small ones are splatted, and large,
    /// smooth ones are drawn at a reduced resolution.
    #[default]
    Auto,
    /// The rasteriser alone and at full size, which is the reference.
    Quads,
    /// A compute rasteriser wherever paint order allows it: for `add`, and for `alpha` with
    /// `order = "none"`. Sprites over 40 × 40 pixels in area still go to the quads, and so do all if
    /// the target has a depth attachment and the view has no [`HostDepth`](crate::HostDepth).
    Splat,
}

/// The most pixels in a splat. With a carry for each, a thread's splats stay within the 65,535
/// turns after which lavapipe ends its loops. The limits are not round, so that round sizes do not
/// sit on them, where two shaders might round differently.
const LARGEST_SPLAT: f32 = 40.3 * 40.3;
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
pub const LARGEST_TRIANGLE: f32 = 8.3;
/// One workgroup cuts a list in paint order into its resolutions; see `shaders/draw/nest.wesl`.
const MOST_NESTED: u64 = 1 << 18;
/// A reduced layer for one group is not worth its passes unless that can fill this share of the picture.
const LEAST_REDUCED_FILL: f32 = 0.125;
/// Sprites that lie within this share of their side of each other have their flaws in the same places.
const HEAP_WIDTH: f32 = 1.0 / 16.0;

/// What a layer of sums holds. Groups of one kind that follow each other share a layer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LayerKind {
    pub covers: bool,
    /// The colour that all its light is a multiple of, if there is one.
    pub tint: Option<Vec3>,
}

impl LayerKind {
    pub fn channels(self) -> u32 {
        if self.tint.is_some() { 1 } else { 3 + u32::from(self.covers) }
    }

    pub fn is_packed(self, tuning: Tuning) -> bool {
        tuning.has_wide_atomics && self.channels() == 3
    }
}

/// The routes that a group can take, whatever the camera does.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub layer: Option<LayerKind>,
    pub reduces: bool,
}

/// Those that it takes in this frame.
#[derive(Debug, Clone, Copy)]
pub struct Routes {
    /// Billboards of up to so many pixels are splatted.
    pub largest_splat: Option<f32>,
    /// Whether any can be too large for that.
    pub has_quads: bool,
    pub reduces: bool,
    /// Each is small enough to be cut out of one triangle.
    pub has_triangles: bool,
    /// The most light that one of them can add to a channel.
    pub strongest: f32,
    /// How many times as plainly its flaws show as one sprite's, by exposure and by lying in a heap.
    pub prominence: f32,
}

/// What the choice depends on, apart from the scene and the camera.
#[derive(Clone, Copy)]
pub struct Setting {
    pub renderer: Renderer,
    pub target: Target,
    pub tuning: Tuning,
    /// There is a finished depth: the host's, or the view's own.
    pub is_occluded: bool,
}

impl Setting {
    /// For a frame with props or meshes, which the view draws in a layer of its own unless the pass has depth.
    pub fn with_solids(self, has_solids: bool) -> Self {
        Self { is_occluded: self.is_occluded || has_solids && self.target.depth.is_none(), ..self }
    }

    /// Where those are drawn: in that layer if others need their depth, and in the pass if it has depth.
    pub fn targets_of_solids(self) -> [Option<Target>; 2] {
        [self.is_occluded.then(|| self.target.of_solids()), self.target.depth.map(|_| self.target)]
    }

    /// Whatever is drawn before the pass cannot see what the pass will hide.
    fn effective_renderer(self) -> Renderer {
        let is_blind = self.target.depth.is_some() && !self.is_occluded;
        if is_blind { Renderer::Quads } else { self.renderer }
    }

    /// For each of `run`, which are groups that may share a layer.
    pub fn options(self, run: &[Group<'_>]) -> Vec<Options> {
        let renderer = self.effective_renderer();
        let can_splat = |group: &Group<'_>| match renderer {
            Renderer::Auto => group.can_splat(),
            Renderer::Splat => group.can_splat() && !group.by_depth,
            Renderer::Quads => false,
        };
        let splatted = run.iter().filter(|group| can_splat(group)).flat_map(Group::splatted);
        let mut tints = splatted.map(|member| self.tint(member));
        let tint = tints.next().flatten().filter(|&first| tints.all(|tint| tint == Some(first)));
        let options = |group: &Group<'_>| Options {
            layer: can_splat(group)
                .then(|| LayerKind { covers: !group.adds() && !group.by_depth, tint }),
            reduces: renderer == Renderer::Auto
                && group.subject == Subject::Billboards
                && !group.is_fused
                && self.can_reduce(group),
        };
        run.iter().map(options).collect()
    }

    fn tint(self, particles: Member<'_>) -> Option<Vec3> {
        let own = particles.own_extent().tint;
        let [color, sprite] = particles.extents().fold(own, |all, one| all.and(one.tint))?;
        Some(self.target.decode(color) * self.target.decode(sprite) * particles.emitter().intensity)
    }

    fn can_reduce(self, group: &Group<'_>) -> bool {
        let members = || group.members.iter().map(|member| (member.emitter(), member.outline()));
        let covers = members().any(|(emitter, _)| emitter.blend != Blend::Add);
        let can_pass_white = members().any(|(emitter, outline)| {
            let may_be_bright = emitter.intensity > 1.0
                || emitter.is_driven("intensity")
                || emitter.lit && self.target.is_linear();
            emitter.blend == Blend::Add || may_be_bright || outline.adds_light
        });
        // Such a target clamps light before the next sprite covers it, and a layer would not.
        let is_clamped = !self.target.is_float() && covers && can_pass_white;
        members().all(|(_, outline)| outline.smooth_side.is_some()) && !is_clamped
    }

    /// For each of `run` with its `options`.
    pub fn routes(self, run: &[Group<'_>], options: &[Options], camera: &Camera) -> Vec<Routes> {
        let spans: Vec<Span> = run.iter().map(|group| Span::new(group, camera)).collect();
        let break_even = |kind: LayerKind| {
            let has_one_atomic = kind.channels() == 1 || kind.is_packed(self.tuning);
            self.tuning.break_even_areas[usize::from(!has_one_atomic)]
        };
        let candidates = run.iter().zip(options).zip(&spans).filter(|((_, options), span)| {
            options.layer.is_some_and(|kind| span.shortest.powi(2) <= break_even(kind))
        });
        // The pools' sizes and not the counts, so that the renderer does not change as they fill.
        let splatted = candidates.clone().flat_map(|((group, _), _)| group.splatted());
        let most: u64 = splatted.map(|member| member.most()).sum();
        let pixels = camera.size().map(u64::from).into_iter().product::<u64>();
        let is_worthwhile = most >= (pixels / PIXELS_PER_QUAD).min(ALWAYS_MANY)
            || run[0].adds() && !self.target.is_8_bit() && most >= MANY_FOR_FLOATS
            || !run[0].by_depth && candidates.clone().any(|(_, span)| span.strongest < FAINT);

        // Encoding linear light for a display brings out the faint rim of a light in the dark.
        let by_encoding = if self.target.is_linear() && run[0].adds() { 2.0 } else { 1.0 };
        let routes = |((group, options), span): ((&Group<'_>, &Options), &Span)| {
            let largest_splat = options.layer.and_then(|kind| match self.renderer {
                Renderer::Splat => Some(LARGEST_SPLAT),
                _ if !is_worthwhile => None,
                _ if !kind.covers || kind.tint.is_some() => Some(break_even(kind)),
                // Splatting only some would put the large ones' colours in front.
                _ => (span.longest.powi(2) <= 2.0 * break_even(kind)).then_some(LARGEST_SPLAT),
            });
            let largest_splat = largest_splat.filter(|&area| span.shortest.powi(2) <= area);
            // The margin covers what rounding and Euler's drift add to the extent.
            let has_quads = group.by_depth
                || largest_splat.is_none_or(|area| span.longest > 0.75 * area.sqrt());
            let is_large =
                group.first().outline().smooth_side.is_some_and(|own| span.longest > own);
            let most = group.most().max(group.count());
            let fill = most as f32 * span.longest.powi(2) / pixels as f32;
            let has_layer = group.adds() || most <= MOST_NESTED && fill >= LEAST_REDUCED_FILL;
            Routes {
                largest_splat,
                has_quads,
                reduces: options.reduces && has_quads && is_large && has_layer,
                // A lone triangle covers only the centres of its pixels.
                has_triangles: span.longest <= LARGEST_TRIANGLE && self.target.samples == 1,
                strongest: span.strongest,
                prominence: camera.gain() * span.heap * by_encoding,
            }
        };
        run.iter().zip(options).zip(&spans).map(routes).collect()
    }
}

/// Bounds on a group's billboards: their sides in pixels, and their light.
struct Span {
    shortest: f32,
    longest: f32,
    strongest: f32,
    /// So many must lie on one spot.
    heap: f32,
}

impl Span {
    fn new(group: &Group<'_>, camera: &Camera) -> Self {
        let mut span = Self { shortest: f32::INFINITY, longest: 0.0, strongest: 0.0, heap: 1.0 };
        for member in &group.members {
            span.strongest = span.strongest.max(member.own_extent().strongest);
            for extent in member.extents() {
                let [shortest, longest] = camera.sides(member.emitter(), &extent);
                span.shortest = span.shortest.min(shortest);
                span.longest = span.longest.max(longest);
                span.strongest = span.strongest.max(extent.strongest);
                let spots =
                    (camera.spread(member.emitter(), &extent) / HEAP_WIDTH).max(1.0).powi(2);
                span.heap = span.heap.max(member.most_in_an_instance() as f32 / spots);
            }
        }
        if group.subject == Subject::Trails {
            span.longest = f32::MAX;
        }
        span
    }
}
