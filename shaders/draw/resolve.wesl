// Blends a band of the splat renderer's sums into the host's pass.

import super::band::{Band, CHANNELS, COVERS, PACKED, PACKED_BITS, band, band_pixels, pixel_index, unpack_parts};
import super::layer::{box_at, corner_of_box};

@group(0) @binding(0) var<uniform> bound_band: Band;
@group(0) @binding(2) var<storage, read> sums: array<u32>;
@group(0) @binding(2) var<storage, read> packed_sums: array<u64>;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Unlike the built-in position, this does not depend on where the viewport is.
    @location(0) pixel: vec2<f32>,
    @location(1) @interpolate(flat, either) carry_box: vec4<f32>,
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32) -> Varyings {
    band = bound_band;
    let rows = vec4<f32>(vec4(0u, band.top, band.size.x, band.bottom));
    let pixel = clamp(corner_of_box(vertex, band.layer_box), rows.xy, rows.zw);
    return Varyings(vec4(pixel / vec2<f32>(band.size) * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), pixel, box_at(band.carry_box));
}

fn packed_parts(pixel: u32) -> vec4<f32> {
    return vec4<f32>(vec4<i32>(unpack_parts(packed_sums[pixel])));
}

fn parts_at(pixel: u32) -> vec4<f32> {
    if PACKED {
        return packed_parts(pixel);
    }
    let first = pixel * CHANNELS;
    var words = vec4(sums[first], 0u, 0u, 0u);
    if CHANNELS > 1u {
        words = vec4(words.x, sums[first + 1u], sums[first + 2u], 0u);
    }
    if CHANNELS > 3u {
        words.w = sums[first + 3u];
    }
    return vec4<f32>(words);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    band = bound_band;
    let pixel = pixel_index(vec2<u32>(vec2<i32>(in.pixel)));
    var sum = parts_at(pixel);
    if all(in.pixel > in.carry_box.xy) & all(in.pixel < in.carry_box.zw) {
        sum += parts_at(pixel + band_pixels()) * select(4294967296.0, f32(1u << PACKED_BITS), PACKED);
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
