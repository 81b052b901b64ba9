// Fills the bloom's finest level. A texel is the mean of the pixels under it, each by the area that
// they share, which keeps the light at any ratio of sizes.

import super::viewport::{Corner, overflowed, post, source, viewport_corner};

// Leaves room for the rounding of later levels, where one infinity would spoil the whole glow.
const BRIGHTEST = 60000.0;

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32) -> Corner {
    return viewport_corner(vertex);
}

@fragment
fn fs_main(corner: Corner) -> @location(0) vec4<f32> {
    let size = vec2<f32>(textureDimensions(source));
    let span = size / post.glow_size;
    let low = floor(corner.position.xy) * span;
    let high = min(low + span, size);
    var pixel = floor(low);
    var sum = vec3(0.0);
    loop {
        let light = textureLoad(source, vec2<i32>(pixel), 0).rgb;
        let finite = select(clamp(light, vec3(0.0), vec3(BRIGHTEST)), vec3(BRIGHTEST), overflowed(light));
        // Never below 0, because lavapipe 22 adds a turn for lanes that have left the loop.
        let overlap = saturate(min(pixel + 1.0, high) - max(pixel, low));
        sum += finite * (overlap.x * overlap.y);
        pixel = select(vec2(floor(low.x), pixel.y + 1.0), vec2(pixel.x + 1.0, pixel.y), pixel.x + 1.0 < high.x);
        if pixel.y >= high.y {
            break;
        }
    }
    return vec4(sum / (span.x * span.y), 1.0);
}
