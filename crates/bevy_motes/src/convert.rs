//! Between Bevy's types and those of Motes, whose glam is another version.

use bevy::prelude::*;
use motes::glam;
use motes::scene::Amount;

/// Gives one of Bevy's values as Motes takes it, such as for [`Burst::at`](crate::Burst::at).
pub trait ToMotes {
    /// Its counterpart.
    type Output;

    /// The same value.
    fn to_motes(&self) -> Self::Output;
}

impl ToMotes for Vec3 {
    type Output = glam::Vec3;

    fn to_motes(&self) -> glam::Vec3 {
        self.to_array().into()
    }
}

impl ToMotes for Mat4 {
    type Output = glam::Mat4;

    fn to_motes(&self) -> glam::Mat4 {
        glam::Mat4::from_cols_array(&self.to_cols_array())
    }
}

/// sRGB and alpha, clamped to the range from 0 to 1.
impl ToMotes for Color {
    type Output = glam::Vec4;

    fn to_motes(&self) -> glam::Vec4 {
        self.to_srgba().to_f32_array().map(|channel| channel.clamp(0.0, 1.0)).into()
    }
}

/// Its place and its turn.
impl ToMotes for GlobalTransform {
    type Output = motes::Transform;

    fn to_motes(&self) -> motes::Transform {
        let turn = glam::Quat::from_array(self.rotation().to_array());
        // One that is scaled to nothing has no turn.
        let turn = if turn.is_finite() { turn.normalize() } else { glam::Quat::IDENTITY };
        motes::Transform::new(self.translation().to_motes(), turn)
    }
}

pub fn to_bevy(vector: glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

/// The first 64, as bits.
pub fn layer_bits(layers: Option<&bevy::camera::visibility::RenderLayers>) -> u64 {
    layers.map_or(1, |own| own.bits().first().copied().unwrap_or(0))
}

/// That of a parameter: a number, a [`Vec3`] or a [`Color`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Value(pub(crate) Amount);

macro_rules! values {
    ($($type:ty: $convert:expr;)+) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self($convert(value).into())
            }
        }
    )+};
}

values! {
    f32: std::convert::identity;
    f64: std::convert::identity;
    i32: std::convert::identity;
    Vec3: |own: Vec3| own.to_motes();
    Color: |own: Color| own.to_motes();
    Srgba: |own: Srgba| Color::from(own).to_motes();
}
