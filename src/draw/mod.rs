//! From particles to pixels.

mod camera;
mod canvas;
mod choice;
mod depth;
mod large;
mod quads;
#[allow(dead_code)]
mod sort;
mod splat;
mod target;
mod view;

pub use camera::Camera;
pub use canvas::{Canvas, Picture};
pub use choice::Renderer;
pub use depth::HostDepth;
pub use target::Target;
pub use view::{Drawn, View};
