// Uniform points of shapes. `src/schedule/shapes.rs` is the CPU's twin.

import package::common::forms::{BOX, CONE, DISC, IMAGE, IMAGE_IN_TURN, LINE, MESH, NO_SHAPE, SHAPE_WIDTH, SPHERE, shape_data};
import package::common::geometry::{circle, with_length};
import package::common::random::{Identity, POSITION, SHAPE, SHAPE_DEPTH};
import package::common::wide::{Wide, wide_less, wide_product};
import super::emitter::{ANY_FORM, FORM, HOLLOW, draw, emitter, random_bits, shares};

struct ShapePoint {
    position: vec3<f32>,
    // Of any length.
    outward: vec3<f32>,
}

fn shape_texel(index: u32) -> vec4<u32> {
    let at = emitter.shape_first + index;
    return textureLoad(shape_data, vec2(at % SHAPE_WIDTH, at / SHAPE_WIDTH), 0);
}

fn random_item(who: Identity) -> u32 {
    return wide_product(random_bits(SHAPE_DEPTH, who).x, emitter.shape_count).y;
}

fn image_pixel(who: Identity) -> vec4<u32> {
    return shape_texel(select(random_item(who), who.number.x % emitter.shape_count, FORM == IMAGE_IN_TURN));
}

fn mesh_point(who: Identity, share: vec4<f32>) -> ShapePoint {
    let first = random_item(who);
    let is_kept = share.z < bitcast<f32>(shape_texel(3u * first).w);
    let triangle = 3u * select(shape_texel(3u * first + 1u).w, first, is_kept);
    let corner = bitcast<vec3<f32>>(shape_texel(triangle).xyz);
    let edges = mat2x3(bitcast<vec3<f32>>(shape_texel(triangle + 1u).xyz), bitcast<vec3<f32>>(shape_texel(triangle + 2u).xyz));
    let weights = vec2(min(share.x, share.y), 1.0 - max(share.x, share.y));
    return ShapePoint(corner + edges * weights, cross(with_length(edges[0], 1.0), with_length(edges[1], 1.0)));
}

fn shape_point(who: Identity) -> ShapePoint {
    if ANY_FORM {
        return point_of(emitter.form, emitter.is_hollow == 1u, who);
    }
    return point_of(FORM, HOLLOW, who);
}

// The largest of n uniform numbers has the density of a radius in n dimensions, with no root to take.
fn point_of(form: u32, is_hollow: bool, who: Identity) -> ShapePoint {
    let share = shares(SHAPE, who);
    let depths = shares(SHAPE_DEPTH, who);
    let ring = circle(share.x);
    let flat = vec3(ring.x, 0.0, ring.y);
    let in_plane = max(share.y, share.z);
    let in_space = max(max(depths.x, depths.y), depths.z);
    let axes = mat3x3(emitter.shape_x, emitter.shape_y, emitter.shape_z);
    var unit = 2.0 * share.xyz - 1.0;
    if form == NO_SHAPE {
        return ShapePoint(vec3(0.0), draw(POSITION, emitter.position, who).xyz);
    } else if form == SPHERE {
        let way = flat * sqrt((1.0 - unit.y) * (1.0 + unit.y)) + vec3(0.0, unit.y, 0.0);
        return ShapePoint(axes * way * select(in_space, 1.0, is_hollow), way);
    } else if form == DISC {
        unit = flat * select(in_plane, 1.0, is_hollow);
    } else if (form == BOX) & is_hollow {
        let beyond = vec2(share.w) >= emitter.shape_faces;
        let face = vec3(!beyond.x, beyond.x & !beyond.y, beyond.y);
        let side = select(vec3(-1.0), vec3(1.0), unit >= vec3(0.0));
        return ShapePoint(axes * select(unit, side, face), select(vec3(0.0), side, face));
    } else if form == CONE {
        // From the tip down to the base.
        let is_side = share.w < emitter.shape_faces.x;
        let down = select(in_space, select(1.0, in_plane, is_side), is_hollow);
        unit = flat * in_plane * select(down, 1.0, is_hollow) + vec3(0.0, 1.0 - down, 0.0);
    } else if form == LINE {
        return ShapePoint(emitter.shape_origin + emitter.shape_y * unit.y, axes * flat);
    } else if FORM == MESH {
        let point = mesh_point(who, share);
        return ShapePoint(axes * point.position, point.outward);
    } else if FORM >= IMAGE {
        // The first particle that a pixel gets in turn lies at its centre.
        let is_first = (FORM == IMAGE_IN_TURN) & wide_less(who.number, Wide(emitter.shape_count, 0u));
        unit = vec3(vec2<f32>(image_pixel(who).xy) + select(share.xy, vec2(0.5), is_first), 0.0);
    }
    let position = emitter.shape_origin + axes * unit;
    return ShapePoint(position, position);
}
