// Uniform points of a line.

import package::common::figure::{Chance, Figure, ShapePoint, in_cube, on_ring};

fn line_point(figure: Figure, chance: Chance) -> ShapePoint {
    return ShapePoint(figure.origin + figure.axes[1] * in_cube(chance).y, figure.axes * on_ring(chance));
}
