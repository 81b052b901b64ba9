// A ribbon behind each particle, through the places that its slot's ring remembers.
//
// Node 0 is the particle, and the others are the ring's points from the newest. Quad n of a
// particle joins nodes n and n + 1.

struct Edge {
    @builtin(position) position: vec4<f32>,
    // Pixels from the ribbon's middle, and its width.
    @location(0) across: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) @interpolate(flat, either) look: vec2<u32>,
}

fn interval() -> f32 {
    return f32(emitter.trail_apart) / f32(emitter.tick_rate);
}

// A node's position, and how many seconds ago the particle was there.
fn node(particle: Particle, index: u32) -> vec4<f32> {
    let center = stored_node(particle, index);
    if !uses(ORBITS) {
        return center;
    }
    return center + vec4(swing_at(particle.who, particle.age - center.w, particle.life).position, 0.0);
}

// The same, without the orbit.
fn stored_node(particle: Particle, index: u32) -> vec4<f32> {
    let point = (run.trail_newest + trail_points - (max(index, 1u) - 1u)) % trail_points;
    let ago = run.trail_since + (f32(index) - 1.0) * interval();
    let stored = vec4(bitcast<vec3<f32>>(velocities[particle.slot * stride() + RING + point].xyz), ago);
    // Points from before the birth are another particle's.
    let past = select(stored, vec4(particle.origin, particle.age), ago + 1e-4 > particle.age);
    let unwrapped = vec4(past.xyz - wraps_in(past.xyz - particle.position), past.w);
    return select(unwrapped, vec4(particle.position, 0.0), index == 0u);
}

fn clip_of(position: vec3<f32>) -> vec4<f32> {
    return camera.view_projection * vec4(to_world(position), 1.0);
}

@vertex
fn trail_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Edge {
    load_uniforms();
    camera = bound_camera;
    let quad = instance * QUADS_PER_INSTANCE + vertex / 4u;
    let index = locate(quad / trail_points);
    let particle = simulated_particle(min(index, run.count - 1u));

    // Nodes beyond the trail's end all lie at that end.
    let reach = min(emitter.trail_length, particle.age);
    let last = min(u32(max(ceil((reach - run.trail_since) / interval()), 0.0)) + 1u, trail_points);
    let wanted = quad % trail_points + ((vertex >> 1u) & 1u);
    let middle = clamp(wanted, 1u, last);
    let newer = node(particle, middle - 1u);
    let here = node(particle, middle);
    let share = select(saturate((reach - newer.w) / max(here.w - newer.w, 1e-9)), 0.0, wanted == 0u);
    let at = mix(newer, here, share);

    // The direction on screen, which holds behind the eye too.
    let start = clip_of(newer.xyz);
    let end = clip_of(node(particle, min(middle + 1u, last)).xyz);
    let along = (end.xy * start.w - start.xy * end.w) * camera.size;
    let side = with_length(vec3(-along.y, along.x, 0.0), f32(vertex & 1u) * 2.0 - 1.0).xy;

    let clip = clip_of(at.xyz);
    let left = 1.0 - at.w / emitter.trail_length;
    let w = max(clip.w, 1e-9);
    let width = particle.size * emitter.trail_width * left * pixels_per_size() / w;
    let half = 0.5 * max(width, 1.0) + 0.5;
    let position = vec4(clip.xy + side * (2.0 * half * w) / camera.size, clip.zw);
    let shown = select(vec4(0.0, 0.0, 0.0, 1.0), position, (particle.alive == 1u) & (index < run.count));
    let color = light_of(particle) * vec4(1.0, 1.0, 1.0, left * min(width, 1.0));
    let across = vec2(select(-half, half, (vertex & 1u) == 1u), max(width, 1.0));
    return Edge(shown, across, color, vec2(emitter.look | SOFT, bitcast<u32>(project(particle).frame)));
}

// The ribbon is the sprite's middle column, drawn out.
@fragment
fn trail_pixel(edge: Edge) -> @location(0) vec4<f32> {
    camera = bound_camera;
    return card_pixel(CardCorner(edge.position, vec4(0.0, edge.across.x, edge.across.yy), edge.color, edge.look));
}
