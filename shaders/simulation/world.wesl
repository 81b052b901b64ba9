// The fields and colliders of a scene, where its host has put them.

import package::common::parameters::{Collider, Field, parameters};

const MOST_FIELDS = 256;
const MOST_COLLIDERS = 256;
// Up to so many of a line's own are kept in registers. More are read in loops.
const FEW_FIELDS = 12;
const FEW_COLLIDERS = 16;

struct World {
    wrap_offset: vec4<f32>,
    fields: array<Field, MOST_FIELDS>,
    colliders: array<Collider, MOST_COLLIDERS>,
}

struct Few {
    wrap_offset: vec3<f32>,
    fields: array<Field, FEW_FIELDS>,
    colliders: array<Collider, FEW_COLLIDERS>,
}

@group(0) @binding(7) var<uniform> world: World;
var<private> few: Few;

// The number of the field or the collider at a place in the roster.
fn on_roster(place: u32) -> u32 {
    return (parameters.roster[place / 16u][place / 4u % 4u] >> (8u * (place % 4u))) & 255u;
}

// A stand-in for the one that `src/simulation/code.rs` writes.
fn keep_few() {
    few.fields[0] = world.fields[on_roster(0u)];
}
