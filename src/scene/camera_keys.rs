//! A camera that moves.

use glam::{FloatExt, Vec3};

use super::curve::bracket;
use super::keys::{Driven, Keys, Kind, Pairs, Rules, Table, Value, setter, type_of};
use super::{Camera, Key, Projection};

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

/// The direction in which `camera` looks, if that and `up` settle how it is turned.
fn sight(camera: &Camera) -> Option<Vec3> {
    let forward = (camera.target - camera.eye).try_normalize()?;
    (forward.cross(camera.up.normalize_or_zero()).length() > 1e-6).then_some(forward)
}

impl CameraKeys {
    setter!(public, eye: Vec Key Vec3);
    setter!(public, target: Vec Key Vec3);
    setter!(public, fov: Vec Key f32);
    setter!(public, height: Vec Key f32);

    /// Reads a `[camera]`, whose values may be constants or keys.
    pub(super) fn read(table: &Table<'_>) -> (Camera, Self) {
        let rest = Camera::from_keys(table);
        if rest.projection == Projection::Orthographic {
            table.required("height");
        }
        let (eye, target) = (table.keys("eye"), table.keys("target"));
        let own = Self { eye, target, fov: table.keys("fov"), height: table.keys("height") };
        (own.apply(rest, 0.0), own)
    }

    pub(super) fn write(&self, rest: &Camera, pairs: &mut Pairs<'_>) {
        rest.write_keys(pairs);
        if rest.projection == Projection::Orthographic {
            pairs.set("height", &rest.height);
        }
        pairs.write_field("eye", &self.eye, &Vec::new());
        pairs.write_field("target", &self.target, &Vec::new());
        pairs.write_field("fov", &self.fov, &Vec::new());
        pairs.write_field("height", &self.height, &Vec::new());
    }

    pub(super) fn drive(&mut self, rest: &mut Camera, path: &[&str], value: Driven) -> Option<()> {
        match path {
            [_] => rest.drive_key(path, value)?,
            ["eye", key @ ..] => self.eye.drive(key, value, Kind::Vector)?,
            ["target", key @ ..] => self.target.drive(key, value, Kind::Vector)?,
            ["fov", key @ ..] => self.fov.drive(key, value, Kind::Number)?,
            ["height", key @ ..] => self.height.drive(key, value, Kind::Number)?,
            _ => return None,
        }
        *rest = self.apply(*rest, 0.0);
        Some(())
    }

    pub(super) fn check(&self, rest: Camera, rules: &mut Rules) {
        rules.check_field("eye", &self.eye);
        rules.check_field("target", &self.target);
        rules.check_field("fov", &self.fov);
        rules.check_field("height", &self.height);
        self.apply(rest, 0.0).check(rules);
    }

    /// The camera at so many `seconds`, with bearings that keep its matrices finite.
    pub(super) fn camera_at(&self, rest: Camera, seconds: f64) -> Camera {
        let mut camera = self.apply(rest, seconds);
        if sight(&camera).is_some() {
            return camera;
        }

        let earlier = (self.eye.iter().chain(&self.target))
            .filter(|key| f64::from(key.time) < seconds)
            .filter_map(|key| Some((key.time, sight(&self.apply(rest, key.time.into()))?)))
            .max_by(|(first, _), (second, _)| first.total_cmp(second));
        let Some(before) = earlier.map(|(_, sight)| sight).or(sight(&rest)) else {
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

    fn apply(&self, rest: Camera, seconds: f64) -> Camera {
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
