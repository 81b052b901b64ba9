// Uniform points of a cone.

import package::common::figure::{Chance, Figure, ShapePoint, in_plane, in_space, on_ring, placed_point};

fn cone_point(figure: Figure, chance: Chance) -> ShapePoint {
    let out = in_plane(chance);
    // From the tip down to the base.
    let down = select(in_space(chance), select(1.0, out, chance.share.w < figure.faces.x), figure.is_hollow);
    return placed_point(figure, on_ring(chance) * out * select(down, 1.0, figure.is_hollow) + vec3(0.0, 1.0 - down, 0.0));
}
