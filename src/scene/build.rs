//! Writing scenes in code. Nothing is checked until a simulation starts, by the rules for files.

use glam::{Vec3, Vec4};

use super::{
    Births, Blend, Camera, CameraKeys, Collider, Emitter, Event, FadeUnit, Field, Flipbook, Hdr,
    Key, Orbit, Order, Parent, Projection, Scene, Shape, SizeUnit, Space, Sprite, ToneMap, Trail,
    Varied, Wrap,
};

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
        fields(fields: impl IntoIterator<Item = Field>) => fields.into_iter().collect();
        colliders(colliders: impl IntoIterator<Item = Collider>) => colliders.into_iter().collect();
        keep_light(keep: bool) => keep;
        loop_period(seconds: f64) => Some(seconds);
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

impl Camera {
    setters! {
        projection(projection: Projection) => projection;
        eye(position: Vec3) => position;
        target(position: Vec3) => position;
        up(direction: Vec3) => direction;
        fov(degrees: f32) => degrees;
        height(units: f32) => units;
        near(distance: f32) => distance;
        far(distance: f32) => distance;
        reference_height(pixels: f32) => Some(pixels);
    }
}

impl Orbit {
    setters! {
        end_radius(radius: impl Into<Varied<f32>>) => Some(radius.into());
        angle(degrees: impl Into<Varied<f32>>) => degrees.into();
    }
}

impl Flipbook {
    setters! {
        frames(frames: u32) => frames;
        fps(fps: f32) => Some(fps);
        blend(blend: bool) => blend;
        random_start(is_random: bool) => is_random;
    }
}

impl Trail {
    setters! {
        segments(segments: u32) => segments;
        width(share: f32) => share;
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
        Self::new(name, Births::burst(count))
    }

    /// An emitter of a burst `every` so many seconds.
    pub fn bursts(name: impl Into<String>, count: u64, every: f64) -> Self {
        Self::new(name, Births::bursts(count, every))
    }

    /// An emitter with no births of its own, for the host to fire.
    pub fn fired(name: impl Into<String>) -> Self {
        Self::new(name, Births::Host)
    }

    /// Makes its births children of the emitter called `name`: a burst on its death or collision, or
    /// a stream over its life.
    #[must_use]
    pub fn parent(self, name: impl Into<String>, on: Event) -> Self {
        Self { parent: Some(Parent { name: name.into(), on }), ..self }
    }

    setters! {
        mute(mute: bool) => mute;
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
        angle(degrees: impl Into<Varied<f32>>) => degrees.into();
        orbit(orbit: Orbit) => Some(orbit);
        force(force: impl Into<Varied<Vec3>>) => force.into();
        force_from_velocity(multiple: f32) => multiple;
        life(seconds: impl Into<Varied<f64>>) => seconds.into();
        fade(fade: impl Into<Varied<f32>>) => fade.into();
        fade_unit(unit: FadeUnit) => unit;
        size(size: impl Into<Varied<f32>>) => size.into();
        size_over_life(keys: impl IntoIterator<Item = Key<impl Into<Varied<f32>>>>) => curve(keys);
        opacity_over_life(keys: impl IntoIterator<Item = Key<impl Into<Varied<f32>>>>) => curve(keys);
        color_over_life(keys: impl IntoIterator<Item = Key<impl Into<Varied<Vec4>>>>) => curve(keys);
        gradient(keys: impl IntoIterator<Item = Key<Vec4>>) => curve(keys);
        path(keys: impl IntoIterator<Item = Key<Vec3>>) => curve(keys);
        max_events(events: u32) => Some(events);
        inherit_color(inherits: bool) => inherits;
        shape(shape: Shape) => Some(shape);
        outward(speed: impl Into<Varied<f32>>) => speed.into();
        spread(degrees: f32) => degrees;
        hold(seconds: impl Into<Varied<f32>>) => seconds.into();
        hold_sweep(seconds_a_unit: Vec3) => seconds_a_unit;
        drag(drag: impl Into<Varied<f32>>) => drag.into();
        collision_radius(radius: f32) => radius;
        wrap(wrap: Wrap) => Some(wrap);
        fade_in(fade: f32) => fade;
        size_unit(unit: SizeUnit) => unit;
        intensity(intensity: f32) => intensity;
        rotation(degrees: impl Into<Varied<f32>>) => degrees.into();
        spin(degrees_a_second: impl Into<Varied<f32>>) => degrees_a_second.into();
        end_rotation(degrees: impl Into<Varied<f32>>) => Some(degrees.into());
        stretch(seconds: f32) => seconds;
        mipmaps(mipmaps: bool) => Some(mipmaps);
        flipbook(flipbook: Flipbook) => Some(flipbook);
        trail(trail: Trail) => Some(trail);
        color(color: impl Into<Varied<Vec4>>) => color.into();
        sprite(sprite: Sprite) => sprite;
        blend(blend: Blend) => blend;
        order(order: Order) => order;
    }
}

impl Field {
    setters! {
        name(name: impl Into<String>) => name.into();
        mute(mute: bool) => mute;
        center(center: Vec3) => center;
        strength(keys: impl IntoIterator<Item = Key<f32>>) => curve(keys);
        variation(variation: f32) => variation;
        only(emitters: impl IntoIterator<Item = impl Into<String>>) => Some(names(emitters));
    }
}

impl Collider {
    setters! {
        name(name: impl Into<String>) => name.into();
        mute(mute: bool) => mute;
        center(center: Vec3) => center;
        hollow(hollow: bool) => hollow;
        restitution(share: f32) => share;
        friction(coefficient: f32) => coefficient;
        kill(kill: bool) => kill;
        only(emitters: impl IntoIterator<Item = impl Into<String>>) => Some(names(emitters));
    }
}

fn curve<T>(keys: impl IntoIterator<Item = Key<impl Into<T>>>) -> Vec<Key<T>> {
    keys.into_iter().map(|key| key.map(Into::into)).collect()
}

fn names(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}
