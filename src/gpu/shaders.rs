//! Composes each stage's WGSL from whole files, and specialises it with pipeline constants.

use crate::mode::Mode;

pub const WORKGROUP_SIZE: u32 = 256;
/// A thread that walks slots takes several, to share its set-up and its atomics among them.
pub const PLACES_PER_THREAD: u32 = 16;
pub const QUADS_PER_INSTANCE: u32 = 256;
/// A workgroup of the sort has a thread for each bit of a word.
pub const SORT_LANES: u32 = u32::BITS;
pub const SORT_DIGITS: u32 = 256;

macro_rules! wgsl {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl")), "\n"),+)
    };
}

const PRELUDE: &str = wgsl!(
    "shared/wide",
    "shared/types",
    "shared/batch",
    "shared/random",
    "shared/curve",
    "shared/shape",
    "shared/drag",
    "shared/birth",
    "shared/orbit"
);
const POOL: &str = wgsl!("shared/slot", "shared/pool");
const RECORDS: &str = wgsl!("shared/read_records");
const SPRITES: &str = wgsl!("shared/camera", "shared/card", "shared/sprite", "shared/list");
const SIMULATED: &str = wgsl!("shared/slot", "shared/simulated");
const CLOSED_FORM: &str = wgsl!("shared/closed_form");

#[cfg(test)]
thread_local! {
    /// The shaders that this thread has compiled.
    pub static COMPILED: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}

/// A shader module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    Record,
    Births,
    Step,
    /// It is whole only with the scene's own code; see [`Shader::with_code`].
    Travel,
    Trails,
    Project(Mode),
    Sorted,
    Quads(Mode),
    Splat(Mode),
    Resolve,
    Depth,
    Sort,
    Rekey,
    BloomGather,
    BloomBlur,
    ToneMap,
    Sample(Mode),
    Drift,
    Touch,
    Average,
}

impl Stage {
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let by_mode = [Mode::Compute, Mode::ClosedForm].map(|mode| {
            [Self::Quads(mode), Self::Splat(mode), Self::Project(mode), Self::Sample(mode)]
        });
        [
            Self::Record,
            Self::Births,
            Self::Step,
            Self::Trails,
            Self::Sorted,
            Self::Resolve,
            Self::Depth,
            Self::Sort,
            Self::Rekey,
            Self::BloomGather,
            Self::BloomBlur,
            Self::ToneMap,
            Self::Drift,
            Self::Touch,
            Self::Average,
        ]
        .into_iter()
        .chain(by_mode.concat())
        .collect()
    }

    pub fn source(self) -> String {
        match self {
            Self::Record => [PRELUDE, POOL, wgsl!("record")].concat(),
            Self::Births => [PRELUDE, POOL, wgsl!("births")].concat(),
            Self::Step => [PRELUDE, POOL, wgsl!("step")].concat(),
            Self::Quads(mode) => route(mode) + SPRITES + wgsl!("quads"),
            Self::Splat(mode) => route(mode) + SPRITES + wgsl!("shared/band", "splat"),
            Self::Travel => {
                [PRELUDE, POOL, wgsl!("shared/probe", "shared/field", "shared/collider", "travel")]
                    .concat()
            }
            Self::Trails => route(Mode::Compute) + SPRITES + wgsl!("trails"),
            Self::Project(mode) => route(mode) + SPRITES + wgsl!("project"),
            Self::Sorted => wgsl!("shared/camera", "shared/card", "sorted").into(),
            Self::Resolve => wgsl!("shared/band", "resolve").into(),
            Self::Depth => wgsl!("depth").into(),
            Self::Sort => wgsl!("sort").into(),
            Self::Rekey => wgsl!("rekey").into(),
            Self::BloomGather => wgsl!("shared/post", "bloom_gather").into(),
            Self::BloomBlur => wgsl!("shared/post", "bloom_blur").into(),
            Self::ToneMap => wgsl!("shared/post", "tone_map").into(),
            Self::Sample(mode) => route(mode) + wgsl!("sample"),
            Self::Drift => [PRELUDE, RECORDS, SIMULATED, CLOSED_FORM, wgsl!("drift")].concat(),
            Self::Touch => wgsl!("touch").into(),
            Self::Average => wgsl!("average").into(),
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
        "{PRELUDE}{RECORDS}{source}\
         fn particle_at(index: u32) -> Particle {{ return in_world(in_orbit({in_order}(index))); }}\n\
         fn particle_in(place: u32) -> Particle {{ return in_world(in_orbit({by_place}(place))); }}\n"
    )
}

