// Writes a record for each node of the batch's ribbons, or of its trails that are sorted. Those in use are
// marked, and each strip's first and last are noted, so that a node can find its neighbours among them.

import package::common::batch::{locate, range};
import package::common::threads::WORKGROUP_SIZE;
import package::emitter::own::emitter;
import package::particles::particle::{Particle, reading};
import package::particles::pose::normal_of;
import package::particles::view::{particle_at, siblings_before};
import package::common::features::CHILD;
import super::billboard::{CULLED, QUAD};
import super::camera::camera;
import super::look::look;
import super::marks::{mark, marks};
import super::projection::{WORLD_SIZE, frame_of, light_of};
import super::record_writer::{SORTED, erosion_word, keys_of, open_projection, records, store_pair, store_shade_inputs, traits_of, with_word};
import super::records::{FLIPBOOK, FRAME, KEYS, PAINT, PLACE, pack_paint, record_at};
import super::trail::{node_at, nodes_per_particle};

override RIBBON: bool;

struct StripNode {
    particle: Particle,
    position: vec3<f32>,
    // What its segment is sorted by.
    middle: vec3<f32>,
    size: f32,
    alpha: f32,
    is_used: bool,
    // Among the range's nodes, how many those are, and how many of its strip's come before it.
    item: u32,
    items: u32,
    before: u32,
}

fn ribbon_node(thread: u32) -> StripNode {
    let item = locate(thread);
    let particle = particle_at(item);
    let before = select(0xffffffffu, siblings_before(particle), CHILD);
    return StripNode(particle, particle.position, particle.position, particle.size, particle.color.a, particle.alive == 1u, item, range.items, before);
}

fn trail_node_at(thread: u32) -> StripNode {
    let node = node_at(thread, 0u);
    let each = nodes_per_particle();
    let left = node.size / max(node.particle.size * emitter.trail_width, 1e-30);
    let item = thread - range.first_item * each;
    let middle = 0.5 * (node.position + node.next);
    return StripNode(node.particle, node.position, middle, node.size, node.particle.color.a * left, node.is_used, item, range.items * each, thread % each);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_strips(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    open_projection();
    let own = thread.y * groups.x * WORKGROUP_SIZE + thread.x;
    var node: StripNode;
    if RIBBON {
        node = ribbon_node(own);
    } else {
        node = trail_node_at(own);
    }
    if node.item >= node.items {
        return;
    }
    let particle = node.particle;
    let index = reading().first_output + node.item;
    let strip = index - min(node.before, index - reading().instance_output);

    // Below a pixel it grows fainter instead of thinner.
    let pixel = abs((camera.view_projection * vec4(node.position, 1.0)).w) / max(camera.focal_length, 1e-20);
    let width = node.size * select(pixel * camera.size_scale, 1.0, WORLD_SIZE);
    let shown = max(width, max(pixel, 1e-20));
    let color = vec4(light_of(particle).rgb, node.alpha * (width / shown));
    let tile = f32(max(look.tile, 1u));
    let along = vec2(f32(particle.identity.id.x % max(look.tile, 1u)), 1.0) / tile;

    let at = record_at(look.first_record + index);
    textureStore(records, at, PLACE, vec4(bitcast<u32>(emitter.longest), 0u, 0u, 0u));
    textureStore(records, at, PAINT, pack_paint(color, vec2(1.0, 0.0), select(CULLED, QUAD, node.is_used), look.style, 0.0));
    store_pair(index, 1u, with_word(node.position, look.finish), with_word(vec3(shown, along), erosion_word(particle)));
    store_pair(index, 2u, with_word(normal_of(particle), strip), traits_of(particle, 0.0));
    store_shade_inputs(index, 3u);
    if FLIPBOOK {
        textureStore(records, at, FRAME, vec4(bitcast<u32>(frame_of(particle)), look.style, 0u, 0u));
    }
    if SORTED {
        textureStore(records, at, KEYS, keys_of(particle, node.middle));
    }
    if node.is_used {
        mark(0u, index);
        atomicMax(&marks[look.first_end + 2u * strip], ~index);
        atomicMax(&marks[look.first_end + 2u * strip + 1u], index);
    }
}
