// Draws the birth values of the batch into spawn data, for births whose circumstances the schedule
// cannot derive again later: a fired burst's place and tint, say.

import package::common::batch::{load_batch, locate, range};
import package::common::features::KEEPS_TURN;
import package::common::identity::{identify, scheduled_age};
import package::common::parameters::SpawnData;
import package::common::streams::{spawn_data, spawn_element};
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::{seconds, wide_sub};
import package::emitter::birth::{
    birth_color, birth_position, birth_size, birth_turn, birth_velocity, drawn_fade, force_on, hold_of, life_of,
};
import package::emitter::driven::{adopt_edition, adopt_keys};
import package::emitter::own::load_emitter;
import super::making::making;

@compute @workgroup_size(WORKGROUP_SIZE)
fn write_spawn_data(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let index = locate(thread.x);
    if index >= range.count {
        return;
    }
    let identity = identify(range.count - 1u - index);
    let age = scheduled_age(identity);
    adopt_edition();
    adopt_keys(age);
    var birth: SpawnData;
    birth.position = birth_position(identity, age);
    birth.velocity = birth_velocity(identity, age);
    birth.force = force_on(identity);
    birth.size = birth_size(identity);
    birth.color = birth_color(identity) * making().tint;
    birth.instant = wide_sub(range.now, age);
    birth.life = life_of(identity);
    birth.fade = drawn_fade(identity, seconds(birth.life));
    birth.hold = hold_of(identity);
    birth.id = identity.id;
    birth.number = identity.number;
    spawn_data[spawn_element(identity.entry)] = birth;
    if KEEPS_TURN {
        spawn_data[spawn_element(identity.entry) + 1u].color = birth_turn(identity);
    }
}
