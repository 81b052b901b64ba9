// The time that one step covers, cut into substeps at the ticks.

import package::common::batch::stage_words;
import package::emitter::own::emitter;

struct Interval {
    // It counts from the stored state: where its first substep ends, and where its last one must.
    first_tick: u32,
    length: u32,
    // The first tick was rounded up by `tick_rounding / tick_rate`.
    tick_rounding: u32,
    // All ranges of a batch agree on these.
    substeps: u32,
    // The first tick, counted round a trail's points.
    tick_phase: u32,
    // 1 or 0. An interval that ends on a tick at the present writes both.
    writes_state: u32,
    writes_extrapolated: u32,
    // The seconds from the stored state to the end of the whole advance.
    to_target: f32,
}

fn interval() -> Interval {
    let first = stage_words[0];
    let second = stage_words[1];
    return Interval(first.x, first.y, first.z, first.w, second.x, second.y, second.z, bitcast<f32>(second.w));
}

// The end of a substep, counted from the stored state, and how far it was rounded up.
struct Tick {
    end: u32,
    rounding: u32,
}

fn next_tick(tick: Tick) -> Tick {
    let carry = u32(emitter.tick_remainder > tick.rounding);
    return Tick(tick.end + emitter.tick_length + carry, tick.rounding + carry * emitter.tick_rate - emitter.tick_remainder);
}
