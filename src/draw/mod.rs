//! From particles to pixels.

mod average;
mod births;
mod bloom;
mod camera;
mod canvas;
mod choice;
mod depth;
mod film;
mod large;
mod pending;
mod picture;
mod post;
mod quads;
mod scene_view;
mod shot;
mod sort;
mod sorted;
mod splat;
mod target;
#[cfg(test)]
mod tests;
mod view;

pub use camera::Camera;
pub use canvas::Canvas;
pub use choice::Renderer;
pub use depth::HostDepth;
pub use pending::Pending;
pub use picture::{LinearPicture, Picture};
pub use post::Post;
pub use scene_view::SceneView;
pub use shot::Shot;
pub use target::Target;
pub use view::{Drawn, View};
