// Uniform points of a cylinder.

import package::common::figure::{Chance, Figure, ShapePoint, in_plane, on_ring, placed_point};

fn cylinder_point(figure: Figure, chance: Chance) -> ShapePoint {
    let height = 2.0 * chance.depths.x - 1.0;
    let end = vec3(0.0, select(-1.0, 1.0, height >= 0.0), 0.0);
    let is_on_side = figure.is_hollow & (chance.share.w < figure.faces.x);
    let is_on_end = figure.is_hollow & !is_on_side;
    let unit = on_ring(chance) * select(in_plane(chance), 1.0, is_on_side) + select(vec3(0.0, height, 0.0), end, is_on_end);
    return placed_point(figure, unit, figure.axes * select(on_ring(chance), end, is_on_end));
}
