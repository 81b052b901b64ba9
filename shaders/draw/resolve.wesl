// Blends a band of the splat renderer's sums into the host's pass.

import super::band::{Band, CHANNELS, COVERS, LOW_BITS, PACKED, band, pixel_index, unpack_lows};
import super::layer::corner_of_box;

@group(0) @binding(0) var<uniform> bound_band: Band;
@group(0) @binding(2) var<storage, read> sums: array<u32>;
@group(0) @binding(2) var<storage, read> packed_sums: array<u64>;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Unlike the built-in position, this does not depend on where the viewport is.
    @location(0) pixel: vec2<f32>,
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32) -> Varyings {
    band = bound_band;
    let rows = vec4<f32>(vec4(0u, band.top, band.size.x, band.bottom));
    let pixel = clamp(corner_of_box(vertex, band.layer_box), rows.xy, rows.zw);
    return Varyings(vec4(pixel / vec2<f32>(band.size) * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), pixel);
}

fn words_at(first: u32) -> vec4<u32> {
    var words = vec4(sums[first], 0u, 0u, 0u);
    if CHANNELS > 1u {
        words = vec4(words.x, sums[first + 1u], sums[first + 2u], 0u);
    }
    if CHANNELS > 3u {
        words.w = sums[first + 3u];
    }
    return words;
}

fn plain_sums(pixel: u32, pixels: u32) -> vec4<f32> {
    let lows = words_at(pixel * CHANNELS);
    var sum = vec4<f32>(vec4<i32>(lows >> vec4(1u)));
    if (lows.x & 1u) == 1u {
        sum += vec4<f32>(words_at((pixels + pixel) * CHANNELS)) * f32(1u << LOW_BITS);
    }
    return sum;
}

fn unpacked_sums(pixel: u32, pixels: u32) -> vec4<f32> {
    let lows = packed_sums[pixel];
    var sum = vec4<f32>(vec4<i32>(unpack_lows(lows)));
    if (u32(lows) & 1u) == 1u {
        let red_and_green = packed_sums[pixels + 2u * pixel];
        let highs = vec3(u32(red_and_green), u32(red_and_green >> 32u), u32(packed_sums[pixels + 2u * pixel + 1u]));
        sum += vec4(vec3<f32>(highs) * f32(1u << LOW_BITS), 0.0);
    }
    return sum;
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    band = bound_band;
    let pixel = pixel_index(vec2<u32>(vec2<i32>(in.pixel)));
    let pixels = (band.bottom - band.top) * band.size.x;
    var sum: vec4<f32>;
    if PACKED {
        sum = unpacked_sums(pixel, pixels);
    } else {
        sum = plain_sums(pixel, pixels);
    }
    // Beyond saturation, a sum may depend on the order of the adds.
    sum = min(sum * (1.0 / band.unit), vec4(band.saturation));
    let light = select(sum.rgb, band.tint * sum.x, CHANNELS == 1u);
    if !COVERS {
        return vec4(light, 0.0);
    }
    let weight = select(sum.w, sum.x, CHANNELS == 1u);
    let alpha = 1.0 - exp(-weight);
    return vec4(light * (alpha / max(weight, 1e-20)), alpha);
}
