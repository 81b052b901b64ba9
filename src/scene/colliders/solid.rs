//! What every kind of collider gives.

use glam::{BVec3, DVec3, Quat, Vec3};

use crate::assets::{Heights, Mesh};
use crate::scene::curve::KEYED_VECTOR;
use crate::scene::keys::{Entry, Keys, Kind, Presence, Rules};
use crate::scene::wire::Wire;

/// For the kinds that have no `rotation` among their own fields.
pub const ROTATION: Entry = Entry::new("rotation", KEYED_VECTOR, "[0, 0, 0]")
    .usual(-180.0, 180.0)
    .unit("°")
    .tip("Its turn about x, then y, then z: a constant, or up to 64 keys.");

/// A key of the kinds that have an inside.
pub const HOLLOW: Entry = Entry::new("hollow", Kind::Flag, "false")
    .presence(Presence::Default)
    .tip("Keeps particles in, and not out.");

pub trait Solid: Keys {
    /// `turn` is what a host has added.
    fn numbers(&self, turn: Quat) -> Numbers;

    /// What a particle can meet of it.
    fn surfaces(&self, is_hollow: bool) -> Vec<Surface>;

    fn outline(&self, wire: &mut Wire, center: Vec3);

    /// The triangles of a kind that has those in place of surfaces.
    fn geometry(&self) -> Option<Geometry> {
        None
    }

    /// In f64, for `verify`: at least those of its triangles that reach into a box. All are offsets
    /// from where it is put.
    fn triangles_in(&self, _bounds: [DVec3; 2]) -> Vec<[DVec3; 3]> {
        Vec::new()
    }

    /// For the rules between its keys.
    fn after_checking(&self, _rules: &mut Rules, _is_hollow: bool) {}
}

#[derive(Clone, PartialEq)]
pub enum Geometry {
    Mesh(Mesh),
    Heights(Heights),
}

/// A box that holds what `convert` makes of another.
pub(super) fn converted([low, high]: [DVec3; 2], convert: impl Fn(DVec3) -> DVec3) -> [DVec3; 2] {
    let corners = (0..8).map(|bits| {
        convert(DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), low, high))
    });
    corners
        .fold([DVec3::MAX, DVec3::MIN], |[low, high], corner| [low.min(corner), high.max(corner)])
}

/// What a shader knows of a collider. Each kind gives them its own meaning.
#[derive(Default)]
pub struct Numbers {
    /// The number of its file in `shaders/colliders`.
    pub shader: u32,
    pub half_size: Vec3,
    pub radius: f32,
    pub rotation: Quat,
    /// From where it is put to what its shader takes for its centre.
    pub offset: DVec3,
    /// Otherwise it lies within `radius` of the box that `half_size` gives.
    pub is_endless: bool,
}

/// The boundary of a convex solid, or of a convex room.
pub struct Surface {
    /// By which the kind's shader knows it. The outside is 0.
    pub number: u32,
    pub bend: Bend,
    /// In f64, for `verify`: how far an offset from the centre is from it, and the way away from it.
    /// It takes the keys and not the [`Numbers`], and shares nothing with the shader.
    pub gap: Box<dyn Fn(DVec3) -> (f64, DVec3) + Send + Sync>,
    /// Whether it is there for a particle with that offset and that radius.
    pub is_met: Box<dyn Fn(DVec3, f64) -> bool + Send + Sync>,
}

/// With the radius of what is round.
#[derive(Clone, Copy)]
pub enum Bend {
    Flat,
    Outward(f64),
    Inward(f64),
}

impl Surface {
    pub(super) fn new(
        number: u32,
        bend: Bend,
        gap: impl Fn(DVec3) -> (f64, DVec3) + Send + Sync + 'static,
    ) -> Self {
        Self { number, bend, gap: Box::new(gap), is_met: Box::new(|_, _| true) }
    }

    /// A plane at `height` above the centre.
    pub(super) fn flat(number: u32, normal: DVec3, height: f64) -> Self {
        Self::new(number, Bend::Flat, move |offset| (offset.dot(normal) - height, normal))
    }

    /// A triangle, from either side.
    pub fn triangle(corners: [DVec3; 3]) -> Self {
        let [a, b, c] = corners;
        let (normal, edges) = ((b - a).cross(c - a).normalize(), [[a, b], [b, c], [c, a]]);
        Self::new(0, Bend::Flat, move |offset| {
            let is_over =
                edges.iter().all(|&[from, to]| (to - from).cross(offset - from).dot(normal) >= 0.0);
            let from_edge = |[from, to]: [DVec3; 2]| {
                let share = (offset - from).dot(to - from) / from.distance_squared(to);
                offset - from.lerp(to, share.clamp(0.0, 1.0))
            };
            let nearest = edges
                .map(from_edge)
                .into_iter()
                .min_by(|one, other| one.length_squared().total_cmp(&other.length_squared()));
            let arm = nearest
                .filter(|_| !is_over)
                .unwrap_or((offset - a).project_onto_normalized(normal));
            (arm.length(), arm.normalize_or(normal))
        })
    }

    /// All within `radius` of a line, from outside or from inside.
    pub(super) fn round(axis: DVec3, half_length: f64, radius: f64, is_hollow: bool) -> Self {
        let (bend, side) =
            if is_hollow { (Bend::Inward(radius), -1.0) } else { (Bend::Outward(radius), 1.0) };
        Self::new(is_hollow.into(), bend, move |offset| {
            let arm = offset - axis * offset.dot(axis).clamp(-half_length, half_length);
            (side * (arm.length() - radius), side * arm.normalize_or(DVec3::Y))
        })
    }
}
