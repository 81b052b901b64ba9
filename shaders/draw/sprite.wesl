// The light of a billboard's pixels.
//
// All that is the same over a billboard is worked out once, as its brush. A pixel then takes one
// sample and two products.

import super::billboard::{ADDS, BLENDS_FRAMES, GOES_ROUND, IS_PREMULTIPLIED, MIPMAPS, SPRITE_SHIFT, frames_of};
import super::camera::STAGE_GROUP;
import super::color::{LINEAR, decode};
import super::records::FLIPBOOK;

// The number of sprites in use, and what holds for all of them: they are opaque white, so need no
// sample; or they are white, and differ in alpha alone.
override SPRITES: u32;
override BLANK: bool;
override WHITE: bool;
// What holds for some.
override PREMULTIPLIED: bool;
override HAS_MIPMAPS: bool;
// The first texture holds every sprite's stamps; see `src/gpu/sprites/stamps.rs`.
override STAMPED: bool;
// The billboards are so small that the nearest texel of a stamp will do.
override NEAREST: bool;
// A bit for each sprite that is the built-in glow, where light may be so bright that the steps of
// its 8 bits would show. At its texture's size and above, it is then drawn from its formula.
override GLOWS: u32;

// A bit of a brush's style.
const BY_FORMULA = 0x80000000u;

const SPRITE_GROUP = STAGE_GROUP + 1u;
const STAMPS_IN_AN_OCTAVE = 16u;
const STAMP_ROWS = 512u;
const STAMP_SHEET = vec2(2064.0, f32(SPRITES * STAMP_ROWS));

struct SpriteSizes {
    // For each sprite, the shares of its sides that hold all its light, and its size in texels.
    sprites: array<vec4<f32>, 8>,
}

@group(SPRITE_GROUP) @binding(0) var<uniform> sizes: SpriteSizes;
@group(SPRITE_GROUP) @binding(1) var sprite_sampler: sampler;
@group(SPRITE_GROUP) @binding(2) var sprite_0: texture_2d<f32>;
@group(SPRITE_GROUP) @binding(3) var sprite_1: texture_2d<f32>;
@group(SPRITE_GROUP) @binding(4) var sprite_2: texture_2d<f32>;
@group(SPRITE_GROUP) @binding(5) var sprite_3: texture_2d<f32>;
@group(SPRITE_GROUP) @binding(6) var sprite_4: texture_2d<f32>;
@group(SPRITE_GROUP) @binding(7) var sprite_5: texture_2d<f32>;
@group(SPRITE_GROUP) @binding(8) var sprite_6: texture_2d<f32>;
@group(SPRITE_GROUP) @binding(9) var sprite_7: texture_2d<f32>;

struct Brush {
    // Multiplied by its alpha. One that adds its light has none, so one blend serves all.
    color: vec4<f32>,
    // A stamp's middle texel in 12 bits each and the texels across it in 8, or the bits of a level of detail.
    source: u32,
    style: u32,
    frame: f32,
}

fn sprite_number(style: u32) -> u32 {
    return select(0u, (style >> SPRITE_SHIFT) & 7u, SPRITES > 1u);
}

fn grid_of(style: u32) -> vec2<u32> {
    return select(vec2(1u), ((vec2(style) >> vec2(9u, 14u)) & vec2(31u)) + 1u, FLIPBOOK);
}

fn texels_of(style: u32) -> vec2<f32> {
    return sizes.sprites[sprite_number(style)].zw / vec2<f32>(grid_of(style));
}

fn level_of_detail(style: u32, extent: vec2<f32>) -> f32 {
    if !HAS_MIPMAPS & !STAMPED {
        return 0.0;
    }
    let shrink = texels_of(style) / extent;
    var lod = max(log2(max(shrink.x, shrink.y)), 0.0);
    if FLIPBOOK {
        // Frames are told apart down to two texels or, if they halve evenly, down to one.
        let bits = bitcast<vec2<u32>>(texels_of(style));
        let deepest = vec2<f32>(bits >> vec2(23u)) - select(vec2(128.0), vec2(127.0), (bits << vec2(9u)) == vec2(0u));
        let limits = select(max(deepest, vec2(0.0)), vec2(lod), grid_of(style) == vec2(1u));
        lod = min(lod, min(limits.x, limits.y));
    }
    return select(0.0, lod, (style & MIPMAPS) != 0u);
}

