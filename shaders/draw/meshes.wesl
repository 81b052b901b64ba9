// Draws mesh particles and props. An instance holds several copies of a small mesh, because GPUs schedule
// tiny instances poorly.

import package::common::geometry::{rotate, with_length};
import super::billboard::ADDS;
import super::camera::{bound_camera, camera, clearance};
import super::color::{blended_to_linear, linear_to_blended};
import super::draws::{call, index_of, records};
import super::look::bound_look;
import super::records::{MESH_TRAITS, SHADE_INPUTS, load_pair, unpack_color, vector_in};
import super::shading::{Traits, shaded, uneroded};

override IS_PROP: bool;
override TEXTURED: bool;
// Its vertices are not all white.
override PAINTED: bool;
// A texel may be clear, and must then write no depth.
override HAS_HOLES: bool;
// Its back faces are drawn too.
override TWO_SIDED: bool;

struct Prop {
    to_world: mat4x4<f32>,
    normals_to_world: mat4x4<f32>,
    // In the values that the target blends.
    color: vec3<f32>,
    finish: u32,
}

@group(0) @binding(5) var<uniform> prop: Prop;
@group(1) @binding(0) var base_texture: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    // In linear light.
    @location(3) color: vec4<f32>,
    @location(4) copy: u32,
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // In linear light, with straight alpha.
    @location(0) color: vec4<f32>,
    @location(1) place_and_u: vec4<f32>,
    @location(2) normal_and_v: vec4<f32>,
    // Age, life, random bits and erosion.
    @location(3) @interpolate(flat, either) words: vec4<u32>,
    @location(4) @interpolate(flat, either) first_inputs: vec4<f32>,
    @location(5) @interpolate(flat, either) second_inputs: vec4<f32>,
}

// Its colour is still that of the particle alone, in the values that the target blends.
fn placed(vertex: Vertex, instance: u32) -> Varyings {
    var out: Varyings;
    var shows = true;
    var normal: vec3<f32>;
    var place: vec3<f32>;
    if IS_PROP {
        place = (prop.to_world * vec4(vertex.position, 1.0)).xyz;
        normal = (prop.normals_to_world * vec4(vertex.normal, 0.0)).xyz;
        out.color = vec4(prop.color, 1.0);
    } else {
        let number = instance * call.per_instance + vertex.copy;
        let record = call.first_record + index_of(number);
        let pose = load_pair(records, record);
        var sides = vec3(bitcast<f32>(pose.first.w));
        if MESH_TRAITS {
            let more = load_pair(records, record + bound_look.records);
            sides = vector_in(more.first);
            out.words = vec4(more.second.xyz, more.first.w);
        }
        if SHADE_INPUTS {
            let inputs = load_pair(records, record + 2u * bound_look.records);
            out.first_inputs = bitcast<vec4<f32>>(inputs.first);
            out.second_inputs = bitcast<vec4<f32>>(inputs.second);
        }
        let turn = normalize(vec4(unpack2x16snorm(pose.second.z), unpack2x16snorm(pose.second.w)));
        place = vector_in(pose.first) + rotate(turn, vertex.position * sides);
        normal = rotate(turn, vertex.normal * sides.yzx * sides.zxy);
        out.color = unpack_color(pose.second.xy);
        shows = (number < call.count) & (out.color.a > 0.0);
    }
    out.position = select(vec4(0.0, 0.0, 0.0, 1.0), bound_camera.view_projection * vec4(place, 1.0), shows);
    out.place_and_u = vec4(place, vertex.uv.x);
    out.normal_and_v = vec4(with_length(normal, 1.0), vertex.uv.y);
    return out;
}

fn blended(color: vec4<f32>, position: vec4<f32>) -> vec4<f32> {
    camera = bound_camera;
    let hides = f32(IS_PROP | ((bound_look.style & ADDS) == 0u));
    return vec4(color.rgb, hides) * (color.a * clearance(position.xy - camera.origin, position.z, 0.0));
}

// A mesh that is only painted needs nothing but its colour at a pixel.
struct PlainVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
}

@vertex
fn vs_plain(vertex: Vertex, @builtin(instance_index) instance: u32) -> PlainVaryings {
    var out = placed(vertex, instance);
    if PAINTED {
        out.color = vec4(linear_to_blended(blended_to_linear(out.color.rgb) * vertex.color.rgb), out.color.a * vertex.color.a);
    }
    return PlainVaryings(out.position, out.color);
}

@fragment
fn fs_plain(in: PlainVaryings) -> @location(0) vec4<f32> {
    return blended(in.color, in.position);
}

@vertex
fn vs_shaded(vertex: Vertex, @builtin(instance_index) instance: u32) -> Varyings {
    var out = placed(vertex, instance);
    out.color = vec4(blended_to_linear(out.color.rgb), out.color.a) * vertex.color;
    return out;
}

@fragment
fn fs_shaded(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    camera = bound_camera;
    let uv = vec2(in.place_and_u.w, in.normal_and_v.w);
    var texel = vec4(1.0);
    if TEXTURED {
        texel = textureSample(base_texture, base_sampler, uv);
    }
    var normal = with_length(in.normal_and_v.xyz, 1.0);
    if TWO_SIDED {
        normal *= select(-camera.winding, camera.winding, is_front);
    }
    var finish: u32;
    if IS_PROP {
        finish = prop.finish;
    } else {
        finish = bound_look.finish;
    }
    let own = in.color * vec4(texel.rgb, texel.a * uneroded(texel.a, in.words.w));
    let traits = Traits(bitcast<f32>(in.words.x), bitcast<f32>(in.words.y), in.words.z, finish, array(in.first_inputs, in.second_inputs));
    let color = shaded(own, uv, in.place_and_u.xyz, normal, 1.0, traits);
    if HAS_HOLES & (color.a < 1.0 / 255.0) {
        discard;
    }
    return blended(vec4(linear_to_blended(color.rgb), color.a), in.position);
}
