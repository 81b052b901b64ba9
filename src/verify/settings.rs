//! What a verification runs with.

use std::num::NonZeroU32;

use crate::draw::Renderer;
use crate::simulation::Options;
use crate::time::Time;

/// What to compare, and when.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub(super) options: Options,
    pub(super) instants: NonZeroU32,
    pub(super) from: Time,
    pub(super) to: Option<Time>,
    pub(super) size: [u32; 2],
    pub(super) renderer: Renderer,
}

impl Default for Settings {
    fn default() -> Self {
        let instants = const { NonZeroU32::new(24).unwrap() };
        Self {
            options: Options::default(),
            instants,
            from: Time::ZERO,
            to: None,
            size: [1280, 720],
            renderer: Renderer::Auto,
        }
    }
}

impl Settings {
    /// Sets the integrator and the memory limit. The mode is ignored, since both run.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Sets the number of instants at which to compare; the default is 24.
    #[must_use]
    pub fn instants(self, instants: NonZeroU32) -> Self {
        Self { instants, ..self }
    }

    /// Seeks to `from` and plays until `to`, or else for over two lives.
    #[must_use]
    pub fn between(self, from: Time, to: Option<Time>) -> Self {
        Self { from, to, ..self }
    }

    /// Sets the renderer of the pictures.
    #[must_use]
    pub fn renderer(self, renderer: Renderer) -> Self {
        Self { renderer, ..self }
    }

    /// Sets the size of the pictures; the default is 1280x720.
    #[must_use]
    pub fn size(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }
}
