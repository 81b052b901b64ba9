// Where a particle lands in the picture.

import package::common::geometry::circle;
import package::common::heading::largest_part;
import package::emitter::own::emitter;
import package::particles::particle::Particle;
import package::particles::view::{frame_share_of, scale_of, turns_of};
import super::billboard::{Billboard, CULLED, GOES_ROUND, QUAD, SOFT, SPLAT, bounds_of, frames_of, outer_extent};
import super::camera::camera;
import super::color::decode;
import super::look::look;
import super::records::FLIPBOOK;

override WORLD_SIZE: bool;
override TURNED: bool;
override STRETCHED: bool;
// It has a `scale` or a `pivot`.
override SCALED: bool;

// The pixels of a unit of size at w = 1.
fn pixels_per_size() -> f32 {
    return select(camera.size_scale, camera.focal_length, WORLD_SIZE);
}

fn light_of(particle: Particle) -> vec4<f32> {
    return vec4(decode(particle.color.rgb) * emitter.intensity, particle.color.a);
}

fn frame_of(particle: Particle) -> f32 {
    if !FLIPBOOK {
        return 0.0;
    }
    let frames = f32(frames_of(look.style));
    // A frame that starts at this very instant must not be missed by the rounding of the age.
    let age = particle.age * (1.0 + 1.0 / 2097152.0) + 2e-9;
    let played = floor(frame_share_of(particle) * look.flipbook_starts) + age * emitter.flipbook_fps;
    let once = age / max(particle.life, 1e-9) * frames;
    return select(once, played - frames * floor(played / frames), (look.style & GOES_ROUND) != 0u);
}

// Its route is CULLED, SPLAT or QUAD.
fn project(particle: Particle) -> Billboard {
    let clip = camera.view_projection * vec4(particle.position, 1.0);
    let inverse_w = 1.0 / clip.w;
    let side = particle.size * pixels_per_size() * inverse_w;
    var billboard: Billboard;
    billboard.center = (clip.xy * inverse_w * vec2(0.5, -0.5) + 0.5) * camera.size;
    billboard.depth = clip.z * inverse_w;
    billboard.color = light_of(particle);
    billboard.axis = vec2(1.0, 0.0);
    billboard.extent = vec2(max(side, 1.0));
    billboard.style = look.style & ~SOFT;
    billboard.frame = frame_of(particle);
    var bounds = billboard.extent;
    var outer = billboard.extent;
    if WORLD_SIZE | TURNED {
        billboard = softened(billboard, particle, clip, side);
        bounds = bounds_of(billboard);
        outer = outer_extent(billboard);
    }
    let in_depth = (clip.w > 0.0) & (clip.z >= 0.0) & (clip.z <= clip.w);
    let on_screen = all(abs(2.0 * billboard.center - camera.size) < camera.size + bounds);
    let shows = (particle.alive == 1u) & (billboard.color.a > 0.0) & in_depth & on_screen;
    billboard.route = select(CULLED, select(QUAD, SPLAT, outer.x * outer.y <= look.largest_splat), shows);
    return billboard;
}

fn softened(square: Billboard, particle: Particle, clip: vec4<f32>, side: f32) -> Billboard {
    var billboard = square;
    var extent = select(square.extent, vec2(side), WORLD_SIZE);
    if SCALED {
        extent *= scale_of(particle).xy;
    }
    if TURNED {
        billboard.axis = circle(fract(turns_of(particle))) * vec2(1.0, -1.0);
    }
    if STRETCHED {
        // The direction is taken apart from the speed, which may be next to nothing.
        let speed = largest_part(particle.velocity);
        let change = camera.view_projection * vec4(particle.velocity / max(speed, 1e-30), 0.0);
        let inverse_w = 1.0 / clip.w;
        let way = (change.xy - clip.xy * (change.w * inverse_w)) * inverse_w * vec2(0.5, -0.5) * camera.size;
        let pace = length(way);
        billboard.axis = select(billboard.axis, way / max(pace, 1e-30), pace > 1e-5 * camera.focal_length * inverse_w);
        // The end that is nearer to the eye reaches farther, and is cut short before it passes it.
        let travel = 0.5 * speed * emitter.stretch;
        let depths = max(1.0 + vec2(1.0, -1.0) * (change.w * inverse_w * travel), vec2(1.0 / 16.0));
        let ends = min(pace * travel / depths, vec2(2.0 * (camera.size.x + camera.size.y)));
        billboard.center += billboard.axis * (0.5 * (ends.x - ends.y));
        extent.x += ends.x + ends.y;
    }
    if SCALED {
        let aside = emitter.pivot.xy * extent;
        billboard.center += aside.y * vec2(-billboard.axis.y, billboard.axis.x) - aside.x * billboard.axis;
    }
    // Below a pixel it grows fainter instead of smaller.
    billboard.extent = max(extent, vec2(1.0));
    billboard.color.a *= min(extent.x, 1.0) * min(extent.y, 1.0);
    billboard.axis = select(vec2(1.0, 0.0), billboard.axis, extent.x > 1.0);
    billboard.style |= select(0u, SOFT, extent.x > 1.0);
    return billboard;
}