fn is_by_formula(style: u32, extent: vec2<f32>) -> bool {
    return (((GLOWS >> sprite_number(style)) & 1u) == 1u) & all(extent >= texels_of(style));
}

// The sides outside which the sprite has no light, with what its filter spreads.
fn trimmed_extent(color: vec4<f32>, style: u32, extent: vec2<f32>) -> vec2<f32> {
    var spread = select(0.0, 6.0 / min(extent.x, extent.y), level_of_detail(style, extent) > 0.0);
    if GLOWS != 0u {
        // The formula reaches a little farther than the texture, which only a bright one shows.
        spread += f32(is_by_formula(style, extent) & any(color.rgb * color.a > vec3(0.25)));
    }
    return extent * (sizes.sprites[sprite_number(style)].xy + spread);
}

fn brush_of(color: vec4<f32>, own_style: u32, frame: f32, extent: vec2<f32>) -> Brush {
    var style = own_style;
    if GLOWS != 0u {
        style |= select(0u, BY_FORMULA, is_by_formula(style, extent));
    }
    let premultiplied = vec4(color.rgb * color.a, select(color.a, 0.0, (style & ADDS) != 0u));
    if BLANK {
        return Brush(premultiplied, 0u, style, frame);
    }
    let lod = level_of_detail(style, extent);
    if !STAMPED {
        return Brush(premultiplied, bitcast<u32>(lod), style, frame);
    }
    let stamp = u32(i32(lod * f32(STAMPS_IN_AN_OCTAVE) + 0.5));
    // Every sprite's octaves lie where those of the same size would for one of 64 texels.
    let octave = stamp / STAMPS_IN_AN_OCTAVE + 6u - firstLeadingBit(u32(i32(texels_of(style).x)));
    let across = min(512u >> octave, 128u);
    let left = stamp % STAMPS_IN_AN_OCTAVE * (across + 1u);
    let top = sprite_number(style) * STAMP_ROWS + octave + select(512u - 2u * across, 128u * octave, octave < 2u);
    return Brush(premultiplied, (left + across / 2u) | ((top + across / 2u) << 12u) | (across << 24u), style, frame);
}

fn sprite_texel(number: u32, uv: vec2<f32>, lod: f32) -> vec4<f32> {
    if (SPRITES > 1u) & (number == 1u) { return textureSampleLevel(sprite_1, sprite_sampler, uv, lod); }
    if (SPRITES > 2u) & (number == 2u) { return textureSampleLevel(sprite_2, sprite_sampler, uv, lod); }
    if (SPRITES > 3u) & (number == 3u) { return textureSampleLevel(sprite_3, sprite_sampler, uv, lod); }
    if (SPRITES > 4u) & (number == 4u) { return textureSampleLevel(sprite_4, sprite_sampler, uv, lod); }
    if (SPRITES > 5u) & (number == 5u) { return textureSampleLevel(sprite_5, sprite_sampler, uv, lod); }
    if (SPRITES > 6u) & (number == 6u) { return textureSampleLevel(sprite_6, sprite_sampler, uv, lod); }
    if (SPRITES > 7u) & (number == 7u) { return textureSampleLevel(sprite_7, sprite_sampler, uv, lod); }
    return textureSampleLevel(sprite_0, sprite_sampler, uv, lod);
}

// Where `uv` of a frame lies on the sheet, kept among that frame's own texels at both levels that
// the filter reads. A texel is the frame's that holds its middle.
fn on_sheet(frame: u32, uv: vec2<f32>, lod: f32, style: u32) -> vec2<f32> {
    let grid = vec2<f32>(grid_of(style)).xyxy;
    let row = floor((f32(frame) + 0.5) / grid.x);
    let corner = vec2(f32(frame) - row * grid.x, row).xyxy;
    let levels = vec2<u32>(vec2(floor(lod), ceil(lod))).xxyy;
    let texels = vec4<f32>(max(vec2<u32>(sizes.sprites[sprite_number(style)].zw).xyxy >> levels, vec4(1u)));
    let first = (floor((corner * texels - 0.25) / grid + 0.5) + 0.5) / texels;
    let last = (floor(((corner + 1.0) * texels - 0.25) / grid + 0.5) - 0.5) / texels;
    return min(max((corner.xy + uv) / grid.xy, max(first.xy, first.zw)), min(last.xy, last.zw));
}

