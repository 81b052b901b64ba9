// An arena's arrays, which only the stages that simulate can write.
//
// State is held as integers, because a GPU may alter the bits of a float that is not a number.

import super::batch::range;
import super::features::KEEPS_TURN;
import super::parameters::SpawnData;
import super::threads::WIDE_LOADS;

@if(simulates) @group(0) @binding(1) var<storage, read_write> spawn_data: array<SpawnData>;
@if(simulates) @group(0) @binding(2) var<storage, read_write> positions: array<vec4<u32>>;
@if(simulates) @group(0) @binding(3) var<storage, read_write> velocities: array<vec4<u32>>;
@if(simulates) @group(0) @binding(4) var<storage, read_write> attributes: array<vec4<u32>>;
@if(simulates) @group(0) @binding(2) var<storage, read_write> wide_positions: array<vec2<u64>>;
@if(simulates) @group(0) @binding(3) var<storage, read_write> wide_velocities: array<vec2<u64>>;
@if(simulates) @group(0) @binding(4) var<storage, read_write> wide_attributes: array<vec2<u64>>;
@if(simulates) @group(0) @binding(5) var<storage, read_write> indices: array<atomic<u32>>;

@if(!simulates) @group(0) @binding(1) var<storage, read> spawn_data: array<SpawnData>;
@if(!simulates) @group(0) @binding(2) var<storage, read> positions: array<vec4<u32>>;
@if(!simulates) @group(0) @binding(3) var<storage, read> velocities: array<vec4<u32>>;
@if(!simulates) @group(0) @binding(4) var<storage, read> attributes: array<vec4<u32>>;
@if(!simulates) @group(0) @binding(2) var<storage, read> wide_positions: array<vec2<u64>>;
@if(!simulates) @group(0) @binding(3) var<storage, read> wide_velocities: array<vec2<u64>>;
@if(!simulates) @group(0) @binding(4) var<storage, read> wide_attributes: array<vec2<u64>>;
@if(!simulates) @group(0) @binding(5) var<storage, read> indices: array<u32>;

// `indices` starts with a free-list counter for each chunk. A child's arena has fewer chunks, and two more such
// lists: the slots that each has lent, and its high-water mark. Then each chunk has its ring, which names the slot that an
// entry's birth was given, and its free list.
const MOST_CHUNKS = 8192u;
const MOST_CHILD_CHUNKS = 2730u;

fn spawn_element(entry: u32) -> u32 {
    return (range.base + entry) * (1u + u32(KEEPS_TURN));
}

fn order_word(entry: u32) -> u32 {
    return range.first_index + entry;
}

fn free_list_word(place: u32) -> u32 {
    return range.first_index + range.entries + place;
}

fn narrow(wide: vec2<u64>) -> vec4<u32> {
    return vec4(u32(wide.x), u32(wide.x >> 32u), u32(wide.y), u32(wide.y >> 32u));
}

fn widen(words: vec4<u32>) -> vec2<u64> {
    return vec2<u64>(words.xz) | (vec2<u64>(words.yw) << vec2(32u));
}

fn load_position(index: u32) -> vec4<u32> {
    if WIDE_LOADS {
        return narrow(wide_positions[index]);
    }
    return positions[index];
}

fn load_velocity(index: u32) -> vec4<u32> {
    if WIDE_LOADS {
        return narrow(wide_velocities[index]);
    }
    return velocities[index];
}

// Only the last word of an attribute.
fn load_attribute_word(index: u32) -> u32 {
    if WIDE_LOADS {
        return u32(wide_attributes[index].y >> 32u);
    }
    return attributes[index].w;
}

fn load_attribute(index: u32) -> vec4<u32> {
    if WIDE_LOADS {
        return narrow(wide_attributes[index]);
    }
    return attributes[index];
}
