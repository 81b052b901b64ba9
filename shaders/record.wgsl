// Draws the birth values of the batch into records, for births whose circumstances the schedule
// cannot derive again later: a fired burst's place and tint, say.

@compute @workgroup_size(WORKGROUP_SIZE)
fn record_births(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    let index = locate(thread.x);
    if index >= run.count {
        return;
    }
    let who = identify(run.count - 1u - index);
    var record: Record;
    record.position = birth_position(who);
    record.velocity = birth_velocity(who);
    record.force = force_on(who);
    record.size = draw(SIZE, emitter.size, who).x;
    record.color = draw(COLOR, emitter.color, who) * run.tint;
    record.instant = wide_sub(run.now, scheduled_age(who));
    record.life = life_of(who);
    record.fade = drawn_fade(who, seconds(record.life));
    record.id = who.id;
    records[run.base + who.entry] = record;
}
