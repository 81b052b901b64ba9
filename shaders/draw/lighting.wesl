// The light on a matte surface.

import super::camera::{READS_PARTICLES, STAGE_GROUP};

const MOST_LIGHTS = 32;

struct Light {
    // The way toward a sun, or a point light's centre.
    place: vec3<f32>,
    is_point: f32,
    // In linear light, times its intensity.
    color: vec3<f32>,
    radius_squared: f32,
}

// Suns come first.
struct Lighting {
    ambient: vec3<f32>,
    count: u32,
    // The way toward the first sun, or zero.
    toward_sun: vec3<f32>,
    // On the scene's clock.
    time: f32,
    lights: array<Light, MOST_LIGHTS>,
}

@group(STAGE_GROUP) @binding(select(6u, 3u, READS_PARTICLES)) var<uniform> lighting: Lighting;

// `sunlight` is the share of the first light that arrives.
fn light_on(position: vec3<f32>, normal: vec3<f32>, translucency: f32, sunlight: f32) -> vec3<f32> {
    var sum = lighting.ambient;
    let count = lighting.count;
    // With no light, the first is black.
    var index = 0u;
    loop {
        let light = lighting.lights[index];
        let way = light.place - position * light.is_point;
        let squared = max(dot(way, way), 1e-12);
        let cosine = mix(max(dot(normal, way) * inverseSqrt(squared), 0.0), 1.0, translucency);
        sum += light.color * (cosine * select(1.0, sunlight, index == 0u) / (squared + light.radius_squared));
        index++;
        if index >= count {
            break;
        }
    }
    return sum;
}
