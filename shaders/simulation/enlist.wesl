// Between an emitter's slots and the list of neighbours: `enlist` writes its particles there, and `deliver` brings back
// the acceleration that `crowd.wesl` has found for each.

import package::common::batch::{force_scale, load_batch, locate, range, stage_words};
import package::common::identity::back_of;
import package::common::random::PROBE;
import package::common::slot::{PULL, first_attribute, tagged_entry};
import package::common::streams::{load_attribute, load_position};
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::{Wide, signed_seconds};
import package::emitter::birth::life_of;
import package::emitter::driven::{adopt_living_rows, recall};
import package::emitter::own::{emitter, load_emitter, shares};
import super::neighbour::{FLOCK_WEIGHTS, NEIGHBOUR_ROWS, OUTCOME, PLACE_AND_SIGHT, TRAITS, VELOCITY_AND_RADIUS, with_firmness};
import super::pool::store_attribute;
import super::slot_state::{instant_of, load_slot_state, state};

// The seconds in which a ball that is born in others becomes firm.
const EASING = 1.0;

struct Listing {
    // Where the range's slots start in the list.
    first: u32,
    seconds: f32,
    padding: array<u32, 6>,
}

@group(2) @binding(0) var<storage, read_write> listed: array<vec4<u32>>;

fn listing() -> Listing {
    return Listing(stage_words[0].x, bitcast<f32>(stage_words[0].y), array<u32, 6>());
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn enlist(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let item = locate(thread.x);
    if item >= range.items {
        return;
    }
    adopt_living_rows();
    let slot = range.base + item;
    let position = load_position(slot);
    let identity = recall(back_of(tagged_entry(max(position.w, 1u))), slot);
    load_slot_state(slot, first_attribute(slot, emitter.trail_points), position, identity);
    let is_there = (position.w != 0u) & (instant_of(Wide()) == 0u) & (instant_of(life_of(identity)) > 0u) & (state.killed_at == 0.0);
    let scale = select(0.0, force_scale(), is_there);
    let place = state.anchor + state.motion.position + state.motion.velocity * (0.5 * listing().seconds);
    let traits = vec4(emitter.flock_speeds.y * scale, abs(emitter.contact_stiffness), emitter.contact_damping, shares(PROBE, identity).y);
    let is_firm = (emitter.contact_stiffness >= 0.0) | (load_attribute(first_attribute(slot, emitter.trail_points) + PULL).w != 0u);
    let age = signed_seconds(state.age) - f32(range.unstepped) * 1e-9;
    let radius = with_firmness(emitter.contact_radius * scale, select(max(age / EASING, 0.0), 1.0, is_firm | !is_there));
    let first = NEIGHBOUR_ROWS * (listing().first + item);
    listed[first + PLACE_AND_SIGHT] = bitcast<vec4<u32>>(vec4(place, emitter.flock_radius * scale));
    listed[first + VELOCITY_AND_RADIUS] = bitcast<vec4<u32>>(vec4(state.motion.velocity, radius));
    listed[first + FLOCK_WEIGHTS] = bitcast<vec4<u32>>(emitter.flock_weights * vec4(scale, 1.0, 1.0, scale));
    listed[first + TRAITS] = bitcast<vec4<u32>>(traits);
    listed[first + OUTCOME] = vec4(0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn deliver(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let item = locate(thread.x);
    if item < range.items {
        store_attribute(first_attribute(range.base + item, emitter.trail_points) + PULL, listed[NEIGHBOUR_ROWS * (listing().first + item) + OUTCOME]);
    }
}
