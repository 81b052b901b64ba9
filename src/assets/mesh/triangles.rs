//! What every source of triangles gathers them in, and is held to.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::assets::Sprite;
use crate::error::InputError;

/// What a texture of 2,048 texels a side holds.
pub const MOST_TRIANGLES: usize = 1 << 20;
/// More than the most triangles have if they share none.
pub const MOST_VERTICES: usize = 4 * MOST_TRIANGLES;
/// Each takes a draw of its own.
const MOST_TEXTURES: usize = 64;
/// From here on, a mesh is taken to be in survey coordinates.
const SURVEYED: f64 = 16_384.0;

/// Gives the bytes of a file that a model names, by its path from the model's folder.
pub type Companions<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, InputError>;

/// How a triangle looks at one of its corners.
#[derive(Clone, Copy, PartialEq)]
pub struct Corner {
    /// Zero stands for the triangle's own.
    pub normal: Vec3,
    /// From the texture's top left.
    pub uv: Vec2,
    /// In linear light.
    pub color: Vec4,
}

impl Corner {
    pub const PLAIN: Self = Self { normal: Vec3::ZERO, uv: Vec2::ZERO, color: Vec4::ONE };
}

#[derive(Clone, Copy, PartialEq)]
pub struct Finish {
    pub corners: [Corner; 3],
    /// Its place among the mesh's textures.
    pub texture: Option<u8>,
}

#[derive(Default)]
pub struct Triangles {
    pub positions: Vec<[Vec3; 3]>,
    /// What they count from, so that those of a survey keep their digits.
    pub origin: DVec3,
    /// One for each triangle, or none if all are plain.
    pub finishes: Vec<Finish>,
    /// In the order of their first use.
    pub textures: Vec<Sprite>,
    /// A fault that matters only if the mesh is drawn.
    pub blemish: Option<InputError>,
}

impl Triangles {
    /// Adds a triangle, if it has an area.
    pub fn push(&mut self, positions: [Vec3; 3], corners: [Corner; 3], texture: Option<&Sprite>) {
        if area(positions) == 0.0 {
            return;
        }
        let finish = Finish { corners, texture: texture.and_then(|own| self.number_of(own)) };
        let plain = Finish { corners: [Corner::PLAIN; 3], texture: None };
        let adds = finish != plain && completed(finish, positions) != completed(plain, positions);
        if adds || !self.finishes.is_empty() {
            for &earlier in &self.positions[self.finishes.len()..] {
                self.finishes.push(completed(plain, earlier));
            }
            self.finishes.push(completed(finish, positions));
        }
        self.positions.push(positions);
    }

    fn number_of(&mut self, texture: &Sprite) -> Option<u8> {
        let known = self.textures.iter().position(|own| own.is_clone_of(texture));
        if known.is_none() && self.textures.len() == MOST_TEXTURES {
            let problem = format!("the mesh has more than {MOST_TEXTURES} textures, the limit");
            self.blemish.get_or_insert(InputError::new(problem, "join them in an atlas"));
            return None;
        }
        self.textures.extend(known.is_none().then(|| texture.clone()));
        Some(known.unwrap_or(self.textures.len() - 1) as u8)
    }

    /// The value, or else nothing and a blemish.
    pub fn forgive<T>(&mut self, outcome: Result<T, InputError>) -> Option<T> {
        outcome.map_err(|error| _ = self.blemish.get_or_insert(error)).ok()
    }

    pub fn finish_of(&self, index: usize) -> Finish {
        let plain = Finish { corners: [Corner::PLAIN; 3], texture: None };
        self.finishes.get(index).copied().unwrap_or_else(|| completed(plain, self.positions[index]))
    }

    pub fn check_count(&self, more: usize) -> Result<(), InputError> {
        let fits = self.positions.len().saturating_add(more) <= MOST_TRIANGLES;
        if fits { Ok(()) } else { Err(too_many_triangles()) }
    }
}

impl PartialEq for Triangles {
    fn eq(&self, other: &Self) -> bool {
        (&self.positions, self.origin, &self.finishes, &self.textures)
            == (&other.positions, other.origin, &other.finishes, &other.textures)
    }
}

/// With unit normals and numbers that a shader can take, whatever the file held.
fn completed(finish: Finish, positions: [Vec3; 3]) -> Finish {
    let flat = normal(positions).normalize_or_zero().as_vec3();
    let corner = |Corner { normal, uv, color }| Corner {
        normal: if normal.is_normalized() { normal } else { normal.normalize_or(flat) },
        uv: if uv.is_finite() { uv } else { Vec2::ZERO },
        color: color.map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 }),
    };
    Finish { corners: finish.corners.map(corner), ..finish }
}

/// Twice as long as the triangle's area.
pub fn normal(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}

pub fn area(corners: [Vec3; 3]) -> f64 {
    0.5 * normal(corners).length()
}

/// The origin for a mesh about `place`.
pub fn origin_near(place: DVec3) -> DVec3 {
    place.map(
        |at| if (SURVEYED..1e9).contains(&at.abs()) { (at / 64.0).round() * 64.0 } else { 0.0 },
    )
}

pub fn too_many_triangles() -> InputError {
    let problem = format!("the mesh has more than {MOST_TRIANGLES} triangles, the limit");
    InputError::new(problem, "simplify it")
}

pub fn too_many_vertices() -> InputError {
    let problem = format!("the mesh has more than {MOST_VERTICES} vertices, the limit");
    InputError::new(problem, "simplify it")
}

/// The image that a model calls `name`.
pub fn texture(name: &str, bytes: Result<Vec<u8>, InputError>) -> Result<Sprite, InputError> {
    bytes.and_then(|bytes| Sprite::decode(&bytes)).map_err(|error| {
        InputError::new(
            format!("its texture `{name}` is at fault: {}", error.problem()),
            error.cure(),
        )
    })
}
