//! Motes as its users see it. One binary, because each would link wgpu again.

mod access;
mod camera_keys;
#[cfg(feature = "cli")]
mod commands;
mod control;
mod drawing;
mod faults;
mod hdr;
mod host_calls;
mod host_pass;
mod instances;
mod presets;
mod random_calls;
mod reference_pictures;
mod scene_files;
mod splat;
mod support;
mod time_and_births;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod window;
