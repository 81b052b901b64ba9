//! One particle's birth values.

use glam::{Vec3, Vec4};

use crate::layout::{SpawnData, wide};

/// What a particle starts with.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Birth {
    pub id: u64,
    /// What its draws are keyed by: its id, unless bursts replay or the scene loops.
    pub number: u64,
    pub instant: i64,
    pub life: i64,
    pub position: Vec3,
    pub velocity: Vec3,
    pub force: Vec3,
    /// In seconds.
    pub hold: f32,
    pub size: f32,
    /// In seconds.
    pub fade: f32,
    pub color: Vec4,
}

impl From<&Birth> for SpawnData {
    fn from(birth: &Birth) -> Self {
        Self {
            position: birth.position,
            size: birth.size,
            velocity: birth.velocity,
            fade: birth.fade,
            force: birth.force,
            color: birth.color,
            instant: wide(birth.instant as u64),
            life: wide(birth.life as u64),
            id: wide(birth.id),
            number: wide(birth.number),
            hold: birth.hold,
        }
    }
}

impl Birth {
    pub fn death(&self) -> i64 {
        self.instant + self.life
    }
}
