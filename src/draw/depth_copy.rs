//! Copies the host's depth, and finds the nearest of each tile.

use super::call::Call;
use super::depth::{DepthCopy, HostDepth, TILE, recipes};
use super::frame::Frame;
use super::full_screen::size_of_view;
use crate::error::Result;
use crate::gpu::{self, GRID_SIDE};
use crate::layout;

impl Frame<'_> {
    /// Plans the copy of the viewport out of `depth`.
    pub fn copy_depth(
        &mut self,
        depth: &HostDepth,
        depth_sign: f32,
        has_reduced: bool,
    ) -> Result<()> {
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
        let steps = [
            (source.clone(), own.copy.clone(), self.size.map(|side| side.div_ceil(TILE))),
            (own.copy.clone(), own.nearest.clone(), [GRID_SIDE; 2]),
        ];
        let samples = depth.texture.sample_count() as i32;
        let settings =
            self.uniform(layout::DepthCopy { origin: depth.origin, depth_sign, samples });
        for ((from, to, workgroups), recipe) in
            steps.iter().zip(recipes(depth)).take(1 + usize::from(has_reduced))
        {
            let group = self.bind(recipe.layouts[0], [settings.clone(), to.into(), from.into()]);
            let dispatch = Call::new(self.context.pipeline(recipe), [group], *workgroups);
            self.commands.depth_copies.push(dispatch);
        }
        Ok(())
    }
}
