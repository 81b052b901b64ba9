// A ball.

import package::common::contact::{Body, Contact, OUTSIDE, round_contact};
import package::common::parameters::Collider;

fn sphere_contact(collider: Collider, surface: u32, body: Body) -> Contact {
    return round_contact(body.offset, collider.radius, surface != OUTSIDE);
}
