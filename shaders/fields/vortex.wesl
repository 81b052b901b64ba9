// A whirl about `axis`. `size` is its radius.

import package::common::parameters::Field;
import package::common::wide::Wide;

fn vortex_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    let arm = offset - field.axis * dot(offset, field.axis);
    return (cross(field.axis, arm) - field.pull * arm) * (2.0 * field.size / (dot(arm, arm) + field.size * field.size));
}
