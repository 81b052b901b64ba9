// Motes' particles, as a snapshot holds them.

struct MotesParticle {
    // In world space.
    position: vec3<f32>,
    // In its emitter's size unit, after the curve. Pixels are those at clip-space w = 1.
    size: f32,
    velocity: vec3<f32>,
    // The other fields mean nothing unless it is alive.
    alive: bool,
    // sRGB with straight alpha, which includes the fade.
    color: vec4<f32>,
    // The low word, then the high one.
    id: vec2<u32>,
    // Seconds.
    age: f32,
    life: f32,
    // The low 31 bits of its instance's number.
    instance: u32,
}

struct MotesSample {
    position: vec3<f32>,
    size: f32,
    velocity: vec3<f32>,
    alive: u32,
    color: vec4<f32>,
    id: vec2<u32>,
    age: f32,
    life: f32,
}

@group(MOTES_GROUP) @binding(0) var<storage, read> motes_samples: array<MotesSample>;
@group(MOTES_GROUP) @binding(1) var<uniform> motes_sample_count: vec4<u32>;

// The number of particles in the bound part, dead ones included.
fn motes_count() -> u32 {
    return motes_sample_count.x;
}

// The particle at `index`, in paint order. Beyond the count, none is alive.
fn motes_particle(index: u32) -> MotesParticle {
    let stored = motes_samples[min(index, motes_count() - 1u)];
    let alive = ((stored.alive & 1u) == 1u) & (index < motes_count());
    return MotesParticle(
        stored.position, stored.size, stored.velocity, alive, stored.color, stored.id, stored.age,
        stored.life, stored.alive >> 1u,
    );
}
