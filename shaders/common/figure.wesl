// What every kind of shape is given, and gives. `src/scene/shapes` has the CPU's twins.

import super::geometry::circle;
import super::wide::{Wide, wide_product};

// A unit shape, and the map that takes it to the emitter's.
struct Figure {
    axes: mat3x3<f32>,
    origin: vec3<f32>,
    // Of its normals. `axes` and `origin` hold it already, but they may have no length.
    turn: vec4<f32>,
    faces: vec2<f32>,
    // Its first texel, and the number of its triangles or pixels.
    first: u32,
    count: u32,
    is_hollow: bool,
    in_turn: bool,
}

// The random values of one point.
struct Chance {
    share: vec4<f32>,
    depths: vec4<f32>,
    item_bits: u32,
    number: Wide,
}

struct ShapePoint {
    position: vec3<f32>,
    // Both of any length: the way that `outward` takes, and that which its surface faces.
    outward: vec3<f32>,
    normal: vec3<f32>,
}

// Three texels for a triangle: its corners, with a threshold and an alias that pick triangles by
// area. One for a pixel or a point: its place, and its colour in the last word.
@group(0) @binding(6) var shape_data: texture_2d<u32>;
// The texels in a full row.
const SHAPE_WIDTH = 4096u;

fn shape_texel(figure: Figure, index: u32) -> vec4<u32> {
    let at = figure.first + index;
    return textureLoad(shape_data, vec2(at % SHAPE_WIDTH, at / SHAPE_WIDTH), 0);
}

fn item_of(figure: Figure, chance: Chance) -> u32 {
    return select(wide_product(chance.item_bits, figure.count).y, chance.number.x % figure.count, figure.in_turn);
}

// The largest of n uniform numbers has the density of a radius in n dimensions, with no root to take.
fn in_plane(chance: Chance) -> f32 {
    return max(chance.share.y, chance.share.z);
}

fn in_space(chance: Chance) -> f32 {
    return max(max(chance.depths.x, chance.depths.y), chance.depths.z);
}

// On the unit circle in the xz plane.
fn on_ring(chance: Chance) -> vec3<f32> {
    let ring = circle(chance.share.x);
    return vec3(ring.x, 0.0, ring.y);
}

fn in_cube(chance: Chance) -> vec3<f32> {
    return 2.0 * chance.share.xyz - 1.0;
}

// A point of the unit shape, whose way out is from the centre.
fn placed_point(figure: Figure, unit: vec3<f32>, normal: vec3<f32>) -> ShapePoint {
    let position = figure.origin + figure.axes * unit;
    return ShapePoint(position, position, normal);
}
