// The layer in which a view draws props and meshes when it needs their depth: `seed` starts that depth as the
// host's, and `composite` lays their colours into the host's pass.

import package::common::full_screen::{Varyings, viewport_vertex};

@group(0) @binding(0) var source: texture_2d<f32>;

fn texel_under(in: Varyings) -> vec4<f32> {
    return textureLoad(source, vec2<i32>(in.uv * vec2<f32>(textureDimensions(source))), 0);
}

struct Seeded {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vs_seed(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_seed(in: Varyings) -> Seeded {
    return Seeded(vec4(0.0), texel_under(in).x);
}

@vertex
fn vs_composite(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_composite(in: Varyings) -> @location(0) vec4<f32> {
    return texel_under(in);
}
