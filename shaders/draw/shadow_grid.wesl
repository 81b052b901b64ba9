// A grid about an instance's smoke, whose z runs with the sun's light. In `marks` it has a header and then a
// word for each cell, column by column: first the optical depth in it, and then the light that reaches it.

import package::common::geometry::across;

// The highest and the negated lowest of each coordinate, and the largest sprite's side, as keys.
const GRID_HEADER = 8u;

struct Grid {
    // Where the first cell's middle is, and a cell's sides.
    origin: vec3<f32>,
    cell: vec3<f32>,
}

// A word that sorts as the number does, and is above 0.
fn key_of(number: f32) -> u32 {
    let bits = bitcast<u32>(number);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn numbers_of(keys: vec4<u32>) -> vec4<f32> {
    return bitcast<vec4<f32>>(select(~keys, keys & vec4(0x7fffffffu), keys >= vec4(0x80000000u)));
}

fn to_sun_space(position: vec3<f32>, toward_sun: vec3<f32>) -> vec3<f32> {
    return vec3(position * across(toward_sun), -dot(position, toward_sun));
}

// It leaves a cell empty on each side. A sprite spreads over two cells, so those are at least half its side.
fn grid_of_header(highest: vec4<u32>, lowest: vec4<u32>, side: u32) -> Grid {
    let high = numbers_of(highest);
    let low = -numbers_of(lowest).xyz;
    let cell = max((high.xyz - low) / f32(side - 3u), max(high.w * vec3(0.5, 0.5, 0.25), vec3(1e-12)));
    return Grid(0.5 * (low + high.xyz - cell * f32(side - 1u)), cell);
}

// One of the eight cells about a place, and its share of that.
struct Tap {
    word: u32,
    weight: f32,
}

fn tap_at(place: vec3<f32>, corner: u32, side: u32) -> Tap {
    let inside = clamp(place, vec3(0.0), vec3(f32(side) - 1.001));
    let step = (vec3(corner) >> vec3(0u, 1u, 2u)) & vec3(1u);
    let weights = select(1.0 - fract(inside), fract(inside), step == vec3(1u));
    let cell = vec3<u32>(inside) + step;
    return Tap(GRID_HEADER + (cell.x * side + cell.y) * side + cell.z, weights.x * weights.y * weights.z);
}

fn grid_words(side: u32) -> u32 {
    return GRID_HEADER + side * side * side;
}
