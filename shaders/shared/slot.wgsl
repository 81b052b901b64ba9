// A slot is one element of `positions` and one of `velocities`: three floats and a word each.
//
// The position's word is a tag: 0 if the slot is free, else the birth's entry plus one in 24 bits,
// under bits 32 to 39 of the birth instant. The velocity's word is that instant's low 32 bits.
// Both arrays hold integers, because a GPU may alter the bits of a float that is not a number.

// Lives too long for 40 bits take their age from the schedule.
override LONG_LIVED: bool;
override EULER: bool;

// Without a closed form, a pass carries the state to the present, and the readers take it from there.
override PREVIEWED: bool;
override TRAILS: bool;

// Features that need state add elements to a slot's part of `velocities`: a child's kin (its
// inherited colour, its level and its collisions), and the place of birth for a trail. After these
// come the preview, as a position and the same again, and then the trail's ring.
const KIN = 1u;
override ORIGIN = 1u + u32(CHILD);
override PREVIEW = ORIGIN + u32(TRAILS);
override RING = 2u * PREVIEW + 1u;

// A constant, but for an emitter with a trail.
fn stride() -> u32 {
    return select(1u, RING + select(0u, trail_points, TRAILS), PREVIEWED);
}

const ENTRY_MASK = 0xffffffu;

struct Motion {
    position: vec3<f32>,
    velocity: vec3<f32>,
}

fn make_tag(entry: u32, instant: Wide) -> u32 {
    return (entry + 1u) | (instant.y << 24u);
}

fn tagged_entry(tag: u32) -> u32 {
    return (tag & ENTRY_MASK) - 1u;
}

fn stored_age(who: Identity, tag: u32, instant_low: u32) -> Wide {
    if LONG_LIVED & !CHILD {
        return scheduled_age(who);
    }
    return wide_sub(run.now, Wide(instant_low, tag >> 24u)) & Wide(0xffffffffu, 0xffu);
}

// The integrator, which is exact for a constant acceleration: with `has_drag` by its solution, and
// else by the trapezoid rule.
fn coast(motion: Motion, acceleration: vec3<f32>, drag: f32, has_drag: bool, dt: f32) -> Motion {
    if has_drag & !EULER {
        let weights = drag_weights(drag, dt);
        let travel = motion.velocity * weights.x + acceleration * weights.y;
        return Motion(motion.position + travel, motion.velocity + (acceleration - drag * motion.velocity) * weights.x);
    }
    var velocity = fma(acceleration, vec3(dt), motion.velocity);
    if has_drag {
        velocity /= 1.0 + drag * dt;
    }
    let both_ends = select(motion.velocity, velocity, EULER) + velocity;
    return Motion(fma(both_ends, vec3(0.5 * dt), motion.position), velocity);
}

fn integrate(motion: Motion, acceleration: vec3<f32>, drag: f32, nanos: u32) -> Motion {
    return coast(motion, acceleration, drag, uses(DRAG), f32(i32(nanos)) * 1e-9);
}

// The end of a piece of a step, counted from the stored state, and how far it was rounded up.
struct Tick {
    end: u32,
    rounding: u32,
}

fn next_tick(tick: Tick) -> Tick {
    let carry = u32(emitter.tick_remainder > tick.rounding);
    return Tick(tick.end + emitter.tick_length + carry, tick.rounding + carry * emitter.tick_rate - emitter.tick_remainder);
}

// The whole sides of the wrapping box that an offset from its middle holds.
fn wraps_in(offset: vec3<f32>) -> vec3<f32> {
    let sides = 2.0 * emitter.wrap_half_size;
    return sides * round(offset / select(sides, vec3(1.0), sides == vec3(0.0)));
}
