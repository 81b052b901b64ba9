//! Far-to-near order. The particles of a scene's emitters in depth order are projected into cards,
//! in paint order; a stable sort orders those by depth; one draw paints them all.

use super::Target;
use super::sort::Sorter;
use crate::error::{Error, Result};
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::{self, Features, Shader, Stage};
use crate::gpu::{self, Belt, Pipelines, bindings};
use crate::scene::{Blend, MOST_SORTED_SPRITES};
use crate::simulation::{BoundBatch, Piece, Readers, Simulation};

/// Cards lie in a texture, three texels each, because a storage binding would hold only 2.8M.
const CARDS_IN_A_ROW: u32 = 4096;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

pub struct Sorted {
    target: Target,
    /// One for each simulation that has needed one. The first `used` belong to this frame.
    groups: Vec<Group>,
    used: usize,
    projectors: Readers,
    painters: Pipelines<Features, wgpu::RenderPipeline>,
}

struct Group {
    sorter: Sorter,
    count: u32,
    count_buffer: wgpu::Buffer,
    jobs: Vec<(wgpu::ComputePipeline, BoundBatch)>,
    bound: Option<Bound>,
}

/// A group's bind groups, and what they were made for.
struct Bound {
    capacity: u32,
    sprites: Vec<wgpu::TextureView>,
    writer: wgpu::BindGroup,
    reader: wgpu::BindGroup,
}

/// A group that is ready to draw.
pub struct Painting {
    pub pipeline: wgpu::RenderPipeline,
    pub group: wgpu::BindGroup,
    pub cards: u32,
}

impl Sorted {
    pub fn new(target: Target) -> Self {
        let (groups, projectors, painters) = Default::default();
        Self { target, groups, used: 0, projectors, painters }
    }

    pub fn start(&mut self) {
        self.used = 0;
        self.groups.iter_mut().for_each(|group| group.jobs.clear());
        self.projectors.trim();
        self.painters.trim();
    }

    /// Frees the cards that a frame cannot need: it sorts so many `simulations`, of which none has
    /// more than `particles`.
    pub fn shed(
        &mut self,
        device: &wgpu::Device,
        simulations: usize,
        particles: u64,
    ) -> Result<()> {
        let ample = 4 * particles.max(CARDS_IN_A_ROW.into());
        for (index, group) in self.groups.iter_mut().enumerate() {
            let is_idle =
                |bound: &mut Bound| index >= simulations || u64::from(bound.capacity) > ample;
            if group.bound.take_if(is_idle).is_some() {
                group.sorter.release(device)?;
            }
        }
        Ok(())
    }

    /// Plans the sorting of `simulation`. `of_view` adds the view's constants to a shader's.
    pub fn plan(
        &mut self,
        simulation: &Simulation,
        table: &mut RunTable,
        of_view: impl Fn(Features) -> Features,
    ) -> Result<Option<Painting>> {
        let (device, scene, mode) =
            (&simulation.device, simulation.scene(), simulation.options.mode);
        let sorted = scene.in_depth_order();
        if self.groups.len() == self.used {
            let count_buffer =
                gpu::guarded(device, || gpu::uniform::<[u32; 4]>(device, "motes cards"))?;
            self.groups.push(Group {
                sorter: Sorter::new(device)?,
                count: 0,
                count_buffer,
                jobs: Vec::new(),
                bound: None,
            });
        }
        let group = &mut self.groups[self.used];
        let count: u64 = sorted
            .clone()
            .flat_map(|index| simulation.pieces(index))
            .map(|piece| piece.count())
            .sum();
        let most = CARDS_IN_A_ROW * device.limits().max_texture_dimension_2d;
        if count > most.into() {
            return Err(Error::Unsupported(format!(
                "it sorts {most} particles by depth, and there are {count}"
            )));
        }
        group.count = 0;
        for index in sorted.clone() {
            let mut projector = |is_recorded| {
                let key = (mode, of_view(simulation.features(index, is_recorded, mode)));
                self.projectors.get(device, key, |(_, features)| {
                    let groups = [
                        &bindings::arena_reader(device),
                        &bindings::batch(device),
                        &bindings::camera(device),
                        &writer_layout(device),
                    ];
                    Shader::new(device, Stage::Project(mode), features).compute(device, &groups)
                })
            };
            projector(simulation.pools[index].sizing.kind.is_recorded)?;
            let pieces: Vec<Piece<'_>> = simulation.pieces(index).collect();
            let place = |run: &mut gpu::layout::Run, _: &Piece<'_>| {
                run.first_sample = group.count;
                group.count += run.count;
            };
            for bound in simulation.bind(index, &pieces, table, place, |_| ()) {
                group.jobs.push((projector(bound.is_recorded)?, bound));
            }
        }

