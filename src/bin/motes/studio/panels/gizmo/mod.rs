//! The handles that move, turn and size the selection.

mod drag;
mod handles;

pub use self::drag::Drag;
pub use self::handles::{AXIS_COLORS, Gizmo, Tool};
