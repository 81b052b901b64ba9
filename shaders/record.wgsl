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
    let age = scheduled_age(who);
    var record: Record;
    record.position = birth_position(who, age);
    record.velocity = birth_velocity(who, age);
    record.force = force_on(who);
    record.size = draw(SIZE, emitter.size, who).x;
    record.color = birth_color(who) * run.tint;
    record.instant = wide_sub(run.now, age);
    record.life = life_of(who);
    record.fade = drawn_fade(who, seconds(record.life));
    record.hold = hold_of(who);
    record.id = who.id;
    record.number = who.number;
    records[run.base + who.entry] = record;
}
