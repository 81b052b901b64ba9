//! The particles of one instant in buffers of their own, for the host's shaders and for reading
//! back without waiting.
//!
//! The pool holds the last tick and derives most values again, in a way that differs between
//! emitters and may change between releases. One pass through the renderers' function gives the
//! host a plain array that does not.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::Sample;
use crate::error::{Error, Result};
use crate::gpu::bindings::{Layout, READ, Resource, UNIFORM, WRITE};
use crate::gpu::lock::lock;
use crate::gpu::range_table::RangeTable;
use crate::gpu::shader::{self, Recipe, Stage};
use crate::gpu::{self, Belt, Context, Pipeline, largest_binding};
use crate::instance_id::InstanceId;
use crate::particles::{ChunkRange, Output, PARTICLES, Particles, Walk};
use crate::simulation::Simulation;

const PARTICLE_BYTES: u64 = size_of::<crate::layout::Sample>() as u64;
/// A part for so many is not worth giving back.
const FEW_PARTICLES: u64 = 1 << 12;
const READER: Layout = Layout(
    wgpu::ShaderStages::VERTEX_FRAGMENT.union(wgpu::ShaderStages::COMPUTE),
    &[READ, UNIFORM],
);
const WRITER: Layout = Layout::compute(&[WRITE]);

fn pipeline(
    context: &Context,
    stage: Stage,
    particles: Particles<'_>,
    has_spawn_data: bool,
) -> Pipeline {
    let layouts = [PARTICLES[0], PARTICLES[1], WRITER];
    context.pipeline(Recipe::compute(stage, particles.flags(has_spawn_data), &layouts))
}

/// A simulation's particles at one instant, in GPU memory: 64 bytes each.
///
/// Bind its [`parts`](Self::parts) in a shader that includes [`wgsl`](Self::wgsl), or
/// [`read_back`](Self::read_back) the particles. Neither waits for the GPU.
///
/// ```no_run
/// # use motes::{wgpu, Simulation, Snapshot};
/// # fn host(device: &wgpu::Device, sparks: &Simulation, encoder: &mut wgpu::CommandEncoder,
/// #     pass: &mut wgpu::RenderPass<'_>) -> motes::Result<()> {
/// let mut snapshot = Snapshot::new(device)?;
/// // Each frame, after advancing:
/// snapshot.capture(encoder, sparks)?;
/// for part in snapshot.parts() {
///     pass.set_bind_group(1, part.bind_group(), &[]);
///     pass.draw(0..3, 0..part.count());
/// }
/// # Ok(())
/// # }
/// ```
pub struct Snapshot {
    context: Arc<Context>,
    layout: wgpu::BindGroupLayout,
    /// The first `used` belong to the last capture.
    parts: Vec<SnapshotPart>,
    used: usize,
    table: RangeTable,
    belt: Belt,
}

/// Particles of one emitter that fit one binding, in paint order. Some may be dead.
pub struct SnapshotPart {
    pub(super) buffer: wgpu::Buffer,
    count_buffer: wgpu::Buffer,
    reader: wgpu::BindGroup,
    writer: wgpu::BindGroup,
    pub(super) contents: Contents,
}

/// Whose particles lie where in a part.
#[derive(Clone, Default)]
pub(super) struct Contents {
    emitter: u32,
    instances: Vec<(InstanceId, Range<usize>)>,
}

impl Contents {
    pub fn bytes(&self) -> u64 {
        self.instances.last().map_or(0, |(_, range)| range.end as u64 * PARTICLE_BYTES)
    }

    /// Each particle of the part, if it is alive.
    pub fn decode<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = Option<Sample>> + 'a {
        self.instances.iter().flat_map(move |(instance, range)| {
            let size = PARTICLE_BYTES as usize;
            bytes[size * range.start..size * range.end].chunks_exact(size).map(move |bytes| {
                Sample::of(self.emitter, *instance, &bytemuck::pod_read_unaligned(bytes))
            })
        })
    }
}

impl SnapshotPart {
    /// Its bind group, of [`Snapshot::layout`].
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.reader
    }

    /// The number of particles, which `motes_count()` gives too. It is at least 1.
    pub fn count(&self) -> u32 {
        (self.contents.bytes() / PARTICLE_BYTES) as u32
    }

    /// The index of their emitter in the scene.
    pub fn emitter(&self) -> usize {
        self.contents.emitter as usize
    }
}

