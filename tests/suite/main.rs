//! Motes as its users see it. One binary, because each would link wgpu again.

mod access;
mod births;
mod camera_keys;
mod children;
mod colliders;
#[cfg(feature = "cli")]
mod commands;
mod control;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod desktop;
mod drawing;
mod examples;
mod faults;
mod hdr;
mod host_calls;
mod host_pass;
mod instances;
mod looks;
mod motion;
mod presets;
mod random_calls;
mod reference_pictures;
mod scene_files;
mod splat;
mod support;
mod time_and_births;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod window;
