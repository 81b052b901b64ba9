// All within `radius` of a line along its own y, which runs `half_size.y` each way.

import package::common::contact::{Body, Contact, OUTSIDE, round_contact, to_local, to_world};
import package::common::parameters::Collider;

fn capsule_contact(collider: Collider, surface: u32, body: Body) -> Contact {
    let local = to_local(collider, body.offset);
    let arm = local - clamp(local, -collider.half_size, collider.half_size);
    return to_world(collider, round_contact(arm, collider.radius, surface != OUTSIDE));
}
