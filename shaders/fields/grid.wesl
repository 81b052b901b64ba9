// A grid of vectors, blended between the eight nearest. Its samples reach `axis` each way from the centre. With a
// `pull` of 1 it repeats, and otherwise nothing acts outside it.

import package::common::parameters::Field;
import package::common::wide::Wide;
import package::triangles::triangle::geometry_texel;

fn grid_vector(field: Field, at: vec3<u32>) -> vec3<f32> {
    return bitcast<vec3<f32>>(geometry_texel(field.first_texel + (at.z * field.cells.y + at.y) * field.cells.x + at.x).xyz);
}

fn grid_row(field: Field, low: vec3<u32>, high_x: u32, share: f32) -> vec3<f32> {
    return mix(grid_vector(field, low), grid_vector(field, vec3(high_x, low.yz)), share);
}

fn grid_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    let unit = 0.5 + 0.5 * offset / field.axis;
    let repeats = field.pull == 1.0;
    let last = field.cells - 1u;
    // One that repeats has a further cell, from its last sample round to its first.
    let place = select(saturate(unit) * vec3<f32>(last), fract(unit) * vec3<f32>(field.cells), repeats);
    let low = min(vec3<u32>(place), last);
    let high = select(low + 1u, select(last, vec3(0u), repeats), low == last);
    let share = place - vec3<f32>(low);
    let near = mix(grid_row(field, low, high.x, share.x), grid_row(field, vec3(low.x, high.y, low.z), high.x, share.x), share.y);
    let far = mix(grid_row(field, vec3(low.xy, high.z), high.x, share.x), grid_row(field, vec3(low.x, high.yz), high.x, share.x), share.y);
    return select(vec3(0.0), mix(near, far, share.z), repeats | all(unit == saturate(unit)));
}
