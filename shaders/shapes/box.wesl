// Uniform points of a box.

import package::common::figure::{Chance, Figure, ShapePoint, in_cube, placed_point};
import package::common::geometry::rotate;

fn box_point(figure: Figure, chance: Chance) -> ShapePoint {
    let unit = in_cube(chance);
    if !figure.is_hollow {
        let farthest = max(max(abs(unit.x), abs(unit.y)), abs(unit.z));
        return placed_point(figure, unit, rotate(figure.turn, select(vec3(0.0), unit, abs(unit) == vec3(farthest))));
    }
    let beyond = vec2(chance.share.w) >= figure.faces;
    let face = vec3(!beyond.x, beyond.x & !beyond.y, beyond.y);
    let side = select(vec3(-1.0), vec3(1.0), unit >= vec3(0.0));
    let normal = rotate(figure.turn, select(vec3(0.0), side, face));
    return ShapePoint(figure.axes * select(unit, side, face), normal, normal);
}
