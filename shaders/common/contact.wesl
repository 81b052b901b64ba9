// What every kind of collider is given, and gives.

import super::geometry::{rotate, undone};
import super::parameters::Collider;

// A particle, by its offsets from a collider's centre.
struct Body {
    offset: vec3<f32>,
    // Where its last flight began.
    start: vec3<f32>,
    radius: f32,
}

// Of the particle's centre with one surface, which is the boundary of a convex solid or room.
struct Contact {
    distance: f32,
    normal: vec3<f32>,
    // Whether the surface is there for this particle.
    is_met: bool,
}

// The number of the surface that a solid shows. A kind's others count on from it.
const OUTSIDE = 0u;

fn to_local(collider: Collider, offset: vec3<f32>) -> vec3<f32> {
    return rotate(undone(collider.rotation), offset);
}

fn to_world(collider: Collider, local: Contact) -> Contact {
    return Contact(local.distance, rotate(collider.rotation, local.normal), local.is_met);
}

// With all that lies within `radius` of a core, where `arm` runs from the core's nearest point.
fn round_contact(arm: vec3<f32>, radius: f32, is_from_inside: bool) -> Contact {
    let gap = length(arm);
    let side = select(1.0, -1.0, is_from_inside);
    return Contact(side * (gap - radius), side * select(arm / max(gap, 1e-30), vec3(0.0, 1.0, 0.0), gap == 0.0), true);
}
