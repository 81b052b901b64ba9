// An orbit is added wherever a particle is read. Slots hold only its centre.

import package::common::geometry::circle;
import package::common::random::{Identity, ORBIT};
import super::birth::hold_of;
import super::emitter::{HAS_END_RADIUS, ORBITS, draw, emitter};

struct Swing {
    position: vec3<f32>,
    velocity: vec3<f32>,
}

// `age` and `life` are seconds. The orbit waits out a hold, and reaches its end radius at death.
fn swing_at(identity: Identity, age: f32, life: f32) -> Swing {
    if !ORBITS {
        return Swing();
    }
    let orbit = draw(ORBIT, emitter.orbit, identity);
    let hold = hold_of(identity);
    let time = max(age - hold, 0.0);
    let growth = select(0.0, (orbit.y - orbit.x) / max(life - hold, 1e-9), HAS_END_RADIUS);
    let radius = orbit.x + growth * time;
    let way = circle(fract(orbit.z + orbit.w * time));
    let velocity = way * growth + vec2(-way.y, way.x) * (radius * orbit.w * 6.283185307);
    return Swing(vec3(way * radius, 0.0), vec3(select(velocity, vec2(0.0), age < hold), 0.0));
}
