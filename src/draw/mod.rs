//! From particles to pixels.

mod average;
mod bloom;
mod call;
mod camera;
mod canvas;
mod choice;
mod depth;
mod depth_copy;
mod film;
mod frame;
mod full_screen;
mod group;
mod look;
mod pending;
mod picture;
mod plan;
mod post;
mod recipes;
mod reduced;
mod scene_view;
mod shot;
mod sort;
mod splat;
mod stores;
mod target;
#[cfg(test)]
mod tests;
mod units;
mod view;
mod workspace;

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
