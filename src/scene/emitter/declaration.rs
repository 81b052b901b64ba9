//! The keys of `[[emitter]]`.

use glam::{DVec3, Vec3, Vec4};

use super::{Blend, Facing, FadeUnit, Order, SizeUnit, Space};
use crate::assets::{Mesh, Sprite};
use crate::bounds::Bounds;
use crate::scene::births::{COUNT, EVERY, ON, PARENT, POINTS, RATE};
use crate::scene::curve::{MOST_CURVE_KEYS, over_life, timed};
use crate::scene::keys::Kind::{Color, Either, Number, Vector};
use crate::scene::keys::{Entry, Keys, Kind, Tagged, Value, keys};
use crate::scene::shapes::Figure;
use crate::scene::varied::{OWN_NUMBERS, OWN_VECTORS};
use crate::scene::{
    Births, Contact, Driver, Event, EventKind, Flipbook, Flock, Key, Matter, Orbit, Parent, Per,
    Ribbon, ShadeCode, Shape, Target, Trail, Varied, Wrap,
};

const MOST_PATH_KEYS: usize = 64;
/// A value or a range, or keys of either over the scene's time.
const KEYED_NUMBERS: Kind = Either(&Varied::<f32>::KIND, &timed(&OWN_NUMBERS, MOST_CURVE_KEYS));
const KEYED_COLORS: Kind = Either(
    &Varied::<Vec4>::KIND,
    &timed(&Kind::Varied { of: &Color, per_burst: false, clamp: false }, MOST_CURVE_KEYS),
);

