// Blends a reduced layer into the next finer one, or into the host's pass.

import super::billboard::MOST_HALVINGS;
import super::layer::corner_of_box;

struct Upsample {
    // Each takes the picture's pixels somewhere, by a scale and an offset.
    to_clip: vec4<f32>,
    to_uv: vec4<f32>,
    // The layer's box in `marks`.
    layer_box: u32,
    padding: u32,
    more_padding: vec2<u32>,
}

@group(0) @binding(0) var<uniform> upsample: Upsample;
@group(0) @binding(2) var layer: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32) -> Varyings {
    // Scaling up spreads the light beyond the box.
    let corner = corner_of_box(vertex, upsample.layer_box);
    let middle = 0.5 * (corner_of_box(0u, upsample.layer_box) + corner_of_box(5u, upsample.layer_box));
    let pixel = corner + sign(corner - middle) * f32(2u << MOST_HALVINGS);
    let clip = clamp(pixel * upsample.to_clip.xy + upsample.to_clip.zw, vec2(-1.0), vec2(1.0));
    let inside = (clip - upsample.to_clip.zw) / upsample.to_clip.xy;
    return Varyings(vec4(clip, 0.0, 1.0), inside * upsample.to_uv.xy + upsample.to_uv.zw);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    return textureSampleLevel(layer, bilinear, in.uv, 0.0);
}
