// Turns the batch's particles into cards, each with a key that sorts it far to near.

// They are not in paint order yet, so each card also holds the keys that `rekey.wgsl` hands out.
override BY_BIRTH: bool;

@group(3) @binding(0) var cards: texture_storage_2d_array<rgba32uint, write>;
@group(3) @binding(1) var<storage, read_write> keys: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_batch(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    camera = bound_camera;
    let index = locate(thread.x);
    if index >= run.count {
        return;
    }
    let particle = particle_at(index);
    let sprite = project(particle);
    // The bits of a float sort as it does, once the negative ones are turned round.
    let distance = dot(camera.depth_axis, vec4(particle.position, 1.0));
    let bits = select(bitcast<u32>(distance), 0u, distance == 0.0);
    let rising = select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
    let card = run.first_sample + index;
    let depth_key = select(0xffffffffu, ~rising, sprite.visible);
    keys[card] = depth_key;

    let width = textureDimensions(cards).x;
    let at = vec2(card % width, card / width);
    let extent = select(vec2(0.0), sprite.extent, sprite.visible);
    textureStore(cards, at, 0, bitcast<vec4<u32>>(vec4(sprite.center, extent)));
    textureStore(cards, at, 1, bitcast<vec4<u32>>(sprite.color));
    textureStore(cards, at, 2, vec4(bitcast<vec2<u32>>(vec2(sprite.depth, sprite.frame)), pack2x16snorm(sprite.axis), sprite.look));
    if BY_BIRTH {
        // A child's age has 40 bits.
        let youth = ~particle.exact_age;
        textureStore(cards, at, 3, vec4(youth.x, (run.instance << 8u) | (youth.y & 0xffu), depth_key, 0u));
    }
}
