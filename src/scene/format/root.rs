//! The keys of the top level, `[camera]`, `[world]` and `[hdr]`.

use super::Kind::{self, Color, Either, Flag, List, Number, Table, Tagged, Vector, Whole};
use super::{Bounds, COLLIDER, Choice, EMITTER, Entry, FIELD, default, optional, required, timed};
use crate::scene::{MOST_COLLIDERS, MOST_FIELDS, Projection, ToneMap};

/// The newest version of the file format that this code reads.
pub const VERSION: u64 = 1;

const MOST_EMITTERS: usize = 1000;
const MOST_CAMERA_KEYS: usize = 10_000;
const KEYED_NUMBER: Kind = Either(&Number, &timed(&Number, MOST_CAMERA_KEYS));
const KEYED_VECTOR: Kind = Either(&Vector, &timed(&Vector, MOST_CAMERA_KEYS));

pub const ROOT: &[Entry] = &[
    default("format", Whole, "1")
        .within(Bounds(1.0, VERSION as f64, "1"), VERSION as f64)
        .tip("The version of the file format."),
    default("seed", Whole, "0").within(Bounds::WHOLE, 100.0).tip("Selects the random values."),
    default("tick_rate", Whole, "60")
        .within(Bounds(1.0, 10_000.0, "a whole number from 1 to 10000"), 240.0)
        .unit("/s")
        .tip("Simulation ticks a second. Raise it for stiff fields."),
    optional("loop", Number, "4")
        .within(Bounds(0.01, 1e5, "seconds from 0.01 to 1e5"), 20.0)
        .unit("s")
        .tip("The scene repeats after this time, which is a whole number of ticks."),
    default("keep_light", Flag, "false")
        .tip("With more particles the picture grows finer, and not brighter."),
    optional("camera", Table(CAMERA), "{}").tip("Where the scene is seen from."),
    optional("world", Table(WORLD), "{}").tip("Gravity and the background."),
    optional("hdr", Table(HDR), "{}").tip("Draws in linear light, with bloom and tone mapping."),
    required(
        "emitter",
        List { of: &Table(EMITTER), most: MOST_EMITTERS },
        "[{ rate = 100, life = 2 }]",
    )
    .tip("The sources of particles, in paint order."),
    optional("field", List { of: &Tagged(&FIELD), most: MOST_FIELDS }, "[{ kind = \"noise\" }]")
        .tip("Accelerations that depend on where a particle is."),
    optional(
        "collider",
        List { of: &Tagged(&COLLIDER), most: MOST_COLLIDERS },
        "[{ kind = \"plane\" }]",
    )
    .tip("What particles bounce off."),
];

pub const CAMERA: &[Entry] = &[
    default("projection", Kind::Choice(Projection::NAMES), "\"perspective\"")
        .tip("How the world maps to the picture. With clip, -1 to 1 is visible on each axis."),
    default("eye", KEYED_VECTOR, "[0, 0, 1]").tip("The camera's position."),
    default("target", KEYED_VECTOR, "[0, 0, 0]").tip("The point in the middle of the picture."),
    default("up", Vector, "[0, 1, 0]").usual(-1.0, 1.0).tip("The way that is up in the picture."),
    default("fov", KEYED_NUMBER, "85")
        .within(Bounds(1e-3, 179.0, "degrees from 0.001 to 179"), 120.0)
        .unit("°")
        .tip("The vertical field of view of a perspective camera."),
    optional("height", KEYED_NUMBER, "2")
        .within(Bounds::POSITIVE, 20.0)
        .tip("The world units that an orthographic camera shows, which it requires."),
    default("near", Number, "0.1").usual(0.01, 2.0).tip("Nearer particles are not drawn."),
    default("far", Number, "20").usual(1.0, 100.0).tip("Farther particles are not drawn."),
    optional("reference_height", Number, "720")
        .within(Bounds::POSITIVE, 2160.0)
        .unit("px")
        .tip("Pixel sizes scale by the picture's height over this."),
];

pub const WORLD: &[Entry] = &[
    default("gravity", Vector, "[0, 0, 0]")
        .usual(-10.0, 10.0)
        .unit("/s²")
        .tip("The acceleration of every particle."),
    default("background", Color, "[0, 0, 0]")
        .within(Bounds::COLOR, 1.0)
        .tip("The colour behind the particles."),
];

pub const HDR: &[Entry] = &[
    default("exposure", Number, "0")
        .within(Bounds(-20.0, 20.0, "stops from -20 to 20"), 5.0)
        .usual(-5.0, 5.0)
        .unit("stops")
        .tip("Each stop doubles the light."),
    default("bloom", Number, "0.1")
        .within(Bounds(0.0, 1.0, "a share of the light, from 0 to 1"), 1.0)
        .tip("The share of each pixel's light that is spread around it."),
    default("bloom_radius", Number, "0.2")
        .within(Bounds(1e-3, 1.0, "a share of the picture's height, from 0.001 to 1"), 1.0)
        .tip("How far the glow reaches, as a share of the picture's height."),
    default("tone_map", Kind::Choice(ToneMap::NAMES), "\"filmic\"")
        .tip("How light is fitted between black and white."),
];
