// A sprite in the picture, and the colour of its pixels.
//
// The classic one is an upright square that covers the pixels whose centres lie inside it. A card
// may also be turned, stretched, a frame of a flipbook or averaged by mipmaps. If it is soft, it
// covers each pixel by their overlap, which keeps its light however it moves.

// The sprite is opaque white, so it need not be sampled.
override BLANK_SPRITE: bool;
// The target blends in linear light.
override LINEAR: bool;

// Edges snap to this fraction of a pixel, as the classic point sprites' did in the rasteriser.
const SUBPIXELS = 256.0;

// The bits of a look. Above them are its sprite's number in 3 bits, its columns and rows in 5 each,
// and its frames in 10, all three less one.
const SOFT = 1u;
const IS_PREMULTIPLIED = 2u;
const ADDS = 4u;
const MIPMAPS = 8u;
const BLENDS_FRAMES = 16u;
const GOES_ROUND = 32u;

struct Sprite {
    // In pixels from the picture's top left.
    center: vec2<f32>,
    // Of the upright box that holds it, and the longer of them.
    bounds: vec2<f32>,
    side: f32,
    depth: f32,
    color: vec4<f32>,
    visible: bool,
    // The direction of its x axis, and its sides along its own axes.
    axis: vec2<f32>,
    extent: vec2<f32>,
    frame: f32,
    look: u32,
}

// From sRGB to the values that the target blends.
fn decode(color: vec3<f32>) -> vec3<f32> {
    if !LINEAR {
        return color;
    }
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

// The pixels whose centres lie inside a sprite's bounds: left, top, and one past right and bottom.
// Both renderers take their coverage from here, so they agree on every GPU.
fn covered_pixels(sprite: Sprite) -> vec4<f32> {
    let edges = sprite.center.xyxy + vec4(-0.5, -0.5, 0.5, 0.5) * sprite.bounds.xyxy;
    let snapped = round(edges * SUBPIXELS) * (1.0 / SUBPIXELS);
    return clamp(ceil(snapped - 0.5), vec4(0.0), camera.size.xyxy);
}

fn to_clip(pixel: vec2<f32>, depth: f32) -> vec3<f32> {
    return vec3(pixel / camera.size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), depth);
}

// A texel times a colour, multiplied by its alpha.
fn tinted(stored: vec4<f32>, color: vec4<f32>, is_premultiplied: bool) -> vec4<f32> {
    var texel = stored;
    if LINEAR & !BLANK_SPRITE {
        // The curve applies to a colour before it is multiplied by its alpha.
        let largest = max(max(texel.r, texel.g), max(texel.b, max(texel.a, 1e-6)));
        let weight = select(1.0, largest, is_premultiplied);
        texel = vec4(decode(texel.rgb / weight) * weight, texel.a);
    }
    let alpha = texel.a * color.a;
    return vec4(texel.rgb * color.rgb * select(alpha, color.a, is_premultiplied), alpha);
}

// Whether any card of this stage may be a frame of a flipbook, or have mipmaps.
override FLIPBOOK: bool;
override HAS_MIPMAPS: bool;

fn card_texel(look: u32, frame: f32, uv: vec2<f32>, extent: vec2<f32>) -> vec4<f32> {
    if BLANK_SPRITE {
        return vec4(1.0);
    }
    let number = (look >> 6u) & 7u;
    let grid = select(vec2(1u), ((vec2(look) >> vec2(9u, 14u)) & vec2(31u)) + 1u, FLIPBOOK);
    let texels = sprite_size(number) / vec2<f32>(grid);
    let shrink = texels / extent;
    let lod = select(0.0, max(log2(max(shrink.x, shrink.y)), 0.0), HAS_MIPMAPS & ((look & MIPMAPS) != 0u));
    if !FLIPBOOK {
        return sprite_texel(number, uv, lod);
    }
    // Half a texel of the coarser level keeps the neighbouring frames out.
    let margin = min(0.5 * exp2(ceil(lod)) / texels, vec2(0.5));
    let inside = clamp(uv, margin, 1.0 - margin);
    let frames = ((look >> 19u) & 1023u) + 1u;
    let first = min(u32(frame), frames - 1u);
    let second = select(min(first + 1u, frames - 1u), (first + 1u) % frames, (look & GOES_ROUND) != 0u);
    let share = select(0.0, saturate(frame - f32(first)), (look & BLENDS_FRAMES) != 0u);
    let a = sprite_texel(number, (vec2<f32>(vec2(first % grid.x, first / grid.x)) + inside) / vec2<f32>(grid), lod);
    let b = sprite_texel(number, (vec2<f32>(vec2(second % grid.x, second / grid.x)) + inside) / vec2<f32>(grid), lod);
    // A colour counts as far as it is opaque.
    let alpha = mix(a.a, b.a, share);
    let is_weighted = ((look & IS_PREMULTIPLIED) == 0u) & (alpha > 0.0);
    return vec4(mix(a.rgb, b.rgb, select(share, share * b.a / max(alpha, 1e-20), is_weighted)), alpha);
}

// The light at an `offset` in pixels from the centre, along the card's own axes.
fn card_light(color: vec4<f32>, look: u32, frame: f32, offset: vec2<f32>, extent: vec2<f32>) -> vec4<f32> {
    let overlap = saturate(0.5 * extent - abs(offset) + 0.5);
    let cover = select(1.0, overlap.x * overlap.y, (look & SOFT) != 0u);
    let texel = card_texel(look, frame, offset / extent + 0.5, extent);
    return tinted(texel, color, (look & IS_PREMULTIPLIED) != 0u) * cover;
}

fn own_offset(sprite: Sprite, pixel: vec2<f32>) -> vec2<f32> {
    let offset = pixel - sprite.center;
    return vec2(dot(offset, sprite.axis), dot(offset, vec2(-sprite.axis.y, sprite.axis.x)));
}

struct CardCorner {
    @builtin(position) position: vec4<f32>,
    // Its offset from the centre, and the card's extent.
    @location(0) offset_and_extent: vec4<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    // The look, and the bits of the frame.
    @location(2) @interpolate(flat, either) look: vec2<u32>,
}

// A soft card is its own rectangle, half a pixel larger all round. Any other is its pixels.
fn card_corner(sprite: Sprite, vertex: u32) -> CardCorner {
    let reach = vec2(f32(vertex & 1u), f32((vertex >> 1u) & 1u));
    let pixels = covered_pixels(sprite);
    let own = (reach - 0.5) * (sprite.extent + 1.0);
    let turned = sprite.center + own.x * sprite.axis + own.y * vec2(-sprite.axis.y, sprite.axis.x);
    let pixel = select(pixels.xy + reach * (pixels.zw - pixels.xy), turned, (sprite.look & SOFT) != 0u);
    let shown = select(vec3(0.0), to_clip(pixel, sprite.depth), sprite.visible);
    let look = vec2(sprite.look, bitcast<u32>(sprite.frame));
    return CardCorner(vec4(shown, 1.0), vec4(own_offset(sprite, pixel), sprite.extent), sprite.color, look);
}

fn card_pixel(corner: CardCorner) -> vec4<f32> {
    let place = corner.offset_and_extent;
    let light = card_light(corner.color, corner.look.x, bitcast<f32>(corner.look.y), place.xy, place.zw);
    return light * clearance(corner.position.xy - camera.origin, corner.position.z);
}
