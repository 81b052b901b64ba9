//! A GPU particle simulator on wgpu that can show it is right.
//!
//! A [`Scene`] says what to emit. A [`Simulation`] runs it on your device, in your encoder, and a
//! [`View`] draws it in your render pass. [`verify`] compares the result with the closed form.
//!
//! ```no_run
//! # use motes::wgpu;
//! # fn host(device: &wgpu::Device, queue: &wgpu::Queue, mut encoder: wgpu::CommandEncoder,
//! #     mut pass: wgpu::RenderPass<'_>, dt: std::time::Duration) -> motes::Result<()> {
//! use motes::{Camera, Scene, Simulation, View};
//!
//! let scene = Scene::load("sparks.toml")?;
//! let mut sparks = Simulation::new(device, queue, &scene)?;
//! let mut view = View::new(device, wgpu::TextureFormat::Bgra8Unorm)?;
//! let camera = Camera::of_scene(&scene.camera, [1280, 720]);
//!
//! // Each frame:
//! sparks.advance(&mut encoder, dt)?;
//! view.prepare(&mut encoder, &[&sparks], &camera)?;
//! view.render(&mut pass);
//! # Ok(())
//! # }
//! ```
//!
//! A [`SceneView`] draws with the scene's own camera, background and HDR, and a [`Post`] gives your
//! own light the same bloom and tone mapping.
//!
//! Every encoder that is given to Motes must be submitted, in order.
#![deny(missing_debug_implementations)]

mod assets;
mod bounds;
mod color;
#[doc(hidden)]
pub mod draft;
mod draw;
mod error;
mod gpu;
mod hash;
#[cfg(feature = "import")]
pub mod import;
mod inspect;
mod instance_id;
mod layout;
#[doc(hidden)]
pub mod measure;
mod mode;
mod particles;
pub mod scene;
mod schedule;
mod simulation;
mod spelling;
mod time;
mod traits;
pub mod verify;
mod warmup;

pub use draw::{
    Camera, Canvas, Drawn, HostDepth, Lighting, LinearPicture, Pending, Picture, Post, Renderer,
    SceneView, Shot, Target, View,
};
pub use error::{Error, InputError, Result};
#[doc(hidden)]
pub use inspect::Drift;
pub use inspect::{Audit, Pose, Readback, Sample, Snapshot, SnapshotPart};
pub use instance_id::InstanceId;
pub use mode::Mode;
pub use scene::Scene;
pub use schedule::{Burst, Particle, Peak, Transform};
pub use simulation::{
    Counts, Instance, Integrator, Options, ParticleEvent, Progress, Simulation, Spawn,
};
pub use time::Time;
pub use warmup::Warmup;
pub use {glam, wgpu};

/// Optional features of a device that make Motes faster. Request those that the adapter has.
///
/// ```
/// # fn host(adapter: &motes::wgpu::Adapter) {
/// let required_features = adapter.features() & motes::OPTIONAL_FEATURES;
/// # }
/// ```
pub const OPTIONAL_FEATURES: wgpu::Features = gpu::tuning::Tuning::FEATURES;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
