// Draws the quads between trails' nodes. A ribbon is its sprite's middle column, drawn out.

import package::particles::particle::Particle;
import package::particles::view::open_particles;
import super::billboard::{CULLED, QUAD};
import super::camera::{READS_PARTICLES, bound_camera, camera, clearance};
import super::draws::{call, index_of, is_drawn, quad_of, records};
import super::look::{bound_look, look};
import super::records::{PAINT, load_billboard, record_at, route_in};
import super::sprite::{STAMPED, brush_of, light_at};
import super::trail::{Node, node_at};

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Pixels from the ribbon's middle and its width, both times w so that they hold where it passes
    // the eye, and a flipbook's frame.
    @location(0) across: vec3<f32>,
    @location(1) color: vec4<f32>,
    // The source and the style of one corner's brush.
    @location(2) @interpolate(flat, either) brush: vec2<u32>,
}

fn node_of(index: u32, step: u32) -> Node {
    if READS_PARTICLES {
        open_particles();
        look = bound_look;
        return node_at(index, step);
    }
    let first = textureLoad(records, record_at(call.first_record + index), PAINT, 0);
    let record = load_billboard(records, call.first_record + index + step);
    let across = record.axis * f32(record.depth > 0.0);
    return Node(vec4(record.center, record.extent), across, abs(record.depth), record.frame, record.color, route_in(first) == QUAD, Particle(), vec3(0.0), vec3(0.0), 0.0, false);
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    camera = bound_camera;
    let quad = quad_of(vertex, instance);
    let node = node_of(index_of(quad), (vertex >> 1u) & 1u);
    let aside = (f32(vertex & 1u) - 0.5) * (node.width + 1.0);
    let position = vec4(node.clip.xy + node.across * (2.0 * aside * max(node.clip.w, 1e-9)) / camera.size, node.clip.zw);
    let shows = is_drawn(quad, select(CULLED, QUAD, node.shows));
    let brush = brush_of(node.color, bound_look.style, 0.0, vec2(node.width));
    let across = vec3(vec2(aside, node.width) * max(node.clip.w, 1e-9), node.frame);
    return Varyings(select(vec4(0.0, 0.0, 0.0, 1.0), position, shows), across, node.color, vec2(brush.source, brush.style));
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    camera = bound_camera;
    let aside = in.across.x * in.position.w;
    let width = in.across.y * in.position.w;
    // A frame is the same at every corner, and must not fall short of a whole one by rounding.
    var brush = brush_of(in.color, in.brush.y, in.across.z + 1e-4, vec2(width));
    // Stamps come in steps anyway, so one serves the whole quad.
    brush.source = select(brush.source, in.brush.x, STAMPED);
    let cover = saturate(0.5 * width + 0.5 - abs(aside)) * clearance(in.position.xy - camera.origin, in.position.z, 0.5 * width);
    return light_at(brush, vec2(0.0, aside / width), cover);
}
