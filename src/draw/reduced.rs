//! Layers at a half, a quarter and an eighth of the resolution, for large, smooth billboards. Each
//! level is scaled up into the next, and the finest into the host's pass.

use glam::{UVec2, Vec2, Vec4};

use super::call::{Call, Shapes};
use super::frame::{Frame, ReducedLayer};
use super::full_screen;
use super::plan::{MOST_HALVINGS, Unit};
use super::recipes::{self, UPSAMPLE};
use crate::error::Result;
use crate::{gpu, layout};

/// A level has a texel beyond the picture on each side, so that the edges scale up like the rest.
fn margin(halvings: u32) -> u32 {
    halvings.min(1)
}

fn level_size(picture: [u32; 2], halvings: u32) -> [u32; 2] {
    picture.map(|side| side.div_ceil(1 << halvings) + 2 * margin(halvings))
}

/// The scale and the offset from the picture's pixels to a level's texture coordinates.
fn to_uv(picture: [u32; 2], halvings: u32) -> [Vec2; 2] {
    let texel = UVec2::from(level_size(picture, halvings)).as_vec2().recip();
    [texel / (1 << halvings) as f32, texel * margin(halvings) as f32]
}

/// The same to its clip space.
pub fn to_clip(picture: [u32; 2], halvings: u32) -> Vec4 {
    let ([scale, offset], flip) = (to_uv(picture, halvings), Vec2::new(1.0, -1.0));
    (2.0 * scale * flip, (2.0 * offset - 1.0) * flip).into()
}

impl Frame<'_> {
    /// Starts a layer for `unit` unless the last one can take it, and returns that layer's box.
    pub fn open_reduced_layer(&mut self, unit: &Unit<'_, '_>) -> Result<u32> {
        if let Some(layer) = self.commands.reduced_layers.last().filter(|_| self.is_open[1]) {
            return Ok(layer.layer_box);
        }
        let (device, size) = (&self.context.device, self.size);
        let (index, pyramids) = (self.commands.reduced_layers.len(), &mut self.stores.pyramids);
        if pyramids
            .get(index)
            .is_none_or(|own| full_screen::size_of_view(&own[0]) != level_size(size, 1))
        {
            pyramids.truncate(index);
            let level = |index| {
                full_screen::texture(device, "motes reduced", level_size(size, index as u32 + 1))
            };
            pyramids.push(gpu::guarded(device, || std::array::from_fn(level))?);
        }
        let levels = pyramids[index].clone().map(|texture| (texture, Vec::new()));
        self.commands.reduced_layers.push(ReducedLayer { levels, layer_box: unit.boxes[1] });
        self.is_open[1] = !unit.is_nested();
        if self.is_open[1] {
            (0..MOST_HALVINGS).for_each(|halvings| self.upsample(unit, halvings));
        }
        Ok(unit.boxes[1])
    }

    /// Draws the last layer's next coarser level at this resolution.
    pub fn upsample(&mut self, unit: &Unit<'_, '_>, halvings: u32) {
        let layer = self.commands.reduced_layers.last().expect("its layer is open");
        let source = (&layer.levels[halvings as usize].0).into();
        let [scale, offset] = to_uv(self.size, halvings + 1);
        let settings = self.uniform(layout::Upsample {
            to_clip: to_clip(self.size, halvings),
            to_uv: (scale, offset).into(),
            layer_box: layer.layer_box,
            padding: 0,
            more_padding: [0; 2],
        });
        let (marks, sampler) = (&self.stores.workspace.marks, &self.stores.bilinear);
        let group = self.bind(UPSAMPLE, [settings, marks.into(), source, sampler.into()]);
        let into =
            if halvings == 0 { unit.recipes.setting.target } else { full_screen::LIGHT.into() };
        let draw = Call::new(self.context.pipeline(recipes::upsample(into)), [group], Shapes::Box);
        self.draws_at(halvings).push(draw);
    }
}