        let firsts = scene.sorted_sprites();
        let any =
            |name| sorted.clone().any(|index| simulation.pools[index].features(false).is_on(name));
        let features = of_view(Features::default())
            .with("SPRITES", firsts.len() as u32)
            .with(
                "BLANK_SPRITE",
                firsts.iter().all(|&index| scene.emitters[index].sprite.is_blank()),
            )
            .with("FLIPBOOK", any("FLIPBOOK"))
            .with("HAS_MIPMAPS", any("HAS_MIPMAPS"));
        let pipeline = self.painters.get(device, features, |features| {
            let groups =
                [&reader_layout(device), &bindings::batch(device), &bindings::camera(device)];
            let attachments = self.target.attachments(Blend::Premultiplied, true);
            Shader::new(device, Stage::Sorted, features).render(device, &groups, attachments)
        })?;
        if group.count == 0 {
            return Ok(None);
        }
        let reader = group.bind(simulation, &firsts, most)?;
        self.used += 1;
        Ok(Some(Painting { pipeline, group: reader, cards: count as u32 }))
    }

    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        belt: &mut Belt,
        table: &RunTable,
        camera: &wgpu::BindGroup,
    ) -> Result<()> {
        for group in &mut self.groups[..self.used] {
            belt.upload(encoder, &group.count_buffer, 0, &group.count.to_ne_bytes())?;
            let mut pass = gpu::compute_pass(encoder, "motes project");
            pass.set_bind_group(2, camera, &[]);
            pass.set_bind_group(3, group.bound.as_ref().map(|bound| &bound.writer), &[]);
            for (pipeline, batch) in &group.jobs {
                pass.set_pipeline(pipeline);
                batch.bind(&mut pass, table);
                shaders::dispatch(&mut pass, batch.listed.batch.places);
            }
            drop(pass);
            group.sorter.record(belt, encoder, group.count)?;
        }
        Ok(())
    }
}

impl Group {
    /// Makes room for its cards, up to `most`, and returns the bind group that draws them with the
    /// sprites of the emitters `firsts`.
    fn bind(
        &mut self,
        simulation: &Simulation,
        firsts: &[usize],
        most: u32,
    ) -> Result<wgpu::BindGroup> {
        let device = &simulation.device;
        let resources =
            |index: usize| &simulation.pools[firsts[index.min(firsts.len() - 1)]].resources;
        let sprites: Vec<_> =
            (0..MOST_SORTED_SPRITES).map(|index| resources(index).sprite.texture.clone()).collect();
        let fits = |bound: &&Bound| bound.capacity >= self.count && bound.sprites == sprites;
        if let Some(bound) = self.bound.as_ref().filter(fits) {
            return Ok(bound.reader.clone());
        }
        // The sorter grows to powers of two too, so its buffers last as long as these.
        let capacity = self.count.next_power_of_two().min(most);
        self.bound = None;
        self.sorter.reserve(device, self.count)?;
        let bound = gpu::guarded(device, || {
            let (width, height) = (capacity.min(CARDS_IN_A_ROW), capacity.div_ceil(CARDS_IN_A_ROW));
            let cards = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("motes cards"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 3 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let cards = cards.create_view(&Default::default());
            let texture = wgpu::BindingResource::TextureView;
            let written = [(0, texture(&cards)), (1, self.sorter.keys().as_entire_binding())];
            let read = bindings::buffers([&self.count_buffer, self.sorter.order()])
                .chain([
                    (2, texture(&cards)),
                    (3, wgpu::BindingResource::Sampler(&resources(0).sampler)),
                ])
                .chain((4..).zip(sprites.iter().map(texture)));
            let writer = bindings::group(device, &writer_layout(device), written);
            let reader = bindings::group(device, &reader_layout(device), read);
            Bound { capacity, sprites: sprites.clone(), writer, reader }
        })?;
        Ok(self.bound.insert(bound).reader.clone())
    }
}

fn writer_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let cards = wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format: FORMAT,
        view_dimension: wgpu::TextureViewDimension::D2Array,
    };
    bindings::compute(device, &[cards, bindings::WRITE])
}

fn reader_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::ShaderStages as Stages;
    let cards = bindings::words(wgpu::TextureViewDimension::D2Array);
    let of_corners = [bindings::UNIFORM, bindings::READ, cards].map(|ty| (Stages::VERTEX, ty));
    let of_pixels = [bindings::SAMPLER].into_iter().chain([bindings::SPRITE; MOST_SORTED_SPRITES]);
    let all = of_corners.into_iter().chain(of_pixels.map(|ty| (Stages::FRAGMENT, ty)));
    bindings::layout(
        device,
        &(0..).zip(all).map(|(binding, (stages, ty))| (binding, stages, ty)).collect::<Vec<_>>(),
    )
}
