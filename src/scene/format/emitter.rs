//! The keys of `[[emitter]]`.

use super::Kind::{
    self, Color, Either, EmitterName, File, Flag, Keys, Number, Table, Text, Varied, Vector, Whole,
};
use super::{
    Bounds, Choice, Entry, IMAGES, MESHES, MOST_CURVE_KEYS, MUTE, POINTS, Tagged, Variant, default,
    optional, required, timed,
};
use crate::scene::{Blend, Event, FadeUnit, MOST_BIRTHS_A_SECOND, Order, SizeUnit, Space, Sprite};

const MOST_PATH_KEYS: usize = 64;
const LENGTH: Bounds = Bounds::NOT_NEGATIVE;

const NUMBERS: Kind = Varied { of: &Number, per_burst: true, clamp: false };
const VECTORS: Kind = Varied { of: &Vector, per_burst: true, clamp: false };
const COLORS: Kind = Varied { of: &Color, per_burst: true, clamp: false };
/// Drawn again in every frame, and so with no way to know the burst.
const OWN_NUMBERS: Kind = Varied { of: &Number, per_burst: false, clamp: false };

const fn over_life(of: &'static Kind) -> Kind {
    Keys { of, times: Bounds::SHARE, most: MOST_CURVE_KEYS }
}

/// Headings for [`EMITTER`], each with its first key.
pub const GROUPS: [(&str, &str); 7] = [
    ("Births", "name"),
    ("Place", "position"),
    ("Motion", "velocity"),
    ("Colour", "color"),
    ("Sprite", "sprite"),
    ("Children of", "parent"),
    ("In a host program", "space"),
];

