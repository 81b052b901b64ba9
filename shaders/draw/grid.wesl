// A coarse grid over the picture, in which a billboard can look up what is in front of it. It has
// the same number of cells at any size, which bounds that search.

import package::common::threads::GRID_SIDE;

fn cell_size(picture: vec2<f32>) -> vec2<f32> {
    return ceil(picture / f32(GRID_SIDE));
}

// The first and the last cell that some pixels touch, as `covered_pixels` gives them.
fn cells_of(pixels: vec4<f32>, picture: vec2<f32>) -> vec4<i32> {
    let centers = clamp(pixels + vec4(0.5, 0.5, -0.5, -0.5), vec4(0.5), picture.xyxy - 0.5);
    return vec4<i32>(centers / cell_size(picture).xyxy);
}

// The one after `cell`, row by row.
fn next_cell(cell: vec2<i32>, cells: vec4<i32>) -> vec2<i32> {
    return select(vec2(cell.x + 1, cell.y), vec2(cells.x, cell.y + 1), cell.x >= cells.z);
}
