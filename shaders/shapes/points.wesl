// One of a set of points.

import package::common::figure::{Chance, Figure, ShapePoint, item_of, placed_point, shape_texel};

fn points_point(figure: Figure, chance: Chance) -> ShapePoint {
    return placed_point(figure, bitcast<vec3<f32>>(shape_texel(figure, item_of(figure, chance)).xyz), vec3(0.0));
}
