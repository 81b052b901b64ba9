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

// a × b, which wraps.
fn wide_scale(a: Wide, b: u32) -> Wide {
    return wide_product(a.x, b) + Wide(0u, a.y * b);
}

// a - b, or 0 if b is larger.
fn wide_excess(a: Wide, b: Wide) -> Wide {
    return select(wide_sub(a, b), Wide(), wide_less(a, b));
}

fn is_negative(a: Wide) -> bool {
    return a.y >= 0x80000000u;
}

fn signed_seconds(nanos: Wide) -> f32 {
    return select(seconds(nanos), -seconds(wide_sub(Wide(), nanos)), is_negative(nanos));
}

// `time` is not negative.
fn nanoseconds(time: f32) -> Wide {
    let high = floor(time * (1.0 / 4.294967296));
    return Wide(u32(clamp((time - high * 4.294967296) * 1e9, 0.0, 4294967040.0)), u32(high));
}