keys! {
    /// A source of particles. The fields are the keys of `[[emitter]]` in a scene file, and each has
    /// a method that sets it.
    ///
    /// ```
    /// use motes::glam::Vec3;
    /// use motes::scene::{Blend, Emitter, Sprite};
    ///
    /// let sparks = Emitter::stream("sparks", 500.0)
    ///     .life(0.5..=1.5)
    ///     .velocity(Vec3::splat(-1.0)..=Vec3::ONE)
    ///     .sprite(Sprite::glow())
    ///     .blend(Blend::Add);
    /// motes::Scene::new([sparks]).validate()?;
    /// # Ok::<(), motes::Error>(())
    /// ```
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Emitter in KEYS {
        /// Keys the random values, so that adding another emitter rerolls nothing, and lets children,
        /// fields and colliders name this one.
        @no_setter name: String = String::new(), optional("\"sparks\""), heading("Births");
        /// It has no particles, but its children are born all the same.
        mute: bool = false;
        + RATE + COUNT + EVERY + POINTS
        /// The lifetime, from birth to death. A points file may give it instead.
        life: Varied<f64> = 1.0.into(), required_unless("points"), example("2"), not_negative(10.0), unit("s"),
            kind(Kind::Varied { of: &Number, per_burst: true, clamp: true });
        /// The first birth. Below 0, the effect is running already at time 0.
        start: f64 = 0.0, usual(-10.0, 10.0), unit("s");
        /// No birth comes at or after this time.
        stop: Option<f64> = None, optional("10"), usual(0.0, 20.0), unit("s");
        /// The most particles alive at once. Births beyond it are dropped and counted.
        capacity: Option<u64> = None, optional("10000"), within(Bounds::WHOLE, 1e6);
        /// Scaling the number of particles leaves this emitter and its children as they are.
        keep_count: bool = false;
        /// Every burst repeats the same particles, but for values drawn once a burst.
        replay: bool = false;

        /// The place of birth, or a shape about it. A child's is an offset from its parent's.
        position: Varied<Vec3> = Vec3::ZERO.into(), heading("Place"),
            kind(Either(&Varied::<Vec3>::KIND, &Kind::Tagged(&SHAPE)));
        /// Added to the position. Drawn once a burst, it moves whole bursts.
        offset: Varied<Vec3> = Vec3::ZERO.into();
        /// The emitter's offset, as up to 64 keys whose `time` is in seconds. In local space the living
        /// move along too, and their velocity, streaks and trails show it.
        path: Vec<Key<Vec3>> = Vec::new(), kind(timed(&Vector, MOST_PATH_KEYS)),
            optional("[{ time = 0, value = [0, 0, 0] }, { time = 2, value = [1, 0, 0] }]");
        /// Makes the path a smooth spline through its keys. One that ends where it began is a closed loop.
        smooth_path: bool = false;
        /// Carries each particle round the place where it would otherwise be, in the xy plane.
        orbit: Option<Orbit> = None, optional("{ radius = 0.5, speed = 90 }");
        /// A box whose particles leave by one face and come back by the opposite one.
        wrap: Option<Wrap> = None, optional("{ half_size = [5, 0, 5] }");
        /// A second shape, which particles fly to and arrive at exactly.
        target: Option<Target> = None, optional("{ shape = \"sphere\", radius = 1, hollow = true }");

        /// The velocity at birth.
        velocity: Varied<Vec3> = Vec3::ZERO.into(), unit("/s"), heading("Motion");
        /// Gives the velocity this length. Below 0 it reverses, and a zero velocity stays zero. It may be keys in seconds.
        speed: Option<Varied<f32>> = None, optional("1"), kind(KEYED_NUMBERS), usual(0.0, 10.0), unit("/s");
        /// Then turns the velocity anticlockwise about z.
        angle: Varied<f32> = 0.0.into(), usual(-180.0, 180.0), unit("°");
        /// A speed that is added along the way out of the shape or, with none, along `position`.
        outward: Varied<f32> = 0.0.into(), unit("/s");
        /// Then turns the velocity at random, within a cone of this angle from it.
        spread: f32 = 0.0, within(Bounds(0.0, 180.0, "degrees from 0 to 180"), 180.0), unit("°");
        /// A constant force on a mass of 1.
        force: Varied<Vec3> = Vec3::ZERO.into(), usual(-10.0, 10.0), unit("/s²");
        /// Adds this multiple of the birth velocity to the force.
        force_from_velocity: f32 = 0.0, unit("/s");
        /// Slows particles: dv/dt = force + gravity - drag × v, solved exactly.
        drag: Varied<f32> = 0.0.into(), kind(OWN_NUMBERS), not_negative(10.0), unit("/s");
        /// A particle stays where it was born for so long. That is part of its life, and nothing acts on it.
        hold: Varied<f32> = 0.0.into(), not_negative(5.0), unit("s");
        /// Adds its dot product with the place of birth to the hold, so that the start sweeps across
        /// space. A sum below 0 is 0.
        hold_sweep: Vec3 = Vec3::ZERO, unit("s");
        /// How far a particle's centre stays from colliders.
        collision_radius: f32 = 0.0, not_negative(1.0);

        /// Makes its particles water, sand or goo, in the scene's `[domain]`.
        matter: Option<Matter> = None, optional("{ kind = \"water\" }"), heading("Each other");
        /// In place of `count`: one burst of matter that fills the shape at rest, around any solid collider. The shape needs an inside,
        /// so a mesh must be closed.
        fill: bool = false;
        /// Makes particles keep apart, fly alike and stay together, as birds do.
        flock: Option<Flock> = None, optional("{ radius = 1 }");
        /// Makes particles soft balls that push each other.
        contact: Option<Contact> = None, optional("{ radius = 0.05 }");
        /// With any of those: up to 16 keys that multiply the colour, whose `time` is the speed.
        color_over_speed: Vec<Key<Vec4>> = Vec::new(), within(Bounds::COLOR, 1.0),
            kind(Kind::Keys { of: &Color, times: Bounds::NOT_NEGATIVE, most: MOST_CURVE_KEYS }),
            optional("[{ time = 0, value = \"#3090e0\" }, { time = 2, value = \"#ffffff\" }]");

        /// Multiplies the sprite: sRGB with straight alpha. It may be keys in seconds, which a particle takes at its birth.
        color: Varied<Vec4> = Vec4::ONE.into(), within(Bounds::COLOR, 1.0), heading("Colour"),
            kind(Either(&KEYED_COLORS, &Kind::Table(Gradient::KEYS)));
        /// A curve that multiplies the whole colour, from birth to death.
        color_over_life: Vec<Key<Varied<Vec4>>> = Vec::new(), within(Bounds::COLOR, 1.0),
            kind(over_life(&Kind::Varied { of: &Color, per_burst: false, clamp: true })),
            optional("[{ time = 0, value = \"#ffffff\" }, { time = 1, value = \"#ff4000\" }]");
        /// A curve that multiplies the alpha, from birth to death.
        opacity_over_life: Vec<Key<Varied<f32>>> = Vec::new(), within(Bounds::UNIT, 1.0),
            kind(over_life(&OWN_NUMBERS)), optional(FALLING);
        /// Opacity rises from 0 over this first part of the life.
        fade_in: f32 = 0.0, not_negative(5.0);
        /// Opacity falls to 0 over this last part of the life. If it is longer, a particle is born
        /// partly faded.
        fade: Varied<f32> = 0.0.into(), not_negative(5.0);
        /// Whether `fade` and `fade_in` are seconds, or shares of the particle's own life.
        fade_unit: FadeUnit = FadeUnit::Seconds;
        /// Multiplies the light that is drawn, up to 100. Above 1 it is for HDR.
        intensity: f32 = 1.0, within(Bounds(0.0, 100.0, "a number from 0 to 100"), 10.0);
        /// Whether particles cover what is behind them or add light. `"premultiplied"` covers it with a
        /// sprite whose colours are multiplied by its alpha.
        blend: Blend = Blend::Alpha;
        /// Paints oldest first, far to near, or in no order. The last permits the faster splat renderer
        /// for `"alpha"`, which is exact for one colour and an average for several.
        order: Order = Order::Birth;

        /// The picture on a particle's billboard, which is built in or an image beside the scene. `"puff"`
        /// is grey on black, for `"add"`, and the other built-in ones are white.
        sprite: Sprite = Sprite::disc(), heading("Sprite");
        /// The sprite's side, a ribbon's width, or what a mesh is multiplied by. It may be keys in seconds.
        size: Varied<f32> = 4.0.into(), kind(KEYED_NUMBERS), not_negative(64.0);
        /// A size in pixels is divided by clip-space w, and is never less than one. A sprite in world
        /// units has smooth edges, and below a pixel it grows fainter and keeps its light. Meshes,
        /// ribbons and sprites that do not face the camera are always in world units.
        size_unit: SizeUnit = SizeUnit::Pixels;
        /// A curve that multiplies the size, from birth to death.
        size_over_life: Vec<Key<Varied<f32>>> = Vec::new(), not_negative(2.0), optional(FALLING),
            kind(over_life(&Kind::Varied { of: &Number, per_burst: false, clamp: true }));
        /// The sprite's turn at birth, anticlockwise.
        rotation: Varied<f32> = 0.0.into(), kind(OWN_NUMBERS), usual(-180.0, 180.0), unit("°");
        /// The turn runs evenly from `rotation` at birth to this at death, and `spin` adds to it.
        end_rotation: Option<Varied<f32>> = None, optional("90"), kind(OWN_NUMBERS), usual(-360.0, 360.0),
            unit("°");
        /// How fast the sprite turns, anticlockwise.
        spin: Varied<f32> = 0.0.into(), kind(OWN_NUMBERS), usual(-360.0, 360.0), unit("°/s");
        /// Turns the sprite's x axis along the velocity, and lengthens it by so much travel. It keeps its
        /// direction while it stands still. With `facing = "velocity"` it lengthens the y axis, of a mesh too.
        stretch: f32 = 0.0, not_negative(0.5), unit("s");
        /// Averages a sprite that is drawn small. By default only one of world size is.
        mipmaps: Option<bool> = None, optional("true");
        /// Makes the sprite a sheet of frames.
        flipbook: Option<Flipbook> = None, optional("{ columns = 2, rows = 2 }");
        /// A strip behind each particle.
        trail: Option<Trail> = None, optional("{ length = 0.5 }");
        /// A sprite faces the camera; lies across `normal`; turns to the camera about `normal` or about its
        /// motion; or lies on the collider or the shape that it came from.
        facing: Facing = Facing::Camera, heading("Orientation");
        /// The direction for `"fixed"` and `"axis"`. It turns with the instance.
        normal: Vec3 = Vec3::Y, direction();
        /// A further turn at birth, about its own x, then y, then z.
        orientation: Varied<Vec3> = Vec3::ZERO.into(), kind(OWN_VECTORS), usual(-180.0, 180.0), unit("°");
        /// How fast it turns about its own axes. On a collider it turns no faster than it would roll.
        tumble: Varied<Vec3> = Vec3::ZERO.into(), kind(OWN_VECTORS), usual(-360.0, 360.0), unit("°/s");
        /// Multiplies the size along its own axes.
        scale: Varied<Vec3> = Vec3::ONE.into(), kind(OWN_VECTORS), not_negative(4.0);
        /// The point that lies at the particle, and about which it turns. A sprite's foot is `[0, -0.5, 0]`.
        pivot: Vec3 = Vec3::ZERO, usual(-0.5, 0.5);
        /// In place of the sprite: a glTF, OBJ or PLY file, or a built-in mesh that is `size` across.
        /// It writes depth, unless `blend` is `"add"`.
        mesh: Option<Mesh> = None, optional("\"cube\""), heading("Mesh or ribbon");
        /// An image in place of the mesh's own textures.
        texture: Option<Sprite> = None, optional("\"puff\"");
        /// In place of the sprites: one strip through the particles in order of birth, `size` wide.
        ribbon: Option<Ribbon> = None, optional("{}");
        /// Makes it a matte surface: colour × (ambient + Σ light × cosine), in linear light.
        lit: bool = false, heading("Shading");
        /// How far a sprite's normal bends toward that of a ball, or a ribbon's toward that of a tube. By default
        /// it is 1 for one that faces the camera, and 0 for any other or with a `normal_map`.
        roundness: Option<f32> = None, optional("0.5"), within(Bounds::UNIT, 1.0);
        /// An image of normals for a lit sprite, with red to the right and green up. It has the sprite's frames.
        normal_map: Option<Sprite> = None, optional("\"puff\"");
        /// The share of each light that counts from whatever side it comes, as in smoke or spray.
        translucency: f32 = 0.0, within(Bounds::UNIT, 1.0);
        /// Lit sprites shade each other from the first sun. At 1 they stop as much light as they hide.
        self_shadow: f32 = 0.0, within(Bounds(0.0, 100.0, "a number from 0 to 100"), 2.0);
        /// A curve of the alpha below which the sprite or the texture is eaten away: 0 leaves all, and 1 nothing.
        erosion_over_life: Vec<Key<f32>> = Vec::new(), within(Bounds::UNIT, 1.0),
            optional("[{ time = 0, value = 0 }, { time = 1, value = 1 }]");
        /// The range of alpha over which the eroded edge fades.
        erosion_edge: f32 = 0.1, within(Bounds::UNIT, 1.0);
        /// WGSL that defines `shade`, which gives each pixel's colour. A `Fragment` has `color`, `uv`, `position`, `normal`,
        /// `to_eye`, `age`, `life`, `time` and `random`.
        shade: Option<ShadeCode> = None, optional("'fn shade(f: Fragment) -> vec4<f32> { return f.color; }'");

        + PARENT + ON
        /// How many collisions of one parent give children, up to 255. By default it is the parent's, or 1.
        max_events: Option<u32> = None, optional("1"),
            within(Bounds(1.0, 255.0, "a whole number from 1 to 255"), 16.0);
        /// The share that a child starts with of its parent's velocity or, after a collision, of its
        /// rebound. For other particles in world space, it is of their path's and their instance's.
        inherit_velocity: f32 = 0.0, usual(0.0, 1.0);
        /// Multiplies a child's colour by its parent's at that instant, without the alpha.
        inherit_color: bool = false;
        /// Turns a child of a collision so that its y is the contact's normal: its place, its velocity and its facing.
        inherit_normal: bool = false;

        /// Whether particles stay behind when their instance moves, or move and turn with it, as force
        /// and gravity then do. In local space, velocities, streaks and trails leave out the instance's motion.
        space: Space = Space::World, heading("In a host program");
        /// Births for each unit that the instance moves, on top of `rate`, which may be left out. It is
        /// not for `count` or `points`.
        rate_over_distance: f64 = 0.0, not_negative(1000.0);
        /// The events of its particles that the host hears of, and that `export --events` writes.
        report: Vec<EventKind> = Vec::new(), optional("[\"death\"]");
    } besides {
        /// When particles are born.
        @no_setter pub births: Births = Births::Host;
        /// If set, they are born from another emitter's particles.
        @no_setter pub parent: Option<Parent> = None;
        /// Spreads the births about `position`.
        pub shape: Option<Shape> = None;
        /// Multiplies `color` by this gradient, from 0 to 1, at a point that is drawn as often as `color`.
        pub gradient: Vec<Key<Vec4>> = Vec::new();
        /// In place of `color`: keys over the scene's time, which a particle takes at its birth.
        pub color_keys: Vec<Key<Varied<Vec4>>> = Vec::new();
        /// The same in place of `size`.
        pub size_keys: Vec<Key<Varied<f32>>> = Vec::new();
        /// The same in place of `speed`.
        pub speed_keys: Vec<Key<Varied<f32>>> = Vec::new();
        /// The keys that parameters drive.
        pub drivers: Vec<Driver> = Vec::new();
        /// Those that shaped its `fill`, once that has been made.
        @no_setter pub(crate) spent_drivers: Vec<Driver> = Vec::new();
        /// A far `offset` as its file has it, if that has more digits.
        @no_setter pub(crate) written_offset: Option<DVec3> = None;
    }
}