fn flipbook_texel(brush: Brush, uv: vec2<f32>, lod: f32) -> vec4<f32> {
    let style = brush.style;
    let frames = frames_of(style);
    let first = min(u32(brush.frame), frames - 1u);
    let second = select(min(first + 1u, frames - 1u), (first + 1u) % frames, (style & GOES_ROUND) != 0u);
    let share = select(0.0, saturate(brush.frame - f32(first)), (style & BLENDS_FRAMES) != 0u);
    let number = sprite_number(style);
    let a = sprite_texel(number, on_sheet(first, uv, lod, style), lod);
    let b = sprite_texel(number, on_sheet(second, uv, lod, style), lod);
    // A colour counts as far as it is opaque.
    let alpha = mix(a.a, b.a, share);
    let is_weighted = ((style & IS_PREMULTIPLIED) == 0u) & (alpha > 0.0);
    return vec4(mix(a.rgb, b.rgb, select(share, share * b.a / max(alpha, 1e-20), is_weighted)), alpha);
}

// `offset` runs from -0.5 to 0.5 across the sprite.
fn stored_texel(brush: Brush, offset: vec2<f32>) -> vec4<f32> {
    if STAMPED {
        let stamp = vec3<f32>(vec3<i32>((vec3(brush.source) >> vec3(0u, 12u, 24u)) & vec3(0xfffu)));
        let at = stamp.xy + 0.5 + clamp(offset, vec2(-0.5), vec2(0.5)) * stamp.z;
        if NEAREST {
            return textureLoad(sprite_0, vec2<i32>(at), 0);
        }
        return textureSampleLevel(sprite_0, sprite_sampler, at * (1.0 / STAMP_SHEET), 0.0);
    }
    let lod = select(0.0, bitcast<f32>(brush.source), HAS_MIPMAPS);
    if FLIPBOOK {
        return flipbook_texel(brush, offset + 0.5, lod);
    }
    return sprite_texel(sprite_number(brush.style), offset + 0.5, lod);
}

fn texel_at(brush: Brush, offset: vec2<f32>) -> vec4<f32> {
    var texel = stored_texel(brush, offset);
    if GLOWS != 0u {
        // That of `Sprite::glow`.
        let falloff = max(1.0 - 4.2 * dot(offset, offset), 0.0);
        texel.a = select(texel.a, falloff * falloff * falloff, (brush.style & BY_FORMULA) != 0u);
    }
    return texel;
}

// The light at an `offset`, of which a share `cover` shows.
fn light_at(brush: Brush, offset: vec2<f32>, cover: f32) -> vec4<f32> {
    if BLANK {
        return brush.color * cover;
    }
    let texel = texel_at(brush, offset);
    if WHITE {
        return brush.color * (texel.a * cover);
    }
    let is_premultiplied = PREMULTIPLIED & ((brush.style & IS_PREMULTIPLIED) != 0u);
    var color = texel.rgb;
    if LINEAR {
        // The curve applies to a colour before it is multiplied by its alpha.
        let largest = max(max(texel.r, texel.g), max(texel.b, max(texel.a, 1e-6)));
        let weight = select(1.0, largest, is_premultiplied);
        color = decode(color / weight) * weight;
    }
    return brush.color * vec4(color * select(texel.a, 1.0, is_premultiplied), texel.a) * cover;
}

// The share of a pixel that lies within `reach` of the middle, less half a pixel.
fn overlap(from_middle: vec2<f32>, reach: vec2<f32>) -> f32 {
    let sides = saturate(reach - abs(from_middle));
    return sides.x * sides.y;
}
