// The instants of the children that a parent has over its life.
//
// A period is whole nanoseconds in `xy`, 32 bits of fraction in `z`, and the children in a nanosecond in `w`.

import package::common::parameters::parameters;
import package::common::wide::{Wide, signed_seconds, wide_add, wide_less, wide_multiply_add, wide_scale, wide_sub};
import package::emitter::own::emitter;

// A period is shorter than two nanoseconds.
override DENSE_STREAMS: bool;

// The children of the particle in hand that have fallen due, of all its streams.
var<private> children_due: u32;

// The parent's age at the birth of the child with `place`.
fn age_at_child(period: vec4<u32>, place: u32) -> Wide {
    return wide_add(wide_scale(period.xy, place), Wide(wide_multiply_add(place, period.z, 0xffffffffu).y, 0u));
}

// Those born at or before `age`, which is not negative. Floats only guess, so that the result is exact.
fn children_by(period: vec4<u32>, age: Wide) -> u32 {
    let rate = bitcast<f32>(period.w) * 1e9;
    let rough = u32(signed_seconds(age) * rate);
    let near = u32(max(i32(rough) + i32(round(signed_seconds(wide_sub(age, age_at_child(period, rough))) * rate)) - 1, 0));
    var count = near;
    count += u32(!wide_less(age, age_at_child(period, near)));
    count += u32(!wide_less(age, age_at_child(period, near + 1u)));
    // Several of those may share an instant.
    if DENSE_STREAMS {
        for (var more = 0u; more < 8u; more++) {
            count += u32(!wide_less(age, age_at_child(period, count)));
        }
    }
    return count;
}

// Whether more of its children have fallen due by `age` than had before.
fn is_any_due(age: Wide, life: Wide) -> bool {
    let last = select(wide_sub(life, Wide(1u, 0u)), age, wide_less(age, life));
    var sum = 0u;
    var stream = 0u;
    loop {
        sum += children_by(parameters.streams[stream], last);
        stream++;
        if stream >= emitter.streams {
            break;
        }
    }
    let is_new = (sum != children_due) | (emitter.streams == 0u);
    children_due = sum;
    return is_new;
}
