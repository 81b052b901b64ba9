// One triangle that covers the viewport.

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Unlike the built-in position, this does not depend on where the viewport is.
    @location(0) uv: vec2<f32>,
}

fn viewport_vertex(vertex: u32) -> Varyings {
    let uv = vec2<f32>(vec2(vertex << 1u, vertex) & vec2(2u));
    return Varyings(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}
