// Uniform points of a cone.

import package::common::figure::{Chance, Figure, ShapePoint, in_plane, in_space, on_ring, placed_point};

fn cone_point(figure: Figure, chance: Chance) -> ShapePoint {
    let out = in_plane(chance);
    // From the tip down to the base.
    let down = select(in_space(chance), select(1.0, out, chance.share.w < figure.faces.x), figure.is_hollow);
    let axes = figure.axes;
    let slope = axes * on_ring(chance) * dot(axes[1], axes[1]) + axes[1] * dot(axes[0], axes[0]);
    let normal = select(slope, -axes[1], figure.is_hollow & (chance.share.w >= figure.faces.x));
    return placed_point(figure, on_ring(chance) * out * select(down, 1.0, figure.is_hollow) + vec3(0.0, 1.0 - down, 0.0), normal);
}
