// Fills the bloom's finest level. A texel is the mean of the pixels under it, each by the area that
// they share, which keeps the light at any ratio of sizes.

import package::common::full_screen::{Varyings, viewport_vertex};
import super::viewport::{bilinear, overflowed, post, source};

// Leaves room for the rounding of later levels, where one infinity would spoil the whole glow.
const BRIGHTEST = 60000.0;

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    let size = vec2<f32>(textureDimensions(source));
    let span = size / post.glow_size;
    let low = floor(in.position.xy) * span;
    let high = min(low + span, size);
    var pixel = floor(low);
    var sum = vec3(0.0);
    loop {
        // Never below 0, because lavapipe 22 adds a turn for lanes that have left the loop.
        let edges = clamp(pixel.xyxy + vec4(0.0, 0.0, 2.0, 2.0), low.xyxy, high.xyxy);
        let area = edges.zw - edges.xy;
        // One filtered sample weighs a block of four pixels.
        let beyond_first = max(edges.zw - (pixel + 1.0), vec2(0.0)) / max(area, vec2(1e-9));
        let light = textureSampleLevel(source, bilinear, (pixel + 0.5 + beyond_first) / size, 0.0).rgb;
        let finite = select(clamp(light, vec3(0.0), vec3(BRIGHTEST)), vec3(BRIGHTEST), overflowed(light));
        sum += finite * (area.x * area.y);
        pixel = select(vec2(floor(low.x), pixel.y + 2.0), vec2(pixel.x + 2.0, pixel.y), pixel.x + 2.0 < high.x);
        if pixel.y >= high.y {
            break;
        }
    }
    return vec4(sum / (span.x * span.y), 1.0);
}
