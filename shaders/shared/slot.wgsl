// A slot is one element of `positions` and one of `velocities`: three floats and a word each.
//
// The position's word is a tag: 0 if the slot is free, else the birth's entry plus one in 24 bits,
// under bits 32 to 39 of the birth instant. The velocity's word is that instant's low 32 bits.
// Both arrays hold integers, because a GPU may alter the bits of a float that is not a number.

// Lives too long for 40 bits take their age from the schedule.
override LONG_LIVED: bool;
override EULER: bool;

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
    if LONG_LIVED {
        return scheduled_age(who);
    }
    return wide_sub(run.now, Wide(instant_low, tag >> 24u)) & Wide(0xffffffffu, 0xffu);
}

// The integrator. The trapezoid rule is exact for a constant acceleration.
fn integrate(motion: Motion, acceleration: vec3<f32>, nanos: u32) -> Motion {
    let dt = f32(i32(nanos)) * 1e-9;
    let velocity = fma(acceleration, vec3(dt), motion.velocity);
    let both_ends = select(motion.velocity, velocity, EULER) + velocity;
    return Motion(fma(both_ends, vec3(0.5 * dt), motion.position), velocity);
}
