//! The splat renderer: a compute pass sums small billboards into layers, and one draw for each layer
//! blends it into the host's pass. That skips the rasteriser, whose cost is mostly per triangle.

use glam::Vec3;

use super::Target;
use super::call::{Call, Shapes};
use super::choice::LayerKind;
use super::frame::{Frame, SplatLayer};
use super::plan::Unit;
use super::recipes::{RESOLVE, SPLAT};
use super::stores::Sums;
use crate::error::Result;
use crate::gpu::bindings::Resource;
use crate::layout;

/// A light of 1 in a sum of 64 bits.
const UNIT: f32 = (1 << 24) as f32;
/// The same in a packed one, unless the light is faint or could overflow what that holds.
const PACKED_UNIT: f32 = (1 << 16) as f32;
const PACKED_SUM: f32 = (1_u64 << 41) as f32;
/// Half of what a low word holds: a higher saturation could not be told from that word alone.
const HIGHEST_SKIPPABLE: f32 = 128.0;
/// An optical depth that leaves less than 1e-5 of the light.
const OPAQUE: f32 = 12.0;
/// From this many particles a pixel on, enough are saturated that it pays to look first.
const DENSE: u64 = 2;

impl LayerKind {
    /// The sum beyond which a pixel of `target` changes no more.
    pub fn saturation(self, target: Target) -> f32 {
        let dimmest = |tint: Vec3| {
            tint.to_array().into_iter().filter(|&channel| channel > 0.0).fold(1.0, f32::min)
        };
        match (self.covers, self.tint) {
            (false, tint) if target.is_8_bit() => 1.0 / tint.map_or(1.0, dimmest).max(1e-12),
            (true, Some(_)) => OPAQUE,
            _ => f32::MAX,
        }
    }
}

/// White after the exposure's `gain` keeps 16 bits, as does the strongest light however faint it
/// is, if all of them then fit on one pixel.
fn packed_unit(strongest: f32, particles: u64, gain: f32) -> f32 {
    let fitting = PACKED_SUM / (strongest.max(1e-9) * particles as f32);
    (PACKED_UNIT * gain.max(1.0 / strongest)).min(fitting).min(UNIT).log2().floor().exp2()
}

impl Frame<'_> {
    fn open_splat_layer(&self, kind: LayerKind) -> Option<&SplatLayer> {
        self.commands.splat_layers.last().filter(|layer| self.is_open[0] && layer.kind == kind)
    }

    /// The box of the layer that `unit` is to be splatted into.
    pub fn splat_box(&self, unit: &Unit<'_, '_>, kind: LayerKind) -> u32 {
        self.open_splat_layer(kind).map_or(unit.boxes[0], |layer| layer.layer_box)
    }

    fn start_splat_layer(&mut self, unit: &Unit<'_, '_>, kind: LayerKind) -> Result<()> {
        let bytes = if kind.is_packed(self.context.tuning) { 16 } else { 8 * kind.channels() };
        let (index, shape) = (self.commands.splat_layers.len(), (self.size, bytes));
        if self.stores.sums.get(index).is_none_or(|sums| sums.shape != shape) {
            self.stores.sums.truncate(index);
            self.stores.sums.push(Sums::new(self.context, shape)?);
        }
        let (sums, setting) = (self.stores.sums[index].clone(), unit.recipes.setting);
        let mut uniforms = Vec::new();
        for (_, band) in &sums.bands {
            let (uniform, item) =
                self.stores.uniforms.reserve::<layout::Band>(&self.context.device);
            let marks = (&self.stores.workspace.marks).into();
            let group = self.bind(RESOLVE, [uniform.clone(), marks, band.into()]);
            let resolve = self.context.pipeline(kind.resolve(setting));
            self.commands.draws.push(Call::new(resolve, [group], Shapes::Box));
            uniforms.push((uniform, item));
        }
        self.is_open[0] = true;
        self.commands.splat_layers.push(SplatLayer {
            sums,
            kind,
            target: setting.target,
            uniforms,
            layer_box: unit.boxes[0],
            carry_box: unit.boxes[2],
            has_fused: false,
            particles: 0,
            strongest: 0.0,
        });
        Ok(())
    }

    /// Plans the splatting of `unit` into the last layer, or into a new one.
    pub fn splat(&mut self, unit: &Unit<'_, '_>, kind: LayerKind, look: &Resource) -> Result<()> {
        if self.open_splat_layer(kind).is_none() {
            self.start_splat_layer(unit, kind)?;
        }
        let particles = unit.fused_batch();
        let layer = self.commands.splat_layers.last_mut().expect("its layer is open");
        layer.has_fused |= particles.is_some();
        layer.particles += unit.recipes.group.count() * u64::from(unit.is_first);
        layer.strongest = layer.strongest.max(unit.routes.strongest);
        let bands = layer.uniforms.iter().zip(&layer.sums.bands);
        let bands: Vec<_> = bands.map(|((own, _), (_, sums))| [own.clone(), sums.into()]).collect();

        let tuning = self.context.tuning;
        let pages = unit.items.div_ceil(tuning.lanes * tuning.items_per_thread);
        let threads = particles.as_ref().map_or(pages * tuning.lanes, |own| own.listed.walkers);
        let has_spawn_data = particles.as_ref().is_some_and(|batch| batch.has_spawn_data);
        let pipeline = self.context.pipeline(unit.recipes.splat(kind, has_spawn_data));
        for band in bands {
            let marks = [(&self.stores.workspace.marks).into()];
            let group = self.bind(SPLAT, [&self.shading(look)[..], &marks, &band].concat());
            let (groups, amount) = (vec![group, self.sprites(unit)], self.workgroups(threads));
            let (pipeline, particles) = (pipeline.clone(), particles.clone());
            self.commands.dispatches.splats.push(Call {
                pipeline,
                particles,
                groups,
                mesh: None,
                amount,
            });
        }
        Ok(())
    }

    pub fn finish_splat_layers(&mut self) {
        let pixels: u64 = self.size.map(u64::from).into_iter().product();
        for layer in &self.commands.splat_layers {
            let saturation = layer.kind.saturation(layer.target);
            let unit = match layer.kind.is_packed(self.context.tuning) {
                true => packed_unit(layer.strongest, layer.particles, self.gain),
                false => UNIT,
            };
            let skips = saturation <= HIGHEST_SKIPPABLE && layer.particles >= DENSE * pixels;
            for ((_, item), (rows, _)) in layer.uniforms.iter().zip(&layer.sums.bands) {
                let band = layout::Band {
                    tint: layer.kind.tint.unwrap_or(Vec3::ONE),
                    saturation,
                    size: self.size,
                    top: rows.start,
                    bottom: rows.end,
                    unit,
                    skip_from: if skips { (saturation * unit).ceil() as u32 } else { 0 },
                    layer_box: if layer.has_fused { 0 } else { layer.layer_box },
                    carry_box: layer.carry_box,
                };
                self.stores.uniforms.write(*item, band);
            }
        }
    }
}
