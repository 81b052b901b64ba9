//! An emitter's shape as the shaders take it, and the CPU's twin of `shaders/level/shape.wesl`.

use glam::{Mat3, UVec4, Vec2, Vec3, Vec4};

use crate::scene::{Mesh, Shape, area};

/// The numbers are the shader's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    #[default]
    None,
    Sphere,
    Disc,
    Box,
    Cone,
    Line,
    Mesh,
    Image,
    ImageInTurn,
}

/// A unit shape, and the map that takes it to the emitter's.
#[derive(Debug, Clone, Default)]
pub(crate) struct Figure {
    pub form: Form,
    pub is_hollow: bool,
    pub axes: Mat3,
    pub origin: Vec3,
    /// The shares of a hollow shape's area at which its faces end.
    pub faces: Vec2,
    /// The triangles or pixels, and their texels.
    pub count: u32,
    pub texels: Vec<UVec4>,
}

/// The random values of one point.
pub(super) struct Chance {
    pub share: Vec4,
    pub depths: Vec4,
    pub item_bits: u32,
    pub number: u64,
}

impl Figure {
    pub fn new(shape: Option<&Shape>) -> Self {
        let about = |axis: Vec3, radius: f32, height: f32| {
            let [first, second] = across(axis.normalize());
            Mat3::from_cols(first * radius, axis.normalize() * height, second * radius)
        };
        let figure = |form, axes, is_hollow| Self { form, axes, is_hollow, ..Self::default() };
        let scaled = |scale: f32| Mat3::IDENTITY * scale;
        match shape {
            None => Self::default(),
            Some(&Shape::Sphere { radius, hollow }) => figure(Form::Sphere, scaled(radius), hollow),
            Some(&Shape::Disc { radius, normal, hollow }) => {
                figure(Form::Disc, about(normal, radius, 0.0), hollow)
            }
            Some(&Shape::Box { half_size: Vec3 { x, y, z }, hollow }) => {
                let faces = Vec2::new(y * z, y * z + x * z) / (y * z + x * z + x * y).max(1e-30);
                Self { faces, ..figure(Form::Box, Mat3::from_diagonal(Vec3::new(x, y, z)), hollow) }
            }
            Some(&Shape::Cone { radius, height, axis, hollow }) => {
                let slant = radius.hypot(height);
                let faces = Vec2::splat(slant / (slant + radius).max(1e-30));
                Self { faces, ..figure(Form::Cone, about(axis, radius, height), hollow) }
            }
            Some(&Shape::Line { from, to }) => {
                let axes = about((to - from).normalize_or(Vec3::X), 1.0, 0.5 * from.distance(to));
                Self { origin: from.midpoint(to), ..figure(Form::Line, axes, false) }
            }
            Some(Shape::Mesh { mesh, scale }) => Self {
                count: mesh.triangles().len() as u32,
                texels: mesh_texels(mesh),
                ..figure(Form::Mesh, scaled(*scale), false)
            },
            Some(Shape::Image { pixels, width, each }) => {
                let (size, form) = (
                    glam::UVec2::from(pixels.size).as_vec2(),
                    if *each { Form::ImageInTurn } else { Form::Image },
                );
                let pixel = Vec2::new(1.0, -1.0) * *width / size.x;
                let texel = |&(x, y, color)| UVec4::new(x, y, u32::from_le_bytes(color), 0);
                Self {
                    origin: (-0.5 * size * pixel).extend(0.0),
                    count: pixels.opaque.len() as u32,
                    texels: pixels.opaque.iter().map(texel).collect(),
                    ..figure(form, Mat3::from_diagonal(pixel.extend(0.0)), false)
                }
            }
        }
    }

    /// No point is farther than this from the shape's centre.
    pub fn reach(&self) -> f32 {
        let axes = self.axes.abs() * Vec3::ONE;
        let float =
            |texel: &UVec4| Vec3::from(texel.truncate().to_array().map(f32::from_bits)).length();
        match self.form {
            Form::None => 0.0,
            Form::Mesh => {
                axes.x
                    * self
                        .texels
                        .chunks(3)
                        .map(|texels| texels.iter().map(float).sum())
                        .fold(0.0, f32::max)
            }
            Form::Image | Form::ImageInTurn => self.origin.length(),
            _ => self.origin.length() + axes.length(),
        }
    }

    fn item(&self, chance: &Chance) -> usize {
        match self.form {
            Form::ImageInTurn => (chance.number as u32 % self.count) as usize,
            _ => ((u64::from(chance.item_bits) * u64::from(self.count)) >> 32) as usize,
        }
    }

    pub(super) fn color(&self, chance: &Chance) -> Vec4 {
        if self.form < Form::Image {
            return Vec4::ONE;
        }
        Vec4::from(self.texels[self.item(chance)].z.to_le_bytes().map(f32::from)) / 255.0
    }

