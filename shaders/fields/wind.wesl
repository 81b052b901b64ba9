// A drag toward the velocity in `axis`. The step takes the part that depends on the particle's.

import package::common::parameters::Field;
import package::common::wide::Wide;

fn wind_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    return field.axis;
}
