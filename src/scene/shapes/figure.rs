//! What every kind of shape gives: its numbers for the shaders, and the CPU's twin of its shader.

use std::sync::OnceLock;

use glam::{Mat3, Quat, UVec4, Vec2, Vec3, Vec4};

use crate::assets::{Mesh, Pixels, Points};
use crate::scene::keys::{Keys, Rules};
use crate::scene::placement;
use crate::scene::wire::Wire;

pub trait Form: Keys {
    fn figure(&self) -> Figure;

    /// In degrees, for a kind that has no axis to be turned by.
    fn rotation(&self) -> Vec3 {
        Vec3::ZERO
    }

    fn outline(&self, wire: &mut Wire, center: Vec3);

    /// Its inside, if it has one.
    fn volume(&self) -> Option<Volume> {
        None
    }

    /// For the rules between its keys.
    fn after_checking(&self, _rules: &mut Rules) {}
}

pub struct Volume {
    pub bounds: [Vec3; 2],
    pub holds: Box<dyn Fn(Vec3) -> bool>,
}

impl Volume {
    /// That of a solid `figure`, whose unit shape lies within 1 of its centre on each axis and `holds` some points.
    pub(super) fn of(figure: &Figure, holds: fn(Vec3) -> bool) -> Option<Self> {
        let (half_size, axes) = (figure.axes.abs() * Vec3::ONE, figure.axes);
        // The axes are at right angles, and one may have no length.
        let unit =
            move |point: Vec3| {
                Vec3::from([0, 1, 2].map(|own| {
                    axes.col(own).dot(point) / axes.col(own).length_squared().max(1e-30)
                }))
            };
        let is_in_it = move |point: Vec3| {
            holds(unit(point)) && (axes * unit(point)).distance(point) <= 1e-4 * half_size.length()
        };
        (!figure.is_hollow)
            .then(|| Self { bounds: [-half_size, half_size], holds: Box::new(is_in_it) })
    }
}

/// A unit shape, and the map that takes it to the emitter's.
#[derive(Debug, Clone)]
pub struct Figure {
    /// Its shader's number, or 0 for no shape.
    pub form: u32,
    pub is_hollow: bool,
    /// Births take its items in turn.
    pub in_turn: bool,
    pub axes: Mat3,
    pub origin: Vec3,
    /// Of its normals. `axes` and `origin` hold it already, but they may have no length.
    pub turn: Quat,
    /// The shares of a hollow shape's area at which its faces end.
    pub faces: Vec2,
    /// No point is farther than this from the shape's centre.
    pub reach: f32,
    /// Where its items come from, which are triangles, pixels or points, and their number.
    pub file: Option<ShapeFile>,
    pub count: u32,
    /// Whether they have colours of their own.
    pub is_colored: bool,
    /// They are made when they are first needed, which for a parameter's change is never.
    pub(super) make_texels: fn(&ShapeFile) -> Vec<UVec4>,
    pub(super) texels: OnceLock<Vec<UVec4>>,
    pub(super) point: Point,
}

/// Gives a point, and the way out from it.
type Point = fn(&Figure, &Chance) -> [Vec3; 2];

#[derive(Debug, Clone, PartialEq)]
pub enum ShapeFile {
    Mesh(Mesh),
    Image(Pixels),
    Points(Points),
}

/// The random values of one point.
pub struct Chance {
    pub share: Vec4,
    pub depths: Vec4,
    pub item_bits: u32,
    pub number: u64,
}

/// The largest of n uniform numbers has the density of a radius in n dimensions, with no root to take.
impl Chance {
    pub fn in_plane(&self) -> f32 {
        self.share.y.max(self.share.z)
    }

    pub fn in_space(&self) -> f32 {
        self.depths.truncate().max_element()
    }

    /// On the unit circle in the xz plane.
    pub fn on_ring(&self) -> Vec3 {
        let ring = circle(self.share.x);
        Vec3::new(ring.x, 0.0, ring.y)
    }

    pub fn in_cube(&self) -> Vec3 {
        2.0 * self.share.truncate() - 1.0
    }
}

impl Figure {
    pub(super) fn new(form: u32, axes: Mat3, point: Point) -> Self {
        Self {
            form,
            is_hollow: false,
            in_turn: false,
            axes,
            origin: Vec3::ZERO,
            turn: Quat::IDENTITY,
            faces: Vec2::ZERO,
            reach: (axes.abs() * Vec3::ONE).length(),
            file: None,
            count: 0,
            is_colored: false,
            make_texels: |_| Vec::new(),
            texels: OnceLock::new(),
            point,
        }
    }

    pub(super) fn turned(self, degrees: Vec3) -> Self {
        let turn = placement::turn(degrees);
        Self { axes: Mat3::from_quat(turn) * self.axes, origin: turn * self.origin, turn, ..self }
    }

    pub fn none() -> Self {
        Self::new(0, Mat3::IDENTITY * 0.0, |_, _| [Vec3::ZERO; 2])
    }

    /// A point, and the way out from it.
    pub fn point(&self, chance: &Chance) -> [Vec3; 2] {
        (self.point)(self, chance)
    }

    /// A point of the unit shape, whose way out is from the centre.
    pub(super) fn placed(&self, unit: Vec3) -> [Vec3; 2] {
        [self.origin + self.axes * unit; 2]
    }

    pub(super) fn item(&self, chance: &Chance) -> usize {
        match self.in_turn {
            true => (chance.number as u32 % self.count) as usize,
            false => ((u64::from(chance.item_bits) * u64::from(self.count)) >> 32) as usize,
        }
    }

    pub fn texel_count(&self) -> u32 {
        if matches!(self.file, Some(ShapeFile::Mesh(_))) { 3 * self.count } else { self.count }
    }

    /// Its items, as `shaders/common/figure.wesl` reads them.
    pub fn texels(&self) -> &[UVec4] {
        self.texels.get_or_init(|| self.file.as_ref().map(self.make_texels).unwrap_or_default())
    }

    pub fn color(&self, chance: &Chance) -> Vec4 {
        if !self.is_colored {
            return Vec4::ONE;
        }
        Vec4::from(self.texels()[self.item(chance)].w.to_le_bytes().map(f32::from)) / 255.0
    }
}

/// Takes y along `axis`.
pub(super) fn axes_about(axis: Vec3, radius: f32, height: f32) -> Mat3 {
    let [first, second] = orthonormal_pair(axis.normalize());
    Mat3::from_cols(first * radius, axis.normalize() * height, second * radius)
}

pub fn circle(turns: f32) -> Vec2 {
    glam::DVec2::from_angle(f64::from(turns) * std::f64::consts::TAU).as_vec2()
}

/// Two unit vectors at right angles to `axis` and to each other. Both zeros count as positive.
pub fn orthonormal_pair(axis: Vec3) -> [Vec3; 2] {
    axis.with_z(axis.z + 0.0).normalize_or(Vec3::Z).any_orthonormal_pair().into()
}
