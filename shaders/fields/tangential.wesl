// An even push round `axis`.

import package::common::geometry::with_length;
import package::common::parameters::Field;
import package::common::wide::Wide;

fn tangential_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    return with_length(cross(field.axis, offset), 1.0);
}