const FALLING: &str = "[{ time = 0, value = 1 }, { time = 1, value = 0 }]";

pub const SHAPE: Tagged = Tagged { common: ShapePlace::KEYS, variants: Shape::VARIANTS };
const SHAPE_KIND: Entry = Entry::new("shape", Shape::CHOICE, "\"sphere\"")
    .required()
    .tip("Births are spread evenly in it.");

keys! {
    /// What a `position` that is a shape has, whatever its kind.
    private struct ShapePlace in KEYS {
        + SHAPE_KIND
        /// Where it is.
        center: Varied<Vec3> = Vec3::ZERO.into();
    }
}

keys! {
    /// A `color` that is picked from a gradient.
    private struct Gradient in KEYS {
        /// Keys from 0 to 1. Each particle takes the colour at a random place along them.
        gradient: Vec<Key<Vec4>> = Vec::new(), required(), within(Bounds::COLOR, 1.0),
            kind(Kind::Keys { of: &Color, times: Bounds(0.0, 1.0, "times from 0 to 1"), most: MOST_CURVE_KEYS }),
            example("[{ time = 0, value = \"#ff3000\" }, { time = 1, value = \"#ffd060\" }]");
        /// How often the place is drawn.
        per: Per = Per::Particle;
        /// Multiplies the gradient's colour, and is drawn as often.
        tint: Varied<Vec4> = Vec4::ONE.into(), within(Bounds::COLOR, 1.0),
            kind(Kind::Varied { of: &Color, per_burst: false, clamp: false });
    }
}

