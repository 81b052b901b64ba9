// The fields and colliders of a scene, where its host has put them.

import package::common::batch::{range, table_texel};
import package::common::parameters::{Collider, Field, parameters};

const MOST_FIELDS = 256;
const MOST_COLLIDERS = 256;
// Up to so many of an emitter's own are kept in registers. More are read in loops.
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

fn edition_floats(row: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(table_texel(range.edition + row));
}

// One that a parameter drives, from the `first` row of its instance's edition on.
fn driven_field(first: u32) -> Field {
    let a = edition_floats(first);
    let b = edition_floats(first + 1u);
    let c = table_texel(range.edition + first + 2u);
    let d = table_texel(range.edition + first + 3u);
    let e = table_texel(range.edition + first + 5u);
    let f = table_texel(range.edition + first + 6u);
    return Field(a.xyz, a.w, b.xyz, b.w, c.xy, c.zw, bitcast<f32>(d.x), bitcast<f32>(d.y), d.zw, edition_floats(first + 4u), e.xy, e.zw, f.xyz, f.w);
}

fn driven_collider(first: u32) -> Collider {
    let a = edition_floats(first);
    let b = edition_floats(first + 1u);
    let c = table_texel(range.edition + first + 3u);
    let d = edition_floats(first + 4u);
    let e = table_texel(range.edition + first + 6u);
    return Collider(
        a.xyz, a.w, b.xyz, b.w, edition_floats(first + 2u), bitcast<f32>(c.x), c.y, c.zw,
        d.xyz, d.w, edition_floats(first + 5u).xyz, 0u, e.xy, e.zw, edition_floats(first + 7u),
    );
}

// A stand-in for the one that `src/simulation/code.rs` writes.
fn keep_few() {
    few.fields[0] = world.fields[on_roster(0u)];
    few.fields[1] = driven_field(0u);
    few.colliders[0] = driven_collider(0u);
}
