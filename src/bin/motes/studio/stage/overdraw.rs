//! Overdraw: how many times each pixel is painted, clear parts of sprites too.
//!
//! The scene itself is drawn, with a `shade` that adds one step of 8 bits. So the count is that of
//! the real quads, meshes and ribbons.

use motes::glam::Vec3;
use motes::scene::{Blend, Order, ShadeCode};
use motes::{Result, Scene};

/// The light that sRGB stores as 1/255.
const ONE_STEP: &str =
    "fn shade(f: Fragment) -> vec4<f32> { return vec4(vec3(1.0 / (255.0 * 12.92)), 1.0); }";

/// `scene` with a picture that holds the counts.
pub fn counting(mut scene: Scene) -> Result<Scene> {
    let shade = ShadeCode::new(ONE_STEP)?;
    (scene.hdr, scene.background, scene.softness) = (None, Vec3::ZERO, 0.0);
    scene.drivers.clear();
    for prop in &mut scene.props {
        (prop.color, prop.lit) = (Vec3::ZERO, false);
        prop.drivers.clear();
    }
    for emitter in &mut scene.emitters {
        (emitter.shade, emitter.blend, emitter.intensity) = (Some(shade.clone()), Blend::Add, 1.0);
        emitter.drivers.retain(|driver| driver.key != "intensity");
        emitter.erosion_over_life.clear();
        emitter.matter.iter_mut().for_each(|matter| matter.sprites = true);
        // Only a sorted trail is shaded.
        emitter.trail.iter_mut().for_each(|trail| trail.sorted = true);
        emitter.order = if emitter.trail.is_some() { Order::Depth } else { Order::Birth };
    }
    Ok(scene)
}
