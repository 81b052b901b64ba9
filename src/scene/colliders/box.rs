//! A box, which may be turned.

use glam::{DVec3, Quat, Vec3};

use super::solid::{Bend, HOLLOW, Numbers, Solid, Surface};
use crate::layout::colliders;
use crate::scene::curve::KEYED_VECTOR;
use crate::scene::keys::keys;
use crate::scene::placement;
use crate::scene::wire::Wire;

keys! {
    private struct Box in KEYS {
        /// Half its sides.
        half_size: Vec3 = Vec3::ONE, required(), positive(5.0);
        /// Its turn about x, then y, then z: a constant, or up to 64 keys.
        rotation: Vec3 = Vec3::ZERO, kind(KEYED_VECTOR), usual(-180.0, 180.0), unit("°");
        + HOLLOW
    }
}

impl Solid for Box {
    fn numbers(&self, turn: Quat) -> Numbers {
        Numbers {
            shader: colliders::BOX,
            half_size: self.half_size,
            rotation: turn * placement::turn(self.rotation),
            ..Numbers::default()
        }
    }

    fn surfaces(&self, is_hollow: bool) -> Vec<Surface> {
        let rotation = placement::exact_turn(self.rotation);
        let half_size = self.half_size.as_dvec3();
        if is_hollow {
            let ways = DVec3::AXES.into_iter().flat_map(|axis| [-axis, axis]);
            let wall = |(number, way): (u32, DVec3)| {
                Surface::flat(number, rotation * way, -way.abs().dot(half_size))
            };
            return (1..).zip(ways).map(wall).collect();
        }
        vec![Surface::new(0, Bend::Flat, move |offset| {
            let local = rotation.inverse() * offset;
            let beyond = local.abs() - half_size;
            let way = beyond.max(DVec3::ZERO).normalize_or(DVec3::AXES[beyond.max_position()]);
            (beyond.dot(way), rotation * (way * local.signum()))
        })]
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.cuboid(center, self.half_size, placement::turn(self.rotation));
    }
}
