// Chooses a field by its number. `link.rs` writes the line with placeholders once for each file here.

import package::common::parameters::Field;
import package::common::wide::Wide;

// The acceleration for a strength of 1, at `offset` from the centre.
fn any_field(kind: u32, field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    if kind == KIND_NUMBER { return super::KIND_NAME::KIND_NAME_field(field, offset, time); }
    return vec3(0.0);
}
