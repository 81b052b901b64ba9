//! Composes each stage's WGSL from whole files, and specialises it with pipeline constants.

use crate::simulation::Mode;

pub const WORKGROUP_SIZE: u32 = 256;
/// A thread that walks slots takes several, to share its set-up and its atomics among them.
const PLACES_PER_THREAD: u32 = 16;
pub const QUADS_PER_INSTANCE: u32 = 256;

macro_rules! wgsl {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl")), "\n"),+)
    };
}

const PRELUDE: &str = wgsl!("shared/wide", "shared/types", "shared/random", "shared/birth");
const POOL: &str = wgsl!("shared/slot", "shared/pool");
const SIMULATED: &str = wgsl!("shared/slot", "shared/simulated");
const CLOSED_FORM: &str = wgsl!("shared/closed_form");

/// A shader module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    Births,
    Step,
    Quads(Mode),
    Splat(Mode),
    Resolve,
    Sample(Mode),
    Drift,
    Touch,
}

impl Stage {
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let by_mode = [Mode::Compute, Mode::ClosedForm]
            .map(|mode| [Self::Quads(mode), Self::Splat(mode), Self::Sample(mode)]);
        [Self::Births, Self::Step, Self::Resolve, Self::Drift, Self::Touch]
            .into_iter()
            .chain(by_mode.concat())
            .collect()
    }

    pub fn source(self) -> String {
        match self {
            Self::Births => [PRELUDE, POOL, wgsl!("births")].concat(),
            Self::Step => [PRELUDE, POOL, wgsl!("step")].concat(),
            Self::Quads(mode) => route(mode) + wgsl!("shared/sprite", "shared/list", "quads"),
            Self::Splat(mode) => {
                route(mode) + wgsl!("shared/sprite", "shared/list", "shared/band", "splat")
            }
            Self::Resolve => wgsl!("shared/band", "resolve").into(),
            Self::Sample(mode) => route(mode) + wgsl!("sample"),
            Self::Drift => [PRELUDE, SIMULATED, CLOSED_FORM, wgsl!("drift")].concat(),
            Self::Touch => wgsl!("touch").into(),
        }
    }
}

/// The source that gives a stage its particles, by one route and with none of the other's code:
/// `particle_at` in paint order, and `particle_in` by place.
fn route(mode: Mode) -> String {
    let (source, in_order, by_place) = match mode {
        Mode::Compute => (SIMULATED, "simulated_particle", "simulated_particle_in"),
        Mode::ClosedForm => (CLOSED_FORM, "closed_form_particle", "closed_form_particle"),
    };
    format!(
        "{PRELUDE}{source}\
         fn particle_at(index: u32) -> Particle {{ return {in_order}(index); }}\n\
         fn particle_in(place: u32) -> Particle {{ return {by_place}(place); }}\n"
    )
}

/// The values of `override` constants, by name. They also key the caches of pipelines.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Features(Vec<(&'static str, u32)>);

impl Features {
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        self.0.push((name, value.into()));
        self
    }
}

/// A stage's module with the constants that it declares.
pub struct Shader {
    module: wgpu::ShaderModule,
    constants: Vec<(&'static str, f64)>,
    label: String,
}

impl Shader {
    pub fn new(device: &wgpu::Device, stage: Stage, features: &Features) -> Self {
        let source = stage.source();
        let sizes = [
            ("WORKGROUP_SIZE", WORKGROUP_SIZE),
            ("PLACES_PER_THREAD", PLACES_PER_THREAD),
            ("QUADS_PER_INSTANCE", QUADS_PER_INSTANCE),
        ];
        let declared = features
            .0
            .iter()
            .chain(&sizes)
            .filter(|(name, _)| source.contains(&format!("override {name}:")));
        let constants = declared.map(|&(name, value)| (name, value.into())).collect();
        let label = format!("motes {stage:?}");
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(&label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        // naga's loop counters cost an eighth of the step. Bounds checks stay on.
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: the source is this crate's own, and each of its loops counts to a finite bound.
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        Self { module, constants, label }
    }

    fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }

    fn layout(
        &self,
        device: &wgpu::Device,
        groups: &[&wgpu::BindGroupLayout],
    ) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&self.label),
            bind_group_layouts: &groups,
            immediate_size: 0,
        })
    }

    /// A pipeline that blends triangles into one target of `format`.
    pub fn render(
        &self,
        device: &wgpu::Device,
        groups: &[&wgpu::BindGroupLayout],
        format: wgpu::TextureFormat,
        blend: wgpu::BlendState,
    ) -> wgpu::RenderPipeline {
        let target = wgpu::ColorTargetState {
            format,
            blend: Some(blend),
            write_mask: wgpu::ColorWrites::ALL,
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layout(device, groups)),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: None,
                compilation_options: self.options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: None,
                compilation_options: self.options(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    pub fn compute(
        &self,
        device: &wgpu::Device,
        groups: &[&wgpu::BindGroupLayout],
    ) -> wgpu::ComputePipeline {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layout(device, groups)),
            module: &self.module,
            entry_point: None,
            compilation_options: self.options(),
            cache: None,
        })
    }
}

/// The threads that walk `places` places, several each.
pub fn threads_for(places: u32) -> u32 {
    places.div_ceil(PLACES_PER_THREAD * WORKGROUP_SIZE) * WORKGROUP_SIZE
}

/// Dispatches at least `threads` threads.
pub fn dispatch(pass: &mut wgpu::ComputePass<'_>, threads: u32) {
    pass.dispatch_workgroups(threads.div_ceil(WORKGROUP_SIZE), 1, 1);
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    #[test]
    fn every_stage_is_valid_without_optional_capabilities() {
        for stage in Stage::all() {
            let source = stage.source();
            let module = naga::front::wgsl::parse_str(&source)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
            if let Err(error) =
                Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)
            {
                panic!("{}", error.emit_to_string(&source));
            }
        }
    }

    #[test]
    fn closed_form_has_neither_integrator_nor_state() {
        for stage in
            [Stage::Quads, Stage::Splat, Stage::Sample].map(|stage| stage(Mode::ClosedForm))
        {
            let module = naga::front::wgsl::parse_str(&stage.source()).unwrap();
            assert!(
                module
                    .functions
                    .iter()
                    .all(|(_, function)| function.name.as_deref() != Some("integrate"))
            );
            assert!(
                module
                    .global_variables
                    .iter()
                    .all(|(_, global)| global.name.as_deref() != Some("positions"))
            );
        }
    }
}
