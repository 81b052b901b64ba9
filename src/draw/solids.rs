//! Props, sand and mesh particles, which write depth and come before all else.
//!
//! Splats and reduced layers are drawn before the host's pass, and a sprite fades by a depth that it can
//! read. So where those are in play, the solids go into a layer of the view's own first, whose depth starts
//! as the host's and then takes its place. A pass with depth gets them drawn again, with its own samples. One
//! without gets that layer's colours.

use super::Target;
use super::call::{Call, Draw, Shapes};
use super::choice::Setting;
use super::frame::Frame;
use super::full_screen::size_of_view;
use super::meshes::{MeshDraw, prop_buffers, prop_shading};
use super::plan::Unit;
use super::recipes::{self, SOLIDS};
use super::substance::Body;
use crate::error::Result;
use crate::gpu;
use crate::gpu::flags::DrawFlags;
use crate::gpu::meshes::MeshBuffers;
use crate::gpu::shader::{Code, Recipe};
use crate::simulation::Simulation;

/// The draws for the layer, and for the host's pass.
struct Solids {
    targets: [Option<Target>; 2],
    draws: [Vec<Draw>; 2],
}

impl Frame<'_> {
    /// `units` are the solid ones, and `scenery` has the simulations whose props are drawn. With no
    /// `other_units`, nothing needs their depth.
    pub fn add_solids(
        &mut self,
        setting: Setting,
        (units, sand): (&[Unit<'_, '_>], &[Body<'_>]),
        scenery: &[&Simulation],
        (has_host_depth, other_units): (bool, usize),
    ) -> Result<()> {
        let [layer, pass] = setting.targets_of_solids();
        let mut solids = Solids {
            targets: [layer.filter(|_| pass.is_none() || other_units > 0), pass],
            draws: Default::default(),
        };
        if solids.targets[0].is_some() && has_host_depth {
            solids.draws[0].push(
                self.over_viewport(recipes::seed_depth(setting.target), &self.occluder.clone()),
            );
        }
        // Props go first, since a mesh that fades shows what is behind it.
        let mut held = Vec::new();
        for simulation in scenery {
            let lighting = self.lighting(simulation.scene(), simulation.time());
            for prop in simulation.scene().props.iter().filter(|prop| !prop.mute) {
                let mesh = prop_buffers(self.context, &simulation.queue, prop)?;
                let draws = self.prop_draws((prop, &mesh), setting.target, &lighting);
                self.add_solid(&mut solids, (&mesh, prop_shading(prop)), &draws);
                held.push(mesh);
            }
        }
        self.stores.props = held;
        for (target, draws) in solids.targets.into_iter().zip(&mut solids.draws) {
            for (body, target) in sand.iter().zip(target.into_iter().cycle()) {
                draws.extend(self.grain_draws(body, target));
            }
        }
        for unit in units {
            let (Some(mesh), Some(lists)) = (unit.recipes.group.mesh(), unit.lists) else {
                continue;
            };
            let look = self.project_all(unit, [0; 2]);
            self.make_lists(unit, lists)?;
            let draws = self.mesh_draws(unit, (mesh, lists), &look);
            self.add_solid(&mut solids, (mesh, unit.recipes.mesh_shading()), &draws);
        }

        let [in_layer, in_pass] = solids.draws;
        self.commands.draws = in_pass;
        if let Some(layer) = solids.targets[0] {
            let [color, depth] = self.solid_layer(layer)?;
            self.commands.solid_layer =
                Some((std::mem::take(&mut self.commands.dispatches), in_layer));
            self.occluder = depth;
            if pass.is_none() {
                let composite = self.over_viewport(recipes::composite(setting.target), &color);
                self.commands.draws.push(composite);
            }
        }
        Ok(())
    }

    fn add_solid(
        &mut self,
        solids: &mut Solids,
        (mesh, shading): (&MeshBuffers, (DrawFlags, Code)),
        own: &[MeshDraw],
    ) {
        for (target, draws) in solids.targets.into_iter().zip(&mut solids.draws) {
            let pipeline = target
                .map(|target| self.context.pipeline(recipes::solid(target, mesh, shading.clone())));
            draws.extend(
                pipeline.iter().flat_map(|pipeline| own.iter().map(|draw| draw.with(pipeline))),
            );
        }
    }

    fn over_viewport(&mut self, recipe: Recipe, source: &wgpu::TextureView) -> Draw {
        Call::new(
            self.context.pipeline(recipe),
            [self.bind(SOLIDS, [source.into()])],
            Shapes::Viewport,
        )
    }

    fn solid_layer(&mut self, target: Target) -> Result<[wgpu::TextureView; 2]> {
        let (device, size) = (&self.context.device, self.size);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let formats = [target.format(), wgpu::TextureFormat::Depth32Float];
        let create = || {
            gpu::guarded(device, || {
                formats.map(|format| gpu::texture(device, "motes solids", size, format, usage))
            })
        };
        let kept = self.stores.solids.take().filter(|[color, _]| size_of_view(color) == size);
        Ok(self.stores.solids.insert(kept.map_or_else(create, Ok)?).clone())
    }
}

/// On a colour and a depth of the view's own. Only the first pass clears them.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    [color, depth]: [&wgpu::TextureView; 2],
    target: Target,
    is_first: bool,
) -> wgpu::RenderPass<'a> {
    fn operations<T>(clear: T, is_first: bool) -> wgpu::Operations<T> {
        wgpu::Operations {
            load: if is_first { wgpu::LoadOp::Clear(clear) } else { wgpu::LoadOp::Load },
            store: wgpu::StoreOp::Store,
        }
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("motes solids"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: operations(wgpu::Color::TRANSPARENT, is_first),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(operations(target.depth_sign().max(0.0), is_first)),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
