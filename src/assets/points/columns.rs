//! The columns that a points file can have.

use crate::bounds::Bounds;

/// Blending two keys of 1 can round to just above it, and an export holds what was drawn.
pub const FULL: f64 = 1.000_001;

/// The columns of a points file. A vector's other components follow its first.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Column {
    Position = 0,
    Velocity = 3,
    Force = 6,
    Color = 9,
    Size = 13,
    Fade,
    Birth,
    Life,
}

const COLOR: Bounds = Bounds(0.0, FULL, Bounds::COLOR.2);

pub const COLUMNS: [(&str, Bounds); 18] = [
    ("x", Bounds::ANY),
    ("y", Bounds::ANY),
    ("z", Bounds::ANY),
    ("vx", Bounds::ANY),
    ("vy", Bounds::ANY),
    ("vz", Bounds::ANY),
    ("fx", Bounds::ANY),
    ("fy", Bounds::ANY),
    ("fz", Bounds::ANY),
    ("r", COLOR),
    ("g", COLOR),
    ("b", COLOR),
    ("a", COLOR),
    ("size", Bounds::NOT_NEGATIVE),
    ("fade", Bounds::NOT_NEGATIVE),
    ("birth", Bounds::ANY),
    ("life", Bounds::NOT_NEGATIVE),
    ("age", Bounds::NOT_NEGATIVE),
];

pub const AGE: usize = Column::Life as usize + 1;
pub const RED: usize = Column::Color as usize;
pub const FIRST_TIME: usize = Column::Birth as usize;

/// Whether a column means its decimals as written, which an f32 cannot hold.
pub fn is_time(column: usize) -> bool {
    column >= FIRST_TIME
}

pub fn is_position(column: usize) -> bool {
    column < Column::Velocity as usize
}

pub fn is_color(column: usize) -> bool {
    (Column::Color as usize..Column::Size as usize).contains(&column)
}
