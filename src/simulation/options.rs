//! How a simulation runs.

use crate::mode::Mode;

/// How compute mode steps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Integrator {
    /// Exact for a constant acceleration.
    #[default]
    Exact,
    /// The semi-implicit Euler step of most engines, which drifts.
    Euler,
}

/// Choices for [`Simulation::with_options`](crate::Simulation::with_options).
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Options {
    pub(crate) mode: Mode,
    pub(crate) integrator: Integrator,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) has_few_instances: bool,
    pub(crate) event_capacity: Option<u32>,
    pub(crate) checkpoint_memory: Option<u64>,
}

impl Options {
    /// Sets the route.
    #[must_use]
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Sets the integrator.
    #[must_use]
    pub fn integrator(self, integrator: Integrator) -> Self {
        Self { integrator, ..self }
    }

    /// Refuses a scene whose particles need more than `bytes`, before anything is allocated.
    #[must_use]
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Gives every instance its own dispatches and draws, which is the faster way for one or a few.
    /// Otherwise only an emitter of 262,144 slots or more has them, and a
    /// [`restart`](crate::Simulation::restart) that crosses that number compiles its shaders.
    #[must_use]
    pub fn few_instances(self, has_few_instances: bool) -> Self {
        Self { has_few_instances, ..self }
    }

    /// Makes room for so many [events](crate::Simulation::events) in one advance, in place of 16,384. Each takes 64
    /// bytes, which are copied back in every advance. It is capped by the device's largest binding.
    #[must_use]
    pub fn event_capacity(self, events: u32) -> Self {
        Self { event_capacity: Some(events), ..self }
    }

    /// Lets [`seek`](crate::Simulation::seek) keep so many `bytes` of copies of particles that act on each other, in place
    /// of 256 MiB. A later seek replays them from the nearest copy.
    #[must_use]
    pub fn checkpoint_memory(self, bytes: u64) -> Self {
        Self { checkpoint_memory: Some(bytes), ..self }
    }

    pub(crate) fn has_state(self) -> bool {
        self.mode == Mode::Compute
    }

    pub(crate) fn check_memory(self, needed: u64) -> crate::Result<()> {
        match self.memory_limit {
            Some(available) if needed > available => {
                Err(crate::Error::TooLarge { needed, available })
            }
            _ => Ok(()),
        }
    }
}
