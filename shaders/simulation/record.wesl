// Draws the birth values of the batch into spawn data, for births whose circumstances the schedule
// cannot derive again later: a fired burst's place and tint, say.

import package::common::batch::{load_batch, locate, run, stage_words};
import package::common::identity::{identify, scheduled_age};
import package::common::parameters::SpawnData;
import package::common::random::SIZE;
import package::common::streams::spawn_data;
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::{seconds, wide_sub};
import package::level0::birth::{birth_color, birth_position, birth_velocity, drawn_fade, force_on, hold_of, life_of};
import package::level0::emitter::{draw, emitter, load_emitter};

@compute @workgroup_size(WORKGROUP_SIZE)
fn record_births(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let index = locate(thread.x);
    if index >= run.count {
        return;
    }
    let who = identify(run.count - 1u - index);
    let age = scheduled_age(who);
    let tint = bitcast<vec4<f32>>(stage_words[0]);
    var record: SpawnData;
    record.position = birth_position(who, age);
    record.velocity = birth_velocity(who, age);
    record.force = force_on(who);
    record.size = draw(SIZE, emitter.size, who).x;
    record.color = birth_color(who) * tint;
    record.instant = wide_sub(run.now, age);
    record.life = life_of(who);
    record.fade = drawn_fade(who, seconds(record.life));
    record.hold = hold_of(who);
    record.id = who.id;
    record.number = who.number;
    spawn_data[run.base + who.entry] = record;
}
