// The closed-form route: a particle from its birth values and the formulas. It reads no simulated
// state, and its modules do not include the integrator.

// The host has changed gravity within a life.
override GRAVITY_CHANGES: bool;

// Newest first: the gravity before a change, and how many seconds ago it changed.
fn gravity_change(index: u32) -> vec4<f32> {
    let at = run.first_change + 4u * index;
    return bitcast<vec4<f32>>(vec4(words[at], words[at + 1u], words[at + 2u], words[at + 3u]));
}

// The run's `index`th birth, oldest first.
fn closed_form_particle(index: u32) -> Particle {
    let who = identify(run.count - 1u - index);
    var particle = describe(who, scheduled_age(who));
    let t = particle.age;
    let force = force_on(who);
    var velocity = birth_velocity(who);
    var position = birth_position(who) + velocity * t;

    // An acceleration that acted from `since` to `until` seconds ago has added
    // a (since - until) to the velocity and a (since² - until²) / 2 to the position.
    var gravity = run.gravity;
    var until = 0.0;
    if GRAVITY_CHANGES {
        for (var index = 0u; index < run.changes; index++) {
            let change = gravity_change(index);
            let since = min(change.w, t);
            let gain = (force + gravity) * (since - until);
            velocity += gain;
            position += gain * (0.5 * (since + until));
            gravity = change.xyz;
            until = since;
        }
    }
    let gain = (force + gravity) * (t - until);
    particle.velocity = velocity + gain;
    particle.position = position + gain * (0.5 * (t + until));
    return particle;
}
