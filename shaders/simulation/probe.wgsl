// What a field knows of a particle. Users' forces take it too, so its members are promised.
struct Probe {
    // From the field's centre.
    position: vec3<f32>,
    velocity: vec3<f32>,
    // Seconds.
    age: f32,
    life: f32,
    time: f32,
    // Four numbers from 0 to 1 that are the particle's own.
    random: vec4<f32>,
}
