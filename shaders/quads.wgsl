// The reference renderer: a quad for each birth of the run, pulled from storage in paint order.

// An instance is many quads, because GPUs schedule tiny instances poorly.
override QUADS_PER_INSTANCE: u32;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
}

@vertex
fn quad_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    let index = instance * QUADS_PER_INSTANCE + vertex / 4u;
    let sprite = project(particle_at(min(index, run.count - 1u)));
    let corner = vec2(f32(vertex & 1u), f32((vertex >> 1u) & 1u));
    // Cut to the picture here, so that a huge sprite loses no precision in the clipper.
    let pixel = clamp(sprite.center + (corner - 0.5) * sprite.side, vec2(0.0), camera.size);
    let position = vec4(pixel / camera.size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), sprite.depth, 1.0);
    let hidden = vec4(2.0, 2.0, 2.0, 1.0);
    let uv = (pixel - sprite.center) / sprite.side + 0.5;
    return Corner(select(hidden, position, sprite.visible & (index < run.count)), uv, sprite.color);
}

@fragment
fn quad_pixel(corner: Corner) -> @location(0) vec4<f32> {
    return shade(corner.color, corner.uv);
}
