// Draws sorted cards of several emitters in one go. One premultiplied blend serves them all: a card
// that adds its light covers nothing.

override QUADS_PER_INSTANCE: u32;
// The sprites in use.
override SPRITES: u32;

@group(0) @binding(0) var<uniform> count: vec4<u32>;
@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var cards: texture_2d_array<u32>;
@group(0) @binding(3) var sprite_sampler: sampler;
@group(0) @binding(4) var sprite_0: texture_2d<f32>;
@group(0) @binding(5) var sprite_1: texture_2d<f32>;
@group(0) @binding(6) var sprite_2: texture_2d<f32>;
@group(0) @binding(7) var sprite_3: texture_2d<f32>;
@group(0) @binding(8) var sprite_4: texture_2d<f32>;
@group(0) @binding(9) var sprite_5: texture_2d<f32>;
@group(0) @binding(10) var sprite_6: texture_2d<f32>;
@group(0) @binding(11) var sprite_7: texture_2d<f32>;

fn sprite_size(number: u32) -> vec2<f32> {
    var size = textureDimensions(sprite_0);
    size = select(size, textureDimensions(sprite_1), (SPRITES > 1u) & (number == 1u));
    size = select(size, textureDimensions(sprite_2), (SPRITES > 2u) & (number == 2u));
    size = select(size, textureDimensions(sprite_3), (SPRITES > 3u) & (number == 3u));
    size = select(size, textureDimensions(sprite_4), (SPRITES > 4u) & (number == 4u));
    size = select(size, textureDimensions(sprite_5), (SPRITES > 5u) & (number == 5u));
    size = select(size, textureDimensions(sprite_6), (SPRITES > 6u) & (number == 6u));
    size = select(size, textureDimensions(sprite_7), (SPRITES > 7u) & (number == 7u));
    return vec2<f32>(size);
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

@vertex
fn sorted_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> CardCorner {
    camera = bound_camera;
    let quad = instance * QUADS_PER_INSTANCE + vertex / 4u;
    let card = order[min(quad, count.x - 1u)];
    let width = textureDimensions(cards).x;
    let at = vec2(card % width, card / width);
    let place = bitcast<vec4<f32>>(textureLoad(cards, at, 0, 0));
    let rest = textureLoad(cards, at, 2, 0);
    var sprite: Sprite;
    sprite.center = place.xy;
    sprite.extent = place.zw;
    sprite.bounds = place.zw;
    sprite.color = bitcast<vec4<f32>>(textureLoad(cards, at, 1, 0));
    sprite.depth = bitcast<f32>(rest.x);
    sprite.frame = bitcast<f32>(rest.y);
    sprite.axis = unpack2x16snorm(rest.z);
    sprite.look = rest.w;
    sprite.visible = (quad < count.x) & (place.z > 0.0);
    return card_corner(sprite, vertex);
}

@fragment
fn sorted_pixel(corner: CardCorner) -> @location(0) vec4<f32> {
    camera = bound_camera;
    let light = card_pixel(corner);
    return vec4(light.rgb, select(light.a, 0.0, (corner.look.x & ADDS) != 0u));
}
