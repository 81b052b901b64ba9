//! An emitter: when its particles are born, how they move and how they look.

mod choices;
mod declaration;
mod file;
mod look;

pub use choices::{Blend, Facing, FadeUnit, Order, SizeUnit, Space};
pub use declaration::Emitter;
