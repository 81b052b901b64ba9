// Runs every slot through several ticks with its state in registers, and frees the dead.
// A survivor touches no atomic.
//
// The hot loops of all stages test at the end of their bodies. With the test at the top, or in a
// `continuing` block, a compiler that masks lanes runs the body once more for nothing. But
// Mesa 22 spoils a value that leaves such a loop, unless all lanes leave together.

@compute @workgroup_size(WORKGROUP_SIZE)
fn step_slots(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    let first = locate(first_place_of(thread.x));
    var dead = 0u;
    var turn = 0u;
    loop {
        dead |= u32(step_slot(first + turn * batch.lanes)) << turn;
        turn++;
        if turn == PLACES_PER_THREAD {
            break;
        }
    }
    if dead != 0u {
        push_slots(first, dead);
    }
}

// Returns whether a particle died.
fn step_slot(place: u32) -> bool {
    let slot = run.base + min(place, run.places - 1u);
    let position = positions[slot];
    let velocity = velocities[slot];
    let is_used = (place < run.places) & (position.w != 0u);
    let who = identify(back_of(tagged_entry(max(position.w, 1u))));
    let age = stored_age(who, position.w, velocity.w);
    let died = !wide_less(age, life_of(who));
    let stored = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    let in_motion = wide_saturate(time_in_motion(who, age));
    let motion = run_ticks(stored, force_on(who) + run.gravity, drag_on(who), in_motion);
    if is_used {
        positions[slot] = vec4(bitcast<vec3<u32>>(motion.position), select(position.w, 0u, died));
        velocities[slot] = vec4(bitcast<vec3<u32>>(motion.velocity), velocity.w);
    }
    return is_used & died;
}

fn run_ticks(stored: Motion, acceleration: vec3<f32>, drag: f32, in_motion: u32) -> Motion {
    var motion = stored;
    // A newborn waits out the ticks before it moves as steps of no length.
    var reached = run.unstepped - min(in_motion, run.unstepped);
    var tick = Tick(run.first_tick, run.tick_rounding);
    var piece = 0u;
    loop {
        let until = max(min(tick.end, run.step_length), reached);
        motion = integrate(motion, acceleration, drag, until - reached);
        reached = until;
        piece++;
        if piece == run.pieces {
            break;
        }
        tick = next_tick(tick);
    }
    return motion;
}
