// A particle in the picture.
//
// The classic one is an upright square that covers the pixels whose centres lie inside it. Others
// may be turned, stretched, a frame of a flipbook or averaged by mipmaps. A soft one covers each
// pixel by their overlap, which keeps its light however it moves.

import super::camera::camera;

// Edges snap to this fraction of a pixel, as the classic point sprites' did in the rasteriser.
const SUBPIXELS = 256.0;

// The bits of a style. Above them are its sprite's number in 3 bits and then, for a flipbook, two
// more bits, its columns and rows in 5 each and its frames in 10, all three less one.
const SOFT = 1u;
const IS_PREMULTIPLIED = 2u;
const ADDS = 4u;
const MIPMAPS = 8u;
const SPRITE_SHIFT = 4u;
const BLENDS_FRAMES = 128u;
const GOES_ROUND = 256u;

// The route that a billboard takes. QUAD + n is a quad at 1 / 2ⁿ of the resolution.
const CULLED = 0u;
const SPLAT = 1u;
const QUAD = 2u;
const MOST_HALVINGS = 3u;

struct Billboard {
    // In pixels from the picture's top left.
    center: vec2<f32>,
    // Its sides along its own axes, and the direction of its x axis.
    extent: vec2<f32>,
    axis: vec2<f32>,
    depth: f32,
    frame: f32,
    // In the values that the target blends, with straight alpha.
    color: vec4<f32>,
    style: u32,
    route: u32,
}

fn is_soft(billboard: Billboard) -> bool {
    return (billboard.style & SOFT) != 0u;
}

fn frames_of(style: u32) -> u32 {
    return ((style >> 19u) & 1023u) + 1u;
}

// The sides within which it lights pixels' centres.
fn outer_extent(billboard: Billboard) -> vec2<f32> {
    return billboard.extent + f32(is_soft(billboard));
}

// The sides of the upright box that holds that.
fn bounds_of(billboard: Billboard) -> vec2<f32> {
    let outer = outer_extent(billboard);
    return abs(billboard.axis) * outer.x + abs(billboard.axis.yx) * outer.y;
}

// The pixels whose centres lie inside a box: left, top, and one past right and bottom. Both
// renderers take their coverage from here, so they agree on every GPU.
fn covered_pixels(center: vec2<f32>, bounds: vec2<f32>) -> vec4<f32> {
    let edges = center.xyxy + vec4(-0.5, -0.5, 0.5, 0.5) * bounds.xyxy;
    let snapped = round(edges * SUBPIXELS) * (1.0 / SUBPIXELS);
    return clamp(ceil(snapped - 0.5), vec4(0.0), camera.size.xyxy);
}
