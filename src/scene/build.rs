//! Writing scenes in code. Nothing is checked until a simulation starts, by the rules for files.

use glam::{Vec3, Vec4};

use super::{Births, Blend, Camera, Emitter, FadeUnit, Key, Order, Scene, Space, Sprite, Varied};
use super::{CameraKeys, Hdr, ToneMap};

/// A method for each field, with its argument and the value that it stores.
macro_rules! setters {
    ($($field:ident($value:ident: $type:ty) => $stored:expr;)+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(self, $value: $type) -> Self {
            Self { $field: $stored, ..self }
        }
    )+};
}

impl Scene {
    /// A scene of these emitters, in paint order, with the scene file's defaults.
    pub fn new(emitters: impl IntoIterator<Item = Emitter>) -> Self {
        Self { emitters: emitters.into_iter().collect(), ..Self::default() }
    }

    setters! {
        seed(seed: u64) => seed;
        tick_rate(ticks: u32) => ticks;
        camera(camera: Camera) => camera;
        camera_keys(keys: CameraKeys) => keys;
        hdr(hdr: Hdr) => Some(hdr);
        gravity(gravity: Vec3) => gravity;
        background(color: Vec3) => color;
    }
}

impl CameraKeys {
    setters! {
        eye(keys: impl IntoIterator<Item = Key<Vec3>>) => keys.into_iter().collect();
        target(keys: impl IntoIterator<Item = Key<Vec3>>) => keys.into_iter().collect();
        fov(keys: impl IntoIterator<Item = Key<f32>>) => keys.into_iter().collect();
        height(keys: impl IntoIterator<Item = Key<f32>>) => keys.into_iter().collect();
    }
}

impl Hdr {
    setters! {
        exposure(stops: f32) => stops;
        bloom(share: f32) => share;
        bloom_radius(share: f32) => share;
        tone_map(tone_map: ToneMap) => tone_map;
    }
}

impl Emitter {
    /// An emitter of `rate` particles a second.
    pub fn stream(name: impl Into<String>, rate: f64) -> Self {
        Self::new(name, Births::Rate(rate))
    }

    /// An emitter of one burst.
    pub fn burst(name: impl Into<String>, count: u64) -> Self {
        Self::new(name, Births::Bursts { count, every: None })
    }

    /// An emitter of a burst `every` so many seconds.
    pub fn bursts(name: impl Into<String>, count: u64, every: f64) -> Self {
        Self::new(name, Births::Bursts { count, every: Some(every) })
    }

    /// An emitter with no births of its own, for the host to fire.
    pub fn fired(name: impl Into<String>) -> Self {
        Self::new(name, Births::Host)
    }

    setters! {
        start(seconds: f64) => seconds;
        stop(seconds: f64) => Some(seconds);
        capacity(particles: u64) => Some(particles);
        rate_over_distance(births: f64) => births;
        space(space: Space) => space;
        inherit_velocity(share: f32) => share;
        replay(replay: bool) => replay;
        position(position: impl Into<Varied<Vec3>>) => position.into();
        offset(offset: impl Into<Varied<Vec3>>) => offset.into();
        velocity(velocity: impl Into<Varied<Vec3>>) => velocity.into();
        speed(speed: impl Into<Varied<f32>>) => Some(speed.into());
        force(force: impl Into<Varied<Vec3>>) => force.into();
        force_from_velocity(multiple: f32) => multiple;
        life(seconds: impl Into<Varied<f64>>) => seconds.into();
        fade(fade: impl Into<Varied<f32>>) => fade.into();
        fade_unit(unit: FadeUnit) => unit;
        size(size: impl Into<Varied<f32>>) => size.into();
        size_over_life(keys: impl IntoIterator<Item = Key<f32>>) => keys.into_iter().collect();
        color(color: impl Into<Varied<Vec4>>) => color.into();
        sprite(sprite: Sprite) => sprite;
        blend(blend: Blend) => blend;
        order(order: Order) => order;
    }
}
