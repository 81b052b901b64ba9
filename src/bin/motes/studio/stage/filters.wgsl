// Pictures that are made from other pictures.

@group(0) @binding(0) var first: texture_2d<f32>;
@group(0) @binding(1) var second: texture_2d<f32>;

@vertex
fn vs_main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn brightest(color: vec3<f32>) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Grey where equal, blue within 4/255, red beyond.
@fragment
fn fs_difference(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let color = textureLoad(first, vec2<u32>(at.xy), 0).rgb;
    let steps = round(255.0 * brightest(abs(color - textureLoad(second, vec2<u32>(at.xy), 0).rgb)));
    if steps > 4.0 {
        return vec4(1.0, 0.0, 0.0, 1.0);
    } else if steps > 0.0 {
        return vec4(0.0, 0.4, 1.0, 1.0);
    }
    return vec4(vec3(0.3 * brightest(color)), 1.0);
}

// Each doubling of the count in `first` has the colour of a texel of `second`.
@fragment
fn fs_heat(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let count = u32(round(255.0 * textureLoad(first, vec2<u32>(at.xy), 0).g));
    return textureLoad(second, vec2(32u - countLeadingZeros(count), 0u), 0);
}
