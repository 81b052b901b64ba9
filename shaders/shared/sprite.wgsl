// The point-sprite model: where a particle lands in the picture, and the colour of its pixels.

// The sprite is opaque white, so it need not be sampled.
override BLANK_SPRITE: bool;
override PREMULTIPLIED: bool;
// The target blends in linear light.
override LINEAR: bool;

// Edges snap to this fraction of a pixel, as the classic point sprites' did in the rasteriser.
const SUBPIXELS = 256.0;

struct Sprite {
    // In pixels from the picture's top left.
    center: vec2<f32>,
    side: f32,
    depth: f32,
    color: vec4<f32>,
    visible: bool,
}

@group(0) @binding(6) var sprite_texture: texture_2d<f32>;
@group(0) @binding(7) var sprite_sampler: sampler;

// From sRGB to the values that the target blends.
fn decode(color: vec3<f32>) -> vec3<f32> {
    if !LINEAR {
        return color;
    }
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

fn project(particle: Particle) -> Sprite {
    let clip = camera.view_projection * vec4(particle.position, 1.0);
    let inverse_w = 1.0 / clip.w;
    var sprite: Sprite;
    sprite.center = (clip.xy * inverse_w * vec2(0.5, -0.5) + 0.5) * camera.size;
    sprite.side = max(particle.size * camera.size_scale * inverse_w, 1.0);
    sprite.depth = clip.z * inverse_w;
    sprite.color = vec4(decode(particle.color.rgb), particle.color.a);
    let in_depth = (clip.w > 0.0) & (clip.z >= 0.0) & (clip.z <= clip.w);
    let on_screen = all(abs(2.0 * sprite.center - camera.size) < camera.size + sprite.side);
    sprite.visible = (particle.alive == 1u) & in_depth & on_screen;
    return sprite;
}

// The pixels whose centres lie inside a sprite: left, top, and one past right and bottom.
// Both renderers take their coverage from here, so they agree on every GPU.
fn covered_pixels(sprite: Sprite) -> vec4<f32> {
    let edges = sprite.center.xyxy + vec4(-0.5, -0.5, 0.5, 0.5) * sprite.side;
    let snapped = round(edges * SUBPIXELS) * (1.0 / SUBPIXELS);
    return clamp(ceil(snapped - 0.5), vec4(0.0), camera.size.xyxy);
}

fn uv_at(sprite: Sprite, pixel: vec2<f32>) -> vec2<f32> {
    return (pixel - sprite.center) / sprite.side + 0.5;
}

// A pixel's colour, multiplied by its alpha.
fn shade(color: vec4<f32>, uv: vec2<f32>) -> vec4<f32> {
    var texel = vec4(1.0);
    if !BLANK_SPRITE {
        texel = textureSampleLevel(sprite_texture, sprite_sampler, uv, 0.0);
        if LINEAR {
            // The curve applies to a colour before it is multiplied by its alpha.
            let largest = max(max(texel.r, texel.g), max(texel.b, max(texel.a, 1e-6)));
            let weight = select(1.0, largest, PREMULTIPLIED);
            texel = vec4(decode(texel.rgb / weight) * weight, texel.a);
        }
    }
    let alpha = texel.a * color.a;
    return vec4(texel.rgb * color.rgb * select(alpha, color.a, PREMULTIPLIED), alpha);
}
