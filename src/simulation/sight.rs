//! The box that an instance can be seen in, by which a view leaves it out.

use glam::Vec3;

use crate::scene::{Region, Varied};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Sight {
    /// It has no particles.
    Nowhere,
    /// All lies in the box, but for sprites that reach so many pixels beyond it at w = 1.
    Within(Region, f32),
    #[default]
    Anywhere,
}

impl Sight {
    pub fn joined(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nowhere, own) | (own, Self::Nowhere) => own,
            (Self::Within(one, pixels), Self::Within(other, other_pixels)) => {
                let low = (one.center - one.half_size).min(other.center - other.half_size);
                let high = (one.center + one.half_size).max(other.center + other.half_size);
                Self::Within(region(Varied::between(low, high)), pixels.max(other_pixels))
            }
            _ => Self::Anywhere,
        }
    }
}

pub fn region(Varied { min, max, .. }: Varied<Vec3>) -> Region {
    Region::new(min.midpoint(max), 0.5 * (max - min))
}
