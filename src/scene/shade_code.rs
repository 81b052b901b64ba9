//! Shading that the user writes in WGSL.

use super::keys::{Amount, Kind, SavedFiles, Value, Written};
use super::user_code::{Inputs, Role, UserCode};
use crate::error::{InputError, Result};

const SHADING: Role = Role {
    name: "`shade`",
    signature: "fn shade(f: Fragment) -> vec4<f32>",
    argument: include_str!("../../shaders/draw/fragment.wgsl"),
    call: "let a: vec4<f32> = shade(Fragment());",
    extras: &[],
};

/// WGSL that defines `fn shade(f: Fragment) -> vec4<f32>`, and any functions, constants and structs
/// that it needs. It returns a pixel's colour in linear light, with straight alpha.
///
/// A `Fragment` has the `color` that would be drawn, `uv`, `position`, `normal`, `to_eye`, `age`,
/// `life`, `time`, and `random`, which is four numbers from 0 to 1 of the particle's own.
/// `parameters.NAME` is one of the scene's parameters; a colour is in linear light too.
///
/// ```
/// let rim = "fn shade(f: Fragment) -> vec4<f32> { return f.color * (1.0 - dot(f.normal, f.to_eye)); }";
/// let rim = motes::scene::ShadeCode::new(rim)?;
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShadeCode(UserCode);

impl ShadeCode {
    /// Compiles `source`, without a GPU. If it reads parameters, that waits for [`Scene::validate`](crate::Scene::validate).
    pub fn new(source: &str) -> Result<Self> {
        UserCode::new(source, &SHADING).map(Self)
    }

    pub(crate) fn check(&self, parameters: &[(String, Amount)]) -> Result<(), InputError> {
        self.0.check(&SHADING, parameters)
    }

    pub(crate) fn inputs(&self, parameters: &[(String, Amount)]) -> Inputs {
        self.0.inputs(parameters)
    }

    pub(crate) fn prefixed(&self, prefix: &str, parameters: &[(String, Amount)]) -> String {
        self.0.prefixed(prefix, &SHADING, parameters)
    }
}

impl Value for ShadeCode {
    const KIND: Kind = Kind::Wgsl;

    fn read(written: Written<'_>) -> Option<Self> {
        UserCode::read(written, &SHADING).map(Self)
    }

    fn write(&self, files: &SavedFiles) -> String {
        self.0.source().to_owned().write(files)
    }
}
