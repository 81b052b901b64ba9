// A pull toward a point. `size` is its softening.

import package::common::parameters::Field;
import package::common::wide::Wide;

fn attractor_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    let inverse = inverseSqrt(max(dot(offset, offset) + field.size * field.size, 1e-20));
    return -offset * inverse * (inverse * inverse);
}
