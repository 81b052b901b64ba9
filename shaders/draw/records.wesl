// A projected particle in 32 bytes, which is all that the shared draw shaders know of it.
//
// Records lie in a texture, because a storage binding would hold only four million. Each has a
// texel in two layers, and in a third and a fourth if the frame has sorts or flipbooks.
//
// | layer | words |
// |---|---|
// | PLACE | centre and extent or, for a trail's node, its clip-space position |
// | PAINT | colour in two words; axis, route and style; depth or, for a node, its width |
// | KEYS | those that it is sorted by |
// | FRAME | a flipbook's frame and whole style |
//
// What is drawn from its place in the world has further pairs of texels, each a whole group's records on.
//
// | pair | a sprite | a node of a strip | a mesh |
// |---|---|---|---|
// | 0 | as above | its longest segment; as above | centre and size; colour and turn |
// | 1 | centre and finish; right and erosion | position and finish; width, texture and erosion | sides and erosion; traits |
// | 2 | up; traits | normal and strip; traits | |

import package::common::threads::TEXTURE_WIDTH;
import super::billboard::Billboard;

override FLIPBOOK: bool;
// A mesh has its second pair.
override MESH_TRAITS: bool;
// Its last pair holds the parameters that users' shading reads.
override SHADE_INPUTS: bool;

const PLACE = 0;
const PAINT = 1;
const KEYS = 2;
const FRAME = 3;

fn record_at(index: u32) -> vec2<u32> {
    return vec2(index % TEXTURE_WIDTH, index / TEXTURE_WIDTH);
}

// Floats of 5 and 11 bits with no sign, from 2⁻²⁵ up to 128. They are finer than f16, and no GPU
// flushes the faint ones to zero.
const FAINTEST_BITS = 0x33000000;

fn pack_color(color: vec4<f32>) -> vec2<u32> {
    let bits = bitcast<vec4<i32>>(clamp(color, vec4(0.0), vec4(127.9)));
    let halves = vec4<u32>(max(bits - (FAINTEST_BITS - 0x800), vec4(0)) >> vec4(12u));
    return halves.xz | (halves.yw << vec2(16u));
}

fn unpack_color(words: vec2<u32>) -> vec4<f32> {
    let halves = vec4(words.x & 0xffffu, words.x >> 16u, words.y & 0xffffu, words.y >> 16u);
    return select(bitcast<vec4<f32>>((halves << vec4(12u)) + u32(FAINTEST_BITS)), vec4(0.0), halves == vec4(0u));
}

// A direction is the sign of its y, and where it meets a diamond in 21 bits.
fn pack_paint(color: vec4<f32>, axis: vec2<f32>, route: u32, style: u32, last: f32) -> vec4<u32> {
    let along = axis.x / max(abs(axis.x) + abs(axis.y), 1e-20);
    let direction = (u32(i32(round(along * 524288.0)) + 524288) << 1u) | u32(axis.y < 0.0);
    return vec4(pack_color(color), (direction << 10u) | (route << 7u) | (style & 127u), bitcast<u32>(last));
}

fn route_in(paint: vec4<u32>) -> u32 {
    return (paint.z >> 7u) & 7u;
}

fn axis_in(paint: vec4<u32>) -> vec2<f32> {
    let x = f32(i32(paint.z >> 11u) - 524288) * (1.0 / 524288.0);
    let y = select(1.0 - abs(x), abs(x) - 1.0, (paint.z & 1024u) != 0u);
    return select(normalize(vec2(x, y)), vec2(x, 0.0), y == 0.0);
}

struct Pair {
    first: vec4<u32>,
    second: vec4<u32>,
}

fn load_pair(records: texture_2d_array<u32>, index: u32) -> Pair {
    return Pair(textureLoad(records, record_at(index), PLACE, 0), textureLoad(records, record_at(index), PAINT, 0));
}

fn vector_in(words: vec4<u32>) -> vec3<f32> {
    return bitcast<vec3<f32>>(words.xyz);
}

fn load_billboard(records: texture_2d_array<u32>, index: u32) -> Billboard {
    let at = record_at(index);
    let place = bitcast<vec4<f32>>(textureLoad(records, at, PLACE, 0));
    let paint = textureLoad(records, at, PAINT, 0);
    var book = vec2(0u, paint.z & 127u);
    if FLIPBOOK {
        book = textureLoad(records, at, FRAME, 0).xy;
    }
    let color = unpack_color(paint.xy);
    return Billboard(place.xy, place.zw, axis_in(paint), bitcast<f32>(paint.w), bitcast<f32>(book.x), color, book.y, route_in(paint));
}
