//! An emitter's compute pipelines, and the cache that a simulation's emitters share.

use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::gpu::mailbox::lock;
use crate::gpu::shaders::{Code, Features, Shader, Stage};
use crate::gpu::{Pipelines, bindings};

/// Outlives the pools, so that a restart finds what they had. Clones share it.
#[derive(Clone, Default)]
pub struct Compiled(Arc<Mutex<Pipelines<Variant, wgpu::ComputePipeline>>>);

/// All that a kernel is compiled from.
type Variant = (Stage, Features, Code);

impl Compiled {
    pub fn trim(&self) {
        lock(&self.0).trim();
    }

    fn get(
        &self,
        device: &wgpu::Device,
        stage: Stage,
        features: Features,
        code: &Code,
    ) -> Result<wgpu::ComputePipeline> {
        let features = features.with("FIRST_LEVEL", 0_u32).declared_by(stage);
        lock(&self.0).get(device, (stage, features, code.clone()), |(_, features, _)| {
            Shader::with_code(device, stage, features, code)
                .compute(device, &[&bindings::arena_writer(device), &bindings::batch(device)])
        })
    }
}

/// Each is compiled when it is first needed.
pub struct Kernels {
    compiled: Compiled,
    features: Features,
    /// The calls to its fields and colliders, if it has no closed form.
    code: Option<Code>,
    has_state: bool,
    /// Births, step and any preview, without records and with them.
    pub simulators: [Vec<wgpu::ComputePipeline>; 2],
    pub recorder: Option<wgpu::ComputePipeline>,
}

impl Kernels {
    pub fn new(
        compiled: Compiled,
        features: Features,
        code: Option<Code>,
        has_state: bool,
    ) -> Self {
        Self { compiled, features, code, has_state, simulators: Default::default(), recorder: None }
    }

    pub fn features(&self, is_recorded: bool) -> Features {
        let features = self.features.clone();
        if is_recorded {
            features.with("EXPLICIT", true).with("LONG_LIVED", true)
        } else {
            features
        }
    }

    /// Whether readers need the state carried to the present for them.
    pub fn previews(&self) -> bool {
        self.code.is_some()
    }

    pub fn compile(&mut self, device: &wgpu::Device, is_recorded: bool) -> Result<()> {
        if !self.has_state || !self.simulators[usize::from(is_recorded)].is_empty() {
            return Ok(());
        }
        let (features, none) = (self.features(is_recorded), Code::default());
        let get = |stage, features, code| self.compiled.get(device, stage, features, code);
        let mut all = vec![get(Stage::Births, features.clone().with("MOVES", true), &none)?];
        match &self.code {
            None => all.push(get(Stage::Step, features, &none)?),
            Some(code) => {
                for is_preview in [false, true] {
                    let features = features.clone().with("IS_PREVIEW", is_preview);
                    all.push(get(Stage::Travel, features, code)?);
                }
            }
        }
        self.simulators[usize::from(is_recorded)] = all;
        Ok(())
    }

    /// Compiles the stage that draws births into records. It serves any pattern, and the births
    /// of an emitter in local space come to it placed in that space.
    pub fn compile_recorder(&mut self, device: &wgpu::Device) -> Result<()> {
        if self.recorder.is_none() {
            let on = ["BURSTS", "DROPS", "MOVES"].into_iter();
            let own = self.features(false).with("LOCAL", false);
            let features = on.fold(own, |features, name| features.with(name, true));
            self.recorder =
                Some(self.compiled.get(device, Stage::Record, features, &Code::default())?);
        }
        Ok(())
    }
}
