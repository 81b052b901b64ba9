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
    // One that is dead already names slot 0, whose tag is not its own.
    var slot = 0u;
    if wide_less(age, life_of(who)) {
        let instant = wide_sub(run.now, age);
        let tag = make_tag(who.entry, instant);
        slot = pop_slot();
        positions[run.base + slot] = vec4(bitcast<vec3<u32>>(birth_position(who)), tag);
        velocities[run.base + slot] = vec4(bitcast<vec3<u32>>(birth_velocity(who)), instant.x);
    }
    order[run.base + who.entry] = slot;
}
