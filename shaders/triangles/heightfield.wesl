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
    var row = rows.x - 1;
    var columns = vec2(0, -1);
    var span = vec2(0.0);
    // One loop over the cells, with two exits like that of the flights in `emitter/life.wesl`.
    while row <= rows.y {
        if columns.x > columns.y {
            row++;
            let within = shares_within(start.z, chord.z, vec2(f32(row) - margin.z, f32(row + 1) + margin.z));
            let shares = vec2(max(within.x, whole.x), min(within.y, whole.y));
            let heights = start.y + chord.y * shares;
            span = vec2(min(heights.x, heights.y) - margin.y, max(heights.x, heights.y) + margin.y);
            columns = cells_along(start.x, chord.x, margin.x, shares, counts.x);
        }
        let cell = clamp(vec2(columns.x, row), vec2(0), counts - 1);
        let corners = bitcast<vec4<f32>>(geometry_texel(collider.geometry.x + u32(cell.y * counts.x + cell.x)));
        if (row <= rows.y) & (columns.x <= columns.y) & any(corners >= span.xxxx) & any(corners <= span.yyyy) {
            let first = (vec3(f32(cell.x), corners.x, f32(cell.y)) - middle) / scale;
            let last = (vec3(f32(cell.x + 1), corners.w, f32(cell.y + 1)) - middle) / scale;
            var is_second = false;
            loop {
                let aside = select(vec3(first.x, corners.z / scale.y, last.z), vec3(last.x, corners.y / scale.y, first.z), is_second);
                meet_triangle(select(first, last, is_second), aside, select(last, first, is_second), has_drag);
                if is_second {
                    break;
                }
                is_second = true;
            }
        }
        columns.x++;
        if (columns.x > columns.y) & (row >= rows.y) {
            break;
        }
    }
    end_flight(collider);
}
