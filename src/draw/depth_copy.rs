//! Copies the host's depth, and finds the nearest of each tile.

use super::call::Call;
use super::depth::{DepthCopy, HostDepth, TILE, copy_recipe, nearest_recipe};
use super::frame::Frame;
use super::full_screen::size_of_view;
use crate::error::Result;
use crate::gpu::shader::Recipe;
use crate::gpu::{self, GRID_SIDE};
use crate::layout;

impl Frame<'_> {
    /// Plans the copy of the viewport out of `depth`.
    pub fn copy_depth(&mut self, depth: &HostDepth, depth_sign: f32) -> Result<()> {
        depth.check(self.size)?;
        let (device, own) = (&self.context.device, &mut self.stores.depth);
        if size_of_view(&own.copy) != self.size {
            *own = gpu::guarded(device, || DepthCopy::of_size(device, self.size))?;
        }
        let source = own.source.take().filter(|source| *source.texture() == depth.texture);
        let source = own.source.insert(source.unwrap_or_else(|| {
            depth.texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                aspect: wgpu::TextureAspect::DepthOnly,
                ..Default::default()
            })
        }));
        let textures = [own.copy.clone(), source.clone()];
        self.occluder = own.copy.clone();
        let settings = layout::DepthCopy {
            origin: depth.origin,
            depth_sign,
            samples: depth.texture.sample_count() as i32,
        };
        self.depth_step(
            copy_recipe(depth),
            settings,
            textures,
            self.size.map(|side| side.div_ceil(TILE)),
        );
        Ok(())
    }

    /// Plans the search of the occluder, which reduced layers need.
    pub fn find_nearest(&mut self, depth_sign: f32) {
        let textures = [self.stores.depth.nearest.clone(), self.occluder.clone()];
        let settings = layout::DepthCopy { origin: [0; 2], depth_sign, samples: 1 };
        self.depth_step(nearest_recipe(), settings, textures, [GRID_SIDE; 2]);
    }

    fn depth_step(
        &mut self,
        recipe: Recipe,
        settings: layout::DepthCopy,
        [to, from]: [wgpu::TextureView; 2],
        workgroups: [u32; 2],
    ) {
        let settings = self.uniform(settings);
        let group = self.bind(recipe.layouts[0], [settings, (&to).into(), (&from).into()]);
        self.commands.dispatches.depths.push(Call::new(
            self.context.pipeline(recipe),
            [group],
            workgroups,
        ));
    }
}
