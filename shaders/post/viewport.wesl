// What the passes from linear light to the picture share.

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

// The channels that have reached f16's largest number, infinity or NaN. It compares bits, because
// fast math may assume that floats are finite.
fn overflowed(light: vec3<f32>) -> vec3<bool> {
    return (bitcast<vec3<u32>>(light) & vec3(0x7fffffffu)) >= vec3(0x477fe000u);
}
