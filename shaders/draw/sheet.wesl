// A sprite as a rectangle in the world.

import package::common::geometry::{rotate, with_length};
import package::emitter::own::emitter;
import package::particles::particle::Particle;
import package::particles::pose::{CAMERA, FACING, turn_of};
import package::particles::view::scale_of;
import super::billboard::{Billboard, CULLED, QUAD, SOFT};
import super::camera::{camera, toward_eye};
import super::projection::{STRETCHED, WORLD_SIZE, light_of};

// It is turned in space, and not only in the picture.
override POSED: bool;

struct Sheet {
    center: vec3<f32>,
    // Its whole sides.
    right: vec3<f32>,
    up: vec3<f32>,
    // What is left of its opacity, since below a pixel it grows fainter instead of smaller.
    share: f32,
}

// The one that shows as `billboard` does.
fn sheet_of(billboard: Billboard, particle: Particle) -> Sheet {
    let clip = camera.view_projection * vec4(particle.position, 1.0);
    let w = max(abs(clip.w), 1e-9);
    let to_world = mat2x3(camera.right * w, camera.down * w);
    let shift = select(vec2(0.0), billboard.center - (clip.xy / w * vec2(0.5, -0.5) + 0.5) * camera.size, clip.w > 1e-9);
    let up = vec2(billboard.axis.y, -billboard.axis.x);
    var extent = billboard.extent;
    if WORLD_SIZE {
        // Behind the eye it has no size in the picture, but still its shadow.
        extent = select(particle.size * scale_of(particle).xy * (camera.focal_length / w), extent, clip.w > 1e-9);
    }
    return Sheet(particle.position + to_world * shift, to_world * billboard.axis * extent.x, to_world * up * extent.y, 1.0);
}

// Along its own axes, in world units.
fn sides_of(particle: Particle, size: f32) -> vec3<f32> {
    var sides = size * scale_of(particle);
    if STRETCHED {
        sides.y += length(particle.velocity) * emitter.stretch;
    }
    return sides;
}

fn posed_sheet(particle: Particle) -> Sheet {
    let pixel = abs((camera.view_projection * vec4(particle.position, 1.0)).w) / max(camera.focal_length, 1e-20);
    let sides = sides_of(particle, particle.size * select(pixel * camera.size_scale, 1.0, WORLD_SIZE));
    let turn = turn_of(particle, with_length(toward_eye(particle.position), 1.0));
    var axes = mat3x3(rotate(turn, vec3(1.0, 0.0, 0.0)), rotate(turn, vec3(0.0, 1.0, 0.0)), rotate(turn, vec3(0.0, 0.0, 1.0)));
    if FACING == CAMERA {
        let right = with_length(camera.right, 1.0);
        let up = with_length(camera.down, -1.0);
        axes = mat3x3(right, up, cross(right, up)) * axes;
    }
    let shown = max(sides.xy, vec2(max(pixel, 1e-20)));
    let shares = sides.xy / shown;
    return Sheet(particle.position - axes * (emitter.pivot * sides), axes[0] * shown.x, axes[1] * shown.y, shares.x * shares.y);
}

// `flat` with the upright box that holds `sheet` in the picture. It is all of that if a corner is behind the eye.
fn outline_of(sheet: Sheet, flat: Billboard, particle: Particle) -> Billboard {
    let middle = camera.view_projection * vec4(sheet.center, 1.0);
    let right = camera.view_projection * vec4(0.5 * sheet.right, 0.0);
    let up = camera.view_projection * vec4(0.5 * sheet.up, 0.0);
    let corners = transpose(mat4x4(middle - right - up, middle + right - up, middle - right + up, middle + right + up));
    let x = corners[0] / corners[3];
    let y = corners[1] / corners[3];
    let is_ahead = all(corners[3] > vec4(0.0));
    let low = select(vec2(-1.0), vec2(min(min(x.x, x.y), min(x.z, x.w)), min(min(y.x, y.y), min(y.z, y.w))), is_ahead);
    let high = select(vec2(1.0), vec2(max(max(x.x, x.y), max(x.z, x.w)), max(max(y.x, y.y), max(y.z, y.w))), is_ahead);

    var billboard = flat;
    billboard.center = ((low + high) * vec2(0.25, -0.25) + 0.5) * camera.size;
    billboard.extent = 0.5 * (high - low) * camera.size + 1.0;
    billboard.axis = vec2(1.0, 0.0);
    billboard.style |= SOFT;
    billboard.color = light_of(particle) * vec4(1.0, 1.0, 1.0, sheet.share);
    let on_screen = all(abs(2.0 * billboard.center - camera.size) < camera.size + billboard.extent) & any(corners[3] > vec4(0.0));
    billboard.route = select(CULLED, QUAD, on_screen & (particle.alive == 1u) & (billboard.color.a > 0.0));
    return billboard;
}
