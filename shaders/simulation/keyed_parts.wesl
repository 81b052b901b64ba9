// Fields and colliders whose place or turn follows keys over the scene's time.

import package::common::batch::range;
import package::common::geometry::{compose, euler_turn, rotate, undone, with_length};
import package::common::keys::{keyed, scene_time};
import package::common::parameters::{Collider, Curve, Field};
import package::common::wide::{Wide, wide_add};
import package::emitter::own::emitter;

fn keyed_turn(curve: Curve, time: Wide) -> vec4<f32> {
    return euler_turn(keyed(curve, time, false).value.xyz / 360.0);
}

fn keyed_field(at_rest: Field, moves: bool, turns: bool, time: Wide) -> Field {
    var field = at_rest;
    if moves {
        field.center += keyed(field.center_keys, time, false).value.xyz;
    }
    if turns {
        field.rotation = compose(field.rotation, keyed_turn(field.rotation_keys, time));
    }
    return field;
}

// Where it is at the `end` of a substep, and the even motion that takes it there from where it was at the `start`.
fn keyed_collider(at_rest: Collider, moves: bool, turns: bool, start: u32, end: u32) -> Collider {
    // The end is counted on from the start, so that it is no jump where a loop ends.
    let before = scene_time(Wide(range.unstepped - start, 0u), emitter.loop_period);
    let after = wide_add(before, Wide(end - start, 0u));
    let rate = 1e9 / f32(end - start);
    var collider = at_rest;
    var way = vec3(0.0);
    collider.spin = vec3(0.0);
    if moves {
        let offset = keyed(collider.center_keys, after, false).value.xyz;
        way = offset - keyed(collider.center_keys, before, false).value.xyz;
        collider.center += offset;
    }
    if turns {
        let first = keyed_turn(collider.rotation_keys, before);
        let last = keyed_turn(collider.rotation_keys, after);
        let change = compose(last, undone(first));
        let axis = change.xyz * select(1.0, -1.0, change.w < 0.0);
        collider.spin = with_length(axis, 2.0 * atan2(length(axis), abs(change.w)) * rate);
        collider.rotation = compose(last, collider.rotation);
        let pivot = collider.pivot.xyz;
        collider.center += pivot - rotate(last, pivot);
        way += rotate(first, pivot) - rotate(last, pivot);
    }
    collider.velocity = way * rate;
    collider.reach += length(way);
    return collider;
}