/// The values of `override` constants, by name. They also key the caches of pipelines.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Features(Vec<(&'static str, u32)>);

impl Features {
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        self.0.retain(|&(other, _)| other != name);
        self.0.push((name, value.into()));
        self
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.0.iter().any(|&(other, value)| other == name && value != 0)
    }

    /// Without those that `stage` does not know, so that they do not tell equal pipelines apart.
    #[must_use]
    pub fn declared_by(mut self, stage: Stage) -> Self {
        let source = stage.source();
        self.0.retain(|(name, _)| declares(&source, name));
        self
    }

    /// Those that `source` declares, with the sizes that all stages share.
    pub(super) fn constants(&self, source: &str) -> Vec<(&'static str, f64)> {
        let sizes = [
            ("WORKGROUP_SIZE", WORKGROUP_SIZE),
            ("PLACES_PER_THREAD", PLACES_PER_THREAD),
            ("QUADS_PER_INSTANCE", QUADS_PER_INSTANCE),
            ("SORT_LANES", SORT_LANES),
            ("SORT_DIGITS", SORT_DIGITS),
        ];
        let all = self.0.iter().chain(&sizes);
        all.filter(|(name, _)| declares(source, name))
            .map(|&(name, value)| (name, value.into()))
            .collect()
    }
}

fn declares(source: &str, constant: &str) -> bool {
    source.contains(&format!("override {constant}:"))
}

/// WGSL that is written for one scene.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Code {
    pub text: String,
    /// It holds some that a user wrote.
    pub is_users: bool,
}

/// What a render pipeline draws into.
pub struct Attachments {
    pub color: wgpu::ColorTargetState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

/// A stage's module with the constants that it declares.
pub struct Shader {
    module: wgpu::ShaderModule,
    constants: Vec<(&'static str, f64)>,
    label: String,
    entry_point: Option<&'static str>,
}

impl Shader {
    pub fn new(device: &wgpu::Device, stage: Stage, features: &Features) -> Self {
        Self::with_code(device, stage, features, &Code::default())
    }

    pub fn with_code(
        device: &wgpu::Device,
        stage: Stage,
        features: &Features,
        code: &Code,
    ) -> Self {
        let source = stage.source();
        let constants = features.constants(&source);
        let label = format!("motes {stage:?}");
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(&label),
            source: wgpu::ShaderSource::Wgsl((source + &code.text).into()),
        };
        // naga's loop counters cost an eighth of the step. Bounds checks stay on.
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: code.is_users,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: with a user's code all checks are on, and each loop of ours counts to a finite bound.
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        #[cfg(test)]
        COMPILED.set(COMPILED.get() + 1);
        Self { module, constants, label, entry_point: None }
    }

    /// Chooses among several entry points: a compute one, or `NAME_corner` and `NAME_pixel`.
    #[must_use]
    pub fn entry_point(self, name: &'static str) -> Self {
        Self { entry_point: Some(name), ..self }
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

    /// A pipeline that blends triangles into one colour target.
    pub fn render(
        &self,
        device: &wgpu::Device,
        groups: &[&wgpu::BindGroupLayout],
        Attachments { color, depth, samples }: Attachments,
    ) -> wgpu::RenderPipeline {
        let [vertex, fragment] =
            ["corner", "pixel"].map(|part| self.entry_point.map(|name| format!("{name}_{part}")));
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layout(device, groups)),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: vertex.as_deref(),
                compilation_options: self.options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: fragment.as_deref(),
                compilation_options: self.options(),
                targets: &[Some(color)],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: depth,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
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
            entry_point: self.entry_point,
            compilation_options: self.options(),
            cache: None,
        })
    }
}

/// Dispatches at least `threads` threads.
pub fn dispatch(pass: &mut wgpu::ComputePass<'_>, threads: u32) {
    pass.dispatch_workgroups(threads.div_ceil(WORKGROUP_SIZE), 1, 1);
}

#[cfg(test)]
mod tests {
    use super::*;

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
                    .all(|(_, function)| function.name.as_deref() != Some("coast"))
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
