//! The colliders' shapes in f64, and when a flight first meets one. The shader solves for where it
//! meets a tangent plane; this halves the time.

use glam::{DQuat, DVec3};

use crate::scene::{Collider, ColliderKind};

/// In seconds.
const FINEST_TIME: f64 = 1e-12;
/// A flight is taken as straight over such a share of it.
const PARTS: u32 = 8;

/// A collider, or one wall of a hollow box.
pub struct Surface<'a> {
    /// The collider's place in the scene.
    pub number: usize,
    pub collider: &'a Collider,
    form: Form,
    /// The particle's.
    radius: f64,
}

#[derive(Clone, Copy)]
enum Form {
    /// `height` is the plane's above the centre.
    Plane {
        normal: DVec3,
        height: f64,
    },
    Box {
        half_size: DVec3,
        rotation: DQuat,
    },
    /// All within `radius` of a line, or of a point.
    Round {
        axis: DVec3,
        half_length: f64,
        radius: f64,
    },
}

impl<'a> Surface<'a> {
    /// Those of a collider, for particles of `radius`.
    pub fn all(
        (number, collider): (usize, &'a Collider),
        radius: f32,
    ) -> impl Iterator<Item = Self> {
        let forms = match collider.kind {
            ColliderKind::Plane { normal } => {
                vec![Form::Plane { normal: normal.as_dvec3().normalize(), height: 0.0 }]
            }
            ColliderKind::Sphere { radius } => {
                vec![Form::Round { axis: DVec3::Y, half_length: 0.0, radius: radius.into() }]
            }
            ColliderKind::Capsule { axis, half_length, radius } => {
                let axis = axis.as_dvec3().normalize();
                vec![Form::Round { axis, half_length: half_length.into(), radius: radius.into() }]
            }
            ColliderKind::Box { half_size, rotation } => {
                let [x, y, z] = rotation.as_dvec3().to_array().map(f64::to_radians);
                let rotation = DQuat::from_rotation_z(z)
                    * DQuat::from_rotation_y(y)
                    * DQuat::from_rotation_x(x);
                let half_size = half_size.as_dvec3();
                let wall = |way: DVec3| Form::Plane {
                    normal: rotation * way,
                    height: -way.abs().dot(half_size),
                };
                match collider.hollow {
                    true => {
                        DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(wall).collect()
                    }
                    false => vec![Form::Box { half_size, rotation }],
                }
            }
        };
        forms.into_iter().map(move |form| Self { number, collider, form, radius: radius.into() })
    }

    pub fn is_round(&self) -> bool {
        matches!(self.form, Form::Round { .. })
    }

    /// How far a particle at `position` is from touching it, and the way away from it.
    pub fn gap(&self, position: DVec3) -> (f64, DVec3) {
        let offset = position - self.collider.center.as_dvec3();
        let (distance, normal) = match self.form {
            Form::Plane { normal, height } => (offset.dot(normal) - height, normal),
            Form::Box { half_size, rotation } => {
                let local = rotation.inverse() * offset;
                let beyond = local.abs() - half_size;
                let way = beyond.max(DVec3::ZERO).normalize_or(DVec3::AXES[beyond.max_position()]);
                (beyond.dot(way), rotation * (way * local.signum()))
            }
            Form::Round { axis, half_length, radius } => {
                let arm = offset - axis * offset.dot(axis).clamp(-half_length, half_length);
                let side = if self.collider.hollow { -1.0 } else { 1.0 };
                (side * (arm.length() - radius), side * arm.normalize_or(DVec3::Y))
            }
        };
        (distance - self.radius, normal)
    }

    /// The gap that f32 cannot tell from none, at `position` when it counts from `anchor`.
    pub fn slack(&self, position: DVec3, normal: DVec3, anchor: DVec3) -> f64 {
        let radius = if let Form::Round { radius, .. } = self.form { radius } else { 0.0 };
        let extent =
            (position - anchor).abs() + (self.collider.center.as_dvec3() - anchor).abs() + radius;
        2e-6 * extent.dot(normal.abs()).max(0.1)
    }

    /// The last time before `duration` at which `path` is still `level` away, if it comes nearer.
    pub fn first_contact(
        &self,
        path: &dyn Fn(f64) -> DVec3,
        duration: f64,
        level: f64,
    ) -> Option<f64> {
        let time = |part: u32| duration * f64::from(part) / f64::from(PARTS);
        (0..PARTS).find_map(|part| self.contact_between(path, [time(part), time(part + 1)], level))
    }

    fn contact_between(
        &self,
        path: &dyn Fn(f64) -> DVec3,
        [from, to]: [f64; 2],
        level: f64,
    ) -> Option<f64> {
        let (start, end) = (path(from), path(to));
        let (gap, normal) = self.gap(start);
        // A solid lies behind its tangent plane, however thin it is. A room holds all of a straight way.
        let is_room = self.is_round() && self.collider.hollow;
        let clearance = if is_room { self.gap(end).0 } else { gap + normal.dot(end - start) };
        if clearance >= level {
            return None;
        }
        if to - from < FINEST_TIME || gap < level {
            return Some(from);
        }
        let middle = from.midpoint(to);
        self.contact_between(path, [from, middle], level)
            .or_else(|| self.contact_between(path, [middle, to], level))
    }
}
