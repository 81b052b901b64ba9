//! What every kind of light gives.

use glam::Vec3;

use crate::scene::keys::Keys;
use crate::scene::wire::Wire;

pub trait Source: Keys {
    /// A place and its radius or, with none, the way toward a sun.
    fn place(&self) -> (Vec3, Option<f32>);

    fn outline(&self, wire: &mut Wire);
}
