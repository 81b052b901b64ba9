// A plane, with its normal in `half_size`.

import package::common::contact::{Body, Contact};
import package::common::geometry::rotate;
import package::common::parameters::Collider;
import package::simulation::sweep::MOVING_COLLIDERS;

fn plane_contact(collider: Collider, surface: u32, body: Body) -> Contact {
    var normal = collider.half_size;
    if MOVING_COLLIDERS {
        normal = rotate(collider.rotation, normal);
    }
    return Contact(dot(body.offset, normal), normal, true);
}
