// A plane, with its normal in `half_size`.

import package::common::contact::{Body, Contact};
import package::common::parameters::Collider;

fn plane_contact(collider: Collider, surface: u32, body: Body) -> Contact {
    return Contact(dot(body.offset, collider.half_size), collider.half_size, true);
}
