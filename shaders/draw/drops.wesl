// What `liquid.wesl` needs of a liquid's particles: the nearest of their balls at each pixel, and how much of them lies behind it.

import package::common::geometry::with_length;
import super::ball::{balls, corner_of_ball};
import super::camera::{camera, distance_along_sight, toward_eye};
import super::color::srgb_to_linear;

struct FrontVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) offset: vec2<f32>,
    // The z and w in clip space of its centre, and how those change up to its nearest point.
    @location(1) @interpolate(flat, either) depths: vec4<f32>,
    @location(2) @interpolate(flat, either) distance_and_radius: vec2<f32>,
}

struct Front {
    // Its distance, its radius, and that something is there.
    @location(0) surface: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vs_front(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> FrontVaryings {
    let corner = corner_of_ball(vertex, instance);
    let center = corner.particle.position;
    let bulge = camera.view_projection * vec4(with_length(toward_eye(center), corner.radius), 0.0);
    return FrontVaryings(corner.clip, corner.offset, vec4(corner.clip.zw, bulge.zw), vec2(distance_along_sight(center), corner.radius));
}

@fragment
fn fs_front(in: FrontVaryings) -> Front {
    let left = 1.0 - dot(in.offset, in.offset);
    if left < 0.0 {
        discard;
    }
    let height = sqrt(left);
    let clip = in.depths.xy + height * in.depths.zw;
    let own = in.distance_and_radius;
    return Front(vec4(own.x - height * own.y, own.y, 1.0, 0.0), saturate(clip.x / max(clip.y, 1e-20)));
}

struct BodyVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) offset: vec2<f32>,
    // Its colour and 1, times its optical depth.
    @location(1) @interpolate(flat, either) load: vec4<f32>,
}

@vertex
fn vs_body(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> BodyVaryings {
    let corner = corner_of_ball(vertex, instance);
    let load = vec4(srgb_to_linear(corner.particle.color.rgb), 1.0) * (balls.optical_depth * corner.coverage);
    return BodyVaryings(corner.clip, corner.offset, load);
}

@fragment
fn fs_body(in: BodyVaryings) -> @location(0) vec4<f32> {
    let left = saturate(1.0 - dot(in.offset, in.offset));
    return in.load * (left * left);
}
