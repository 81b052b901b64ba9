// An even push away from a point.

import package::common::geometry::with_length;
import package::common::parameters::Field;
import package::common::wide::Wide;

fn radial_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    return with_length(offset, 1.0);
}
