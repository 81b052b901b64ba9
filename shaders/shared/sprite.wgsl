// Where a particle lands in the picture, with its emitter's one sprite.

override PREMULTIPLIED: bool;
override WORLD_SIZE: bool;
override TURNED: bool;
override HAS_END_ROTATION: bool;
override STRETCHED: bool;
// The sprites are more than the classic ones.
override CARDS = WORLD_SIZE | TURNED | FLIPBOOK | HAS_MIPMAPS;

@group(0) @binding(9) var sprite_texture: texture_2d<f32>;
@group(0) @binding(10) var sprite_sampler: sampler;

fn sprite_size(number: u32) -> vec2<f32> {
    return vec2<f32>(textureDimensions(sprite_texture));
}

fn sprite_texel(number: u32, uv: vec2<f32>, lod: f32) -> vec4<f32> {
    return textureSampleLevel(sprite_texture, sprite_sampler, uv, lod);
}

// The pixels of a unit of size at w = 1.
fn pixels_per_size() -> f32 {
    return select(camera.size_scale, camera.focal_length, WORLD_SIZE);
}

fn light_of(particle: Particle) -> vec4<f32> {
    return vec4(decode(particle.color.rgb) * emitter.intensity, particle.color.a);
}

fn project(particle: Particle) -> Sprite {
    let clip = camera.view_projection * vec4(particle.position, 1.0);
    let inverse_w = 1.0 / clip.w;
    let side = particle.size * pixels_per_size() * inverse_w;
    var sprite: Sprite;
    sprite.center = (clip.xy * inverse_w * vec2(0.5, -0.5) + 0.5) * camera.size;
    sprite.depth = clip.z * inverse_w;
    sprite.color = light_of(particle);
    sprite.axis = vec2(1.0, 0.0);
    sprite.extent = vec2(max(side, 1.0));
    sprite.bounds = sprite.extent;
    sprite.look = emitter.look;
    if CARDS {
        sprite = as_card(sprite, particle, clip, side);
    }
    sprite.side = max(sprite.bounds.x, sprite.bounds.y);
    let in_depth = (clip.w > 0.0) & (clip.z >= 0.0) & (clip.z <= clip.w);
    let on_screen = all(abs(2.0 * sprite.center - camera.size) < camera.size + sprite.bounds);
    sprite.visible = (particle.alive == 1u) & in_depth & on_screen;
    return sprite;
}

fn as_card(square: Sprite, particle: Particle, clip: vec4<f32>, side: f32) -> Sprite {
    var sprite = square;
    var extent = select(square.extent, vec2(side), WORLD_SIZE);
    if TURNED {
        var turns = draw(ROTATION, emitter.rotation, particle.who).x;
        if HAS_END_ROTATION {
            turns = mix(turns, draw(END_ROTATION, emitter.end_rotation, particle.who).x, particle.age / max(particle.life, 1e-9));
        }
        turns += draw(SPIN, emitter.spin, particle.who).x * particle.age;
        sprite.axis = circle(fract(turns)) * vec2(1.0, -1.0);
    }
    if STRETCHED {
        let change = camera.view_projection * vec4(particle.velocity, 0.0);
        let streak = (change.xy - clip.xy * (change.w / clip.w)) / clip.w * vec2(0.5, -0.5) * camera.size * emitter.stretch;
        let reach = length(streak);
        sprite.axis = select(sprite.axis, streak / max(reach, 1e-4), reach > 1e-4);
        extent.x += min(reach, 4.0 * (camera.size.x + camera.size.y));
    }
    // Below a pixel it grows fainter instead of smaller.
    sprite.extent = max(extent, vec2(1.0));
    sprite.color.a *= min(extent.x, 1.0) * min(extent.y, 1.0);
    let is_soft = (WORLD_SIZE | TURNED) & (extent.x > 1.0);
    sprite.axis = select(vec2(1.0, 0.0), sprite.axis, is_soft);
    sprite.look |= select(0u, SOFT, is_soft);
    let outer = sprite.extent + f32(is_soft);
    sprite.bounds = abs(sprite.axis) * outer.x + abs(sprite.axis.yx) * outer.y;
    if FLIPBOOK {
        let frames = f32(((emitter.look >> 19u) & 1023u) + 1u);
        let played = floor(shares(FIRST_FRAME, particle.who).x * emitter.flipbook_starts) + particle.age * emitter.flipbook_fps;
        let once = particle.age / max(particle.life, 1e-9) * frames;
        sprite.frame = select(once, played - frames * floor(played / frames), (emitter.look & GOES_ROUND) != 0u);
    }
    return sprite;
}

fn uv_at(sprite: Sprite, pixel: vec2<f32>) -> vec2<f32> {
    return (pixel - sprite.center) / sprite.side + 0.5;
}

// A classic sprite's pixel, multiplied by its alpha.
fn shade(color: vec4<f32>, uv: vec2<f32>) -> vec4<f32> {
    var texel = vec4(1.0);
    if !BLANK_SPRITE {
        texel = sprite_texel(0u, uv, 0.0);
    }
    return tinted(texel, color, PREMULTIPLIED);
}
