// Two boxes, the pillar and the floor, each as the three faces that the camera sees.

@group(0) @binding(0) var<uniform> view_projection: mat4x4<f32>;

const CENTERS = array(vec3(0.0, 1.25, 0.0), vec3(0.0, -1.0, 0.0));
const HALF_SIZES = array(vec3(0.55, 1.25, 0.55), vec3(20.0, 1.0, 20.0));
const COLORS = array(vec3(0.1, 0.14, 0.26), vec3(0.025, 0.03, 0.05));
const FACE = array(vec2(-1.0), vec2(1.0, -1.0), vec2(1.0), vec2(-1.0), vec2(1.0), vec2(-1.0, 1.0));
// Of the faces toward x, y and z.
const LIGHT = vec3(0.25, 1.0, 0.55);
const TURN = mat3x3(0.8, 0.0, 0.6, 0.0, 1.0, 0.0, -0.6, 0.0, 0.8);

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) ground: vec2<f32>,
    @location(1) color: vec3<f32>,
}

@vertex
fn vs_box(@builtin(vertex_index) vertex: u32, @builtin(instance_index) box: u32) -> Corner {
    let axis = vertex / 6u;
    var corner = vec3(1.0);
    corner[(axis + 1u) % 3u] = FACE[vertex % 6u].x;
    corner[(axis + 2u) % 3u] = FACE[vertex % 6u].y;
    let place = CENTERS[box] + corner * HALF_SIZES[box];
    return Corner(view_projection * vec4(TURN * place, 1.0), place.xz, COLORS[box] * LIGHT[axis]);
}

@fragment
fn fs_box(corner: Corner) -> @location(0) vec4<f32> {
    let dusk = exp(-0.04 * dot(corner.ground, corner.ground));
    return vec4(corner.color * dusk, 1.0);
}
