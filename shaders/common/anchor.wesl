// The place that a particle's stored position counts from; see `src/schedule/anchor.rs`.

import super::batch::range;
import super::features::HAS_SPAWN_DATA;
import super::random::Identity;
import super::streams::{spawn_data, spawn_element};

const NEAR = 16.0;

fn anchor_of(identity: Identity) -> vec3<f32> {
    if !HAS_SPAWN_DATA {
        return range.anchor;
    }
    let place = spawn_data[spawn_element(identity.entry)].position;
    return select(vec3(0.0), place, abs(place) >= vec3(NEAR));
}
