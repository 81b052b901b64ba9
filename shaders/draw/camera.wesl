// The view: its matrices, and how the host's finished depth hides particles.

// There is a finished depth texture: the host's, or the view's own of props and meshes.
override OCCLUDED: bool;
// The stage reads the particles themselves, which take the first two bind groups, and not records.
override READS_PARTICLES: bool;

const STAGE_GROUP = select(0u, 2u, READS_PARTICLES);

struct Camera {
    view_projection: mat4x4<f32>,
    // The rows of the inverse projection that give z and w in view space.
    unproject_z: vec4<f32>,
    unproject_w: vec4<f32>,
    // Its product with a position grows along the line of sight.
    depth_axis: vec4<f32>,
    // In pixels.
    size: vec2<f32>,
    origin: vec2<f32>,
    size_scale: f32,
    // Particles fade over this distance in front of the host's geometry.
    softness: f32,
    // 1 if depth grows with distance, and -1 if it is reversed.
    depth_sign: f32,
    // The pixels of a world unit at w = 1.
    focal_length: f32,
    // Its place in the world or, with a w of 0, the way toward an orthographic one.
    eye: vec4<f32>,
    // The way in the world of one pixel at w = 1.
    right: vec3<f32>,
    // A sprite also fades over so many of its own radii.
    softness_in_radii: f32,
    down: vec3<f32>,
    // -1 if it shows an anticlockwise triangle clockwise.
    winding: f32,
}

@group(STAGE_GROUP) @binding(0) var<uniform> bound_camera: Camera;
// The viewport's part of the host's depth or, for projecting, the nearest of each cell of that.
@group(STAGE_GROUP) @binding(1) var host_depth: texture_2d<f32>;

// Loaded with the other uniforms.
var<private> camera: Camera;

// Of any length.
fn toward_eye(position: vec3<f32>) -> vec3<f32> {
    return camera.eye.xyz - position * camera.eye.w;
}

// In the world's units, from wherever the projection counts it.
fn distance_along_sight(position: vec3<f32>) -> f32 {
    return dot(camera.depth_axis, vec4(position, 1.0)) / length(camera.depth_axis.xyz);
}

// The share of a sprite at `depth` that shows in front of a surface at the centre of `pixel`. Its
// `radius` is in pixels.
fn share_in_front(pixel: vec2<f32>, depth: f32, radius: f32, surface_depth: f32) -> f32 {
    let ndc = pixel / camera.size * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
    let sprite = vec4(ndc, depth, 1.0);
    let surface = vec4(ndc, surface_depth, 1.0);
    let z = vec2(dot(camera.unproject_z, sprite), dot(camera.unproject_z, surface));
    let w = vec2(dot(camera.unproject_w, sprite), dot(camera.unproject_w, surface));
    // The gap is |z.x / w.x - z.y / w.y|, and w.y is 0 at an infinite far plane.
    let gap = abs(z.x * w.y - z.y * w.x) + 1e-20;
    let softness = abs(w.x) * camera.softness + radius * (camera.softness_in_radii / max(camera.focal_length, 1e-20));
    let share = saturate(gap / max(abs(w.y) * softness, 1e-20));
    return select(0.0, share, (surface.z - depth) * camera.depth_sign >= 0.0);
}

fn clearance(pixel: vec2<f32>, depth: f32, radius: f32) -> f32 {
    if !OCCLUDED {
        return 1.0;
    }
    return share_in_front(pixel, depth, radius, textureLoad(host_depth, vec2<i32>(pixel), 0).x);
}
