// Writes a record for each mesh particle of the batch, and marks those that are in sight.

import package::common::batch::{locate, range};
import package::common::geometry::{rotate, with_length};
import package::common::threads::WORKGROUP_SIZE;
import package::emitter::own::emitter;
import package::particles::particle::reading;
import package::particles::pose::turn_of;
import package::particles::view::particle_at;
import super::camera::{camera, toward_eye};
import super::look::look;
import super::marks::mark;
import super::projection::light_of;
import super::record_writer::{SORTED, erosion_word, keys_of, open_projection, records, store_pair, store_shade_inputs, traits_of, with_word};
import super::records::{KEYS, MESH_TRAITS, pack_color, record_at};
import super::sheet::sides_of;

fn is_beyond(plane: vec4<f32>, center: vec3<f32>, radius: f32) -> bool {
    return dot(plane, vec4(center, 1.0)) < -radius * length(plane.xyz);
}

fn is_in_sight(center: vec3<f32>, radius: f32) -> bool {
    let rows = transpose(camera.view_projection);
    let is_aside = is_beyond(rows[3] + rows[0], center, radius) | is_beyond(rows[3] - rows[0], center, radius);
    let is_off = is_beyond(rows[3] + rows[1], center, radius) | is_beyond(rows[3] - rows[1], center, radius);
    return !(is_aside | is_off | is_beyond(rows[2], center, radius) | is_beyond(rows[3] - rows[2], center, radius));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_meshes(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    open_projection();
    let item = locate(thread.y * groups.x * WORKGROUP_SIZE + thread.x);
    let particle = particle_at(item);
    if item >= range.items {
        return;
    }
    let sides = sides_of(particle, particle.size);
    let turn = turn_of(particle, with_length(toward_eye(particle.position), 1.0));
    let center = particle.position - rotate(turn, emitter.pivot * sides);
    let radius = look.mesh_reach * max(max(sides.x, sides.y), sides.z);
    let shows = (particle.alive == 1u) & (particle.color.a > 0.0) & (radius > 0.0) & is_in_sight(center, radius);

    let index = reading().first_output + item;
    let paint = vec4(pack_color(select(vec4(0.0), light_of(particle), shows)), pack2x16snorm(turn.xy), pack2x16snorm(turn.zw));
    store_pair(index, 0u, with_word(center, bitcast<u32>(sides.x)), paint);
    if MESH_TRAITS {
        store_pair(index, 1u, with_word(sides, erosion_word(particle)), traits_of(particle, 0.0));
    }
    store_shade_inputs(index, 2u);
    if SORTED {
        textureStore(records, record_at(look.first_record + index), KEYS, keys_of(particle, particle.position));
    }
    if shows {
        mark(0u, index);
    }
}
