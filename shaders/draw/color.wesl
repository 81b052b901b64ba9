// Colours as the target blends them.

// It blends in linear light.
override LINEAR: bool;

fn srgb_to_linear(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

// From sRGB.
fn decode(color: vec3<f32>) -> vec3<f32> {
    if !LINEAR {
        return color;
    }
    return srgb_to_linear(color);
}

fn blended_to_linear(color: vec3<f32>) -> vec3<f32> {
    if LINEAR {
        return color;
    }
    return srgb_to_linear(color);
}

// A target of display values holds nothing above white.
fn linear_to_blended(light: vec3<f32>) -> vec3<f32> {
    if LINEAR {
        return light;
    }
    return select(1.055 * pow(saturate(light), vec3(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3(0.0031308));
}
