//! A frame that is being planned: its commands so far, and what every stage binds.

use super::Target;
use super::call::{Dispatch, Draw};
use super::choice::LayerKind;
use super::lighting::{self, Lighting};
use super::plan::{MOST_HALVINGS, Unit};
use super::recipes::SPATIAL;
use super::stores::{Stores, Sums};
use crate::gpu::Context;
use crate::gpu::bindings::{Layout, Resource};
use crate::gpu::tuning::WORKGROUP_SIZE;
use crate::scene::Scene;
use crate::time::Time;

/// Each stage for all units before the next, so that a GPU can overlap them.
#[derive(Default)]
pub struct Dispatches {
    pub depths: Vec<Dispatch>,
    pub projects: Vec<Dispatch>,
    pub splats: Vec<Dispatch>,
    pub counts: Vec<Dispatch>,
    pub lists: Vec<Dispatch>,
    pub sorts: Vec<Dispatch>,
}

impl Dispatches {
    pub fn in_order(&self) -> impl Iterator<Item = &Dispatch> {
        [&self.depths, &self.projects, &self.splats, &self.counts, &self.lists, &self.sorts]
            .into_iter()
            .flatten()
    }
}

/// All that a frame records.
#[derive(Default)]
pub struct Commands {
    /// What comes before the layer of solids, and what is drawn into that.
    pub solid_layer: Option<(Dispatches, Vec<Draw>)>,
    pub liquid_passes: Vec<LiquidPass>,
    pub dispatches: Dispatches,
    pub splat_layers: Vec<SplatLayer>,
    pub reduced_layers: Vec<ReducedLayer>,
    /// For the host's pass.
    pub draws: Vec<Draw>,
    /// The words of marks to clear.
    pub marks: u64,
    /// What the workspace's draws start as.
    pub arguments: Vec<u8>,
}

pub struct Frame<'v> {
    pub context: &'v Context,
    pub stores: &'v mut Stores,
    pub camera: Resource,
    pub size: [u32; 2],
    /// See `Camera::gain`.
    pub gain: f32,
    pub is_mirrored: bool,
    pub lighting: Option<&'v Lighting>,
    /// The finished depth that hides particles.
    pub occluder: wgpu::TextureView,
    pub commands: Commands,
    /// Whether the last layer of sums, and the last reduced one, can take more added light.
    pub is_open: [bool; 2],
}

impl Frame<'_> {
    pub fn bind(&mut self, layout: Layout, resources: impl Into<Vec<Resource>>) -> wgpu::BindGroup {
        self.stores.groups.get(&self.context.device, layout, resources)
    }

    pub fn uniform<T: bytemuck::Pod>(&mut self, value: T) -> Resource {
        self.stores.uniforms.push(&self.context.device, value)
    }

    /// The workgroups of so many threads, in two dimensions if one does not hold them.
    pub fn workgroups(&self, threads: u32) -> [u32; 2] {
        let all = threads.div_ceil(WORKGROUP_SIZE);
        let rows = all.div_ceil(self.context.limits.max_compute_workgroups_per_dimension);
        [all.div_ceil(rows), rows]
    }

    /// The bindings that a stage which shades pixels starts with.
    pub fn shading(&self, look: &Resource) -> [Resource; 4] {
        [
            self.camera.clone(),
            (&self.occluder).into(),
            look.clone(),
            (&self.stores.workspace.records).into(),
        ]
    }

    pub fn lighting(&mut self, scene: &Scene, time: Time) -> Resource {
        self.uniform(lighting::uniform(self.lighting, scene, time))
    }

    /// That of a stage which draws from places in the world. `own` is a draw's uniform, or a prop's.
    pub fn bind_spatial(
        &mut self,
        look: &Resource,
        own: Resource,
        lighting: &Resource,
    ) -> wgpu::BindGroup {
        let workspace = &self.stores.workspace;
        let rest = [(&workspace.list).into(), own, lighting.clone(), (&workspace.marks).into()];
        self.bind(SPATIAL, [self.shading(look), rest].concat())
    }

    pub fn sprites(&self, unit: &Unit<'_, '_>) -> wgpu::BindGroup {
        let first = unit.recipes.group.first();
        let gpu = (&self.context.device, first.queue());
        first.sprites().0.group(gpu, unit.recipes.is_stamped()).clone()
    }

    /// Those of the host's pass, or of a level of the last reduced layer.
    pub fn draws_at(&mut self, halvings: u32) -> &mut Vec<Draw> {
        match (halvings.checked_sub(1), self.commands.reduced_layers.last_mut()) {
            (Some(level), Some(layer)) => &mut layer.levels[level as usize].1,
            _ => &mut self.commands.draws,
        }
    }
}

/// It starts from nothing.
pub struct LiquidPass {
    pub color: wgpu::TextureView,
    pub depth: Option<wgpu::TextureView>,
    pub draws: Vec<Draw>,
}

pub struct SplatLayer {
    pub sums: Sums,
    pub kind: LayerKind,
    pub target: Target,
    /// Each band's uniform, which is written once all that it takes are known.
    pub uniforms: Vec<(Resource, usize)>,
    pub layer_box: u32,
    pub carry_box: u32,
    pub has_fused: bool,
    pub particles: u64,
    pub strongest: f32,
}

pub struct ReducedLayer {
    /// Each texture with what is drawn into it.
    pub levels: [(wgpu::TextureView, Vec<Draw>); MOST_HALVINGS as usize],
    pub layer_box: u32,
}