#[rustfmt::skip]
pub const EMITTER: &[Entry] = &[
    optional("name", Text, "\"sparks\"")
        .tip("Keys the random values, and lets children, fields and colliders name this emitter."),
    MUTE,
    optional("rate", Number, "1000").within(Bounds(0.0, MOST_BIRTHS_A_SECOND, Bounds::RATE.2), 1e6).unit("/s")
        .tip("A stream of so many births a second."),
    optional("count", Whole, "100").within(Bounds::WHOLE, 1e6).tip("Particles in a burst."),
    optional("every", Number, "1").within(Bounds::POSITIVE, 5.0).unit("s")
        .tip("The time between bursts. Without it there is one."),
    optional("points", File { extensions: POINTS, built_in: &[] }, "\"points.csv\"")
        .tip("A file of explicit particles."),
    required("life", Varied { of: &Number, per_burst: true, clamp: true }, "2").within(LENGTH, 10.0).unit("s")
        .tip("The time from birth to death."),
    default("start", Number, "0").usual(-10.0, 10.0).unit("s")
        .tip("The first birth. Below 0, the effect is running already at time 0."),
    optional("stop", Number, "10").usual(0.0, 20.0).unit("s").tip("No birth comes at or after this time."),
    optional("capacity", Whole, "10000").within(Bounds::WHOLE, 1e6)
        .tip("The most particles alive at once. Births beyond it are dropped."),
    default("replay", Flag, "false")
        .tip("Every burst repeats the same particles, but for values drawn once a burst."),

    default("position", Either(&VECTORS, &Kind::Tagged(&SHAPE)), "[0, 0, 0]").tip("The place of birth."),
    default("offset", VECTORS, "[0, 0, 0]").tip("Added to the position. Drawn once a burst, it moves whole bursts."),
    optional("path", timed(&Vector, MOST_PATH_KEYS), "[{ time = 0, value = [0, 0, 0] }, { time = 2, value = [1, 0, 0] }]")
        .tip("The emitter's offset over time."),
    optional("orbit", Table(ORBIT), "{ radius = 0.5, speed = 90 }")
        .tip("Carries each particle round the place where it would otherwise be, in the xy plane."),
    optional("wrap", Table(WRAP), "{ half_size = [5, 0, 5] }")
        .tip("A box whose particles leave by one face and come back by the opposite one."),

    default("velocity", VECTORS, "[0, 0, 0]").unit("/s").tip("The velocity at birth."),
    optional("speed", NUMBERS, "1").usual(0.0, 10.0).unit("/s")
        .tip("Gives the velocity this length. Below 0 it reverses."),
    default("angle", NUMBERS, "0").usual(-180.0, 180.0).unit("°").tip("Turns the velocity anticlockwise about z."),
    default("outward", NUMBERS, "0").unit("/s").tip("A speed added along the way out of the shape."),
    default("spread", Number, "0").within(Bounds(0.0, 180.0, "degrees from 0 to 180"), 180.0).unit("°")
        .tip("Turns the velocity at random, within a cone of this angle from it."),
    default("force", VECTORS, "[0, 0, 0]").usual(-10.0, 10.0).unit("/s²").tip("A constant force on a mass of 1."),
    default("force_from_velocity", Number, "0").unit("/s").tip("Adds this multiple of the birth velocity to the force."),
    default("drag", OWN_NUMBERS, "0").within(LENGTH, 10.0).unit("/s").tip("Slows particles in proportion to their speed."),
    default("hold", NUMBERS, "0").within(LENGTH, 5.0).unit("s").tip("A particle stays where it was born for so long."),
    default("hold_sweep", Vector, "[0, 0, 0]").unit("s")
        .tip("Adds to the hold for each unit along each axis, so that the start sweeps across space."),
    default("collision_radius", Number, "0").within(LENGTH, 1.0).tip("How far a particle's centre stays from colliders."),

    default("color", Either(&COLORS, &Table(GRADIENT)), "[1, 1, 1, 1]").within(Bounds::COLOR, 1.0)
        .tip("Multiplies the sprite: sRGB with straight alpha."),
    optional("color_over_life", over_life(&Varied { of: &Color, per_burst: false, clamp: true }),
        "[{ time = 0, value = \"#ffffff\" }, { time = 1, value = \"#ff4000\" }]")
        .within(Bounds::COLOR, 1.0).tip("Multiplies the colour, from birth to death."),
    optional("opacity_over_life", over_life(&OWN_NUMBERS), "[{ time = 0, value = 1 }, { time = 1, value = 0 }]")
        .within(Bounds::UNIT, 1.0).tip("Multiplies the alpha, from birth to death."),
    default("fade_in", Number, "0").within(LENGTH, 5.0).tip("Opacity rises from 0 over this first part of the life."),
    default("fade", NUMBERS, "0").within(LENGTH, 5.0).tip("Opacity falls to 0 over this last part of the life."),
    default("fade_unit", Kind::Choice(FadeUnit::NAMES), "\"seconds\"")
        .tip("Whether the fades are seconds, or shares of the particle's own life."),
    default("intensity", Number, "1").within(Bounds(0.0, 100.0, "a number from 0 to 100"), 10.0)
        .tip("Multiplies the light that is drawn. Above 1 it is for HDR."),
    default("blend", Kind::Choice(Blend::NAMES), "\"alpha\"").tip("Whether particles cover what is behind them, or add light."),
    default("order", Kind::Choice(Order::NAMES), "\"birth\"")
        .tip("Paints oldest first, far to near, or in no order, which is fastest."),

    default("sprite", File { extensions: IMAGES, built_in: &Sprite::BUILT_IN }, "\"disc\"")
        .tip("The picture of one particle: built in, or an image beside the scene."),
    default("size", NUMBERS, "4").within(LENGTH, 64.0).tip("The sprite's side."),
    default("size_unit", Kind::Choice(SizeUnit::NAMES), "\"pixels\"")
        .tip("Whether the size is in pixels at a distance of 1, or in world units."),
    optional("size_over_life", over_life(&Varied { of: &Number, per_burst: false, clamp: true }),
        "[{ time = 0, value = 1 }, { time = 1, value = 0 }]")
        .within(LENGTH, 2.0).tip("Multiplies the size, from birth to death."),
    default("rotation", OWN_NUMBERS, "0").usual(-180.0, 180.0).unit("°").tip("The sprite's turn at birth, anticlockwise."),
    optional("end_rotation", OWN_NUMBERS, "90").usual(-360.0, 360.0).unit("°")
        .tip("The turn runs evenly from `rotation` at birth to this at death."),
    default("spin", OWN_NUMBERS, "0").usual(-360.0, 360.0).unit("°/s").tip("How fast the sprite turns, anticlockwise."),
    default("stretch", Number, "0").within(LENGTH, 0.5).unit("s")
        .tip("Turns the sprite along the velocity, and lengthens it by so much travel."),
    optional("mipmaps", Flag, "true").tip("Averages a sprite that is drawn small. By default only one of world size is."),
    optional("flipbook", Table(FLIPBOOK), "{ columns = 2, rows = 2 }").tip("Makes the sprite a sheet of frames."),
    optional("trail", Table(TRAIL), "{ length = 0.5 }").tip("A ribbon behind each particle."),

    optional("parent", EmitterName, "\"sparks\"").tip("These particles are born from that emitter's."),
    optional("on", Kind::Choice(Event::NAMES), "\"death\"")
        .tip("When a parent has children: a `count` at its death or collision, or a `rate` over its life."),
    optional("max_events", Whole, "1").within(Bounds(1.0, 255.0, "a whole number from 1 to 255"), 16.0)
        .tip("How many collisions of one parent give children."),
    default("inherit_velocity", Number, "0").usual(0.0, 1.0)
        .tip("The share that a particle starts with of the velocity of its parent, or of its path and instance."),
    default("inherit_color", Flag, "false").tip("Multiplies a child's colour by its parent's."),

    default("space", Kind::Choice(Space::NAMES), "\"world\"")
        .tip("Whether particles stay behind when their instance moves, or move with it."),
    default("rate_over_distance", Number, "0").within(LENGTH, 1000.0)
        .tip("Births for each unit that the instance moves, on top of `rate`."),
];

