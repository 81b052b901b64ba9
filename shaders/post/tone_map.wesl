// From linear light and its bloom to the host's pass.

import package::common::full_screen::{Varyings, viewport_vertex};
import super::viewport::{bilinear, glow, overflowed, post, source};

override BLOOM: bool;
// With neither curve, light is clamped.
override FILMIC: bool;
override REINHARD: bool;
// The steps from black to white of a target that holds display values; 0 if it takes linear light.
override STEPS: u32;
// The picture has the light's alpha, and is not opaque.
override KEEPS_ALPHA: bool;
// The light is not fitted between black and white.
override KEEPS_LIGHT: bool;

const LARGEST_F16 = 65504.0;

fn tone_map(light: vec3<f32>) -> vec3<f32> {
    if FILMIC {
        // Bright light spills into the other channels, so that even a pure colour ends in white.
        let peak = max(light.r, max(light.g, light.b));
        let spilled = light + peak * peak / (25.0 * (peak + 3.0));
        return spilled * inverseSqrt(1.0 + spilled * spilled);
    }
    if REINHARD {
        return light / (1.0 + light);
    }
    return min(light, vec3(1.0));
}

// A polynomial in the fourth root is within a 40th of a step of sRGB's curve, and cheaper.
fn encode(light: vec3<f32>) -> vec3<f32> {
    let root = sqrt(sqrt(light));
    let curved = root * (0.20310355 + root * (1.10442635 + root * (root * 0.07350587 - 0.31549751))) - 0.06553826;
    return select(curved, 12.92 * light, light <= vec3(0.0031308));
}

// The R2 sequence, in steps. It stays clear of a half, near which a GPU may round either way, so
// black, white and every other whole step stay as they are.
fn dither(pixel: vec2<u32>) -> f32 {
    let phase = pixel.x * 3242174889u + pixel.y * 2447445414u;
    return (f32(i32(phase >> 16u)) / 65535.0 - 0.5) * 0.8;
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(in.uv * vec2<f32>(textureDimensions(source)));
    let stored = textureLoad(source, pixel, 0);
    let direct = stored.rgb;
    let alpha = select(1.0, saturate(stored.a), KEEPS_ALPHA);
    var light = select(max(direct, vec3(0.0)), vec3(LARGEST_F16), overflowed(direct)) * post.direct_gain;
    if BLOOM {
        light += textureSampleLevel(glow, bilinear, in.uv, 0.0).rgb * post.glow_gain;
    }
    if KEEPS_LIGHT {
        return vec4(light, alpha);
    }
    var color = select(tone_map(light), vec3(1.0), any(overflowed(direct)));
    if STEPS > 0u {
        color = encode(color) + dither(vec2<u32>(pixel)) / f32(max(STEPS, 1u));
    }
    return vec4(color, alpha);
}
