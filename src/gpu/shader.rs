//! From a stage and its flags to a pipeline. `shaders/link.rs` has linked each stage's imports.

use std::borrow::Cow;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::bindings::Layout;
use super::driven_rows;
use super::flags::{DeviceFlags, Flags};
use super::in_place::read_in_place;
use super::meshes::Vertex;
use super::prune::prune;
use super::tuning::WORKGROUP_SIZE;
use crate::error::{Error, Result};

macro_rules! stages {
    ($($name:ident: $file:literal $entry_point:literal,)+) => {
        /// A compute entry point, or a pair `vs_NAME` and `fs_NAME`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Stage { $($name,)+ }

        impl Stage {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$name,)+];

            /// Its linked WGSL, and its entry point.
            pub(super) fn source(self) -> (&'static str, &'static str) {
                match self {
                    $(Self::$name => {
                        (include_str!(concat!(env!("OUT_DIR"), "/", $file, ".wgsl")), $entry_point)
                    })+
                }
            }
        }
    };
}

stages! {
    SpawnData: "spawn_data" "write_spawn_data",
    Births: "births" "births",
    ChildBirths: "child_births" "child_births",
    TakeBack: "take_back" "take_back",
    Step: "step" "step_slots",
    Travel: "travel" "travel",
    BeginTick: "matter" "begin_tick",
    Substep: "matter" "substep",
    ResolveGrid: "resolve_grid" "resolve_grid",
    Enlist: "enlist" "enlist",
    Deliver: "enlist" "deliver",
    ClearBuckets: "crowd" "clear_buckets",
    CountAll: "crowd" "count_all",
    CountSeen: "crowd" "count_seen",
    SumBuckets: "crowd" "sum_buckets",
    ScanBuckets: "crowd" "scan_buckets",
    PlaceSorted: "crowd" "place_sorted",
    FeelNeighbours: "crowd" "feel_neighbours",
    Sample: "sample" "sample_batch",
    SamplePoses: "sample" "sample_poses",
    Drift: "drift" "drift",
    Touch: "touch" "touch",
    CopyDepth: "depth" "copy_single",
    CopyMultisampledDepth: "depth" "copy_multisampled",
    NearestDepth: "depth" "find_nearest",
    Project: "project" "project_items",
    ProjectTrails: "project_trails" "project_nodes",
    ProjectStrips: "project_strips" "project_strips",
    ProjectMeshes: "project_meshes" "project_meshes",
    MeasureShadows: "shadows" "measure",
    DepositShadows: "shadows" "deposit",
    TransmitShadows: "shadows" "transmit",
    CountMarks: "compact" "count",
    ListMarks: "compact" "scatter",
    GatherKeys: "sort" "gather",
    CountKeys: "sort" "count",
    ScanKeys: "sort" "scan",
    ScatterKeys: "sort" "scatter",
    Nest: "nest" "nest",
    Splat: "splat" "splat_items",
    Resolve: "resolve" "main",
    BlankQuads: "quads" "blank",
    Quads: "quads" "sprite",
    Trails: "trails" "main",
    Spatial: "spatial" "main",
    PlainMeshes: "meshes" "plain",
    ShadedMeshes: "meshes" "shaded",
    Grains: "grains" "main",
    LiquidFront: "drops" "front",
    LiquidBody: "drops" "body",
    SmoothLiquid: "liquid" "smooth",
    LightLiquid: "liquid" "light",
    LightTestedLiquid: "liquid" "tested",
    SeedDepth: "solids" "seed",
    Composite: "solids" "composite",
    Upsample: "upsample" "main",
    BloomGather: "bloom_gather" "main",
    BloomBlur: "bloom_blur" "main",
    ToneMap: "tone_map" "main",
    Average: "average" "main",
}

/// WGSL that is written for one scene.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Code {
    pub text: String,
    /// It holds some that a user wrote.
    pub is_users: bool,
}

/// What a render pipeline draws into.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Attachments {
    pub color: wgpu::ColorTargetState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
    pub culls_backs: bool,
}

