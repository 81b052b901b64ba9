// Smoke's shadow on itself: `measure` each instance's grid, `deposit` the sprites in it, and `transmit` the
// sun's light down each column. The sums are integers, so they do not depend on order.
//
// One shadow map for the view would be too coarse for many small effects across a level, and would need the
// sprites drawn once more in the sun's order.

import package::common::threads::WORKGROUP_SIZE;
import super::lighting::lighting;
import super::look::bound_look;
import super::marks::marks;
import super::records::{load_pair, vector_in};
import super::shadow_grid::{GRID_HEADER, grid_of_header, grid_words, key_of, tap_at, to_sun_space};

// An optical depth of 1, and one through which nothing shows.
const UNIT_DEPTH = 1048576.0;
const OPAQUE = 16.0;

@group(0) @binding(3) var records: texture_2d_array<u32>;

struct Caster {
    place: vec3<f32>,
    side: f32,
    area: f32,
    header: u32,
}

fn thread_number(thread: vec3<u32>, groups: vec3<u32>) -> u32 {
    return thread.y * groups.x * WORKGROUP_SIZE + thread.x;
}

fn caster_at(index: u32) -> Caster {
    let look = bound_look;
    let record = look.first_record + min(index, look.records - 1u);
    let first = load_pair(records, record + look.records);
    let second = load_pair(records, record + 2u * look.records);
    let side = sqrt(length(vector_in(first.second)) * length(vector_in(second.first)));
    let area = select(0.0, bitcast<f32>(second.second.w), index < look.records);
    let header = look.first_grid + (second.second.z >> 16u) * grid_words(look.grid_side);
    return Caster(to_sun_space(vector_in(first.first), lighting.toward_sun), side, area, header);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let caster = caster_at(thread_number(thread, groups));
    for (var word = 0u; (word < 7u) & (caster.area > 0.0); word++) {
        let key = key_of(select(vec4(caster.place, caster.side), vec4(-caster.place, 0.0), word > 3u)[word % 4u]);
        // It looks first, so that threads do not queue at these words.
        if atomicLoad(&marks[caster.header + word]) < key {
            atomicMax(&marks[caster.header + word], key);
        }
    }
}

fn four_words(first: u32) -> vec4<u32> {
    return vec4(atomicLoad(&marks[first]), atomicLoad(&marks[first + 1u]), atomicLoad(&marks[first + 2u]), atomicLoad(&marks[first + 3u]));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn deposit(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let caster = caster_at(thread_number(thread, groups));
    let side = bound_look.grid_side;
    let grid = grid_of_header(four_words(caster.header), four_words(caster.header + 4u), side);
    let depth = caster.area / (grid.cell.x * grid.cell.y);
    for (var corner = 0u; (corner < 8u) & (caster.area > 0.0); corner++) {
        let tap = tap_at((caster.place - grid.origin) / grid.cell, corner, side);
        // A cell that is opaque takes no more, and so does not wrap.
        if atomicLoad(&marks[caster.header + tap.word]) < u32(OPAQUE * UNIT_DEPTH) {
            atomicAdd(&marks[caster.header + tap.word], u32(min(depth * tap.weight, OPAQUE) * UNIT_DEPTH + 0.5));
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn transmit(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let look = bound_look;
    let column = thread_number(thread, groups);
    let columns = look.grid_side * look.grid_side;
    let first = look.first_grid + column / columns * grid_words(look.grid_side) + GRID_HEADER + column % columns * look.grid_side;
    var depth = 0.0;
    for (var cell = 0u; (cell < look.grid_side) & (column < look.grids * columns); cell++) {
        let own = min(f32(atomicLoad(&marks[first + cell])) / UNIT_DEPTH, OPAQUE);
        atomicStore(&marks[first + cell], bitcast<u32>(exp(-depth - 0.5 * own)));
        depth += own;
    }
}
