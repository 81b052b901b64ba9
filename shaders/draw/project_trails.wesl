// Projects each node of the batch's trails into its record, and marks those at which a quad starts.

import package::common::batch::range;
import package::common::threads::WORKGROUP_SIZE;
import package::particles::particle::reading;
import super::billboard::{CULLED, QUAD};
import super::look::look;
import super::marks::mark;
import super::record_writer::{open_projection, records};
import super::records::{FLIPBOOK, FRAME, PAINT, PLACE, pack_paint, record_at};
import super::trail::{node_at, nodes_per_particle};

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_nodes(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    open_projection();
    let own = thread.y * groups.x * WORKGROUP_SIZE + thread.x;
    let node = node_at(own, 0u);
    let in_range = own - range.first_item * nodes_per_particle();
    if in_range >= range.items * nodes_per_particle() {
        return;
    }
    let index = reading().first_output + in_range;
    let at = record_at(look.first_record + index);
    // A ribbon with no direction has no width, and no axis can say so.
    let width = select(node.width, -node.width, all(node.across == vec2(0.0)));
    textureStore(records, at, PLACE, bitcast<vec4<u32>>(node.clip));
    textureStore(records, at, PAINT, pack_paint(node.color, node.across, select(CULLED, QUAD, node.shows), look.style, width));
    if FLIPBOOK {
        textureStore(records, at, FRAME, vec4(bitcast<u32>(node.frame), look.style, 0u, 0u));
    }
    if node.shows {
        mark(0u, index);
    }
}
