// One draw of quads. The CPU describes it, and for a list the GPU fills in how many there are.

import package::common::threads::QUADS_PER_INSTANCE;
import super::camera::STAGE_GROUP;

struct Draw {
    // The arguments of an indirect draw.
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    // Entries of `list` or, if they did not fit there, every billboard from `first` on.
    first: u32,
    count: u32,
    is_listed: u32,
    // Takes pixels to clip space: a scale and an offset.
    to_clip: vec4<f32>,
    first_record: u32,
    // The routes of the billboards that it draws.
    first_route: u32,
    last_route: u32,
    // A billboard of up to so many pixels is cut out of one triangle. That halves the triangles,
    // which cost more than their pixels do.
    largest_triangle: f32,
    // Of one quad or mesh, and how many of those an instance has.
    indices_each: u32,
    per_instance: u32,
    padding: vec2<u32>,
}

@group(STAGE_GROUP) @binding(3) var records: texture_2d_array<u32>;
@group(STAGE_GROUP) @binding(4) var<storage, read> list: array<u32>;
@group(STAGE_GROUP) @binding(5) var<uniform> call: Draw;

fn quad_of(vertex: u32, instance: u32) -> u32 {
    return instance * QUADS_PER_INSTANCE + vertex / 4u;
}

// The number of a quad's billboard or node within its group.
fn index_of(quad: u32) -> u32 {
    var index = call.first + min(quad, call.count - 1u);
    if call.is_listed == 1u {
        index = list[index];
    }
    return index;
}

fn is_drawn(quad: u32, route: u32) -> bool {
    return (quad < call.count) & (route >= call.first_route) & (route <= call.last_route);
}
