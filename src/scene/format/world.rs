//! The keys of `[[field]]` and `[[collider]]`.

use super::Kind::{Choice, Either, EmitterNames, Flag, Number, Text, Vector, Wgsl, Whole};
use super::{
    Bounds, Entry, MOST_CURVE_KEYS, MUTE, Tagged, Variant, default, optional, required, timed,
};

const NAME: Entry = optional("name", Text, "\"main\"").tip("For a host program that moves it.");
const CENTER: Entry = default("center", Vector, "[0, 0, 0]").tip("Where it is.");
const ONLY: Entry =
    optional("only", EmitterNames, "[]").tip("The emitters that it acts on, if not all.");
const AXIS: Entry =
    default("axis", Vector, "[0, 1, 0]").usual(-1.0, 1.0).tip("The way of its axis.");
const RADIUS: Entry =
    required("radius", Number, "1").within(Bounds::POSITIVE, 5.0).tip("Its radius.");
const HOLLOW: Entry = default("hollow", Flag, "false").tip("Keeps particles in, and not out.");

const FIELD_KINDS: &[&str] =
    &["attractor", "vortex", "wind", "radial", "tangential", "noise", "wgsl"];

pub const FIELD: Tagged = Tagged {
    common: &[
        required("kind", Choice(FIELD_KINDS), "\"attractor\"").tip("What the field does."),
        NAME,
        MUTE,
        CENTER,
        default("strength", Either(&Number, &timed(&Number, MOST_CURVE_KEYS)), "1")
            .usual(-10.0, 10.0)
            .tip("Scales its acceleration."),
        default("variation", Number, "0")
            .within(Bounds::NOT_NEGATIVE, 5.0)
            .tip("Each particle feels a strength that is up to this much more or less."),
        ONLY,
    ],
    variants: &[
        Variant {
            name: "attractor",
            tip: "Pulls toward the centre, by the inverse square of the distance.",
            own: &[default("softening", Number, "0.01")
                .within(Bounds::NOT_NEGATIVE, 2.0)
                .tip("The pull stops growing at about this distance.")],
        },
        Variant {
            name: "vortex",
            tip: "Whirls anticlockwise about an axis.",
            own: &[
                AXIS,
                default("radius", Number, "1")
                    .within(Bounds::POSITIVE, 5.0)
                    .tip("The distance from the axis at which it is strongest."),
                default("pull", Number, "0").tip("So many times as much draws toward the axis."),
            ],
        },
        Variant {
            name: "wind",
            tip: "Drags particles toward its own velocity.",
            own: &[required("velocity", Vector, "[1, 0, 0]")
                .unit("/s")
                .tip("The wind's velocity.")],
        },
        Variant { name: "radial", tip: "Pushes evenly away from the centre.", own: &[] },
        Variant { name: "tangential", tip: "Pushes evenly round an axis.", own: &[AXIS] },
        Variant {
            name: "noise",
            tip: "Turbulence: eddies with no sources or sinks.",
            own: &[
                default("size", Number, "1")
                    .within(Bounds::POSITIVE, 5.0)
                    .tip("The size of the eddies."),
                default("octaves", Whole, "1")
                    .within(Bounds(1.0, 6.0, "a whole number from 1 to 6"), 6.0)
                    .tip("Each further one adds eddies half as large and half as strong."),
                default("speed", Number, "0")
                    .within(Bounds(0.0, 1e3, "cycles a second from 0 to 1000"), 2.0)
                    .unit("/s")
                    .tip("Cycles of change a second."),
            ],
        },
        Variant {
            name: "wgsl",
            tip: "Your own function.",
            own: &[required(
                "code",
                Wgsl,
                "'fn force(p: Probe) -> vec3<f32> { return -p.position; }'",
            )
            .tip("Defines `force`. A Probe has position, velocity, age, life, time and random.")],
        },
    ],
};

pub const COLLIDER: Tagged = Tagged {
    common: &[
        required("kind", Choice(&["plane", "sphere", "box", "capsule"]), "\"plane\"")
            .tip("The collider's shape."),
        NAME,
        MUTE,
        CENTER,
        default("restitution", Number, "0.5")
            .within(Bounds::UNIT, 1.0)
            .tip("The share of the speed into it that a particle leaves with."),
        default("friction", Number, "0")
            .within(Bounds::NOT_NEGATIVE, 2.0)
            .tip("Coulomb's coefficient."),
        default("kill", Flag, "false").tip("A particle dies on contact."),
        ONLY,
    ],
    variants: &[
        Variant {
            name: "plane",
            tip: "A floor or a wall with no end.",
            own: &[default("normal", Vector, "[0, 1, 0]")
                .usual(-1.0, 1.0)
                .tip("The way that it faces.")],
        },
        Variant { name: "sphere", tip: "A ball.", own: &[RADIUS, HOLLOW] },
        Variant {
            name: "box",
            tip: "A box, which may be turned.",
            own: &[
                required("half_size", Vector, "[1, 1, 1]")
                    .within(Bounds::POSITIVE, 5.0)
                    .tip("Half its sides."),
                default("rotation", Vector, "[0, 0, 0]")
                    .usual(-180.0, 180.0)
                    .unit("°")
                    .tip("Its turn about x, then y, then z."),
                HOLLOW,
            ],
        },
        Variant {
            name: "capsule",
            tip: "A rod with round ends.",
            own: &[
                RADIUS,
                required("half_length", Number, "1")
                    .within(Bounds::NOT_NEGATIVE, 5.0)
                    .tip("From its centre to the middle of each round end."),
                AXIS,
                HOLLOW,
            ],
        },
    ],
};
