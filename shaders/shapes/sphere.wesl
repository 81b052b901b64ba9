// Uniform points of a ball.

import package::common::figure::{Chance, Figure, ShapePoint, in_cube, in_space, on_ring};

fn sphere_point(figure: Figure, chance: Chance) -> ShapePoint {
    let height = in_cube(chance).y;
    let way = on_ring(chance) * sqrt((1.0 - height) * (1.0 + height)) + vec3(0.0, height, 0.0);
    return ShapePoint(figure.axes * way * select(in_space(chance), 1.0, figure.is_hollow), way, way);
}
