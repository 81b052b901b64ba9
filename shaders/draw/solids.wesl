// The layer in which a view draws props and meshes when it needs their depth: `seed` starts that depth as the
// host's, and `composite` lays their colours into the host's pass.

@group(0) @binding(0) var source: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Unlike the built-in position, this does not depend on where the viewport is.
    @location(0) uv: vec2<f32>,
}

fn corner_of_viewport(vertex: u32) -> Varyings {
    let uv = vec2<f32>(vec2(vertex << 1u, vertex) & vec2(2u));
    return Varyings(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

fn texel_under(in: Varyings) -> vec4<f32> {
    return textureLoad(source, vec2<i32>(in.uv * vec2<f32>(textureDimensions(source))), 0);
}

struct Seeded {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vs_seed(@builtin(vertex_index) vertex: u32) -> Varyings {
    return corner_of_viewport(vertex);
}

@fragment
fn fs_seed(in: Varyings) -> Seeded {
    return Seeded(vec4(0.0), texel_under(in).x);
}

@vertex
fn vs_composite(@builtin(vertex_index) vertex: u32) -> Varyings {
    return corner_of_viewport(vertex);
}

@fragment
fn fs_composite(in: Varyings) -> @location(0) vec4<f32> {
    return texel_under(in);
}
