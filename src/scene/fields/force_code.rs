//! A force that the user writes in WGSL.

use crate::error::{InputError, Result};
use crate::scene::keys::{Amount, Kind, SavedFiles, Value, Written};
use crate::scene::user_code::{Inputs, Role, UserCode};

const FORCE: Role = Role {
    name: "a force",
    signature: "fn force(p: Probe) -> vec3<f32>",
    argument: include_str!("../../../shaders/simulation/probe.wgsl"),
    call: "let a: vec3<f32> = force(Probe());",
    extras: &[["id", "u32"], ["birth_position", "vec3<f32>"]],
};

/// WGSL that defines `fn force(p: Probe) -> vec3<f32>`, and any functions, constants and structs
/// that it needs. A `Probe` has `position` (from the field's centre), `velocity`, `age`, `life`,
/// `time`, `random` (four numbers from 0 to 1 of the particle's own), `id` (its low 32 bits) and
/// `birth_position` (from the centre too). `parameters.NAME` is one of the scene's parameters.
///
/// ```
/// let spring = motes::scene::ForceCode::new("fn force(p: Probe) -> vec3<f32> { return -p.position; }")?;
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ForceCode(UserCode);

impl ForceCode {
    /// Compiles `source`, without a GPU. If it reads parameters, that waits for [`Scene::validate`](crate::Scene::validate).
    pub fn new(source: &str) -> Result<Self> {
        UserCode::new(source, &FORCE).map(Self)
    }

    /// Takes the place of code that cannot be read, while a scene's other faults are sought.
    pub(super) fn stand_in() -> Self {
        Self(UserCode::unchecked(format!("{} {{ return -p.position; }}", FORCE.signature)))
    }

    /// The members that it reads beyond those of the stage's own `Probe`.
    pub(crate) fn extras(&self) -> impl Iterator<Item = &'static str> {
        self.0.extras(&FORCE).map(|[name, _]| name)
    }

    pub(crate) fn reads_velocity(&self) -> bool {
        self.0.mentions("velocity")
    }

    pub(crate) fn check(&self, parameters: &[(String, Amount)]) -> Result<(), InputError> {
        self.0.check(&FORCE, parameters)
    }

    pub(crate) fn inputs(&self, parameters: &[(String, Amount)]) -> Inputs {
        self.0.inputs(parameters)
    }

    pub(crate) fn prefixed(&self, prefix: &str, parameters: &[(String, Amount)]) -> String {
        self.0.prefixed(prefix, &FORCE, parameters)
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
