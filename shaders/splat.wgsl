// A compute rasteriser for small sprites: each adds its light to the pixels that it covers.
// Integer sums do not depend on order, so the picture repeats exactly.

// Look before adding, and leave saturated pixels alone. In a dense core, where atomics on one
// address would queue, that turns nearly all of them into reads.
override SKIP_SATURATED: bool;

@group(3) @binding(0) var<uniform> bound_band: Band;
@group(3) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;
@group(3) @binding(2) var<storage, read_write> list: array<atomic<u32>>;

// Leaves 1/4096 of the light, and keeps the logarithm finite.
const HIGHEST_ALPHA = 0.99975586;

@compute @workgroup_size(WORKGROUP_SIZE)
fn splat_places(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    camera = bound_camera;
    band = bound_band;
    let first = locate(first_place_of(thread.x));
    var large = 0u;
    var turn = 0u;
    loop {
        let place = first + turn * batch.lanes;
        let sprite = project(particle_in(min(place, run.places - 1u)));
        let shows = sprite.visible & (place < run.places);
        let is_large = sprite.side > batch.largest_splat;
        large |= u32(shows & is_large) << turn;
        var pixels = vec4<u32>(vec4<i32>(covered_pixels(sprite)));
        pixels.y = max(pixels.y, band.top);
        pixels.w = min(pixels.w, band.bottom);
        if shows & !is_large & all(pixels.xy < pixels.zw) {
            splat(sprite, pixels.xy, pixels.zw);
        }
        turn++;
        if turn == PLACES_PER_THREAD {
            break;
        }
    }
    if (large != 0u) & (band.top == 0u) {
        list_large(first_place_of(thread.x), large);
    }
}

fn light_at(sprite: Sprite, pixel: vec2<u32>) -> vec4<u32> {
    // With one channel, the resolve applies the colour.
    let color = select(sprite.color, vec4(1.0, 1.0, 1.0, sprite.color.a), CHANNELS == 1u);
    let center = vec2<f32>(pixel) + 0.5;
    var light: vec4<f32>;
    if CARDS {
        light = card_light(color, sprite.look, sprite.frame, own_offset(sprite, center), sprite.extent);
    } else {
        light = shade(color, uv_at(sprite, center));
    }
    light *= clearance(center, sprite.depth);
    if COVERS {
        let optical_depth = -log(1.0 - min(light.a, HIGHEST_ALPHA));
        let straight = select(light.rgb / max(light.a, 1e-20), vec3(1.0), CHANNELS == 1u);
        light = vec4(straight, 1.0) * max(optical_depth, light.a);
        light = min(light, vec4(127.0));
    }
    return vec4<u32>(vec4<i32>(light * UNIT + 0.5));
}

// Adds to a word, and returns the carry out of it.
fn add_to(word: u32, amount: u32, skip_from: u32) -> u32 {
    var wanted = amount != 0u;
    if SKIP_SATURATED {
        wanted &= atomicLoad(&sums[word]) < skip_from;
    }
    var before = 0u;
    if wanted {
        before = atomicAdd(&sums[word], amount);
    }
    return u32(before > ~amount);
}

fn splat(sprite: Sprite, first: vec2<u32>, end: vec2<u32>) {
    let skip_from = u32(band.saturation * UNIT);
    let flat_light = light_at(sprite, first);
    var pixel = first;
    // A carry takes a turn of the loop for itself, so that it costs nothing until there is one.
    var carries = vec4(0u);
    var carrying = false;
    loop {
        var light = flat_light;
        if !BLANK_SPRITE | OCCLUDED | CARDS {
            light = light_at(sprite, pixel);
        }
        let amounts = select(light, carries, carrying);
        let word = low_words(pixel) + select(0u, high_offset(), carrying);
        carries.x = add_to(word, amounts.x, skip_from);
        if CHANNELS > 1u {
            carries.y = add_to(word + 1u, amounts.y, skip_from);
            carries.z = add_to(word + 2u, amounts.z, skip_from);
        }
        if CHANNELS > 3u {
            carries.w = add_to(word + 3u, amounts.w, skip_from);
        }
        carrying = any(carries != vec4(0u));
        pixel.x += u32(!carrying);
        pixel = select(pixel, vec2(first.x, pixel.y + 1u), pixel.x == end.x);
        if pixel.y == end.y {
            break;
        }
    }
}

// Lists a thread's large sprites, given as a bit for each turn from `first`.
fn list_large(first: u32, turns: u32) {
    var index = atomicAdd(&list[batch.list_header + LISTED], countOneBits(turns));
    let listed = index + countOneBits(turns);
    let quads = select(listed, batch.places, listed > batch.list_capacity);
    atomicMax(&list[batch.list_header + INSTANCES], (quads - 1u) / QUADS_PER_INSTANCE + 1u);
    var left = turns;
    while (left != 0u) & (listed <= batch.list_capacity) {
        atomicStore(&list[batch.list_start + index], first + firstTrailingBit(left) * batch.lanes);
        left &= left - 1u;
        index++;
    }
}