impl Emitter {
    /// An emitter with the scene file's defaults and a life of one second.
    pub fn new(name: impl Into<String>, births: Births) -> Self {
        Self { name: name.into(), births, ..Self::defaults() }
    }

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

    pub(crate) fn target_figure(&self) -> Figure {
        self.target.as_ref().map_or_else(Figure::none, |own| own.shape.behaviour().figure())
    }

    /// The ranges of its colour, size and speed at birth, over all time.
    pub(crate) fn birth_ranges(&self) -> (Varied<Vec4>, Varied<f32>, Option<Varied<f32>>) {
        let numbers = |keys: &[Key<Varied<f32>>]| {
            let all = keys.iter().map(|key| key.value);
            all.reduce(|one, other| Varied::between(one.min.min(other.min), one.max.max(other.max)))
        };
        let colors = self.color_keys.iter().map(|key| key.value);
        let colors = colors
            .reduce(|one, other| Varied::between(one.min.min(other.min), one.max.max(other.max)));
        (
            colors.unwrap_or(self.color),
            numbers(&self.size_keys).unwrap_or(self.size),
            numbers(&self.speed_keys).or(self.speed),
        )
    }

    pub(crate) fn figure(&self) -> Figure {
        self.shape.as_ref().map_or_else(Figure::none, |shape| shape.behaviour().figure())
    }
}
