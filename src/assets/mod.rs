//! Images, meshes, points, fonts and grids from bytes. Nothing here knows of scenes.

mod companions;
mod font;
mod heights;
mod library;
mod mesh;
mod pixels;
mod points;
mod sprite;
pub(crate) mod text;
pub(crate) mod thumbnail;
mod vector_grid;

pub use font::Font;
pub use heights::Heights;
pub(crate) use library::{Asset, BACKSLASHES, Library, Unreadable};
pub use mesh::Mesh;
pub(crate) use mesh::{Node, area};
pub use pixels::Pixels;
pub(crate) use points::Column;
pub use points::Points;
pub use sprite::Sprite;
pub use vector_grid::VectorGrid;
