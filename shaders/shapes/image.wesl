// Uniform points of an image's opaque pixels.

import package::common::figure::{Chance, Figure, ShapePoint, item_of, placed_point, shape_texel};
import package::common::geometry::rotate;
import package::common::wide::{Wide, wide_less};

fn image_point(figure: Figure, chance: Chance) -> ShapePoint {
    // The first particle that a pixel gets in turn lies at its centre.
    let is_first = figure.in_turn & wide_less(chance.number, Wide(figure.count, 0u));
    let corner = vec2<f32>(shape_texel(figure, item_of(figure, chance)).xy);
    return placed_point(figure, vec3(corner + select(chance.share.xy, vec2(0.5), is_first), 0.0), rotate(figure.turn, vec3(0.0, 0.0, 1.0)));
}
