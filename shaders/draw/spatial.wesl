// Draws a group from places in the world: sprites that are turned in space or shaded, ribbons, sorted trails,
// and any plain sprites that are sorted among those.

import package::common::geometry::with_length;
import super::billboard::{ADDS, IS_PREMULTIPLIED, SPRITE_SHIFT};
import super::camera::{bound_camera, camera, clearance, toward_eye};
import super::color::{blended_to_linear, decode, linear_to_blended};
import super::draws::{call, index_of, is_drawn, quad_of, records};
import super::lighting::lighting;
import super::look::{bound_look, look};
import super::records::{SHADE_INPUTS, load_billboard, load_pair, vector_in};
import super::shading::{
    FLAT, HAS_LIT, HAS_SHADED, LIT, MAPPED, MAP_SHIFT, SHADE_SHIFT, SHADOWED, STRIP, TILES, Traits, has, roundness_of, shaded, uneroded,
};
import super::shadow_grid::{grid_of_header, grid_words, tap_at, to_sun_space};
import super::sprite::{BLANK, Brush, PREMULTIPLIED, brush_of, stored_texel, texel_at};
import super::strip::{finished_marks, joint_of};

// What holds for some in the draw.
override HAS_STRIPS: bool;
override HAS_MAPS: bool;
override HAS_SHADOWS: bool;

// What lies on a surface is drawn so much of its distance nearer, so that rounding does not hide it.
const LIFT = 1e-3;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Across the sprite from -0.5 to 0.5, then age and life.
    @location(0) offset_and_age: vec4<f32>,
    @location(1) color: vec4<f32>,
    @location(2) place_and_sunlight: vec4<f32>,
    // Unit vectors.
    @location(3) right_and_frame: vec4<f32>,
    @location(4) up_and_erosion: vec4<f32>,
    // Style; finish; the edge of the erosion above the random bits; radius.
    @location(5) @interpolate(flat, either) words: vec4<u32>,
    @location(6) @interpolate(flat, either) first_inputs: vec4<f32>,
    @location(7) @interpolate(flat, either) second_inputs: vec4<f32>,
}

fn four_words(first: u32) -> vec4<u32> {
    return vec4(finished_marks[first], finished_marks[first + 1u], finished_marks[first + 2u], finished_marks[first + 3u]);
}

// It looks a little toward the sun, past the sprite's own share of the cells.
fn sunlight_at(position: vec3<f32>, grid_number: u32) -> f32 {
    let header = look.first_grid + grid_number * grid_words(look.grid_side);
    let grid = grid_of_header(four_words(header), four_words(header + 4u), look.grid_side);
    let place = (to_sun_space(position, lighting.toward_sun) - grid.origin) / grid.cell - vec3(0.0, 0.0, 1.5);
    var sum = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let tap = tap_at(place, corner, look.grid_side);
        sum += tap.weight * bitcast<f32>(finished_marks[header + tap.word]);
    }
    return select(1.0, sum, (look.grids > 0u) & (finished_marks[header] != 0u));
}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    camera = bound_camera;
    look = bound_look;
    let quad = quad_of(vertex, instance);
    var index = index_of(quad);
    var billboard = load_billboard(records, call.first_record + index);
    var first = load_pair(records, call.first_record + look.records + index);
    var shows = is_drawn(quad, billboard.route);
    let finish = first.first.w;
    let way = vec2(f32(vertex & 1u), f32((vertex >> 1u) & 1u)) - 0.5;

    let is_strip = HAS_STRIPS & has(finish, STRIP);
    var right = with_length(vector_in(first.second), 1.0);
    var up: vec3<f32>;
    var u = 0.0;
    if is_strip {
        let joint = joint_of(index, way.x > 0.0, shows, billboard.center.x);
        index = joint.index;
        right = joint.along;
        up = joint.across;
        u = joint.u - 0.5;
        shows &= joint.shows;
        billboard = load_billboard(records, call.first_record + index);
        first = load_pair(records, call.first_record + look.records + index);
    }
    let second = load_pair(records, call.first_record + 2u * look.records + index);
    let center = vector_in(first.first);
    let own_sides = vec2(length(vector_in(first.second)), length(vector_in(second.first)));
    let sides = select(own_sides, vec2(0.0, vector_in(first.second).x), is_strip);
    up = select(with_length(vector_in(second.first), 1.0), up, is_strip);

    // Its soft edge reaches half a pixel beyond it.
    let pixel = abs((camera.view_projection * vec4(center, 1.0)).w) / max(camera.focal_length, 1e-20);
    let offset = select(way * (1.0 + pixel / max(sides, vec2(1e-20))), vec2(0.0, way.y * (1.0 + pixel / sides.y)), is_strip);
    let from_center = right * (offset.x * sides.x) - up * (offset.y * sides.y);
    let place = center + from_center;
    let clip = camera.view_projection * vec4(place + toward_eye(place) * select(0.0, LIFT, has(finish, FLAT)), 1.0);
    let pixels = (clip.xy * vec2(0.5, -0.5) + 0.5 * clip.w) * camera.size;

    var sunlight = 1.0;
    if HAS_SHADOWS {
        sunlight = select(1.0, sunlight_at(center + 0.6 * from_center, second.second.z >> 16u), has(finish, SHADOWED));
    }
    let radius = select(0.5 * select(min(sides.x, sides.y), sides.y, is_strip) / max(pixel, 1e-20), 0.0, has(finish, FLAT));
    var inputs: array<vec4<f32>, 2>;
    if SHADE_INPUTS {
        let pair = load_pair(records, call.first_record + 3u * look.records + index);
        inputs = array(bitcast<vec4<f32>>(pair.first), bitcast<vec4<f32>>(pair.second));
    }
    return Varyings(
        select(vec4(0.0, 0.0, 0.0, 1.0), vec4(pixels * call.to_clip.xy + call.to_clip.zw * clip.w, clip.zw), shows),
        vec4(offset.x + u, offset.y, bitcast<vec2<f32>>(second.second.xy)),
        billboard.color,
        vec4(place, sunlight),
        vec4(right, billboard.frame),
        vec4(up, unpack2x16unorm(first.second.w).x),
        vec4(billboard.style, finish, (first.second.w & 0xffff0000u) | (second.second.z & 0xffffu), bitcast<u32>(radius)),
        inputs[0],
        inputs[1],
    );
}

