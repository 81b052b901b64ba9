//! Particles that are painted in another order than they lie in: far to near, or children by birth.
//! They are projected into cards, stable sorts order those, and one draw paints them all.

use super::Target;
use super::births::{BirthOrder, Stretch};
use super::sort::{SortPipelines, Sorter};
use crate::error::{Error, Result};
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::{self, Features, Shader, Stage};
use crate::gpu::{self, Belt, Pipelines, bindings};
use crate::scene::{Blend, MOST_SORTED_SPRITES, Order, Scene};
use crate::simulation::{BoundBatch, Piece, Readers, Simulation};

/// Cards lie in a texture, because a storage binding would hold only 2.8M. Each has three texels,
/// and a fourth if any is sorted by birth.
const CARDS_IN_A_ROW: u32 = 4096;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// The emitters of a scene that are sorted and drawn together.
#[derive(Debug, Clone, Copy)]
pub enum Members {
    InDepthOrder,
    /// The children of one emitter in birth order.
    Children(usize),
}

impl Members {
    /// Those that are drawn at this emitter's place, if it is sorted and the first of them.
    pub fn at(simulation: &Simulation, index: usize) -> Option<Self> {
        let scene = simulation.scene();
        if scene.emitters[index].order == Order::Depth {
            return (scene.in_depth_order().next() == Some(index)).then_some(Self::InDepthOrder);
        }
        simulation.needs_sorting_by_birth(index).then_some(Self::Children(index))
    }

    pub fn emitters(self, scene: &Scene) -> Vec<usize> {
        match self {
            Self::InDepthOrder => scene.in_depth_order().collect(),
            Self::Children(index) => vec![index],
        }
    }

    /// For each different sprite, the first emitter that has it.
    fn sprites(self, scene: &Scene) -> Vec<usize> {
        match self {
            Self::InDepthOrder => scene.sorted_sprites(),
            Self::Children(index) => vec![index],
        }
    }
}

pub struct Sorted {
    target: Target,
    /// As many as a frame has needed. The first `used` belong to this one.
    groups: Vec<Group>,
    used: usize,
    projectors: Readers,
    painters: Pipelines<Features, wgpu::RenderPipeline>,
    /// These are compiled when they are first needed.
    sorts: Option<SortPipelines>,
    birth_order: Option<BirthOrder>,
}

struct Group {
    sorter: Sorter,
    count: u32,
    count_buffer: wgpu::Buffer,
    jobs: Vec<(wgpu::ComputePipeline, BoundBatch)>,
    by_birth: Vec<Stretch>,
    is_by_depth: bool,
    bound: Option<Bound>,
}

/// A group's bind groups, and what they were made for.
struct Bound {
    capacity: u32,
    sprites: Vec<wgpu::TextureView>,
    writer: wgpu::BindGroup,
    reader: wgpu::BindGroup,
    /// For cards that have their fourth texel.
    rekeyer: Option<wgpu::BindGroup>,
}

/// A group that is ready to draw.
pub struct Painting {
    pub pipeline: wgpu::RenderPipeline,
    pub group: wgpu::BindGroup,
    pub cards: u32,
}

impl Sorted {
    pub fn new(target: Target) -> Self {
        let (groups, projectors, painters, sorts, birth_order) = Default::default();
        Self { target, groups, used: 0, projectors, painters, sorts, birth_order }
    }

    pub fn start(&mut self) {
        self.used = 0;
        for group in &mut self.groups {
            group.count = 0;
            group.jobs.clear();
            group.by_birth.clear();
        }
        self.projectors.trim();
        self.painters.trim();
    }

    /// Frees the cards that a frame cannot need. It has a group for each of `particles`, which are
    /// the most that the group can have.
    pub fn shed(
        &mut self,
        device: &wgpu::Device,
        mut particles: impl Iterator<Item = u64>,
    ) -> Result<()> {
        for group in &mut self.groups {
            let ample = particles.next().map_or(0, |most| 4 * most.max(CARDS_IN_A_ROW.into()));
            if group.bound.take_if(|bound| u64::from(bound.capacity) > ample).is_some() {
                group.sorter.release(device)?;
            }
        }
        Ok(())
    }

