//! How a camera shows effects.

use bevy::prelude::*;
use bevy::render::render_resource::TextureUsages;

/// Settings for a camera, which draws effects without this too.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component, Default)]
pub struct EffectCamera {
    /// In 3D, the distance over which particles fade where they meet a mesh.
    pub softness: f32,
    /// Sizes in pixels are for a viewport of this height, and grow with it. With none, they are logical pixels.
    pub reference_height: Option<f32>,
    /// In 3D, lights effects with Bevy's lights, and not with those of their scenes.
    pub uses_lights: bool,
    /// In 2D, lets opaque meshes with a higher z hide particles. That draws all as quads, which is slower.
    pub depth_in_2d: bool,
}

impl Default for EffectCamera {
    fn default() -> Self {
        Self { softness: 0.0, reference_height: None, uses_lights: true, depth_in_2d: false }
    }
}

/// Splats and soft particles read the depth.
pub fn share_depth(mut cameras: Query<&mut Camera3d, Changed<Camera3d>>) {
    for mut camera in &mut cameras {
        camera.depth_texture_usages.0 |= TextureUsages::TEXTURE_BINDING.bits();
    }
}