fn normal_at(in: Varyings, brush: Brush, offset: vec2<f32>) -> vec3<f32> {
    let finish = in.words.y;
    let right = with_length(in.right_and_frame.xyz, 1.0);
    let up = with_length(in.up_and_erosion.xyz, 1.0);
    let face = with_length(cross(right, up), 1.0);
    let bend = offset * vec2(select(2.0, 0.0, has(finish, STRIP)), -2.0) * roundness_of(finish);
    var own = vec3(bend, sqrt(max(1.0 - dot(bend, bend), 0.0)));
    if HAS_MAPS {
        var map = brush;
        map.style = (brush.style & ~((7u << SPRITE_SHIFT) | IS_PREMULTIPLIED)) | (((finish >> MAP_SHIFT) & 7u) << SPRITE_SHIFT);
        // 128 is level.
        let mapped = (stored_texel(map, offset).xyz * 255.0 - 128.0) / 127.0;
        own = select(own, vec3(own.xy + mapped.xy, own.z * mapped.z), has(finish, MAPPED));
    }
    let is_seen_from_behind = dot(face, toward_eye(in.place_and_sunlight.xyz)) < 0.0;
    return with_length(mat3x3(right, up, select(face, -face, is_seen_from_behind)) * own, 1.0);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4<f32> {
    camera = bound_camera;
    let style = in.words.x;
    let finish = in.words.y;
    var offset = in.offset_and_age.xy;
    let along_x = dpdx(offset);
    let along_y = dpdy(offset);
    let extent = inverseSqrt(max(along_x * along_x + along_y * along_y, vec2(1e-12)));
    let edges = saturate((0.5 - abs(offset)) * extent + 0.5);
    var cover = edges.y * select(edges.x, 1.0, HAS_STRIPS & has(finish, STRIP));
    cover *= clearance(in.position.xy - camera.origin, in.position.z, bitcast<f32>(in.words.w));
    offset.x = select(offset.x, fract(offset.x + 0.5) - 0.5, HAS_STRIPS & has(finish, TILES));

    // A frame that is the same at every corner must not fall short of a whole one by rounding.
    let brush = brush_of(vec4(1.0), style, in.right_and_frame.w + 1e-4, extent);
    var texel = vec4(1.0);
    if !BLANK {
        texel = texel_at(brush, offset);
    }
    // The share of its colour that it gives, and the share of what is behind it that it hides.
    let largest = max(max(texel.r, texel.g), max(texel.b, texel.a));
    let is_premultiplied = PREMULTIPLIED & ((style & IS_PREMULTIPLIED) != 0u);
    let weight = select(texel.a, largest, is_premultiplied);
    let hides = select(select(1.0, texel.a / max(largest, 1e-6), is_premultiplied), 0.0, (style & ADDS) != 0u);
    let erosion = (in.words.z & 0xffff0000u) | u32(in.up_and_erosion.w * 65535.0 + 0.5);
    let own = decode(texel.rgb / select(1.0, max(largest, 1e-6), is_premultiplied));
    var color = in.color * vec4(own, weight * uneroded(weight, erosion));

    if HAS_LIT | HAS_SHADED {
        let traits = Traits(in.offset_and_age.z, in.offset_and_age.w, in.words.z, finish, array(in.first_inputs, in.second_inputs));
        let plain = vec4(blended_to_linear(color.rgb), color.a);
        let light = shaded(plain, offset + 0.5, in.place_and_sunlight.xyz, normal_at(in, brush, offset), in.place_and_sunlight.w, traits);
        color = select(color, vec4(linear_to_blended(light.rgb), light.a), has(finish, LIT | (15u << SHADE_SHIFT)));
    }
    return vec4(color.rgb, hides) * (color.a * cover);
}
