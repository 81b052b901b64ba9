// Colours as the target blends them.

// It blends in linear light.
override LINEAR: bool;

// From sRGB.
fn decode(color: vec3<f32>) -> vec3<f32> {
    if !LINEAR {
        return color;
    }
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}
