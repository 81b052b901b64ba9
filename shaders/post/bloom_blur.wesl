// Takes a level of the bloom to half or twice its size. Four bilinear taps make a binomial filter
// that gives every texel the same weight in all, and clamping folds light back in at the edges.

import package::common::full_screen::{Varyings, viewport_vertex};
import super::viewport::{bilinear, source};

override DOWN: bool;

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32) -> Varyings {
    return viewport_vertex(vertex);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    let reach = select(0.5, 0.75, DOWN) / vec2<f32>(textureDimensions(source));
    let taps = in.uv.xyxy + vec4(-reach, reach);
    return 0.25 * textureSampleLevel(source, bilinear, taps.xy, 0.0)
        + 0.25 * textureSampleLevel(source, bilinear, taps.zy, 0.0)
        + 0.25 * textureSampleLevel(source, bilinear, taps.xw, 0.0)
        + 0.25 * textureSampleLevel(source, bilinear, taps.zw, 0.0);
}
