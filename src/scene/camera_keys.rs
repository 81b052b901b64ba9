//! A camera that moves.

use glam::{FloatExt, Vec3};

use super::value::bracket;
use super::{Camera, Key, Scene};
use crate::time::{self, Time};

/// Keys in seconds for the values of a scene's [`Camera`]. A value with no keys stays at rest.
///
/// ```
/// use motes::scene::{CameraKeys, Key, Scene};
///
/// let zoom = CameraKeys::default().fov([Key::new(0.0, 80.0), Key::new(2.0, 40.0)]);
/// let scene = Scene::default().camera_keys(zoom);
/// assert_eq!(scene.camera_at(motes::Time::from_seconds(1.0)).fov, 60.0);
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CameraKeys {
    /// For [`Camera::eye`].
    pub eye: Vec<Key<Vec3>>,
    /// For [`Camera::target`].
    pub target: Vec<Key<Vec3>>,
    /// For [`Camera::fov`].
    pub fov: Vec<Key<f32>>,
    /// For [`Camera::height`].
    pub height: Vec<Key<f32>>,
}

impl Scene {
    /// The camera at `time`, which wraps by [`loop_period`](Self::loop_period).
    ///
    /// Where the keys put the eye on the target or in line with `up`, the camera takes its bearings
    /// from the last key at which they did not, so that its matrices stay finite.
    pub fn camera_at(&self, time: Time) -> Camera {
        let period = self.loop_period.map(time::nanos).filter(|&period| period > 0);
        let nanos = period.map_or(time.nanos(), |period| time.nanos().rem_euclid(period));
        let (keys, seconds) = (&self.camera_keys, time::seconds(nanos));
        let mut camera = keys.apply(self.camera, seconds);
        if sight(&camera).is_some() {
            return camera;
        }

        let earlier = (keys.eye.iter().chain(&keys.target))
            .filter(|key| f64::from(key.time) < seconds)
            .filter_map(|key| Some((key.time, sight(&keys.apply(self.camera, key.time.into()))?)))
            .max_by(|(first, _), (second, _)| first.total_cmp(second));
        let Some(before) = earlier.map(|(_, sight)| sight).or(sight(&self.camera)) else {
            return camera;
        };
        if camera.eye.distance(camera.target) < 1e-15 {
            // Far enough that the sum does not round back to the eye.
            camera.target = camera.eye + before * camera.eye.length().max(1.0);
        }
        if sight(&camera).is_none() {
            // A camera that tilts all the way down has what lay ahead at the top of its picture.
            let is_looking_up = (camera.target - camera.eye).dot(camera.up) > 0.0;
            let ahead = before.reject_from(camera.up.normalize()).normalize();
            camera.up = if is_looking_up { -ahead } else { ahead };
        }
        camera
    }
}

/// The direction in which `camera` looks, if that and `up` settle how it is turned.
fn sight(camera: &Camera) -> Option<Vec3> {
    let forward = (camera.target - camera.eye).try_normalize()?;
    (forward.cross(camera.up.normalize_or_zero()).length() > 1e-6).then_some(forward)
}

impl CameraKeys {
    pub(super) fn apply(&self, rest: Camera, seconds: f64) -> Camera {
        // In f64, so that a small value beside a large one does not round to 0.
        let number = |from: f32, to: f32, share| f64::from(from).lerp(to.into(), share) as f32;
        let point = |from: Vec3, to: Vec3, share| from.as_dvec3().lerp(to.into(), share).as_vec3();
        Camera {
            eye: value_at(&self.eye, seconds, point).unwrap_or(rest.eye),
            target: value_at(&self.target, seconds, point).unwrap_or(rest.target),
            fov: value_at(&self.fov, seconds, number).unwrap_or(rest.fov),
            height: value_at(&self.height, seconds, number).unwrap_or(rest.height),
            ..rest
        }
    }
}

fn value_at<T: Copy>(keys: &[Key<T>], seconds: f64, mix: impl Fn(T, T, f64) -> T) -> Option<T> {
    bracket(keys, seconds).map(|(from, to, share)| mix(keys[from].value, keys[to].value, share))
}
