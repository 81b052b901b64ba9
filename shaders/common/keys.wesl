// Values that are keyed over the scene's time.

import super::batch::{range, table_texel};
import super::features::LOOPS;
import super::parameters::{Curve, Key, parameters};
import super::wide::{Wide, is_negative, seconds, wide_add, wide_less, wide_scale, wide_sub};

// A parameter drives some, so each instance has its own, which lie backward from its edition.
override DRIVEN_KEYS: bool;

fn key_at(index: u32) -> Key {
    if !DRIVEN_KEYS {
        return parameters.keys[index];
    }
    let first = range.edition - 3u * (index + 1u);
    let head = table_texel(first);
    let ends = array(bitcast<vec4<f32>>(table_texel(first + 1u)), bitcast<vec4<f32>>(table_texel(first + 2u)));
    return Key(head.xy, bitcast<f32>(head.z), bitcast<f32>(head.w), ends[0], ends[1]);
}

// The share of the way, and its slope.
fn ease(share: f32, kind: f32) -> vec2<f32> {
    let chosen = vec4<f32>(vec4(kind) == vec4(0.0, 1.0, 2.0, 3.0));
    let shapes = vec4(1.0, share, 2.0 - share, share * (3.0 - 2.0 * share));
    let slopes = vec4(1.0, 2.0 * share, 2.0 - 2.0 * share, 6.0 * share * (1.0 - share));
    return vec2(share * dot(shapes, chosen), dot(slopes, chosen));
}

// The time on the scene's clock `ago` before `range.now`, which may be negative unless it loops.
fn scene_time(ago: Wide, loop_period: Wide) -> Wide {
    var time = wide_sub(range.scene_now, ago);
    if LOOPS {
        // Floats only guess the turns, so that the result is exact.
        let turns = u32(seconds(ago) / seconds(loop_period)) + 2u;
        time = wide_add(time, wide_scale(loop_period, turns));
        for (var turn = 0u; turn < 4u; turn++) {
            time = select(wide_sub(time, loop_period), time, wide_less(time, loop_period));
        }
    }
    return time;
}

struct Keyed {
    value: vec4<f32>,
    // Its change in a second.
    slope: vec4<f32>,
    // The high end, where the keys are ranges.
    max: vec4<f32>,
}

// With `is_smooth` it is the cubic of `src/scene/spline.rs`.
fn keyed(curve: Curve, time: Wide, is_smooth: bool) -> Keyed {
    var before = curve.x;
    for (var key = 1u; key < curve.y; key++) {
        before += u32(!is_negative(wide_sub(time, parameters.keys[curve.x + key].instant)));
    }
    let start = key_at(before);
    let end = key_at(min(before + 1u, curve.x + curve.y - 1u));
    let elapsed = wide_sub(time, start.instant);
    let duration = max(seconds(wide_sub(end.instant, start.instant)), 1e-9);
    let way = select(ease(saturate(seconds(elapsed) / duration), start.ease), vec2(0.0), is_negative(elapsed));
    let change = end.min - start.min;
    if is_smooth {
        let share = way.x;
        let left = 1.0 - share;
        let offset = change * (share * share * (3.0 - 2.0 * share)) + (start.max * left - end.max * share) * (duration * share * left);
        let slope = change * (6.0 * share * left / duration) + start.max * (left * (1.0 - 3.0 * share)) + end.max * (share * (3.0 * share - 2.0));
        let has_ended = before + 1u == curve.x + curve.y;
        return Keyed(start.min + select(offset, vec4(0.0), has_ended), select(slope * way.y, vec4(0.0), has_ended), vec4(0.0));
    }
    return Keyed(start.min + change * way.x, change * (way.y / duration), start.max + (end.max - start.max) * way.x);
}
