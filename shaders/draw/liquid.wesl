// A liquid's surface, made in the picture from what `drops.wesl` has drawn. `smooth` evens out the distances along one
// axis, with the narrow-range filter of Truong and Yuksel (2018), and `light` shades the result.

import package::common::full_screen::{Varyings, viewport_vertex};
import package::common::geometry::with_length;
import super::camera::{OCCLUDED, bound_camera, camera, host_depth, toward_eye};
import super::color::{blended_to_linear, linear_to_blended};
import super::lighting::{light_on, lighting};

// On each side of a pixel.
const TAPS = 5;
// In radii. A neighbour that is nearer by more is another surface, and one that is farther counts as if it were not.
const SAME_SURFACE = 3.0;
const STEEPEST = 1.2;
const WIDEST = 64.0;
const REFRACTIVE_INDEX = 1.33;

struct Liquid {
    // The place in the middle of the picture at a distance of 0, and how it changes with the distance.
    start: vec3<f32>,
    // The thickness that has an optical depth of 1.
    unit: f32,
    forward: vec3<f32>,
    // How far the filter reaches, in radii.
    reach: f32,
    axis: vec2<i32>,
    // 1 if there is a layer of solids, and if the host has given its picture.
    has_solids: f32,
    has_host_color: f32,
}

@group(0) @binding(2) var<uniform> liquid: Liquid;
// The distance, the radius of the particles or 0, and the share of the pixels about it that have any.
@group(0) @binding(3) var surface: texture_2d<f32>;
@group(0) @binding(4) var body: texture_2d<f32>;
@group(0) @binding(5) var bilinear: sampler;
@group(0) @binding(7) var solid_color: texture_2d<f32>;
@group(0) @binding(8) var host_color: texture_2d<f32>;

fn within_picture(pixel: vec2<i32>) -> vec2<i32> {
    return clamp(pixel, vec2(0), vec2<i32>(camera.size) - 1);
}

fn surface_at(pixel: vec2<i32>) -> vec3<f32> {
    return textureLoad(surface, within_picture(pixel), 0).xyz;
}

// The w of clip space.
fn shrinking_at(distance: f32) -> f32 {
    return max(mix(1.0, distance * length(camera.depth_axis.xyz), camera.eye.w), 1e-20);
}

