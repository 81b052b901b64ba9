// The reference renderer: a quad for each billboard of a draw.

import package::common::batch::locate;
import package::particles::view::{open_particles, particle_at};
import super::billboard::{Billboard, QUAD, covered_pixels, is_soft, outer_extent};
import super::camera::{READS_PARTICLES, bound_camera, camera, clearance};
import super::draws::{call, index_of, is_drawn, quad_of, records};
import super::look::{bound_look, look};
import super::projection::project;
import super::records::{FLIPBOOK, load_billboard};
import super::sprite::{BLANK, Brush, brush_of, light_at, overlap, trimmed_extent};

// Some billboards are soft, or drawn at a reduced resolution.
override HAS_SOFT: bool;

struct Corner {
    clip: vec4<f32>,
    // In pixels, from the middle of what it covers, and how far that reaches; see `overlap`.
    from_middle: vec2<f32>,
    reach: vec2<f32>,
    // Across the sprite.
    offset: vec2<f32>,
    brush: Brush,
}

fn billboard_of(quad: u32) -> Billboard {
    if READS_PARTICLES {
        open_particles();
        look = bound_look;
        return project(particle_at(locate(index_of(quad))));
    }
    return load_billboard(records, call.first_record + index_of(quad));
}

fn corner_of(vertex: u32, instance: u32) -> Corner {
    camera = bound_camera;
    let quad = quad_of(vertex, instance);
    let billboard = billboard_of(quad);
    var sides = outer_extent(billboard);
    if !BLANK {
        sides = min(sides, trimmed_extent(billboard.color, billboard.style, billboard.extent));
    }
    // A soft billboard is its own rectangle. Any other is its pixels, cut to the picture to spare
    // the clipper.
    let has_own_edges = HAS_SOFT & (is_soft(billboard) | (call.first_route > QUAD));
    let pixels = covered_pixels(billboard.center, sides);
    let middle = select(0.5 * (pixels.xy + pixels.zw), billboard.center, has_own_edges);
    sides = select(pixels.zw - pixels.xy, sides, has_own_edges);
    let shows = is_drawn(quad, billboard.route) & all(sides > vec2(0.0));
    let reach = 0.5 * select(sides, billboard.extent, has_own_edges) + 0.5;

    var way = vec2(f32(vertex & 1u), f32((vertex >> 1u) & 1u));
    if sides.x * sides.y <= call.largest_triangle {
        // The second triangle has no area, and the first need only hold the centres of its pixels.
        way = 2.0 * vec2(way.x, way.y * (1.0 - way.x));
        sides -= select(7.0 / 8.0, 0.0, has_own_edges);
    }
    let from_middle = (way - 0.5) * sides;
    let axis = select(vec2(1.0, 0.0), billboard.axis, HAS_SOFT);
    let pixel = middle + from_middle.x * axis + from_middle.y * vec2(-axis.y, axis.x);
    let clip = select(vec3(0.0), vec3(pixel * call.to_clip.xy + call.to_clip.zw, billboard.depth), shows);
    let offset = (from_middle + (middle - billboard.center)) / billboard.extent;
    let brush = brush_of(billboard.color, billboard.style, billboard.frame, billboard.extent);
    return Corner(vec4(clip, 1.0), from_middle, reach, offset, brush);
}

fn shown(position: vec4<f32>, from_middle: vec2<f32>, reach: vec2<f32>) -> f32 {
    camera = bound_camera;
    return overlap(from_middle, reach) * clearance(position.xy - camera.origin, position.z, min(reach.x, reach.y) - 0.5);
}

// Each pair of entry points hands on no more than it needs, since a tile-based GPU stores it all
// and a software one sets it up for every triangle.
struct BlankVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) from_middle_and_reach: vec4<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
}

@vertex
fn vs_blank(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> BlankVaryings {
    let corner = corner_of(vertex, instance);
    return BlankVaryings(corner.clip, vec4(corner.from_middle, corner.reach), corner.brush.color);
}

@fragment
fn fs_blank(in: BlankVaryings) -> @location(0) vec4<f32> {
    return in.color * shown(in.position, in.from_middle_and_reach.xy, in.from_middle_and_reach.zw);
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) from_middle_and_offset: vec4<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    // The bits of the reach, and the brush's source and style. A flipbook's frame takes the place
    // of all but 12 bits of its level of detail.
    @location(2) @interpolate(flat, either) words: vec4<u32>,
}

@vertex
fn vs_sprite(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = corner_of(vertex, instance);
    var source = corner.brush.source;
    if FLIPBOOK {
        source = u32(bitcast<f32>(source) * 256.0) | (u32(min(corner.brush.frame * 1024.0, 1048575.0)) << 12u);
    }
    let words = vec4(bitcast<vec2<u32>>(corner.reach), source, corner.brush.style);
    return Varyings(corner.clip, vec4(corner.from_middle, corner.offset), corner.brush.color, words);
}

@fragment
fn fs_sprite(in: Varyings) -> @location(0) vec4<f32> {
    var brush = Brush(in.color, in.words.z, in.words.w, 0.0);
    if FLIPBOOK {
        brush.source = bitcast<u32>(f32(in.words.z & 0xfffu) / 256.0);
        brush.frame = f32(in.words.z >> 12u) / 1024.0;
    }
    let cover = shown(in.position, in.from_middle_and_offset.xy, bitcast<vec2<f32>>(in.words.xy));
    return light_at(brush, in.from_middle_and_offset.zw, cover);
}
