// Blends a band of the splat renderer's sums into the host's pass.

@group(0) @binding(0) var<uniform> bound_band: Band;
@group(0) @binding(1) var<storage, read> sums: array<u32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // Unlike the built-in position, this does not depend on where the viewport is.
    @location(0) pixel: vec2<f32>,
}

// Two triangles.
@vertex
fn band_corner(@builtin(vertex_index) vertex: u32) -> Corner {
    let corner = (vec2(0x32u, 0x2cu) >> vec2(vertex)) & vec2(1u);
    let pixel = vec2<f32>(select(vec2(0u, bound_band.top), vec2(bound_band.size.x, bound_band.bottom), corner == vec2(1u)));
    return Corner(vec4(pixel / vec2<f32>(bound_band.size) * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), pixel);
}

fn sum_at(word: u32) -> f32 {
    let sum = (f32(sums[word + high_offset()]) * 4294967296.0 + f32(sums[word])) * (1.0 / UNIT);
    // Beyond saturation, a sum may depend on the order of the adds.
    return min(sum, band.saturation);
}

@fragment
fn band_pixel(corner: Corner) -> @location(0) vec4<f32> {
    band = bound_band;
    let word = low_words(vec2<u32>(vec2<i32>(corner.pixel)));
    var weight = sum_at(word);
    var light = band.tint * weight;
    if CHANNELS > 1u {
        light = vec3(weight, sum_at(word + 1u), sum_at(word + 2u));
    }
    if CHANNELS > 3u {
        weight = sum_at(word + 3u);
    }
    if !COVERS {
        return vec4(light, 0.0);
    }
    let alpha = 1.0 - exp(-weight);
    return vec4(light * (alpha / max(weight, 1e-20)), alpha);
}
