// What projecting leaves for later stages, all cleared before each frame: a bit for each billboard
// that belongs in a list, the box of the picture that each layer needs, and a sorted group's shade.

import package::common::threads::GRID_SIDE;
import super::camera::{STAGE_GROUP, camera};
import super::grid::{cells_of, next_cell};
import super::look::look;

@group(STAGE_GROUP) @binding(4) var<storage, read_write> marks: array<atomic<u32>>;

fn mark(list: u32, index: u32) {
    atomicOr(&marks[look.first_mark + list * look.list_stride + index / 32u], 1u << (index % 32u));
}

// A box is its left and top as distances from here, and then its right and bottom. So zero is an
// empty one, and a larger number always takes in more.
const BOX_LIMIT = 65536.0;

fn box_about(pixels: vec4<f32>) -> vec4<f32> {
    return vec4(BOX_LIMIT - pixels.xy, pixels.zw);
}

// It looks first, so that threads do not queue at these four words.
fn widen_box(first: u32, wanted: vec4<f32>) {
    var sides = vec4<u32>(vec4<i32>(wanted));
    for (var side = 0u; (side < 4u) & (wanted.x > 0.0); side++) {
        if atomicLoad(&marks[first + side]) < sides.x {
            atomicMax(&marks[first + side], sides.x);
        }
        sides = sides.yzwx;
    }
}

// A sorted group's shade holds, for each cell, the key of the nearest billboard that covers. Added
// light in front of all those commutes with the rest, so it can leave the order and be splatted.
fn shade_word(cell: vec2<i32>) -> u32 {
    return look.first_shade + u32(cell.y) * GRID_SIDE + u32(cell.x);
}

fn shade(pixels: vec4<f32>, key: u32, is_wanted: bool) {
    let cells = cells_of(pixels, camera.size);
    for (var cell = cells.xy; is_wanted & (look.first_shade != 0u) & (cell.y <= cells.w); cell = next_cell(cell, cells)) {
        atomicMax(&marks[shade_word(cell)], key);
    }
}

fn is_shaded(pixels: vec4<f32>, key: u32, is_wanted: bool) -> bool {
    let cells = cells_of(pixels, camera.size);
    var nearest = 0u;
    for (var cell = cells.xy; is_wanted & (cell.y <= cells.w); cell = next_cell(cell, cells)) {
        nearest = max(nearest, atomicLoad(&marks[shade_word(cell)]));
    }
    return is_wanted & (nearest >= key);
}