    /// Plans the sorting of some `members`. `of_view` adds the view's constants to a shader's.
    pub fn plan(
        &mut self,
        (simulation, members): (&Simulation, Members),
        table: &mut RunTable,
        of_view: impl Fn(Features) -> Features,
    ) -> Result<Option<Painting>> {
        let (device, scene, mode) =
            (&simulation.device, simulation.scene(), simulation.options.mode);
        let sorted = members.emitters(scene);
        let pieces = sorted.iter().flat_map(|&index| simulation.pieces(index));
        let count: u64 = pieces.map(|piece| piece.count()).sum();
        let most = CARDS_IN_A_ROW * device.limits().max_texture_dimension_2d;
        if count > most.into() {
            return Err(Error::Unsupported(format!(
                "it sorts {most} particles together, and {} is sorted among {count}; \
                 lower the count, or give it `order = \"none\"`",
                scene.label(sorted[0])
            )));
        }
        if self.groups.len() == self.used {
            let sorts = self.sorts.take().map_or_else(|| SortPipelines::new(device), Ok)?;
            self.groups.push(Group::new(device, self.sorts.insert(sorts).clone())?);
        }
        let group = &mut self.groups[self.used];
        self.used += 1;
        group.is_by_depth = matches!(members, Members::InDepthOrder);
        for &index in &sorted {
            let by_birth = simulation.needs_sorting_by_birth(index);
            if by_birth && self.birth_order.is_none() {
                self.birth_order = Some(BirthOrder::new(device)?);
            }
            let mut projector = |is_recorded| {
                let features = simulation.features(index, is_recorded, mode);
                let key = (mode, of_view(features.with("BY_BIRTH", by_birth)));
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
            for bound in group.add((simulation, index), by_birth, table) {
                group.jobs.push((projector(bound.is_recorded)?, bound));
            }
        }

        let firsts = members.sprites(scene);
        let any =
            |name| sorted.iter().any(|&index| simulation.pools[index].features(false).is_on(name));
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
        let birth_order = self.birth_order.as_ref().filter(|_| !group.by_birth.is_empty());
        let reader = group.bind((simulation, &firsts), most, birth_order)?;
        Ok(Some(Painting { pipeline, group: reader, cards: count as u32 }))
    }

    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        belt: &mut Belt,
        table: &RunTable,
        camera: &wgpu::BindGroup,
    ) -> Result<()> {
        for group in self.groups[..self.used].iter().filter(|group| group.count > 0) {
            let Some(bound) = &group.bound else { continue };
            belt.upload(encoder, &group.count_buffer, 0, &group.count.to_ne_bytes())?;
            let mut pass = gpu::compute_pass(encoder, "motes project");
            pass.set_bind_group(2, camera, &[]);
            pass.set_bind_group(3, &bound.writer, &[]);
            for (pipeline, batch) in &group.jobs {
                pass.set_pipeline(pipeline);
                batch.bind(&mut pass, table);
                shaders::dispatch(&mut pass, batch.listed.batch.places);
            }
            drop(pass);
            let (sorter, cards) = (&group.sorter, group.count);
            match self.birth_order.as_ref().zip(bound.rekeyer.as_ref()) {
                Some((births, rekeyer)) if !group.by_birth.is_empty() => {
                    births.record((belt, encoder), (sorter, rekeyer), cards, &group.by_birth)?;
                    if group.is_by_depth {
                        sorter.record_further(belt, encoder, 0..cards, 4)?;
                    }
                }
                _ => sorter.record(belt, encoder, cards)?,
            }
        }
        Ok(())
    }
}

impl Group {
    fn new(device: &wgpu::Device, sorts: SortPipelines) -> Result<Self> {
        Ok(Self {
            sorter: Sorter::new(device, sorts)?,
            count: 0,
            count_buffer: gpu::guarded(device, || gpu::uniform::<[u32; 4]>(device, "motes cards"))?,
            jobs: Vec::new(),
            by_birth: Vec::new(),
            is_by_depth: false,
            bound: None,
        })
    }

    /// Gives an emitter's particles the next cards, and adds them to `table`.
    fn add(
        &mut self,
        (simulation, index): (&Simulation, usize),
        by_birth: bool,
        table: &mut RunTable,
    ) -> Vec<BoundBatch> {
        let pieces: Vec<Piece<'_>> = simulation.pieces(index).collect();
        // Neighbours share their sorts.
        let neighbour = self.by_birth.pop_if(|last| by_birth && last.cards.end == self.count);
        let fresh = Stretch { cards: self.count..self.count, parts: 0, longest_life: 0 };
        let (mut stretch, mut instance) = (neighbour.unwrap_or(fresh), None);
        let place = |run: &mut gpu::layout::Run, piece: &Piece<'_>| {
            stretch.parts += u32::from(instance.replace(piece.instance) != Some(piece.instance));
            (run.first_sample, run.instance) = (self.count, stretch.parts - 1);
            self.count += run.count;
        };
        let bound = simulation.bind(index, &pieces, table, place, |_| ());
        stretch.cards.end = self.count;
        if by_birth && !stretch.cards.is_empty() {
            let life = simulation.scene().emitters[index].longest_life();
            self.by_birth.push(Stretch { longest_life: stretch.longest_life.max(life), ..stretch });
        }
        bound
    }

    /// Makes room for its cards, up to `most`, and returns the bind group that draws them with the
    /// sprites of the emitters `firsts`.
    fn bind(
        &mut self,
        (simulation, firsts): (&Simulation, &[usize]),
        most: u32,
        birth_order: Option<&BirthOrder>,
    ) -> Result<wgpu::BindGroup> {
        let device = &simulation.device;
        let resources =
            |index: usize| &simulation.pools[firsts[index.min(firsts.len() - 1)]].resources;
        let sprites: Vec<_> =
            (0..MOST_SORTED_SPRITES).map(|index| resources(index).sprite.texture.clone()).collect();
        let fits = |bound: &&Bound| {
            let has_layers = bound.rekeyer.is_some() || birth_order.is_none();
            bound.capacity >= self.count && bound.sprites == sprites && has_layers
        };
        if let Some(bound) = self.bound.as_ref().filter(fits) {
            return Ok(bound.reader.clone());
        }
        // The sorter grows to powers of two too, so its buffers last as long as these.
        let capacity = self.count.next_power_of_two().min(most);
        self.bound = None;
        self.sorter.reserve(device, self.count)?;
        let bound = gpu::guarded(device, || {
            let (width, height) = (capacity.min(CARDS_IN_A_ROW), capacity.div_ceil(CARDS_IN_A_ROW));
            let depth_or_array_layers = 3 + u32::from(birth_order.is_some());
            let cards = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("motes cards"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers },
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
            let rekeyer = birth_order.map(|births| births.bind(device, &self.sorter, &cards));
            Bound { capacity, sprites: sprites.clone(), writer, reader, rekeyer }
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
