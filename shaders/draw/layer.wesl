// Two triangles over the part of the picture that a layer has anything in.

import super::marks::BOX_LIMIT;

@group(0) @binding(1) var<storage, read> boxes: array<u32>;

// Left, top, right and bottom of the box that starts at the word `first`.
fn box_at(first: u32) -> vec4<f32> {
    let stored = vec4<f32>(vec4(boxes[first], boxes[first + 1u], boxes[first + 2u], boxes[first + 3u]));
    return vec4(BOX_LIMIT - stored.xy, stored.zw);
}

// In pixels. A `first` of 0 stands for the whole picture.
fn corner_of_box(vertex: u32, first: u32) -> vec2<f32> {
    let sides = select(box_at(first), vec4(0.0, 0.0, BOX_LIMIT, BOX_LIMIT), first == 0u);
    let is_far = ((vec2(0x32u, 0x2cu) >> vec2(vertex)) & vec2(1u)) == vec2(1u);
    return select(sides.xy, max(sides.zw, sides.xy), is_far);
}
