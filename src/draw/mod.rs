//! From particles to pixels.

mod bloom;
mod camera;
mod canvas;
mod choice;
mod depth;
mod large;
mod post;
mod quads;
mod scene_view;
mod sort;
mod sorted;
mod splat;
mod target;
mod view;

pub use camera::Camera;
pub use canvas::{Canvas, Picture};
pub use choice::Renderer;
pub use depth::HostDepth;
pub use post::Post;
pub use scene_view::SceneView;
pub use target::Target;
pub use view::{Drawn, View};
