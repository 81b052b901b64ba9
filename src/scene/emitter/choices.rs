//! The enums among an emitter's keys.

use crate::scene::keys::choices;

/// The space in which an emitter's particles move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The instance places and turns each birth. Force and gravity are directions of the world.
    World,
    /// The whole effect moves and turns with the instance, its force and gravity too.
    Local,
}

/// What [`Emitter::fade`](super::Emitter::fade) is measured in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FadeUnit {
    /// Seconds.
    Seconds,
    /// A share of the particle's own life.
    Life,
}

/// How a particle combines with what is behind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it: (source alpha, 1 - source alpha).
    Alpha,
    /// Adds light: (source alpha, 1).
    Add,
    /// Covers it with a sprite whose colours are multiplied by its alpha already.
    Premultiplied,
}

/// The order in which an emitter's particles are painted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Oldest first, and then by id.
    Birth,
    /// Far to near along the view axis, together with the scene's other emitters of this order.
    Depth,
    /// Any, which permits an order-free approximation.
    None,
}

/// What [`Emitter::size`](super::Emitter::size) is measured in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeUnit {
    /// Pixels, divided by clip-space w, and never less than one.
    Pixels,
    /// World units. A sprite smaller than a pixel grows fainter instead, and so keeps its light.
    World,
}

/// How a particle is turned, before its own `orientation`, `rotation` and `tumble`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// A sprite faces the camera, and a mesh keeps the axes of its emitter.
    Camera,
    /// A sprite lies across [`Emitter::normal`](super::Emitter::normal), and a mesh stands along it.
    Fixed,
    /// Its y lies along that normal, and it turns about that toward the camera.
    Axis,
    /// Its y lies along its motion, and a sprite turns about that toward the camera.
    Velocity,
    /// Like `Fixed`, with the normal of the collider or the shape that it came from.
    Surface,
}

choices!(Space: "world" => World, "local" => Local);
choices!(FadeUnit: "seconds" => Seconds, "life" => Life);
choices!(Blend: "alpha" => Alpha, "add" => Add, "premultiplied" => Premultiplied);
choices!(Order: "birth" => Birth, "depth" => Depth, "none" => None);
choices!(SizeUnit: "pixels" => Pixels, "world" => World);
choices!(Facing: "camera" => Camera, "fixed" => Fixed, "axis" => Axis, "velocity" => Velocity, "surface" => Surface);
