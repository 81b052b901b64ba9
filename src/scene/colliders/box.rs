//! A box, which may be turned.

use glam::{DQuat, DVec3, EulerRot, Quat, Vec3};

use super::solid::{Bend, HOLLOW, Numbers, Solid, Surface};
use crate::layout::colliders;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Box in KEYS {
        /// Half its sides.
        half_size: Vec3 = Vec3::ONE, required(), positive(5.0);
        /// Its turn about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO, usual(-180.0, 180.0), unit("°");
        + HOLLOW
    }
}

impl Solid for Box {
    fn numbers(&self, turn: Quat) -> Numbers {
        Numbers {
            shader: colliders::BOX,
            half_size: self.half_size,
            radius: 0.0,
            rotation: turn * self.own_turn(),
        }
    }

    fn surfaces(&self, is_hollow: bool) -> Vec<Surface> {
        let [x, y, z] = self.rotation.as_dvec3().to_array().map(f64::to_radians);
        let rotation =
            DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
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
        wire.cuboid(center, self.half_size, self.own_turn());
    }
}

impl Box {
    fn own_turn(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::XYZEx, x, y, z)
    }
}
