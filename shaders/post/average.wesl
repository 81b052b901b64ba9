// The mean of a picture's samples. Sums go back and forth between two f32 textures, since not every
// device can blend into one.

// Divide the sum, and add nothing.
override MEAN: bool;

@group(0) @binding(0) var drawn: texture_2d<f32>;
@group(0) @binding(1) var sums: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // The samples in `sums`.
    @location(0) @interpolate(flat, either) count: u32,
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) count: u32) -> Corner {
    let uv = vec2<f32>(vec2(vertex << 1u, vertex) & vec2(2u));
    return Corner(vec4(uv * 2.0 - 1.0, 0.0, 1.0), count);
}

@fragment
fn fs_main(corner: Corner) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(corner.position.xy);
    let sum = select(vec4(0.0), textureLoad(sums, pixel, 0), corner.count > 0u);
    if MEAN {
        return sum / f32(corner.count);
    }
    // By its bits, what has overflowed f16 counts as f16's largest number.
    let bits = bitcast<vec4<u32>>(textureLoad(drawn, pixel, 0)) & vec4(0x7fffffffu);
    return sum + bitcast<vec4<f32>>(min(bits, vec4(0x477fe000u)));
}
