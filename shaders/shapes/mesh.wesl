// Uniform points of a mesh's surface.

import package::common::figure::{Chance, Figure, ShapePoint, item_of, shape_texel};
import package::common::geometry::{rotate, with_length};

fn mesh_point(figure: Figure, chance: Chance) -> ShapePoint {
    let first = item_of(figure, chance);
    let is_kept = chance.share.z < bitcast<f32>(shape_texel(figure, 3u * first).w);
    let triangle = 3u * select(shape_texel(figure, 3u * first + 1u).w, first, is_kept);
    let corner = bitcast<vec3<f32>>(shape_texel(figure, triangle).xyz);
    let one = bitcast<vec3<f32>>(shape_texel(figure, triangle + 1u).xyz);
    let other = bitcast<vec3<f32>>(shape_texel(figure, triangle + 2u).xyz);
    let weights = vec2(min(chance.share.x, chance.share.y), 1.0 - max(chance.share.x, chance.share.y));
    let position = corner + mat2x3(one, other) * weights;
    let normal = rotate(figure.turn, cross(with_length(one, 1.0), with_length(other, 1.0)));
    return ShapePoint(figure.axes * position, normal, normal);
}