    /// A point, and the way out from it.
    pub(super) fn point(&self, chance: &Chance) -> [Vec3; 2] {
        let (share, ring) = (chance.share, circle(chance.share.x));
        let flat = Vec3::new(ring.x, 0.0, ring.y);
        let (in_plane, in_space) = (share.y.max(share.z), chance.depths.truncate().max_element());
        let on_boundary = |inside: f32| if self.is_hollow { 1.0 } else { inside };
        let cube = 2.0 * share.truncate() - 1.0;
        let unit = match self.form {
            Form::None => Vec3::ZERO,
            Form::Sphere => {
                let way = flat * ((1.0 - cube.y) * (1.0 + cube.y)).sqrt() + Vec3::Y * cube.y;
                return [self.axes * way * on_boundary(in_space), way];
            }
            Form::Disc => flat * on_boundary(in_plane),
            Form::Box if self.is_hollow => {
                let face =
                    usize::from(share.w >= self.faces.x) + usize::from(share.w >= self.faces.y);
                let (mut unit, side) = (cube, if cube[face] >= 0.0 { 1.0 } else { -1.0 });
                unit[face] = side;
                return [self.axes * unit, Vec3::AXES[face] * side];
            }
            Form::Box => cube,
            Form::Cone if !self.is_hollow => {
                flat * in_plane * in_space + Vec3::Y * (1.0 - in_space)
            }
            Form::Cone if share.w < self.faces.x => flat * in_plane + Vec3::Y * (1.0 - in_plane),
            Form::Cone => flat * in_plane,
            Form::Line => return [self.origin + self.axes.y_axis * cube.y, self.axes * flat],
            Form::Mesh => return self.mesh_point(chance),
            Form::Image | Form::ImageInTurn => {
                let is_first = self.form == Form::ImageInTurn && chance.number < self.count.into();
                let within = if is_first { Vec2::splat(0.5) } else { Vec2::new(share.x, share.y) };
                (self.texels[self.item(chance)].truncate().truncate().as_vec2() + within)
                    .extend(0.0)
            }
        };
        [self.origin + self.axes * unit; 2]
    }

    fn mesh_point(&self, chance: &Chance) -> [Vec3; 2] {
        let (first, share) = (self.item(chance), chance.share);
        let is_kept = share.z < f32::from_bits(self.texels[3 * first].w);
        let triangle = if is_kept { first } else { self.texels[3 * first + 1].w as usize };
        let [corner, one, other] = [0, 1, 2].map(|part| {
            Vec3::from(self.texels[3 * triangle + part].truncate().to_array().map(f32::from_bits))
        });
        let point = corner + one * share.x.min(share.y) + other * (1.0 - share.x.max(share.y));
        [self.axes * point, one.normalize_or_zero().cross(other.normalize_or_zero())]
    }
}

/// A corner and two edges for each triangle, with Walker's alias table in the spare words, which
/// picks by area in one look-up.
fn mesh_texels(mesh: &Mesh) -> Vec<UVec4> {
    let areas: Vec<f64> = mesh.triangles().iter().map(|&corners| area(corners)).collect();
    let mean = areas.iter().sum::<f64>() / areas.len() as f64;
    let mut table: Vec<(f64, usize)> = areas.iter().map(|area| area / mean).zip(0..).collect();
    let (mut small, mut large): (Vec<_>, Vec<_>) =
        (0..table.len()).partition(|&index| table[index].0 < 1.0);
    while let (Some(lacking), Some(&giver)) = (small.pop(), large.last()) {
        table[lacking].1 = giver;
        table[giver].0 -= 1.0 - table[lacking].0;
        if table[giver].0 < 1.0 {
            small.extend(large.pop());
        }
    }
    let texel = |vector: Vec3, word: u32| {
        glam::UVec3::from(vector.to_array().map(f32::to_bits)).extend(word)
    };
    let texels = |(&[a, b, c], (kept, alias)): (&[Vec3; 3], (f64, usize))| {
        [texel(a, (kept as f32).to_bits()), texel(b - a, alias as u32), texel(c - a, 0)]
    };
    mesh.triangles().iter().zip(table).flat_map(texels).collect()
}

pub(super) fn circle(turns: f32) -> Vec2 {
    glam::DVec2::from_angle(f64::from(turns) * std::f64::consts::TAU).as_vec2()
}

/// Two unit vectors at right angles to `axis` and to each other. Both zeros count as positive.
pub(super) fn across(axis: Vec3) -> [Vec3; 2] {
    axis.with_z(axis.z + 0.0).normalize_or(Vec3::Z).any_orthonormal_pair().into()
}
