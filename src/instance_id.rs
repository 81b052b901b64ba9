//! The name of an instance, which errors and samples carry too.

/// Names an instance within its simulation. No id but [`FIRST`](Self::FIRST) is used twice, not
/// after a [`restart`](crate::Simulation::restart) either.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId {
    pub(crate) restarts: u32,
    pub(crate) number: u64,
}

impl InstanceId {
    /// The instance that [`Simulation::new`](crate::Simulation::new) or
    /// [`restart`](crate::Simulation::restart) starts.
    pub const FIRST: Self = Self { restarts: 0, number: 0 };

    /// How many instances its simulation had started before it, since any restart.
    pub fn number(self) -> u64 {
        self.number
    }
}
