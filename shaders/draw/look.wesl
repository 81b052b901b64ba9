// How one emitter is drawn in one view.

import super::camera::STAGE_GROUP;

struct Look {
    // The frames that a particle may start at.
    flipbook_starts: f32,
    trail_length: f32,
    // See `billboard.wesl`.
    style: u32,
    // Billboards of up to this many pixels are splatted.
    largest_splat: f32,
    // At an opacity of 1, the sprite loses nothing when it is drawn so many texels wide.
    smooth_side: f32,
    // Its group's records.
    first_record: u32,
    records: u32,
    // In `marks`: the bits of its group's first list, the words from there to the next list's, and
    // the boxes of the layers that it is splatted and reduced into.
    first_mark: u32,
    list_stride: u32,
    splat_box: u32,
    reduced_box: u32,
    // Its group's shade, or 0.
    first_shade: u32,
    // How many times as plainly a flaw shows as in one sprite of the target.
    prominence: f32,
    // See `shading.wesl`.
    finish: u32,
    // The share of a sprite's square that stops the sun, at an opacity of 1.
    mean_alpha: f32,
    // In `marks`: the ends of its group's strips, and its shadow grids, of which there are so many with so
    // many cells a side.
    first_end: u32,
    first_grid: u32,
    grids: u32,
    grid_side: u32,
    // The births in which a ribbon's sprite repeats, or 0.
    tile: u32,
    // How far a mesh reaches from its origin.
    mesh_reach: f32,
    padding: u32,
    more_padding: vec2<u32>,
}

@group(STAGE_GROUP) @binding(2) var<uniform> bound_look: Look;

// Loaded with the other uniforms.
var<private> look: Look;
