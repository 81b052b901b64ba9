//! The grid on which a scene's matter meets; see `shaders/simulation/grid.wesl`. A tick leaves it empty, so all
//! instances take turns on one.

use glam::{U64Vec3, Vec3};

use super::dispatch::Dispatch;
use super::features;
use crate::error::{InputError, Result};
use crate::gpu::bindings::{ARENA_WRITER, BATCH, GRID_READER, GRID_WRITER, Resource};
use crate::gpu::flags::{EmitterFlags, Flags};
use crate::gpu::shader::{Recipe, Stage};
use crate::gpu::uniforms::UNIFORM_STRIDE;
use crate::gpu::{self, Context, Pipeline, largest_binding};
use crate::layout;
use crate::scene::{Coupling, Scene};

const BLOCK_SIDE: u64 = 4;
/// The particles for each thread that resolves the grid. A thread goes on until all nodes are done.
const PARTICLES_PER_THREAD: u32 = 4;

#[derive(Clone, Copy)]
pub struct GridShape {
    blocks: U64Vec3,
    flags: EmitterFlags,
    substeps: u32,
    seconds: f32,
}

impl GridShape {
    /// That of `scene` if it has matter, which must take no more than so many bytes.
    pub fn of(scene: &Scene, context: &Context, most_bytes: Option<u64>) -> Result<Option<Self>> {
        let Some(domain) =
            scene.domain.filter(|_| scene.coupled(Coupling::Matter).next().is_some())
        else {
            return Ok(None);
        };
        let (flags, substeps) = (features::of_grid(scene), scene.substeps_of(Coupling::Matter));
        // A particle in the last cell lists the block after its own.
        let blocks = (domain.cells().ceil() - Vec3::ONE).as_u64vec3() / BLOCK_SIDE + 2;
        let seconds = (f64::from(scene.tick_rate) * f64::from(substeps)).recip() as f32;
        let shape = Self {
            blocks: if flags.planar { blocks.with_z(1) } else { blocks },
            flags,
            substeps,
            seconds,
        };
        let texels = u64::from(context.tuning.texture_width)
            * u64::from(context.limits.max_texture_dimension_2d);
        let limits = [
            (shape.bytes_of_sums(), largest_binding(&context.limits)),
            (shape.nodes(), texels),
            (shape.bytes(), most_bytes.unwrap_or(u64::MAX)),
        ];
        let excess = limits
            .map(|(own, most)| own as f32 / most.max(1) as f32)
            .into_iter()
            .fold(0.0, f32::max);
        if excess <= 1.0 {
            return Ok(Some(shape));
        }
        let cells = domain.cells().element_product();
        let problem = format!(
            "the domain's {cells:.3e} cells need {} MB, which is more than this device or the memory limit allows",
            shape.bytes() / 1_000_000
        );
        let cure = format!(
            "raise its `cell` to {:.2e} or more, or make it smaller",
            domain.cell_for(0.7 * cells / excess)
        );
        Err(InputError::new(problem, cure).into())
    }

    fn nodes(self) -> u64 {
        self.blocks.element_product() * BLOCK_SIDE.pow(if self.flags.planar { 2 } else { 3 })
    }

    fn first_mark(self) -> u64 {
        self.nodes() * (2 + u64::from(self.flags.mixed))
    }

    fn first_count(self) -> u64 {
        self.first_mark() + 2 * self.blocks.element_product()
    }

    fn bytes_of_sums(self) -> u64 {
        8 * (self.first_count() + 2 + self.blocks.element_product())
    }

    pub fn bytes(self) -> u64 {
        self.bytes_of_sums() + 16 * self.nodes()
    }

    fn pass(self, number: u32) -> layout::Grid {
        let strides = |sides: U64Vec3| [sides.x, sides.x * sides.y].map(|own| own as u32);
        layout::Grid {
            node_strides: strides(self.blocks * BLOCK_SIDE),
            block_strides: strides(self.blocks),
            first_mark: self.first_mark() as u32,
            first_count: self.first_count() as u32,
            number,
            substeps: self.substeps,
            seconds: self.seconds,
            padding: 0,
            more_padding: [0; 2],
        }
    }
}

pub struct Grid {
    shape: GridShape,
    pub resolve: Pipeline,
    /// As particles see it and as it is resolved, from the first instance on.
    groups: Option<[wgpu::BindGroup; 2]>,
}

impl Grid {
    pub fn new(context: &Context, shape: GridShape) -> Self {
        let flags = Flags { emitter: shape.flags, ..Flags::default() };
        let resolve = context.pipeline(Recipe::compute(
            Stage::ResolveGrid,
            flags,
            &[ARENA_WRITER, BATCH, GRID_WRITER],
        ));
        Self { shape, resolve, groups: None }
    }

    pub fn bytes_lacking(&self) -> u64 {
        if self.groups.is_some() { 0 } else { self.shape.bytes() }
    }

    pub fn allocate(&mut self, Context { device, tuning, .. }: &Context) -> Result<()> {
        if self.groups.is_some() {
            return Ok(());
        }
        let mut passes = Vec::new();
        for number in 0..self.shape.substeps + 2 {
            passes.extend_from_slice(bytemuck::bytes_of(&self.shape.pass(number)));
            passes.resize(passes.len().next_multiple_of(UNIFORM_STRIDE), 0);
        }
        let size =
            [tuning.texture_width, self.shape.nodes().div_ceil(tuning.texture_width.into()) as u32];
        let groups = gpu::guarded(device, || -> Result<_> {
            let passes = gpu::filled(device, "motes grid", &passes, wgpu::BufferUsages::UNIFORM)?;
            let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
            let resources = [
                Resource::Part(passes, 0, size_of::<[layout::Grid; 2]>() as u64),
                (&gpu::storage(device, "motes grid", self.shape.bytes_of_sums())).into(),
                (&gpu::texture(
                    device,
                    "motes grid",
                    size,
                    wgpu::TextureFormat::Rgba32Float,
                    usage,
                ))
                    .into(),
            ];
            Ok([GRID_READER, GRID_WRITER].map(|layout| layout.bind(device, &resources)))
        });
        self.groups = Some(groups??);
        Ok(())
    }

    /// Adds a tick for `chunks`, each with the dispatches that begin a tick and that take a substep.
    pub fn plan(&self, chunks: &[[Dispatch; 2]], dispatches: &mut Vec<Dispatch>) {
        let Some(([reader, writer], [first, _])) = self.groups.as_ref().zip(chunks.first()) else {
            return;
        };
        let particles: u32 =
            chunks.iter().map(|[own, _]| own.threads / PARTICLES_PER_THREAD + 1).sum();
        let resolve = Dispatch {
            pipeline: self.resolve.clone(),
            threads: particles.min(self.shape.nodes() as u32),
            ..first.clone()
        };
        for number in 0..self.shape.substeps + 2 {
            let offset = Some(number * UNIFORM_STRIDE as u32);
            dispatches
                .extend(chunks.iter().map(|own| own[usize::from(number > 0)].with(reader, offset)));
            // The last pass only reads.
            dispatches
                .extend((number <= self.shape.substeps).then(|| resolve.with(writer, offset)));
        }
    }
}