const RADIUS: Entry = required("radius", Number, "0.5").within(LENGTH, 5.0).tip("Its radius.");
const HOLLOW: Entry = default("hollow", Flag, "false").tip("Births are on its boundary alone.");
const SHAPES: &[&str] = &["sphere", "disc", "box", "cone", "line", "mesh", "image"];

#[rustfmt::skip]
pub const SHAPE: Tagged = Tagged {
    common: &[
        required("shape", Kind::Choice(SHAPES), "\"sphere\"").tip("Births are spread evenly in it."),
        default("center", VECTORS, "[0, 0, 0]").tip("Where it is."),
    ],
    variants: &[
        Variant { name: "sphere", tip: "A ball.", own: &[RADIUS, HOLLOW] },
        Variant { name: "disc", tip: "A flat disc or, hollow, a ring.", own: &[
            RADIUS,
            default("normal", Vector, "[0, 1, 0]").usual(-1.0, 1.0).tip("The way that it faces."),
            HOLLOW,
        ] },
        Variant { name: "box", tip: "A box along the axes.", own: &[
            required("half_size", Vector, "[0.5, 0.5, 0.5]").within(LENGTH, 5.0).tip("Half its sides."),
            HOLLOW,
        ] },
        Variant { name: "cone", tip: "A cone whose base lies about the centre.", own: &[
            RADIUS,
            required("height", Number, "1").within(LENGTH, 5.0).tip("From its base to its tip."),
            default("axis", Vector, "[0, 1, 0]").usual(-1.0, 1.0).tip("The way that it points."),
            HOLLOW,
        ] },
        Variant { name: "line", tip: "A straight line.", own: &[
            required("from", Vector, "[-1, 0, 0]").tip("One end."),
            required("to", Vector, "[1, 0, 0]").tip("The other end."),
        ] },
        Variant { name: "mesh", tip: "The surface of a mesh.", own: &[
            required("file", File { extensions: MESHES, built_in: &[] }, "\"teapot.obj\"").tip("A Wavefront OBJ file."),
            default("scale", Number, "1").within(LENGTH, 5.0).tip("Multiplies its size."),
        ] },
        Variant { name: "image", tip: "An image's opaque pixels, with their colours.", own: &[
            required("file", File { extensions: IMAGES, built_in: &[] }, "\"logo.png\"").tip("The image."),
            default("width", Number, "1").within(LENGTH, 5.0).tip("Its width in the world."),
            default("each", Flag, "false").tip("Births take the pixels in turn, and not at random."),
        ] },
    ],
};

