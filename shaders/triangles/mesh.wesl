// A flight against a mesh, whose tree of boxes is walked with no stack. The mesh fills the box that
// runs `half_size` each way.

import package::common::parameters::Collider;
import package::simulation::sweep::placed;
import super::triangle::{begin_flight, end_flight, flight, geometry_texel, meet_triangle};

// In place of the texel that follows a node's children. A leaf's three corners follow it.
const LEAF = 0u;

fn corner_at(texel: u32, collider: Collider) -> vec3<f32> {
    return bitcast<vec3<f32>>(geometry_texel(texel).xyz) * collider.half_size;
}

fn sweep_mesh(in_world: Collider, has_drag: bool) {
    let collider = placed(in_world);
    begin_flight(collider, has_drag);
    // Boxes are in 16 bits.
    let scale = 32767.5 / collider.half_size;
    let start = flight.motion.position * scale + 32767.5;
    let chord = flight.chord * scale;
    let inverse = 1.0 / select(chord, vec3(1e-9), abs(chord) < vec3(1e-9));
    let to_low = start + flight.margin * scale;
    let to_high = start - flight.margin * scale;

    let end = collider.geometry.y;
    var next = select(end, collider.geometry.x, flight.is_near);
    // Both loops have two exits, like that of the flights in `emitter/life.wesl`.
    while next < end {
        // Neighbouring threads find their leaves first, and then meet them together.
        var is_at_leaf = false;
        while next < end {
            let node = geometry_texel(next);
            let at_low = (vec3<f32>(vec3<i32>(node.xyz & vec3(0xffffu))) - to_low) * inverse;
            let at_high = (vec3<f32>(vec3<i32>(node.xyz >> vec3(16u))) - to_high) * inverse;
            let enters = min(at_low, at_high);
            let leaves = max(at_low, at_high);
            let is_crossed = max(max(enters.x, enters.y), max(enters.z, 0.0)) <= min(min(leaves.x, leaves.y), min(leaves.z, 1.0));
            is_at_leaf = is_crossed & (node.w == LEAF);
            next = select(select(node.w, next + 1u, is_crossed), next + 4u, node.w == LEAF);
            if (next >= end) | is_at_leaf {
                break;
            }
        }
        if is_at_leaf {
            meet_triangle(corner_at(next - 3u, collider), corner_at(next - 2u, collider), corner_at(next - 1u, collider), has_drag);
        }
        if next >= end {
            break;
        }
    }
    end_flight(collider);
}
