// The reference renderer: a quad for each particle of the batch, pulled from storage.

// Paint order cannot change the picture, so places are walked as they lie in memory.
override ANY_ORDER: bool;
// The splat renderer has drawn the small sprites.
override LARGE_ONLY: bool;

@group(3) @binding(0) var<storage, read> list: array<u32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // The sprite's uv, and a position that runs from 0 to 1 across its pixels.
    @location(0) uv_and_reach: vec4<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
}

fn sprite_of_quad(quad: u32) -> Sprite {
    var place = quad;
    var is_listed = false;
    var is_wanted = true;
    if LARGE_ONLY & ANY_ORDER {
        let listed = list[batch.list_header + LISTED];
        is_listed = listed <= batch.list_capacity;
        if is_listed {
            is_wanted = quad < listed;
            place = list[batch.list_start + min(quad, listed - 1u)];
        }
    }
    let index = locate(place);
    let quads = select(run.count, run.places, ANY_ORDER);
    var sprite: Sprite;
    if ANY_ORDER {
        sprite = project(particle_in(min(index, quads - 1u)));
    } else {
        sprite = project(particle_at(min(index, quads - 1u)));
    }
    is_wanted &= !LARGE_ONLY | is_listed | (sprite.side > batch.largest_splat);
    sprite.visible &= is_wanted & (index < quads);
    return sprite;
}

@vertex
fn classic_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    load_uniforms();
    camera = bound_camera;
    let sprite = sprite_of_quad(instance * QUADS_PER_INSTANCE + vertex / 4u);
    let reach = vec2(f32(vertex & 1u), f32((vertex >> 1u) & 1u)) * (1.0 + batch.one_triangle);
    // Quads are cut to the picture, and culled ones shrunk to a point, to spare the clipper.
    // A lone triangle need only hold the centres of its pixels.
    let pixels = covered_pixels(sprite) + 7.0 / 16.0 * batch.one_triangle * vec4(1.0, 1.0, -1.0, -1.0);
    let pixel = pixels.xy + reach * (pixels.zw - pixels.xy);
    let position = to_clip(pixel, sprite.depth);
    let shown = select(vec3(0.0), position, sprite.visible & all(pixels.xy < pixels.zw));
    return Corner(vec4(shown, 1.0), vec4(uv_at(sprite, pixel), reach), sprite.color);
}

@fragment
fn classic_pixel(corner: Corner) -> @location(0) vec4<f32> {
    camera = bound_camera;
    let shown = clearance(corner.position.xy - camera.origin, corner.position.z);
    let color = shade(corner.color, corner.uv_and_reach.xy) * shown;
    return select(color, vec4(0.0), any(corner.uv_and_reach.zw > vec2(1.0)));
}

@vertex
fn cards_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> CardCorner {
    load_uniforms();
    camera = bound_camera;
    return card_corner(sprite_of_quad(instance * QUADS_PER_INSTANCE + vertex / 4u), vertex);
}

@fragment
fn cards_pixel(corner: CardCorner) -> @location(0) vec4<f32> {
    camera = bound_camera;
    return card_pixel(corner);
}
