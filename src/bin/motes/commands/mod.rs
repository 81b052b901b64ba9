//! The commands that need no display.

pub mod adapters;
pub mod bench;
pub mod completions;
pub mod export;
pub mod import;
pub mod render;
pub mod scenes;
pub mod schema;
pub mod verify;
