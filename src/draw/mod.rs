//! From particles to pixels.

mod camera;
mod canvas;
mod choice;
mod large;
mod quads;
mod splat;
mod view;

pub use camera::Camera;
pub use canvas::{Canvas, Picture};
pub use choice::Renderer;
pub use view::{Drawn, View};
