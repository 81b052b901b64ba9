// Unsigned 64-bit integers, for ids and nanoseconds. WGSL has none of its own.

// The low word, then the high one.
alias Wide = vec2<u32>;

fn wide_add(a: Wide, b: Wide) -> Wide {
    let low = a.x + b.x;
    return Wide(low, a.y + b.y + u32(low < a.x));
}

fn wide_sub(a: Wide, b: Wide) -> Wide {
    return Wide(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn wide_less(a: Wide, b: Wide) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn wide_product(a: u32, b: u32) -> Wide {
    let a_halves = vec2(a & 0xffffu, a >> 16u);
    let b_halves = vec2(b & 0xffffu, b >> 16u);
    let first = a_halves.y * b_halves.x + ((a_halves.x * b_halves.x) >> 16u);
    let second = a_halves.x * b_halves.y + (first & 0xffffu);
    return Wide(a * b, a_halves.y * b_halves.y + (first >> 16u) + (second >> 16u));
}

// a × b + c, which always fits.
fn wide_multiply_add(a: u32, b: u32, c: u32) -> Wide {
    return wide_add(wide_product(a, b), Wide(c, 0u));
}

fn wide_saturate(a: Wide) -> u32 {
    return select(a.x, 0xffffffffu, a.y != 0u);
}

fn seconds(nanos: Wide) -> f32 {
    return f32(nanos.y) * 4.294967296 + f32(nanos.x) * 1e-9;
}
