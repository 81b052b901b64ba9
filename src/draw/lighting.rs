//! The light of a scene or of a host, as the shaders' uniform.

use bytemuck::Zeroable;
use glam::Vec3;

use crate::color::to_linear;
use crate::error::Result;
use crate::layout;
use crate::scene::{self, Light, LightKind, Scene};
use crate::time::Time;

/// A host's own light, for [`View::set_lighting`](crate::View::set_lighting).
///
/// ```
/// use motes::glam::Vec3;
/// use motes::scene::{Light, LightKind};
///
/// let sun = Light::new(LightKind::sun(Vec3::new(1.0, -2.0, 0.0)), 1.5);
/// let lighting = motes::Lighting::new(Vec3::splat(0.2), [sun])?;
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Lighting {
    ambient: Vec3,
    lights: Vec<Light>,
}

impl Lighting {
    /// An `ambient` colour in sRGB, and up to 32 `lights`. Keys of theirs follow each simulation's time.
    pub fn new(ambient: Vec3, lights: impl IntoIterator<Item = Light>) -> Result<Self> {
        let lights: Vec<Light> = lights.into_iter().collect();
        scene::check_lighting(ambient, &lights)?;
        Ok(Self { ambient, lights })
    }
}

/// That of `scene` at `time`, unless the `host` has its own.
pub(super) fn uniform(host: Option<&Lighting>, scene: &Scene, time: Time) -> layout::Lighting {
    let (ambient, lights) =
        host.map_or((scene.ambient, &scene.lights), |own| (own.ambient, &own.lights));
    let seconds = scene.seconds_in_loop(time);
    let light = |light: &Light| {
        let (place, radius) = light.kind.behaviour().place();
        layout::Light {
            place,
            is_point: radius.is_some().into(),
            color: to_linear(light.color) * light.intensity_at(seconds),
            radius_squared: radius.unwrap_or(0.0).powi(2),
        }
    };
    let mut shining: Vec<_> = lights.iter().filter(|own| !own.mute).map(light).collect();
    // One that is dark costs as much as any other.
    shining.retain(|own| own.is_point == 0.0 || own.color != Vec3::ZERO);
    shining.sort_by_key(|own| own.is_point != 0.0);
    let mut uniform = layout::Lighting {
        ambient: to_linear(ambient),
        count: shining.len() as u32,
        toward_sun: shining
            .first()
            .filter(|own| own.is_point == 0.0)
            .map_or(Vec3::ZERO, |sun| sun.place),
        time: seconds as f32,
        ..Zeroable::zeroed()
    };
    uniform.lights[..shining.len()].copy_from_slice(&shining);
    uniform
}

/// The same for what must be lit to show at all: if neither has any light, there is a sun and a sky.
pub(super) fn uniform_or_daylight(
    host: Option<&Lighting>,
    scene: &Scene,
    time: Time,
) -> layout::Lighting {
    let sun = Light::new(LightKind::sun(Vec3::new(0.5, -1.0, -0.6)), 0.9);
    let is_dark = scene.lights.is_empty() && scene.ambient == Vec3::ZERO;
    let daylight =
        is_dark.then(|| Lighting { ambient: Vec3::new(0.55, 0.58, 0.62), lights: vec![sun] });
    uniform(host.or(daylight.as_ref()), scene, time)
}
