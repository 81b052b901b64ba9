//! Motes as its users see it. One binary, because each would link wgpu again.

#[cfg(feature = "cli")]
mod commands;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod desktop;
mod drawing;
mod examples;
mod host_calls;
mod presets;
mod reference_pictures;
mod scene_files;
mod splat;
mod support;
mod time_and_births;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod window;
