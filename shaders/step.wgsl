// Runs every slot through several ticks with its state in registers, and frees the dead.
// A survivor touches no atomic.

@compute @workgroup_size(WORKGROUP_SIZE)
fn step_slots(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = thread.x;
    if slot >= run.slots {
        return;
    }
    let position = positions[slot];
    if position.w == 0u {
        return;
    }
    let velocity = velocities[slot];
    let who = identify(back_of(tagged_entry(position.w)));
    let age = stored_age(who, position.w, velocity.w);
    if !wide_less(age, life_of(who)) {
        positions[slot].w = 0u;
        push_slot(slot);
        return;
    }

    let acceleration = force_on(who) + run.gravity;
    var motion = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    // A newborn waits out the pieces before its birth as steps of no length.
    var reached = run.unstepped - min(wide_saturate(age), run.unstepped);
    var tick = run.first_tick;
    var rounding = run.tick_rounding;
    for (var piece = 0u; piece < run.pieces; piece++) {
        let until = max(min(tick, run.step_length), reached);
        motion = integrate(motion, acceleration, until - reached);
        reached = until;
        let carry = u32(run.tick_remainder > rounding);
        tick += run.tick_length + carry;
        rounding += carry * run.tick_rate - run.tick_remainder;
    }
    positions[slot] = vec4(bitcast<vec3<u32>>(motion.position), position.w);
    velocities[slot] = vec4(bitcast<vec3<u32>>(motion.velocity), velocity.w);
}
