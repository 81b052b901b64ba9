//! Images, meshes and points from bytes. Nothing here knows of scenes.

mod library;
mod mesh;
mod pixels;
mod points;
mod sprite;
pub(crate) mod text;

pub(crate) use library::{Asset, BACKSLASHES, Library, Unreadable};
pub use mesh::Mesh;
pub(crate) use mesh::area;
pub use pixels::Pixels;
pub(crate) use points::Column;
pub use points::Points;
pub use sprite::Sprite;
