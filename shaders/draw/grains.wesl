// Sand. Each particle shows as a clump of smaller grains, which are lit by their own roundness and by the slope of their heap.

import package::common::geometry::{circle, with_length};
import package::common::placement::way_in_world;
import package::common::random::hash;
import package::particles::view::random_word_of;
import super::ball::{ball_normal, corner_of_ball};
import super::camera::{bound_camera, camera};
import super::color::{linear_to_blended, srgb_to_linear};
import super::lighting::light_on;

// From a clump's middle to its edge.
const GRAINS = 2.5;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // In grains, along the clump's own axes.
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec3<f32>,
    @location(2) @interpolate(flat, either) center: vec3<f32>,
    @location(3) @interpolate(flat, either) outward: vec3<f32>,
    @location(4) @interpolate(flat, either) axis: vec2<f32>,
    @location(5) @interpolate(flat, either) random: u32,
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = corner_of_ball(vertex, instance);
    let particle = corner.particle;
    let random = random_word_of(particle);
    let axis = circle(f32(random >> 16u) / 65536.0);
    let offset = GRAINS * vec2(dot(corner.offset, axis), dot(corner.offset, vec2(-axis.y, axis.x)));
    return Varyings(corner.clip, offset, srgb_to_linear(particle.color.rgb), particle.position, way_in_world(particle.pose.xyz), axis, random);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    camera = bound_camera;
    let place = round(in.offset);
    let chance = vec4<f32>(hash(vec4(bitcast<vec2<u32>>(vec2<i32>(place)), in.random, 1u)) >> vec4(16u)) / 65536.0;
    let within = (in.offset - place - 0.2 * (chance.xy - 0.5)) / 0.56;
    if (dot(within, within) > 1.0) | (dot(place, place) > GRAINS * GRAINS) {
        discard;
    }
    let own = ball_normal(in.center, within.x * in.axis + within.y * vec2(-in.axis.y, in.axis.x));
    let normal = with_length(0.55 * own + with_length(in.outward, saturate(2.0 * length(in.outward))), 1.0);
    let light = light_on(in.center, normal, 0.0, 1.0) * (0.72 + 0.4 * chance.z);
    return vec4(linear_to_blended(min(in.color * light, vec3(60000.0))), 1.0);
}
