// Uniform points of shapes. `src/schedule/shapes.rs` is the CPU's twin.

const NO_SHAPE = 0u;
const SPHERE = 1u;
const DISC = 2u;
const BOX = 3u;
const CONE = 4u;
const LINE = 5u;
const MESH = 6u;
const IMAGE = 7u;
const IMAGE_IN_TURN = 8u;

// Three texels for a triangle: its corners, with a threshold and an alias that pick triangles by
// area. One for a pixel: column, row and colour.
@group(0) @binding(8) var shape_data: texture_2d<u32>;

struct ShapePoint {
    position: vec3<f32>,
    // Of any length.
    outward: vec3<f32>,
}

fn shape() -> u32 {
    return (SHAPES >> (4u * level)) & 15u;
}

// The cosine and sine of so many turns. A GPU's own need be right only to 11 bits.
fn circle(turns: f32) -> vec2<f32> {
    let quarters = round(4.0 * turns);
    let x = (4.0 * turns - quarters) * 1.5707963268;
    let s = x * x;
    let cosine = 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40320.0))));
    let sine = x + x * s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0))));
    let quarter = i32(quarters);
    let turned = select(vec2(cosine, sine), vec2(-sine, cosine), (quarter & 1) == 1);
    return select(turned, -turned, (quarter & 2) == 2);
}

// Two unit vectors at right angles to `axis` and to each other, after Duff et al., "Building an
// Orthonormal Basis, Revisited", 2017.
fn across(axis: vec3<f32>) -> mat2x3<f32> {
    let side = select(-1.0, 1.0, axis.z >= 0.0);
    let a = -1.0 / (side + axis.z);
    let b = axis.x * axis.y * a;
    return mat2x3(vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x), vec3(b, side + axis.y * axis.y * a, -axis.y));
}

fn shape_texel(index: u32) -> vec4<u32> {
    let at = emitter.shape_first + index;
    let width = textureDimensions(shape_data).x;
    return textureLoad(shape_data, vec2(at % width, at / width), 0);
}

fn random_item(who: Identity) -> u32 {
    return wide_product(random_bits(SHAPE_DEPTH, who).x, emitter.shape_count).y;
}

fn image_pixel(who: Identity) -> vec4<u32> {
    return shape_texel(select(random_item(who), who.number.x % emitter.shape_count, shape() == IMAGE_IN_TURN));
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

// The largest of n uniform numbers has the density of a radius in n dimensions, with no root to take.
fn shape_point(who: Identity) -> ShapePoint {
    let share = shares(SHAPE, who);
    let depths = shares(SHAPE_DEPTH, who);
    let ring = circle(share.x);
    let flat = vec3(ring.x, 0.0, ring.y);
    let in_plane = max(share.y, share.z);
    let in_space = max(max(depths.x, depths.y), depths.z);
    let axes = mat3x3(emitter.shape_x, emitter.shape_y, emitter.shape_z);
    var unit = 2.0 * share.xyz - 1.0;
    if shape() == SPHERE {
        let way = flat * sqrt((1.0 - unit.y) * (1.0 + unit.y)) + vec3(0.0, unit.y, 0.0);
        return ShapePoint(axes * way * select(in_space, 1.0, uses(HOLLOW)), way);
    } else if shape() == DISC {
        unit = flat * select(in_plane, 1.0, uses(HOLLOW));
    } else if (shape() == BOX) & uses(HOLLOW) {
        let beyond = vec2(share.w) >= emitter.shape_faces;
        let face = vec3(!beyond.x, beyond.x & !beyond.y, beyond.y);
        let side = select(vec3(-1.0), vec3(1.0), unit >= vec3(0.0));
        return ShapePoint(axes * select(unit, side, face), select(vec3(0.0), side, face));
    } else if shape() == CONE {
        // From the tip down to the base.
        let is_side = share.w < emitter.shape_faces.x;
        let down = select(in_space, select(1.0, in_plane, is_side), uses(HOLLOW));
        unit = flat * in_plane * select(down, 1.0, uses(HOLLOW)) + vec3(0.0, 1.0 - down, 0.0);
    } else if shape() == LINE {
        return ShapePoint(emitter.shape_origin + emitter.shape_y * unit.y, axes * flat);
    } else if shape() == MESH {
        let point = mesh_point(who, share);
        return ShapePoint(axes * point.position, point.outward);
    } else if shape() >= IMAGE {
        // The first particle that a pixel gets in turn lies at its centre.
        let is_first = (shape() == IMAGE_IN_TURN) & wide_less(who.number, Wide(emitter.shape_count, 0u));
        unit = vec3(vec2<f32>(image_pixel(who).xy) + select(share.xy, vec2(0.5), is_first), 0.0);
    }
    let position = emitter.shape_origin + axes * unit;
    return ShapePoint(position, position);
}
