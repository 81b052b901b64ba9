// A box. From inside it is six planes, numbered from 1.

import package::common::contact::{Body, Contact, OUTSIDE, to_local, to_world};
import package::common::parameters::Collider;

fn outside_of_box(local: vec3<f32>, half_size: vec3<f32>) -> Contact {
    let outside = local - clamp(local, -half_size, half_size);
    let depths = half_size - abs(local);
    let depth = min(min(depths.x, depths.y), depths.z);
    let nearest = depths == vec3(depth);
    let face = vec3(nearest.x & !nearest.y, nearest.y, nearest.z & !nearest.x & !nearest.y);
    let from_inside = select(vec3(0.0), select(vec3(-1.0), vec3(1.0), local >= vec3(0.0)), face);
    let gap = length(outside);
    return Contact(select(gap, -depth, gap == 0.0), select(outside / max(gap, 1e-30), from_inside, gap == 0.0), true);
}

fn box_contact(collider: Collider, surface: u32, body: Body) -> Contact {
    let local = to_local(collider, body.offset);
    if surface == OUTSIDE {
        return to_world(collider, outside_of_box(local, collider.half_size));
    }
    let axis = vec3<f32>(vec3((surface - 1u) / 2u) == vec3(0u, 1u, 2u));
    let normal = axis * select(1.0, -1.0, (surface & 1u) == 1u);
    return to_world(collider, Contact(dot(local, normal) + dot(collider.half_size, axis), normal, true));
}
