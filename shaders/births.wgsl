// Gives each birth of the batch a slot, holding its state at its own instant.

@compute @workgroup_size(WORKGROUP_SIZE)
fn births(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    let index = locate(thread.x);
    if index >= run.count {
        return;
    }
    let who = identify(run.count - 1u - index);
    let age = scheduled_age(who);
    // One that is dead already names slot 0, whose tag is not its own. An ancestor that is dead
    // still has children to give, unless it never lived.
    var slot = 0u;
    if wide_less(select(age, Wide(), CHILD), life_of(who)) {
        let instant = wide_sub(run.now, age);
        let position = bitcast<vec3<u32>>(birth_position(who, age));
        slot = pop_slot();
        let state = (run.base + slot) * stride();
        positions[run.base + slot] = vec4(position, make_tag(who.entry, instant));
        velocities[state] = vec4(bitcast<vec3<u32>>(birth_velocity(who, age)), instant.x);
        if CHILD {
            velocities[state + KIN] = vec4(bitcast<vec3<u32>>(vec3(1.0)), 0u);
        }
        if TRAILS {
            velocities[state + ORIGIN] = vec4(position, 0u);
        }
    }
    order[run.base + who.entry] = slot;
}
