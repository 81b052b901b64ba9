// The members of `emitter` that differ between instances or between births.
//
// An instance's parameters give it an *edition* in the table: the rows of `Emitter` that they drive, those for
// births first, and then its driven fields and colliders. A birth copies its rows into its slot's attributes.

import package::common::batch::{range, table_texel};
import package::common::identity::identify;
import package::common::keys::{keyed, scene_time};
import package::common::parameters::{Curve, Lattice};
import package::common::random::Identity;
import package::common::slot::{BIRTH_ROWS, HAS_LINEAGE, LINEAGE, first_attribute};
import package::common::streams::load_attribute;
import package::common::wide::Wide;
import super::own::{KEYED_COLOR, KEYED_SIZE, KEYED_SPEED, emitter};

// Stand-ins for the two that `src/gpu/driven_rows.rs` writes.
fn adopt_birth_rows(is_stored: bool, first: u32) {
    emitter.size.min = bitcast<vec4<f32>>(driven_row(is_stored, first));
}

fn adopt_living_rows() {
    emitter.size.min = bitcast<vec4<f32>>(driven_row(false, range.edition + BIRTH_ROWS));
}

fn driven_row(is_stored: bool, index: u32) -> vec4<u32> {
    if is_stored {
        return load_attribute(index);
    }
    return table_texel(index);
}

// For a stage that makes births.
fn adopt_edition() {
    adopt_birth_rows(false, range.edition);
    adopt_living_rows();
}

// The first ancestor of the particle that lies `back` in the range and lives in `slot`, whose rows are adopted.
fn recall(back: u32, slot: u32) -> Identity {
    var first = identify(back);
    if HAS_LINEAGE {
        let lineage = load_attribute(first_attribute(slot, emitter.trail_points) + LINEAGE);
        first.id = lineage.xy;
        first.number = lineage.zw;
    }
    if BIRTH_ROWS >= 1u {
        adopt_birth_rows(true, first_attribute(slot, emitter.trail_points));
    }
    return first;
}

fn keyed_range(curve: Curve, age: Wide) -> Lattice {
    let ends = keyed(curve, scene_time(age, emitter.loop_period), false);
    return Lattice(ends.value, vec4(16777216.0), (ends.max - ends.value) / 16777216.0);
}

// Takes the keyed values of a birth that has `age` now.
fn adopt_keys(age: Wide) {
    if KEYED_COLOR {
        emitter.color = keyed_range(emitter.color_keys, age);
    }
    if KEYED_SIZE {
        emitter.size = keyed_range(emitter.size_keys, age);
    }
    if KEYED_SPEED {
        emitter.speed = keyed_range(emitter.speed_keys, age);
    }
}
