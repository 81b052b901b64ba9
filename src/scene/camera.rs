//! The scene's own camera.

use glam::Vec3;

use super::curve::timed;
use super::keys::{Keys, Kind, Rules, choices, keys};
use crate::bounds::Bounds;

const MOST_KEYS: usize = 10_000;
const KEYED_NUMBER: Kind = Kind::Either(&Kind::Number, &timed(&Kind::Number, MOST_KEYS));
const KEYED_VECTOR: Kind = Kind::Either(&Kind::Vector, &timed(&Kind::Vector, MOST_KEYS));

keys! {
    /// Where a scene is seen from.
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Camera in KEYS {
        /// How the world maps to the picture. With `"clip"`, positions are OpenGL clip coordinates,
        /// visible from -1 to 1.
        projection: Projection = Projection::Perspective;
        /// The camera's position.
        eye: Vec3 = Vec3::Z, kind(KEYED_VECTOR);
        /// The point in the middle of the picture.
        target: Vec3 = Vec3::ZERO, kind(KEYED_VECTOR);
        /// The direction that is up in the picture.
        up: Vec3 = Vec3::Y, usual(-1.0, 1.0);
        /// The vertical field of view of a perspective camera.
        fov: f32 = 85.0, kind(KEYED_NUMBER), within(Bounds(1e-3, 179.0, "degrees from 0.001 to 179"), 120.0),
            unit("°");
        /// The world units that an orthographic camera shows, which its file must give.
        height: f32 = 2.0, optional("2"), kind(KEYED_NUMBER), positive(20.0);
        /// A sprite whose centre is nearer is not drawn.
        near: f32 = 0.1, usual(0.01, 2.0), own_rule();
        /// A sprite whose centre is farther is not drawn.
        far: f32 = 20.0, usual(1.0, 100.0), own_rule();
        /// Pixel sizes scale by the picture's height over this. Without it they do not scale.
        reference_height: Option<f32> = None, optional("720"), positive(2160.0), unit("px");
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::defaults()
    }
}

/// How the world maps to the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things are smaller.
    Perspective,
    /// Distance does not change size.
    Orthographic,
    /// Positions are OpenGL clip coordinates: -1 to 1 is visible on each axis.
    Clip,
}

choices!(Projection: "perspective" => Perspective, "orthographic" => Orthographic, "clip" => Clip);

impl Camera {
    pub(super) fn check(&self, rules: &mut Rules) {
        self.check_keys(rules);
        let Self { projection, eye, target, up, near, far, .. } = *self;
        let is_perspective =
            projection == Projection::Perspective && !rules.is_spoilt("projection");
        for (key, depth) in [("near", near), ("far", far)] {
            rules.within(key, depth, if is_perspective { Bounds::POSITIVE } else { Bounds::ANY });
        }
        let cure = "raise `far` or lower `near`";
        rules.require(near < far, &["far", "near"], "`far` must lie beyond `near`", cure);
        let forward = (target - eye).normalize_or_zero();
        rules.require(
            forward != Vec3::ZERO,
            &["eye", "target"],
            "`eye` and `target` are the same point",
            "move one of them",
        );
        rules.require(
            forward.cross(up.normalize_or_zero()).length() > 1e-6,
            &["up", "eye", "target"],
            "`up` must not be zero or lie along the line of sight",
            "when looking straight down, use `up = [0, 0, -1]`",
        );
    }
}
