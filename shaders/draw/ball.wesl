// A particle of matter as a ball, which is cut out of a quad that faces the camera.

import package::common::batch::{locate, range};
import package::common::geometry::with_length;
import package::common::threads::QUADS_PER_INSTANCE;
import package::particles::particle::Particle;
import package::particles::view::{open_particles, particle_at};
import super::camera::{STAGE_GROUP, bound_camera, camera, toward_eye};

struct Balls {
    radius: f32,
    // In pixels.
    least_radius: f32,
    // The optical depth through the middle of one.
    optical_depth: f32,
    padding: u32,
}

@group(STAGE_GROUP) @binding(2) var<uniform> balls: Balls;

struct BallCorner {
    particle: Particle,
    radius: f32,
    // The share of its area that it would have without the least radius.
    coverage: f32,
    // From its centre, in radii, with y down.
    offset: vec2<f32>,
    clip: vec4<f32>,
}

// One that fades shrinks, since it cannot be seen through.
fn corner_of_ball(vertex: u32, instance: u32) -> BallCorner {
    camera = bound_camera;
    open_particles();
    let particle = particle_at(locate(instance * QUADS_PER_INSTANCE + vertex / 4u));
    let own = balls.radius * range.scale * sqrt(particle.color.a);
    let clip = camera.view_projection * vec4(particle.position, 1.0);
    let radius = max(own, balls.least_radius * clip.w / camera.focal_length);
    let offset = vec2(f32(vertex & 1u), f32((vertex >> 1u) & 1u)) * 2.0 - 1.0;
    let corner = clip + vec4(offset * vec2(2.0, -2.0) * (radius * camera.focal_length) / camera.size, 0.0, 0.0);
    let shows = (particle.alive == 1u) & (own > 0.0);
    return BallCorner(particle, radius, own * own / (radius * radius), offset, select(vec4(0.0, 0.0, 0.0, 1.0), corner, shows));
}

// Of a ball at `center`, at an `offset` within its outline.
fn ball_normal(center: vec3<f32>, offset: vec2<f32>) -> vec3<f32> {
    let height = sqrt(max(1.0 - dot(offset, offset), 0.0));
    return with_length(camera.right, offset.x) + with_length(camera.down, offset.y) + with_length(toward_eye(center), height);
}
