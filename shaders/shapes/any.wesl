// Chooses a shape by its number. `link.rs` writes the line with placeholders once for each file here.

import package::common::figure::{Chance, Figure, ShapePoint};

// `form` may be known only at run time, but for shapes that read texels.
fn any_shape(form: u32, is_known: bool, figure: Figure, chance: Chance) -> ShapePoint {
    if (is_known | !KIND_READS_TEXELS) & (form == KIND_NUMBER) { return super::KIND_NAME::KIND_NAME_point(figure, chance); }
    return ShapePoint();
}