#[rustfmt::skip]
pub const GRADIENT: &[Entry] = &[
    required("gradient", Keys { of: &Color, times: Bounds(0.0, 1.0, "times from 0 to 1"), most: MOST_CURVE_KEYS },
        "[{ time = 0, value = \"#ff3000\" }, { time = 1, value = \"#ffd060\" }]")
        .within(Bounds::COLOR, 1.0).tip("Each particle takes the colour at a random place along it."),
    default("per", Kind::Choice(crate::scene::Per::NAMES), "\"particle\"").tip("How often the place is drawn."),
    default("tint", Varied { of: &Color, per_burst: false, clamp: false }, "[1, 1, 1, 1]").within(Bounds::COLOR, 1.0)
        .tip("Multiplies the gradient's colour, and is drawn as often."),
];

#[rustfmt::skip]
pub const ORBIT: &[Entry] = &[
    required("radius", OWN_NUMBERS, "0.5").usual(0.0, 5.0).tip("The distance at birth."),
    optional("end_radius", OWN_NUMBERS, "0").usual(0.0, 5.0).tip("The distance runs evenly to this at death."),
    default("angle", OWN_NUMBERS, "{ min = 0, max = 360 }").usual(0.0, 360.0).unit("°")
        .tip("Where it starts, anticlockwise from x."),
    default("speed", OWN_NUMBERS, "0").usual(-360.0, 360.0).unit("°/s").tip("How fast it goes round, anticlockwise."),
];

#[rustfmt::skip]
pub const WRAP: &[Entry] = &[
    default("center", Vector, "[0, 0, 0]").tip("The middle of the box."),
    required("half_size", Vector, "[5, 0, 5]").within(LENGTH, 10.0).tip("Half its sides. An axis with 0 does not wrap."),
];

const GRID: Bounds = Bounds(1.0, 32.0, "a whole number from 1 to 32");

#[rustfmt::skip]
pub const FLIPBOOK: &[Entry] = &[
    default("columns", Whole, "1").within(GRID, 16.0).tip("Frames across."),
    default("rows", Whole, "1").within(GRID, 16.0).tip("Frames down."),
    optional("frames", Whole, "1").within(Bounds(1.0, 1024.0, "from 1 to columns × rows"), 64.0)
        .tip("The frames in use, if not all."),
    optional("fps", Number, "24").within(LENGTH, 60.0).unit("/s")
        .tip("Frames a second, round and round. Without it they play once over the life."),
    default("blend", Flag, "true").tip("Each frame dissolves into the next."),
    default("random_start", Flag, "false").tip("Each particle starts at a frame of its own. It needs `fps`, which may be 0."),
];

#[rustfmt::skip]
pub const TRAIL: &[Entry] = &[
    required("length", Number, "0.5").within(Bounds(1e-6, 100.0, "a length above 0, up to 100 seconds"), 2.0).unit("s")
        .tip("How far back it reaches."),
    default("segments", Whole, "8").within(Bounds(1.0, 64.0, "a whole number from 1 to 64"), 64.0)
        .tip("The most straight pieces in it."),
    default("width", Number, "1").within(LENGTH, 4.0).tip("Its width at the particle, as a share of the size."),
];
