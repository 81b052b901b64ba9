// Uniform points of a disc.

import package::common::figure::{Chance, Figure, ShapePoint, in_plane, on_ring, placed_point};

fn disc_point(figure: Figure, chance: Chance) -> ShapePoint {
    return placed_point(figure, on_ring(chance) * select(in_plane(chance), 1.0, figure.is_hollow), cross(figure.axes[0], figure.axes[2]));
}
