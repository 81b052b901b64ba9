//! A force that the user writes in WGSL.

use crate::error::Result;
use crate::scene::keys::{Kind, SavedFiles, Value, Written};
use crate::scene::user_code::{Role, UserCode};

const FORCE: Role = Role {
    name: "a force",
    signature: "fn force(p: Probe) -> vec3<f32>",
    argument: include_str!("../../../shaders/simulation/probe.wgsl"),
    call: "let a: vec3<f32> = force(Probe());",
};

/// WGSL that defines `fn force(p: Probe) -> vec3<f32>`, and any functions, constants and structs
/// that it needs. A `Probe` has `position` (from the field's centre), `velocity`, `age`, `life`,
/// `time` and `random`, which is four numbers from 0 to 1 of the particle's own.
///
/// ```
/// let spring = motes::scene::ForceCode::new("fn force(p: Probe) -> vec3<f32> { return -p.position; }")?;
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ForceCode(UserCode);

impl ForceCode {
    /// Compiles `source`, without a GPU.
    pub fn new(source: &str) -> Result<Self> {
        UserCode::new(source, &FORCE).map(Self)
    }

    /// Takes the place of code that cannot be read, while a scene's other faults are sought.
    pub(super) fn stand_in() -> Self {
        Self(UserCode::unchecked(format!("{} {{ return -p.position; }}", FORCE.signature)))
    }

    pub(crate) fn reads_velocity(&self) -> bool {
        self.0.mentions("velocity")
    }

    pub(crate) fn prefixed(&self, prefix: &str) -> String {
        self.0.prefixed(prefix)
    }
}

impl Value for ForceCode {
    const KIND: Kind = Kind::Wgsl;

    fn read(written: Written<'_>) -> Option<Self> {
        UserCode::read(written, &FORCE).map(Self)
    }

    fn write(&self, files: &SavedFiles) -> String {
        self.0.source().to_owned().write(files)
    }
}
