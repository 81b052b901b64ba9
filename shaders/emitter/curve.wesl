// Values that are keyed over a life.

import package::common::keys::{ease, key_at};
import package::common::parameters::{Curve, parameters};
import package::common::random::{Identity, SIZE_KEYS};
import super::own::{CLAMPED_CURVES, VARIED_CURVES, shares};

// The key of `curve` at `index`, whose draws are numbered from `what` on.
fn key_value(curve: Curve, index: u32, what: u32, identity: Identity) -> vec4<f32> {
    var value = key_at(curve.x + index).min;
    if VARIED_CURVES {
        value += (key_at(curve.x + index).max - value) * shares(what + index, identity);
    }
    if CLAMPED_CURVES {
        value = select(saturate(value), max(value, vec4(0.0)), what == SIZE_KEYS);
    }
    return value;
}

// A curve from 0 to 1 at `time`.
fn along(curve: Curve, time: f32, what: u32, identity: Identity) -> vec4<f32> {
    var before = 0u;
    for (var key = 1u; key + 1u < curve.y; key++) {
        before += u32(parameters.keys[curve.x + key].time <= time);
    }
    let after = min(before + 1u, curve.y - 1u);
    let start = parameters.keys[curve.x + before].time;
    let share = saturate((time - start) / max(parameters.keys[curve.x + after].time - start, 1e-30));
    let way = ease(share, parameters.keys[curve.x + before].ease).x;
    return mix(key_value(curve, before, what, identity), key_value(curve, after, what, identity), way);
}
