// What every stage that projects writes its records with.

import package::emitter::own::emitter;
import package::particles::particle::{Particle, reading};
import package::particles::view::{erosion_of, open_particles, random_word_of};
import super::camera::{STAGE_GROUP, bound_camera, camera};
import super::look::{bound_look, look};
import super::records::{PAINT, PLACE, SHADE_INPUTS, record_at};

// Its group is sorted, and its own particles need that for their order of birth too.
override SORTED: bool;
override BY_BIRTH: bool;
override ERODED: bool;

@group(STAGE_GROUP) @binding(3) var records: texture_storage_2d_array<rgba32uint, write>;

fn open_projection() {
    open_particles();
    camera = bound_camera;
    look = bound_look;
}

// The `nth` further pair of texels of the record at `index`; see `records.wesl`.
fn store_pair(index: u32, nth: u32, first: vec4<u32>, second: vec4<u32>) {
    let at = record_at(look.first_record + nth * look.records + index);
    textureStore(records, at, PLACE, first);
    textureStore(records, at, PAINT, second);
}

// The parameters that a user's shading reads, in its last pair.
fn store_shade_inputs(index: u32, nth: u32) {
    if SHADE_INPUTS {
        store_pair(index, nth, bitcast<vec4<u32>>(emitter.shade_inputs[0]), bitcast<vec4<u32>>(emitter.shade_inputs[1]));
    }
}

fn with_word(vector: vec3<f32>, word: u32) -> vec4<u32> {
    return vec4(bitcast<vec3<u32>>(vector), word);
}

// Its level and its edge, in 16 bits each.
fn erosion_word(particle: Particle) -> u32 {
    if !ERODED {
        return 0u;
    }
    return pack2x16unorm(vec2(erosion_of(particle), emitter.erosion_edge));
}

// Its age and its life; 16 random bits, under the number of its shadow grid; and the area of its shadow.
fn traits_of(particle: Particle, shadow: f32) -> vec4<u32> {
    let grid = (reading().by_slot >> 1u) % max(look.grids, 1u);
    return vec4(bitcast<vec2<u32>>(vec2(particle.age, particle.life)), (grid << 16u) | (random_word_of(particle) >> 16u), bitcast<u32>(shadow));
}

// Far to near; oldest first in the low word of the age; and that age's last 8 bits under the label.
fn keys_of(particle: Particle, position: vec3<f32>) -> vec4<u32> {
    // The bits of a float sort as it does, once the negative ones are turned round.
    let distance = dot(camera.depth_axis, vec4(position, 1.0));
    let bits = select(bitcast<u32>(distance), 0u, distance == 0.0);
    let rising = select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
    let youth = select(vec2(0u), ~particle.exact_age, BY_BIRTH);
    return vec4(~rising, youth.x, (reading().label << 8u) | (youth.y & 0xffu), 0u);
}
