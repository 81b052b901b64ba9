//! Making the variants that may gain fields, and so cannot be written out.

use glam::Vec3;

use super::{Births, ColliderKind, FieldKind, Mesh, Pixels, Shape};

impl Births {
    /// One burst of `count` particles.
    pub fn burst(count: u64) -> Self {
        Self::Bursts { count, every: None }
    }

    /// A burst `every` so many seconds.
    pub fn bursts(count: u64, every: f64) -> Self {
        Self::Bursts { count, every: Some(every) }
    }
}

impl Shape {
    /// Makes a solid [`Sphere`](Self::Sphere).
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius, hollow: false }
    }

    /// Makes a solid [`Disc`](Self::Disc).
    pub fn disc(radius: f32, normal: Vec3) -> Self {
        Self::Disc { radius, normal, hollow: false }
    }

    /// Makes a solid [`Box`](Self::Box).
    pub fn cuboid(half_size: Vec3) -> Self {
        Self::Box { half_size, hollow: false }
    }

    /// Makes a solid [`Cone`](Self::Cone).
    pub fn cone(radius: f32, height: f32, axis: Vec3) -> Self {
        Self::Cone { radius, height, axis, hollow: false }
    }

    /// Makes a [`Line`](Self::Line).
    pub fn line(from: Vec3, to: Vec3) -> Self {
        Self::Line { from, to }
    }

    /// Makes a [`Mesh`](Self::Mesh).
    pub fn mesh(mesh: Mesh, scale: f32) -> Self {
        Self::Mesh { mesh, scale }
    }

    /// Makes an [`Image`](Self::Image).
    pub fn image(pixels: Pixels, width: f32) -> Self {
        Self::Image { pixels, width, each: false }
    }

    /// Sets whether births are on its boundary alone. A line, a mesh and an image stay as they are.
    #[must_use]
    pub fn hollow(mut self, is_hollow: bool) -> Self {
        if let Self::Sphere { hollow, .. }
        | Self::Disc { hollow, .. }
        | Self::Box { hollow, .. }
        | Self::Cone { hollow, .. } = &mut self
        {
            *hollow = is_hollow;
        }
        self
    }

    /// Sets whether births take an image's pixels in turn. Other shapes stay as they are.
    #[must_use]
    pub fn each(mut self, in_turn: bool) -> Self {
        if let Self::Image { each, .. } = &mut self {
            *each = in_turn;
        }
        self
    }
}

impl FieldKind {
    /// Makes [`Attractor`](Self::Attractor).
    pub fn attractor(softening: f32) -> Self {
        Self::Attractor { softening }
    }

    /// Makes [`Vortex`](Self::Vortex).
    pub fn vortex(axis: Vec3, radius: f32, pull: f32) -> Self {
        Self::Vortex { axis, radius, pull }
    }

    /// Makes [`Wind`](Self::Wind).
    pub fn wind(velocity: Vec3) -> Self {
        Self::Wind { velocity }
    }

    /// Makes [`Radial`](Self::Radial).
    pub fn radial() -> Self {
        Self::Radial
    }

    /// Makes [`Tangential`](Self::Tangential).
    pub fn tangential(axis: Vec3) -> Self {
        Self::Tangential { axis }
    }

    /// Makes [`Noise`](Self::Noise).
    pub fn noise(size: f32, octaves: u32, speed: f32) -> Self {
        Self::Noise { size, octaves, speed }
    }
}

impl ColliderKind {
    /// Makes a [`Plane`](Self::Plane).
    pub fn plane(normal: Vec3) -> Self {
        Self::Plane { normal }
    }

    /// Makes a [`Sphere`](Self::Sphere).
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// Makes a [`Box`](Self::Box).
    pub fn cuboid(half_size: Vec3, rotation: Vec3) -> Self {
        Self::Box { half_size, rotation }
    }

    /// Makes a [`Capsule`](Self::Capsule).
    pub fn capsule(axis: Vec3, half_length: f32, radius: f32) -> Self {
        Self::Capsule { axis, half_length, radius }
    }
}
