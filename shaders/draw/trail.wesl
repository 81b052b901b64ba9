// A ribbon behind each particle, through the places that its slot remembers.
//
// A particle has one node more than its trail has points, and quad n joins nodes n and n + 1.

import package::common::batch::locate;
import package::common::geometry::with_length;
import package::emitter::own::emitter;
import package::particles::particle::{Particle, reading};
import package::particles::view::{particle_at, trail_interval, trail_node, trail_points};
import super::camera::camera;
import super::look::look;
import super::projection::{frame_of, light_of, pixels_per_size};

struct Node {
    clip: vec4<f32>,
    // The ribbon's direction across, and its width in pixels.
    across: vec2<f32>,
    width: f32,
    frame: f32,
    color: vec4<f32>,
    // A quad starts here.
    shows: bool,
    // For a trail that is sorted: its particle, its place in the world and the next node's, its width in units
    // of size, and whether any quad has it.
    particle: Particle,
    position: vec3<f32>,
    next: vec3<f32>,
    size: f32,
    is_used: bool,
}

fn nodes_per_particle() -> u32 {
    return trail_points() + 1u;
}

// The node `step` after the batch's node number `index`. It locates that one's range.
fn node_at(index: u32, step: u32) -> Node {
    let particle = particle_at(locate(index / nodes_per_particle()));
    // Nodes beyond the trail's end all lie at that end.
    let reach = min(look.trail_length, particle.age);
    let last = min(u32(max(ceil((reach - reading().trail_since) / trail_interval()), 0.0)) + 1u, trail_points());
    let own = index % nodes_per_particle();
    let middle = clamp(own + step, 1u, last);
    let newer = trail_node(particle, middle - 1u);
    let here = trail_node(particle, middle);
    let share = select(saturate((reach - newer.w) / max(here.w - newer.w, 1e-9)), 0.0, own + step == 0u);
    let at = mix(newer, here, share);

    // The direction on screen, which holds behind the eye too.
    let start = camera.view_projection * vec4(newer.xyz, 1.0);
    let older = trail_node(particle, min(middle + 1u, last)).xyz;
    let end = camera.view_projection * vec4(older, 1.0);
    let along = (end.xy * start.w - start.xy * end.w) * camera.size;
    let across = with_length(vec3(-along.y, along.x, 0.0), 1.0).xy;

    let clip = camera.view_projection * vec4(at.xyz, 1.0);
    let left = 1.0 - at.w / look.trail_length;
    let size = particle.size * emitter.trail_width * left;
    let width = size * pixels_per_size() / max(clip.w, 1e-9);
    let color = light_of(particle) * vec4(1.0, 1.0, 1.0, left * min(width, 1.0));
    let shows = particle.has_trail & (particle.color.a > 0.0);
    return Node(clip, across, max(width, 1.0), frame_of(particle), color, shows & (own < last), particle, at.xyz, select(older, here.xyz, own == 0u), size, shows & (own <= last));
}
