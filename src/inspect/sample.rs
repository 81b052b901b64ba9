//! One particle, as the CPU reads it.

use glam::{Quat, Vec3, Vec4};

use crate::instance_id::InstanceId;
use crate::layout;

/// A live particle at one instant.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The index of its emitter in the scene.
    pub emitter: u32,
    /// The instance that it belongs to.
    pub instance: InstanceId,
    /// Counts the births of its emitter and instance from 0, dropped ones included.
    pub id: u64,
    /// Seconds since its birth.
    pub age: f32,
    /// Seconds from its birth to its death.
    pub life: f32,
    /// Where it is in the world.
    pub position: Vec3,
    /// How it moves.
    pub velocity: Vec3,
    /// Its size in its emitter's unit, after the curve and before any division by clip-space w.
    pub size: f32,
    /// Its colour; alpha includes the fade.
    pub color: Vec4,
}

impl Sample {
    /// What a shader wrote, if it is alive.
    pub(super) fn of(
        emitter: u32,
        instance: InstanceId,
        particle: &layout::Sample,
    ) -> Option<Self> {
        let layout::Sample { position, size, velocity, alive, color, id: [low, high], age, life } =
            *particle;
        let id = u64::from(high) << 32 | u64::from(low);
        (alive & 1 == 1).then_some(Self {
            emitter,
            instance,
            id,
            age,
            life,
            position,
            velocity,
            size,
            color,
        })
    }
}

/// How a particle is turned and scaled; see [`Simulation::read_posed_particles`](crate::Simulation::read_posed_particles).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// From its own axes to the world's. One that turns toward the camera is seen from far along +z.
    pub rotation: Quat,
    /// Multiplies its size along its own axes.
    pub scale: Vec3,
}

impl Pose {
    /// What `sample_poses` wrote.
    pub(super) fn of(written: &Sample) -> Self {
        Self { rotation: Quat::from_vec4(written.color).normalize(), scale: written.position }
    }
}