@vertex
fn vs_smooth(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_smooth(in: Varyings) -> @location(0) vec4<f32> {
    camera = bound_camera;
    let pixel = vec2<i32>(in.position.xy);
    let own = surface_at(pixel);
    let stride = min(liquid.reach * own.y * camera.focal_length / shrinking_at(own.x), WIDEST) / f32(TAPS);
    var distances = vec2(0.0, 1.0);
    var coverage = vec2(own.z, 1.0);
    var tap = select(0, TAPS, own.y > 0.0);
    while tap > 0 {
        let step = liquid.axis * i32(round(f32(tap) * stride));
        let one = surface_at(pixel + step);
        let other = surface_at(pixel - step);
        let share = f32(tap) / f32(TAPS);
        // Taps count in pairs, so that a slope stays as it is next to an edge.
        let gaps = vec2(one.x, other.x) - own.x;
        let nearer = -min(gaps.x, gaps.y) / (SAME_SURFACE * own.y * (1.0 + 2.0 * share));
        let sameness = select(0.0, saturate(2.0 - 2.0 * nearer), min(one.y, other.y) > 0.0);
        let bend = clamp(gaps.x + gaps.y, -2.0 * STEEPEST * own.y, 2.0 * STEEPEST * own.y);
        distances += sameness * exp(-2.5 * share * share) * vec2(bend, 2.0);
        coverage += exp(-share * share * liquid.reach * liquid.reach * 2.5) * vec2(one.z + other.z, 2.0);
        tap--;
        // The test at the end spares a software driver a turn; see `emitter/life.wesl`.
        if tap == 0 {
            break;
        }
    }
    return vec4(own.x + distances.x / distances.y, own.y, coverage.x / coverage.y, 0.0);
}

// From the place in the middle of the picture.
fn offset_at(pixel: vec2<f32>, distance: f32) -> vec3<f32> {
    let aside = pixel - 0.5 * camera.size;
    return liquid.forward * distance + (camera.right * aside.x + camera.down * aside.y) * shrinking_at(distance);
}

// How the distance changes with a pixel along an `axis`. At an edge, the gentler side counts.
fn slope_at(pixel: vec2<i32>, axis: vec2<i32>, own: vec3<f32>) -> f32 {
    let pixels = round(clamp(0.3 * own.y * camera.focal_length / shrinking_at(own.x), 1.0, 8.0));
    let step = axis * i32(pixels);
    let after = surface_at(pixel + step);
    let before = surface_at(pixel - step);
    let sides = select(vec2(1e30), vec2(after.x - own.x, own.x - before.x), vec2(after.y, before.y) > vec2(0.0));
    let gentler = select(sides.y, sides.x, abs(sides.x) < abs(sides.y));
    let slope = select(gentler, 0.5 * (sides.x + sides.y), abs(sides.x - sides.y) < own.y);
    return select(0.0, slope / pixels, slope < 1e29);
}

// From a place at `depth` to what the finished depth has at `pixel`. It is negative if that is in front.
fn gap_to_solid(pixel: vec2<i32>, depth: f32) -> f32 {
    if !OCCLUDED {
        return 1e30;
    }
    let ndc = (vec2<f32>(pixel) + 0.5) / camera.size * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
    let both = mat2x4(vec4(ndc, depth, 1.0), vec4(ndc, textureLoad(host_depth, pixel, 0).x, 1.0));
    let z = camera.unproject_z * both;
    let w = camera.unproject_w * both;
    let gap = abs(z.x * w.y - z.y * w.x) / max(abs(w.x * w.y), 1e-20);
    return select(-1.0, gap, (both[1].z - depth) * camera.depth_sign >= 0.0);
}

// In linear light, with an alpha of how much of it is known.
fn behind(pixel: vec2<i32>) -> vec4<f32> {
    let solid = textureLoad(solid_color, pixel * i32(liquid.has_solids), 0) * liquid.has_solids;
    let host = vec4(textureLoad(host_color, (pixel + vec2<i32>(camera.origin)) * i32(liquid.has_host_color), 0).rgb, 1.0);
    let both = solid + host * ((1.0 - solid.a) * liquid.has_host_color);
    return vec4(blended_to_linear(both.rgb / max(both.a, 1e-4)), 1.0) * both.a;
}

// A sky that is brighter than the ground, and the glints of the lights.
fn mirrored(position: vec3<f32>, way: vec3<f32>) -> vec3<f32> {
    var sum = light_on(position, way, 0.3, 1.0) * mix(0.1, 2.4, smoothstep(-0.05, 0.4, way.y));
    for (var index = 0u; index < 2u; index++) {
        let light = lighting.lights[index];
        let to_light = light.place - position * light.is_point;
        let squared = max(dot(to_light, to_light), 1e-12);
        sum += light.color * (30.0 * pow(saturate(dot(way, to_light) * inverseSqrt(squared)), 70.0) / (squared + light.radius_squared));
    }
    return sum;
}

struct Lit {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

fn lit(in: Varyings) -> Lit {
    camera = bound_camera;
    let pixel = within_picture(vec2<i32>(in.uv * camera.size));
    let own = surface_at(pixel);
    let center = vec2<f32>(pixel) + 0.5;
    let offset = offset_at(center, own.x);
    let position = liquid.start + offset;
    let clip = camera.view_projection * vec4(position, 1.0);
    let depth = saturate(clip.z / max(clip.w, 1e-20));
    let gap = gap_to_solid(pixel, depth);
    if (own.y == 0.0) | (gap < 0.0) {
        discard;
    }
    let to_eye = with_length(toward_eye(position), 1.0);
    let ray = -to_eye / max(-dot(to_eye, with_length(camera.depth_axis.xyz, 1.0)), 1e-3);
    let shrinking = shrinking_at(own.x);
    let across = with_length(camera.right * shrinking + ray * slope_at(pixel, vec2(1, 0), own), 1.0);
    let crossed = cross(across, with_length(camera.down * shrinking + ray * slope_at(pixel, vec2(0, 1), own), 1.0));
    let normal = with_length(crossed, select(-1.0, 1.0, dot(crossed, to_eye) > 0.0));

    let load = textureSampleLevel(body, bilinear, in.uv, 0.0);
    let color = clamp(load.rgb / max(load.a, 1e-5), vec3(1e-3), vec3(1.0));
    let optical_depth = min(load.a, 4.0 * gap / liquid.unit);
    let bent = (refract(-to_eye, normal, 1.0 / REFRACTIVE_INDEX) + to_eye) * min(min(load.a, 0.6) * liquid.unit, gap);
    let shift = vec2(dot(bent, with_length(camera.right, 1.0)), dot(bent, with_length(camera.down, 1.0))) * (camera.focal_length / shrinking);
    let source = within_picture(vec2<i32>(center + shift));
    let refracted = behind(source);
    let seen = select(behind(pixel), refracted, (gap_to_solid(source, depth) >= 0.0) & (refracted.a > 0.99));

    // It absorbs what is not of its colour, and scatters a little of the rest. White foam scatters much more.
    let foam = pow(min(min(color.r, color.g), color.b), 2.0);
    let clear = exp(-0.35 * optical_depth - foam * (0.7 + 4.0 * optical_depth));
    let passed = pow(color, vec3(0.6 * optical_depth + 0.12)) * clear;
    let scattered = color * light_on(position, normal, 0.5, 1.0) * (0.75 * (1.0 - clear) + 0.1);
    let fresnel = 0.04 + 0.8 * pow(1.0 - saturate(dot(normal, to_eye)), 3.0);
    let light = mix(scattered + passed * seen.rgb, mirrored(position, reflect(-to_eye, normal)), fresnel);
    let opacity = 1.0 - (1.0 - fresnel) * (1.0 - seen.a) * dot(passed, vec3(1.0 / 3.0));
    let blended = linear_to_blended(min(light / opacity, vec3(60000.0))) * opacity;
    return Lit(vec4(blended, opacity) * smoothstep(0.45, 0.62, own.z), depth);
}

@vertex
fn vs_light(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_light(in: Varyings) -> @location(0) vec4<f32> {
    return lit(in).color;
}

// The same for a pass that has depth.
@vertex
fn vs_tested(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_tested(in: Varyings) -> Lit {
    return lit(in);
}
