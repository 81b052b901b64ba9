// What a user's shading is told of a pixel.

struct Fragment {
    // What would be drawn: linear light with straight alpha.
    color: vec4<f32>,
    // From the top left of the sprite or the texture.
    uv: vec2<f32>,
    // In the world. The directions have a length of 1.
    position: vec3<f32>,
    normal: vec3<f32>,
    to_eye: vec3<f32>,
    // Seconds.
    age: f32,
    life: f32,
    time: f32,
    // From 0 to 1, and the same over a particle's life.
    random: vec4<f32>,
}
