//! The shapes that births are spread in. Each has a file here, and one in `shaders/shapes`.

mod r#box;
mod cone;
mod cylinder;
mod disc;
mod figure;
mod image;
mod line;
mod mesh;
mod points;
mod sphere;
mod text;

use glam::{Quat, Vec3};

use self::figure::Form;
pub use self::figure::{Chance, Figure, ShapeFile, circle, orthonormal_pair};
use super::keys::{Rules, kinds};
use super::placement;
use crate::assets;

kinds! {
    /// Births are uniform in a shape's volume or, if it is `hollow`, on its boundary.
    pub enum Shape: dyn Form {
        /// A ball.
        "sphere" => sphere::Sphere by sphere { radius: f32; hollow: bool },
        /// A flat disc, whose boundary is its rim.
        "disc" => disc::Disc by disc { radius: f32, normal: Vec3; hollow: bool },
        /// A box. If it is hollow, the way out is along a face's normal.
        "box" => r#box::Box by cuboid { half_size: Vec3; hollow: bool, rotation: Vec3 },
        /// A cone whose base lies about the centre. Its boundary is its side and its base.
        "cone" => cone::Cone by cone { radius: f32, height: f32, axis: Vec3; hollow: bool },
        /// A straight line between two offsets. The way out is any way across it.
        "line" => line::Line by line { from: Vec3, to: Vec3 },
        /// A mesh's surface. The way out is along a face's normal.
        "mesh" => mesh::Mesh by mesh { mesh: assets::Mesh, scale: f32; rotation: Vec3 },
        /// An image's pixels that are at least half opaque, with their colours, upright in the xy plane.
        "image" => image::Image by image { pixels: assets::Pixels, width: f32; each: bool, rotation: Vec3 },
        /// The letters of a text, centred and upright in the xy plane.
        "text" => text::Text by text { text: String, font: assets::Font, size: f32; rotation: Vec3 },
        /// The places of a file of points, with their colours.
        "points" => points::Points by points { points: assets::Points, scale: f32; each: bool, rotation: Vec3 },
        /// A rod with flat ends.
        "cylinder" => cylinder::Cylinder by cylinder { radius: f32, half_length: f32, axis: Vec3; hollow: bool },
    }
}

impl Shape {
    pub(super) fn check(&self, rules: &mut Rules) {
        let form = self.behaviour();
        form.check_keys(rules);
        form.after_checking(rules);
    }

    /// Sets whether births are on its boundary alone. A shape with no `hollow` stays as it is.
    #[must_use]
    pub fn hollow(mut self, is_hollow: bool) -> Self {
        if let Self::Sphere { hollow, .. }
        | Self::Disc { hollow, .. }
        | Self::Box { hollow, .. }
        | Self::Cylinder { hollow, .. }
        | Self::Cone { hollow, .. } = &mut self
        {
            *hollow = is_hollow;
        }
        self
    }

    /// Sets its turn, in degrees about x, then y, then z. A round shape or a line stays as it is, and has an axis or ends in its place.
    #[must_use]
    pub fn rotation(mut self, degrees: Vec3) -> Self {
        if let Self::Box { rotation, .. }
        | Self::Mesh { rotation, .. }
        | Self::Image { rotation, .. }
        | Self::Text { rotation, .. }
        | Self::Points { rotation, .. } = &mut self
        {
            *rotation = degrees;
        }
        self
    }

    pub(crate) fn turn(&self) -> Quat {
        placement::turn(self.behaviour().rotation())
    }

    /// Sets whether births take an image's pixels, or points, in turn. Other shapes stay as they are.
    #[must_use]
    pub fn each(mut self, in_turn: bool) -> Self {
        if let Self::Image { each, .. } | Self::Points { each, .. } = &mut self {
            *each = in_turn;
        }
        self
    }
}
