// The compute route: a particle's stored state, carried from the last tick to the present.

@group(0) @binding(2) var<storage, read> positions: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> velocities: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read> order: array<u32>;

fn sample_slot(who: Identity, position: vec4<u32>, velocity: vec4<u32>) -> Particle {
    let age = stored_age(who, position.w, velocity.w);
    var particle = describe(who, age);
    let stored = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    let elapsed = min(wide_saturate(age), run.unstepped);
    let motion = integrate(stored, force_on(who) + run.gravity, elapsed);
    particle.position = motion.position;
    particle.velocity = motion.velocity;
    return particle;
}

// The run's `index`th birth, oldest first.
fn simulated_particle(index: u32) -> Particle {
    let who = identify(run.count - 1u - index);
    let slot = run.base + order[run.base + who.entry];
    let position = positions[slot];
    var particle = sample_slot(who, position, velocities[slot]);
    // A dead particle's slot may belong to another by now.
    particle.alive &= u32(tagged_entry(position.w) == who.entry);
    return particle;
}

// Whatever is in a slot. Walking slots reads memory densely, however shuffled the births are.
fn simulated_particle_in(place: u32) -> Particle {
    let slot = run.base + place;
    let position = positions[slot];
    let who = identify(back_of(tagged_entry(max(position.w, 1u))));
    var particle = sample_slot(who, position, velocities[slot]);
    particle.alive &= u32(position.w != 0u);
    return particle;
}