impl Snapshot {
    /// Asks for those that capture `simulation`.
    pub(crate) fn pipelines(simulation: &Simulation, have_spawn_data: bool) -> Vec<Pipeline> {
        let own = |own: Particles<'_>| {
            pipeline(
                &simulation.context,
                Stage::Sample,
                own,
                have_spawn_data || own.has_spawn_data(),
            )
        };
        simulation.emitters().map(own).collect()
    }

    /// A snapshot of nothing yet.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        gpu::check_device(device)?;
        let context = Context::of(device);
        gpu::guarded(device, || Self {
            context: Arc::clone(&context),
            layout: READER.create(device),
            parts: Vec::new(),
            used: 0,
            table: RangeTable::new(&context),
            belt: Belt::new(device),
        })
    }

    /// WGSL to put before your own, which reads the part that is bound to `group`. Use only the
    /// names below. Its others also begin with `motes`, in some letter case, and may change.
    ///
    /// ```wgsl
    /// fn motes_count() -> u32
    /// fn motes_particle(index: u32) -> MotesParticle
    ///
    /// struct MotesParticle {
    ///     position: vec3<f32>,  // in world space
    ///     size: f32,            // in its emitter's size unit; pixels are those at w = 1
    ///     velocity: vec3<f32>,
    ///     alive: bool,          // if not, the other fields mean nothing
    ///     color: vec4<f32>,     // sRGB with straight alpha, which includes the fade
    ///     id: vec2<u32>,        // the low word, then the high one
    ///     age: f32,
    ///     life: f32,
    ///     instance: u32,        // the low 31 bits of `InstanceId::number`
    /// }
    /// ```
    pub fn wgsl(group: u32) -> String {
        format!(
            "const MOTES_GROUP = {group}u;\n{}",
            include_str!("../../shaders/inspect/access.wgsl")
        )
    }

    /// The layout of that group, for your pipeline layout. Every shader stage can read it.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// Records a copy of the particles of `simulation` as they are now, over the last one.
    pub fn capture(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
    ) -> Result<()> {
        self.shed(simulation);
        let most = most_in_a_part(&self.context.device);
        let parts = (0..simulation.scene().emitters.len()).flat_map(|emitter| {
            cut(simulation.particles_of(emitter).chunk_ranges(), most)
                .into_iter()
                .map(move |chunk_ranges| (emitter, chunk_ranges))
        });
        self.capture_parts(encoder, simulation, Stage::Sample, &parts.collect::<Vec<_>>())
    }

    /// Lets go of the parts that only a larger scene needed.
    fn shed(&mut self, simulation: &Simulation) {
        let particles: u64 = simulation.emitters().map(Particles::most).sum();
        let ample = 4 * particles.max(FEW_PARTICLES) * PARTICLE_BYTES;
        self.parts.retain(|part| part.buffer.size() <= ample);
    }

    /// Captures some ranges of an emitter into each part.
    pub(super) fn capture_parts(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        stage: Stage,
        parts: &[(usize, Vec<ChunkRange<'_>>)],
    ) -> Result<()> {
        self.used = 0;
        simulation.check_runs_on(&self.context)?;
        let recorded = gpu::watched(&simulation.device, || {
            let recorded = self.record(encoder, simulation, stage, parts);
            self.belt.finish(encoder);
            recorded
        });
        recorded.flatten().map(|()| self.used = parts.len())
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        stage: Stage,
        parts: &[(usize, Vec<ChunkRange<'_>>)],
    ) -> Result<()> {
        let mut dispatches = Vec::new();
        for (index, &(emitter, ref chunk_ranges)) in parts.iter().enumerate() {
            self.fit(index, chunk_ranges.iter().map(ChunkRange::count).sum())?;
            let part = &mut self.parts[index];
            part.contents.emitter = emitter as u32;
            part.contents.instances.clear();
            let particles = simulation.particles_of(emitter);
            let place = |chunk_range: &ChunkRange<'_>| {
                let (first, instance) = (part.count(), particles.instance_of(chunk_range));
                let range = first as usize..first as usize + chunk_range.count() as usize;
                part.contents.instances.push((instance, range));
                Output { first, label: instance.number() as u32, ..Output::default() }
            };
            for bound in particles.bind(chunk_ranges, Walk::ByBirth, &mut self.table, place) {
                dispatches.push((
                    index,
                    pipeline(&self.context, stage, particles, bound.has_spawn_data),
                    bound,
                ));
            }
            self.belt.upload(encoder, &part.count_buffer, 0, &part.count().to_ne_bytes())?;
        }
        self.table.flush(&mut self.belt, encoder)?;
        let mut pass = gpu::compute_pass(encoder, "motes snapshot");
        for (index, pipeline, bound) in dispatches {
            pass.set_pipeline(pipeline.compute()?);
            bound.bind(&mut pass, &self.table);
            pass.set_bind_group(2, &self.parts[index].writer, &[]);
            shader::dispatch(&mut pass, bound.listed.items);
        }
        Ok(())
    }

    /// Makes the part at `index` hold `particles`.
    fn fit(&mut self, index: usize, particles: u64) -> Result<()> {
        let device = &self.context.device;
        if self
            .parts
            .get(index)
            .is_some_and(|part| part.buffer.size() >= particles * PARTICLE_BYTES)
        {
            return Ok(());
        }
        let size = particles.next_power_of_two().min(most_in_a_part(device)) * PARTICLE_BYTES;
        let part = gpu::guarded(device, || {
            let buffer = gpu::storage(device, "motes snapshot", size);
            let count_buffer = gpu::uniform::<[u32; 4]>(device, "motes snapshot count");
            SnapshotPart {
                reader: READER.bind(device, &[&buffer, &count_buffer].map(Resource::from)),
                writer: WRITER.bind(device, &[(&buffer).into()]),
                buffer,
                count_buffer,
                contents: Contents::default(),
            }
        })?;
        self.parts.splice(index..self.parts.len().min(index + 1), [part]);
        Ok(())
    }

    /// The parts of the last capture, in paint order. An emitter with no particles has none.
    pub fn parts(&self) -> &[SnapshotPart] {
        &self.parts[..self.used]
    }

    /// Records a copy of the last capture for the CPU.
    ///
    /// ```no_run
    /// # fn host(snapshot: &motes::Snapshot, encoder: &mut motes::wgpu::CommandEncoder) -> motes::Result<()> {
    /// let readback = snapshot.read_back(encoder)?;
    /// // In a later frame:
    /// if let Some(particles) = readback.particles()? {
    ///     println!("{} were alive", particles.len());
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn read_back(&self, encoder: &mut wgpu::CommandEncoder) -> Result<Readback> {
        let staging = |part: &SnapshotPart| {
            (gpu::staging(&self.context.device, part.contents.bytes()), part.contents.clone())
        };
        let parts: Vec<_> =
            gpu::guarded(&self.context.device, || self.parts().iter().map(staging).collect())?;
        let outcomes = Arc::new(Mutex::new(Vec::new()));
        for (part, (staging, _)) in self.parts().iter().zip(&parts) {
            encoder.copy_buffer_to_buffer(&part.buffer, 0, staging, 0, staging.size());
            let outcomes = Arc::clone(&outcomes);
            encoder.map_buffer_on_submit(staging, wgpu::MapMode::Read, .., move |outcome| {
                lock(&outcomes).push(outcome.is_ok());
            });
        }
        Ok(Readback { parts, outcomes })
    }
}

/// Particles on their way to the CPU; see [`Snapshot::read_back`].
pub struct Readback {
    parts: Vec<(wgpu::Buffer, Contents)>,
    /// Whether each part that has arrived could be mapped.
    outcomes: Arc<Mutex<Vec<bool>>>,
}

impl Readback {
    /// The live particles in paint order, or `None` until they have arrived. They arrive during a
    /// `Queue::submit` or `Device::poll` after the GPU has run the encoder.
    pub fn particles(&self) -> Result<Option<Vec<Sample>>> {
        match &lock(&self.outcomes)[..] {
            outcomes if outcomes.contains(&false) => return Err(Error::DeviceLost),
            outcomes if outcomes.len() < self.parts.len() => return Ok(None),
            _ => {}
        }
        let mut particles = Vec::new();
        for (staging, contents) in &self.parts {
            let bytes = staging.get_mapped_range(..).map_err(|_| Error::DeviceLost)?;
            particles.extend(contents.decode(&bytes).flatten());
        }
        Ok(Some(particles))
    }
}

pub(super) fn most_in_a_part(device: &wgpu::Device) -> u64 {
    largest_binding(&device.limits()) / PARTICLE_BYTES
}

/// Gathers `chunk_ranges`, in order, into groups of at most `most` spawn indices.
pub(super) fn cut<'a>(
    chunk_ranges: impl Iterator<Item = ChunkRange<'a>>,
    most: u64,
) -> Vec<Vec<ChunkRange<'a>>> {
    let (mut groups, mut room) = (Vec::<Vec<_>>::new(), 0);
    for mut chunk_range in chunk_ranges {
        while !chunk_range.spawn_indices.is_empty() {
            if room == 0 {
                groups.push(Vec::new());
                room = most;
            }
            let spawn_indices = chunk_range.spawn_indices.start
                ..chunk_range.spawn_indices.start + chunk_range.count().min(room);
            (room, chunk_range.spawn_indices.start) =
                (room - (spawn_indices.end - spawn_indices.start), spawn_indices.end);
            groups.last_mut().into_iter().for_each(|group| {
                group.push(ChunkRange { spawn_indices: spawn_indices.clone(), ..chunk_range })
            });
        }
    }
    groups
}