impl From<wgpu::ColorTargetState> for Attachments {
    fn from(color: wgpu::ColorTargetState) -> Self {
        Self { color, depth: None, samples: 1, culls_backs: false }
    }
}

/// All that a pipeline is made from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub stage: Stage,
    pub flags: Flags,
    pub code: Code,
    pub layouts: Vec<Layout>,
    /// A compute pipeline has none.
    pub attachments: Option<Attachments>,
}

#[derive(Clone)]
pub enum Compiled {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

/// A stage with nothing in it that its flags turn off.
pub struct Specialised {
    pub module: naga::Module,
    /// The same as WGSL, which is equal for recipes that differ only in what the stage ignores.
    pub text: String,
}

impl Recipe {
    pub fn compute(stage: Stage, flags: impl Into<Flags>, layouts: &[Layout]) -> Self {
        let (flags, layouts) = (flags.into(), layouts.to_vec());
        Self { stage, flags, code: Code::default(), layouts, attachments: None }
    }

    pub fn render(
        stage: Stage,
        flags: impl Into<Flags>,
        layouts: &[Layout],
        attachments: impl Into<Attachments>,
    ) -> Self {
        Self { attachments: Some(attachments.into()), ..Self::compute(stage, flags, layouts) }
    }

    fn entry_points(&self) -> Vec<String> {
        let name = self.stage.source().1;
        match self.attachments {
            Some(_) => vec![format!("vs_{name}"), format!("fs_{name}")],
            None => vec![name.into()],
        }
    }

    /// Its flags, its stage and the scene's code, as one text.
    pub fn source(&self, device: DeviceFlags) -> String {
        let stage = self.stage.source().0;
        let driven = driven_rows::wgsl(self.flags.driven_rows, stage);
        let stage: Cow<'_, str> = match device.copies_uniforms {
            true => stage.into(),
            false => read_in_place(stage, &driven, self.flags.emitter.shared).into(),
        };
        [&self.flags.wgsl(device), &*stage, &driven, &self.code.text].concat()
    }

    pub fn specialise(&self, source: &str) -> Result<Specialised> {
        let fault = |message: String| Error::Gpu(format!("{:?}: {message}", self.stage));
        let mut module = naga::front::wgsl::parse_str(source)
            .map_err(|error| fault(error.emit_to_string(source)))?;
        prune(&mut module, &self.entry_points());
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(|error| fault(error.emit_to_string(source)))?;
        let text =
            naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())
                .map_err(|error| fault(error.to_string()))?;
        Ok(Specialised { module, text })
    }

    pub fn compile(&self, device: &wgpu::Device, module: naga::Module) -> Compiled {
        let label = format!("motes {:?}", self.stage);
        let label = Some(label.as_str());
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        // naga's loop counters cost an eighth of the step. Bounds checks stay on.
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: self.code.is_users,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        let descriptor = wgpu::ShaderModuleDescriptor { label, source };
        // SAFETY: with a user's code all checks are on, and each loop of ours counts to a finite bound.
        let module = &unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let groups: Vec<_> = self.layouts.iter().map(|layout| layout.create(device)).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let Some(Attachments { color, depth, samples, culls_backs }) = self.attachments.clone()
        else {
            let descriptor = wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&layout),
                module,
                entry_point: None,
                // Our shaders clear what they need, which is less and is shared among their threads.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            };
            return Compiled::Compute(device.create_compute_pipeline(&descriptor));
        };
        Compiled::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: match self.stage {
                    Stage::PlainMeshes | Stage::ShadedMeshes => &[Some(Vertex::LAYOUT)],
                    _ => &[],
                },
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(color)],
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: culls_backs.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: depth,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        }))
    }
}

/// Dispatches at least `threads` threads.
pub fn dispatch(pass: &mut wgpu::ComputePass<'_>, threads: u32) {
    pass.dispatch_workgroups(threads.div_ceil(WORKGROUP_SIZE), 1, 1);
}
