// Gives each birth of the run a slot, holding its state at its own instant.

@compute @workgroup_size(WORKGROUP_SIZE)
fn births(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    if thread.x >= run.count {
        return;
    }
    let who = identify(run.count - 1u - thread.x);
    let age = scheduled_age(who);
    if !wide_less(age, life_of(who)) {
        return;
    }
    let instant = wide_sub(run.now, age);
    let slot = pop_slot();
    positions[slot] = vec4(bitcast<vec3<u32>>(birth_position(who)), make_tag(who.entry, instant));
    velocities[slot] = vec4(bitcast<vec3<u32>>(birth_velocity(who)), instant.x);
    order[who.entry] = slot;
}
