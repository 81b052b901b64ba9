// From the space that particles are simulated in to the world.

import super::batch::range;
import super::features::LOCAL;
import super::geometry::rotate;
import super::keys::{Keyed, keyed, scene_time};
import super::parameters::parameters;
import super::wide::Wide;

// Particles in their instance's space are carried along the first ancestor's path, too.
override CARRIED: bool;
override CARRIED_SMOOTHLY: bool;

// What the path did for particles that it carries, so long `ago`.
fn carriage(ago: Wide) -> Keyed {
    if !CARRIED {
        return Keyed();
    }
    return keyed(parameters.emitter.carriage, scene_time(ago, parameters.emitter.loop_period), CARRIED_SMOOTHLY);
}

fn from_instance(position: vec3<f32>) -> vec3<f32> {
    return rotate(range.orientation, position * range.scale) + range.place;
}

fn in_world(position: vec3<f32>, ago: Wide) -> vec3<f32> {
    if !LOCAL {
        return position;
    }
    return from_instance(position + carriage(ago).value.xyz);
}

fn way_in_world(vector: vec3<f32>) -> vec3<f32> {
    if !LOCAL {
        return vector;
    }
    return rotate(range.orientation, vector);
}
