// The compute route: a particle's stored state, carried from the last tick to the present.

import package::common::anchor::anchor_of;
import package::common::batch::range;
import package::common::heading::halted;
import package::common::identity::{back_of, entry_of};
import package::common::slot::{
    ANCHOR, DRAINS, EXTRAPOLATED, EXTRAPOLATED_POSITION, EXTRAPOLATED_VELOCITY, INHERITS_COLOR, Motion, ORIGIN, OWNS_ANCHOR, POSE,
    PRESENT, STORES_POSE, TINT, TRAILS, first_attribute, integrate, stored_age, tagged_entry,
};
import package::common::streams::{indices, load_attribute, load_attribute_word, load_position, load_velocity, order_word};
import package::common::wide::{seconds, wide_saturate};
import package::emitter::birth::{acceleration_of, descendant, drag_on, hold_of, time_in_motion};
import package::emitter::driven::{adopt_keys, recall};
import package::emitter::own::{DRAG, HOLD, emitter};
import super::particle::{Particle, describe, reading};

override IGNORES_VELOCITY: bool;

// The range's `item`th birth, oldest first, or else whatever is in that slot. Walking slots reads
// memory densely, however shuffled the births are.
fn simulated_particle(item: u32) -> Particle {
    let by_slot = (reading().by_slot & 1u) == 1u;
    var back = range.count - 1u - item;
    var slot = range.base + item;
    if !by_slot {
        slot = range.base + indices[order_word(entry_of(back))];
    }
    let attributes = first_attribute(slot, emitter.trail_points);
    var position: vec4<u32>;
    var velocity: vec4<u32>;
    if EXTRAPOLATED {
        position = load_attribute(attributes + EXTRAPOLATED_POSITION);
        if IGNORES_VELOCITY {
            velocity.w = load_attribute_word(attributes + EXTRAPOLATED_VELOCITY);
        } else {
            velocity = load_attribute(attributes + EXTRAPOLATED_VELOCITY);
        }
    } else {
        position = load_position(slot);
        velocity = load_velocity(slot);
    }
    back = select(back, back_of(tagged_entry(max(position.w, 1u))), by_slot);
    let identity = descendant(recall(back, slot));
    let age = stored_age(identity, position.w, velocity.w);
    adopt_keys(age);
    var particle = describe(identity, age);
    // A dead particle's slot may be free, or belong to another by now.
    let is_own = tagged_entry(position.w) == identity.entry;

    var motion = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    if !EXTRAPOLATED {
        let elapsed = min(wide_saturate(time_in_motion(identity, age)), range.unstepped);
        motion = integrate(motion, acceleration_of(identity), drag_on(identity), DRAG, elapsed);
    }
    var anchor = anchor_of(identity);
    if OWNS_ANCHOR {
        anchor = bitcast<vec3<f32>>(load_attribute(attributes + ANCHOR).xyz);
    }
    particle.position = anchor + motion.position;
    particle.velocity = select(motion.velocity, halted(motion.velocity), HOLD & (particle.age < hold_of(identity)));
    if INHERITS_COLOR {
        particle.color *= vec4(bitcast<vec3<f32>>(load_attribute(attributes + TINT).xyz), 1.0);
    }
    particle.alive &= u32(is_own);
    if STORES_POSE {
        particle.pose = bitcast<vec4<f32>>(load_attribute(attributes + PRESENT + POSE));
    }
    if TRAILS {
        let origin = bitcast<vec4<f32>>(load_attribute(attributes + PRESENT + ORIGIN));
        particle.origin = origin.xyz;
        particle.first_attribute = attributes;
        particle.has_trail = particle.alive == 1u;
        particle.end_age = particle.life;
        if DRAINS {
            particle.alive &= u32(origin.w == 0.0);
            particle.end_age = select(origin.w, particle.life, origin.w == 0.0);
            particle.has_trail = is_own & (particle.age < particle.end_age + seconds(emitter.draining_time));
        }
    }
    return particle;
}
