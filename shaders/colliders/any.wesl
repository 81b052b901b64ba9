// Chooses a collider by its number. `link.rs` writes the line with placeholders once for each file here.

import package::common::contact::{Body, Contact};
import package::common::parameters::Collider;

fn any_collider(kind: u32, collider: Collider, surface: u32, body: Body) -> Contact {
    if kind == KIND_NUMBER { return super::KIND_NAME::KIND_NAME_contact(collider, surface, body); }
    return Contact();
}
