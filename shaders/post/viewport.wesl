// What the passes from linear light to the picture share: a triangle over the viewport.

struct Post {
    // Of the bloom's finest level.
    glow_size: vec2<f32>,
    // The factors of a pixel's own light and of the bloom's, with the exposure.
    direct_gain: f32,
    glow_gain: f32,
}

@group(0) @binding(0) var<uniform> post: Post;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // Unlike the built-in position, this does not depend on where the viewport is.
    @location(0) uv: vec2<f32>,
}

fn viewport_vertex(vertex: u32) -> Corner {
    let uv = vec2<f32>(vec2(vertex << 1u, vertex) & vec2(2u));
    return Corner(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

// The channels that have reached f16's largest number, infinity or NaN. It compares bits, because
// fast math may assume that floats are finite.
fn overflowed(light: vec3<f32>) -> vec3<bool> {
    return (bitcast<vec3<u32>>(light) & vec3(0x7fffffffu)) >= vec3(0x477fe000u);
}
