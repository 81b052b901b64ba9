// Stand-ins for the functions that `src/simulation/code.rs` writes for each emitter of a scene.
// The linker leaves them out, and keeps what they name.

import package::common::random::Identity;
import package::common::threads::COPIES_UNIFORMS;
import package::common::wide::Wide;
import package::fields::any::any_field;
import package::simulation::collider::{is_in_reach, meet};
import package::simulation::field::Pull;
import package::simulation::keyed_parts::{keyed_collider, keyed_field};
import package::simulation::probe::Probe;
import package::simulation::world::{few, world};
import package::triangles::heightfield::sweep_heightfield;
import package::triangles::mesh::sweep_mesh;
import super::strength::strength_of;

fn pull_of_fields(own: Pull, probe: Probe, identity: Identity, time: Wide) -> Pull {
    let field = keyed_field(world.fields[0], false, false, time);
    let way = any_field(0u, field, probe.position, time);
    return Pull(own.acceleration + strength_of(field, false, false, identity, time) * way, own.drag);
}

fn meet_colliders(action: u32, has_drag: bool) {
    if !COPIES_UNIFORMS {
        few.colliders[0] = world.colliders[0];
    }
    let collider = few.colliders[0];
    if is_in_reach(collider.center, collider.reach) {
        meet(action, collider, 0u, 0u, false, has_drag);
        sweep_mesh(collider, has_drag);
        sweep_heightfield(collider, has_drag);
    }
}

fn move_keyed_colliders(start: u32, end: u32) {
    few.colliders[0] = keyed_collider(world.colliders[0], false, false, start, end);
}
