// A flight against a height field, whose cells are walked row by row. It fills the box that runs
// `half_size` each way.

import package::common::parameters::Collider;
import package::simulation::sweep::placed;
import super::triangle::{begin_flight, end_flight, flight, geometry_texel, meet_triangle};

// The shares of a chord between which one of its coordinates lies within a range.
fn shares_within(start: f32, chord: f32, range: vec2<f32>) -> vec2<f32> {
    let ends = (range - start) / select(chord, 1e-20, abs(chord) < 1e-20);
    return vec2(min(ends.x, ends.y), max(ends.x, ends.y));
}

// The first and the last of `count` cells that a part of a chord comes within `margin` of.
fn cells_along(start: f32, chord: f32, margin: f32, shares: vec2<f32>, count: i32) -> vec2<i32> {
    let ends = start + chord * shares;
    let cells = vec2<i32>(floor(clamp(vec2(min(ends.x, ends.y) - margin, max(ends.x, ends.y) + margin), vec2(-1.0), vec2(f32(count)))));
    return select(vec2(max(cells.x, 0), min(cells.y, count - 1)), vec2(0, -1), shares.x > shares.y);
}

fn sweep_heightfield(in_world: Collider, has_drag: bool) {
    let collider = placed(in_world);
    begin_flight(collider, has_drag);
    let counts = vec2<i32>(vec2(collider.geometry.y & 0xffffu, collider.geometry.y >> 16u));
    // In cells, and in heights from -1 to 1.
    let middle = vec3(0.5 * f32(counts.x), 0.0, 0.5 * f32(counts.y));
    let scale = vec3(middle.x, 1.0, middle.z) / collider.half_size;
    let start = flight.motion.position * scale + middle;
    let chord = flight.chord * scale;
    let margin = flight.margin * scale;
    let low = shares_within(start.y, chord.y, vec2(-1.0 - margin.y, 1.0 + margin.y));
    let whole = vec2(max(low.x, 0.0), select(-1.0, min(low.y, 1.0), flight.is_near));

    let rows = cells_along(start.z, chord.z, margin.z, whole, counts.y);
    for (var row = rows.x; row <= rows.y; row++) {
        let within = shares_within(start.z, chord.z, vec2(f32(row) - margin.z, f32(row + 1) + margin.z));
        let shares = vec2(max(within.x, whole.x), min(within.y, whole.y));
        let heights = start.y + chord.y * shares;
        let span = vec2(min(heights.x, heights.y) - margin.y, max(heights.x, heights.y) + margin.y);
        let columns = cells_along(start.x, chord.x, margin.x, shares, counts.x);
        for (var column = columns.x; column <= columns.y; column++) {
            let corners = bitcast<vec4<f32>>(geometry_texel(collider.geometry.x + u32(row * counts.x + column)));
            let is_wanted = any(corners >= span.xxxx) & any(corners <= span.yyyy);
            let first = (vec3(f32(column), corners.x, f32(row)) - middle) / scale;
            let last = (vec3(f32(column + 1), corners.w, f32(row + 1)) - middle) / scale;
            for (var half = 0; is_wanted & (half < 2); half++) {
                let aside = select(vec3(last.x, corners.y / scale.y, first.z), vec3(first.x, corners.z / scale.y, last.z), half == 0);
                meet_triangle(select(last, first, half == 0), aside, select(first, last, half == 0), true, has_drag);
            }
        }
    }
    end_flight(collider);
}
