//! Looking inside a simulation: its particles, its pool and its error.

mod audit;
mod drift;
mod sample;
mod samples;
mod snapshot;

pub use audit::Audit;
pub use drift::Drift;
pub use sample::{Pose, Sample};
pub(crate) use samples::Sampler;
pub use snapshot::{Readback, Snapshot, SnapshotPart};
