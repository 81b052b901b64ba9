//! From particles to pixels.

mod camera;
mod canvas;
mod quads;
mod view;

pub use camera::Camera;
pub use canvas::{Canvas, Picture};
pub use view::View;
