// Uniform points of a line.

import package::common::figure::{Chance, Figure, ShapePoint, in_cube, on_ring};

fn line_point(figure: Figure, chance: Chance) -> ShapePoint {
    let way = figure.axes * on_ring(chance);
    return ShapePoint(figure.origin + figure.axes[1] * in_cube(chance).y, way, way);
}
