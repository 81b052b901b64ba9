//! Particles that act on each other have no formula one by one. So they are held against measurements, and against
//! what theory says of them as a whole.

mod finding;
mod goo;
mod lab;
mod neighbours;
mod sand;
mod water;

pub use finding::{Check, Curve, Finding};

use self::lab::Lab;
use crate::error::Result;
use crate::gpu::wait;

/// A scene of matter or of neighbours, and what is known of it from elsewhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Experiment {
    /// The front of a column of water that collapses, against Martin and Moyce.
    DamBreak,
    /// The volume of water over 10 s, at rest and after a splash.
    Volume,
    /// The momentum of a blob in free flight.
    Momentum,
    /// A film of goo that runs down a slope, against its formula.
    Film,
    /// The run-out of a column of sand, against Lube et al.
    SandColumn,
    /// The forces of a flock and of contact, against all pairs in f64.
    Neighbours,
}

impl Experiment {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::DamBreak,
        Self::Volume,
        Self::Momentum,
        Self::Film,
        Self::SandColumn,
        Self::Neighbours,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["dam-break", "volume", "momentum", "film", "sand-column", "neighbours"][self as usize]
    }

    /// Runs it, waiting for the GPU. `report_share` hears how much of each of its scenes is done.
    pub fn run(
        self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        report_share: impl FnMut(f32),
    ) -> Result<Finding> {
        wait::block_on(self.run_async(device, queue, report_share))
    }

    async fn run_async(
        self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut report_share: impl FnMut(f32),
    ) -> Result<Finding> {
        let lab = &mut Lab { device, queue, report_share: &mut report_share };
        match self {
            Self::DamBreak => water::dam_break(lab).await,
            Self::Volume => water::volume(lab).await,
            Self::Momentum => water::momentum(lab).await,
            Self::Film => goo::film(lab).await,
            Self::SandColumn => sand::column(lab).await,
            Self::Neighbours => neighbours::forces(lab).await,
        }
    }
}
