// The compute route: a particle's stored state, carried from the last tick to the present.

@group(0) @binding(2) var<storage, read> positions: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> velocities: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read> order: array<u32>;

// A slot's position and tag.
fn slot_position(slot: u32) -> vec4<u32> {
    if PREVIEWED {
        return velocities[slot * stride() + PREVIEW];
    }
    return positions[slot];
}

fn sample_slot(first: Identity, slot: u32, position: vec4<u32>) -> Particle {
    let state = slot * stride() + select(0u, PREVIEW + 1u, PREVIEWED);
    let velocity = velocities[state];
    let who = descendant(first);
    let age = stored_age(who, position.w, velocity.w);
    var particle = describe(who, age);
    var motion = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    if !PREVIEWED {
        let elapsed = min(wide_saturate(time_in_motion(who, age)), run.unstepped);
        motion = integrate(motion, force_on(who) + run.gravity, drag_on(who), elapsed);
    }
    particle.position = motion.position;
    particle.velocity = select(motion.velocity, vec3(0.0), uses(HOLD) & (particle.age < hold_of(who)));
    if CHILD {
        let kin = velocities[state + KIN];
        particle.color *= vec4(bitcast<vec3<f32>>(kin.xyz), 1.0);
        particle.alive &= u32((kin.w & 0xffu) == ANCESTORS);
    }
    if TRAILS {
        particle.origin = bitcast<vec3<f32>>(velocities[state + ORIGIN].xyz);
        particle.slot = slot;
    }
    return particle;
}

// The run's `index`th birth, oldest first.
fn simulated_particle(index: u32) -> Particle {
    let who = identify(run.count - 1u - index);
    let slot = run.base + order[run.base + who.entry];
    let position = slot_position(slot);
    var particle = sample_slot(who, slot, position);
    // A dead particle's slot may belong to another by now.
    particle.alive &= u32(tagged_entry(position.w) == who.entry);
    return particle;
}

// Whatever is in a slot. Walking slots reads memory densely, however shuffled the births are.
fn simulated_particle_in(place: u32) -> Particle {
    let slot = run.base + place;
    let position = slot_position(slot);
    var particle = sample_slot(identify(back_of(tagged_entry(max(position.w, 1u)))), slot, position);
    particle.alive &= u32(position.w != 0u);
    return particle;
}
