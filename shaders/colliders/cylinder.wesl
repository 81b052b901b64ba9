// A cylinder about its own y, which runs `half_size.y` each way.

import package::common::contact::{Body, Contact, OUTSIDE, round_contact, to_local, to_world};
import package::common::parameters::Collider;

// A can has these and its lid. A glass has these and an outside, all numbered from GLASS on.
const TUBE = 1u;
const FLOOR = 2u;
const GLASS = 4u;
// The thickness of a glass, as a share of its radius.
const WALL = 1.0 / 20.0;

fn outside_of_rod(local: vec3<f32>, radius: f32, half_length: f32) -> Contact {
    let out = length(local.xz);
    let beyond = vec2(out - radius, abs(local.y) - half_length);
    let outside = max(beyond, vec2(0.0));
    let gap = length(outside);
    let way = select(outside / max(gap, 1e-30), select(vec2(0.0, 1.0), vec2(1.0, 0.0), beyond.x > beyond.y), gap == 0.0);
    let outward = select(local.xz / max(out, 1e-30), vec2(1.0, 0.0), out == 0.0) * way.x;
    return Contact(dot(beyond, way), vec3(outward.x, select(-way.y, way.y, local.y >= 0.0), outward.y), true);
}

// The inside reaches a little above the rim, and more than rounding does. So a particle that has
// flown to the top of the solid rod, over its mouth, is inside and meets no lid.
fn below_rim(collider: Collider, local: vec3<f32>, radius: f32) -> f32 {
    let margin = max(WALL / 8.0 * collider.radius, 5e-6 * length(collider.center));
    return collider.half_size.y + radius + margin - local.y;
}

// Whether the inside of a glass is the nearest of its surfaces, for a particle of `radius`.
fn is_in_glass(collider: Collider, local: vec3<f32>, radius: f32) -> bool {
    let out = length(local.xz) - collider.radius;
    let half_wall = 0.5 * WALL * collider.radius;
    let is_within = (out < half_wall) & (local.y > -collider.half_size.y - half_wall);
    return is_within & (below_rim(collider, local, radius) > max(out + radius, 0.0));
}

fn cylinder_contact(collider: Collider, surface: u32, body: Body) -> Contact {
    let local = to_local(collider, body.offset);
    let is_glass = surface >= GLASS;
    let wall = select(0.0, WALL * collider.radius, is_glass);
    let part = surface & (GLASS - 1u);
    var found: Contact;
    if part == OUTSIDE {
        found = outside_of_rod(local + vec3(0.0, 0.5 * wall, 0.0), collider.radius + wall, collider.half_size.y + 0.5 * wall);
    } else if part == TUBE {
        found = round_contact(vec3(local.x, 0.0, local.z), collider.radius, true);
    } else {
        let up = select(-1.0, 1.0, part == FLOOR);
        found = Contact(up * local.y + collider.half_size.y, vec3(0.0, up, 0.0), true);
    }
    if is_glass {
        // A flight along the tube ends in the wall, or beyond it, and is put back.
        let was_inside = is_in_glass(collider, to_local(collider, body.start), body.radius);
        let is_inside = is_in_glass(collider, local, body.radius) | (was_inside & (below_rim(collider, local, body.radius) > 0.0));
        found.is_met = is_inside != (part == OUTSIDE);
    }
    return to_world(collider, found);
}
