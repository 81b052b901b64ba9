// What the fields add up to. The scene's own `pull_of_fields` calls those that it has.

// dv/dt = acceleration - drag × v
struct Pull {
    acceleration: vec3<f32>,
    drag: f32,
}
