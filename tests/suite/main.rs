//! Motes as its users see it. One binary, because each would link wgpu again.

mod access;
mod auto;
mod births;
mod camera_keys;
mod child_order;
mod children;
mod colliders;
#[cfg(feature = "cli")]
mod commands;
mod control;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod desktop;
mod devices;
mod drawing;
mod events;
mod every_key;
mod examples;
mod far;
mod faults;
mod hdr;
mod host_calls;
mod host_pass;
#[cfg(feature = "cli")]
mod import;
mod instances;
mod kinds;
mod layout;
mod level;
mod light;
mod looks;
#[cfg(feature = "cli")]
mod manual;
mod matter;
mod matter_drawing;
mod meshes;
mod motion;
mod mute;
mod neighbours;
mod orientation;
#[cfg(feature = "cli")]
mod outputs;
mod parameters;
mod planar;
mod points_files;
mod points_sources;
mod presets;
mod random_calls;
mod random_scenes;
mod reference_pictures;
mod reference_tables;
mod replay;
mod restart;
mod ribbons;
mod scene_files;
#[cfg(feature = "cli")]
mod schema;
mod soak;
mod solids;
mod splat;
mod sprite_files;
mod sprite_filtering;
mod stage;
mod streaks;
mod support;
mod targets;
mod time_and_births;
mod timed_keys;
mod triangles;
mod verify;
mod warmup;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod window;
