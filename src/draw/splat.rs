//! The splat renderer: a compute pass sums small billboards into layers, and one draw for each layer
//! blends it into the host's pass. That skips the rasteriser, whose cost is mostly per triangle.

use std::ops::Range;

use glam::Vec3;

use super::Target;
use super::call::{Call, Shapes};
use super::choice::LayerKind;
use super::frame::Frame;
use super::plan::Unit;
use super::recipes::{RESOLVE, SPLAT};
use crate::error::{Error, Result};
use crate::gpu::bindings::Resource;
use crate::gpu::{self, Context, largest_binding, layout};

/// A light of 1 in a low part of 31 bits, and at least and at most in one of 21.
const UNIT: f32 = (1 << 23) as f32;
const PACKED_UNITS: [f32; 2] = [(1 << 16) as f32, (1 << 24) as f32];
/// Half of what a low word holds: a higher saturation could not be told from that word alone.
const HIGHEST_SKIPPABLE: f32 = 128.0;
/// An optical depth that leaves less than 1e-5 of the light.
const OPAQUE: f32 = 12.0;
/// From this many particles a pixel on, enough are saturated that it pays to look first.
const DENSE: u64 = 2;

/// A layer's memory; see `shaders/draw/band.wesl`.
#[derive(Clone)]
pub struct Sums {
    /// The picture's size, and the channels.
    shape: ([u32; 2], u32),
    pub bands: Vec<(Range<u32>, wgpu::Buffer)>,
}

pub struct SplatLayer {
    pub sums: Sums,
    kind: LayerKind,
    target: Target,
    /// Each band's uniform, which is written once all that it takes are known.
    uniforms: Vec<(Resource, usize)>,
    layer_box: u32,
    has_fused: bool,
    particles: u64,
    strongest: f32,
}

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

impl Sums {
    fn new(
        context: &Context,
        shape @ ([width, height], channels): ([u32; 2], u32),
    ) -> Result<Self> {
        let (device, row_bytes) = (&context.device, 8 * u64::from(channels) * u64::from(width));
        let most_rows = (largest_binding(&context.limits) / row_bytes).min(height.into()) as u32;
        if most_rows == 0 {
            let problem = format!("a row of {width} pixels does not fit a storage buffer");
            return Err(Error::Unsupported(problem));
        }
        let band = |top: u32| {
            let rows = top..height.min(top + most_rows);
            (rows.clone(), gpu::storage(device, "motes sums", row_bytes * rows.len() as u64))
        };
        let bands = || (0..height).step_by(most_rows as usize).map(band).collect();
        Ok(Self { shape, bands: gpu::guarded(device, bands)? })
    }
}

impl Frame<'_> {
    /// Starts a layer for `unit` unless the last one can take it, and returns that layer's box.
    pub fn open_splat_layer(&mut self, unit: &Unit<'_, '_>, kind: LayerKind) -> Result<u32> {
        let last = self.commands.splat_layers.last();
        if let Some(layer) = last.filter(|layer| self.is_open[0] && layer.kind == kind) {
            return Ok(layer.layer_box);
        }
        let (index, shape) = (self.commands.splat_layers.len(), (self.size, kind.channels()));
        if self.stores.sums.get(index).is_none_or(|sums| sums.shape != shape) {
            self.stores.sums.truncate(index);
            self.stores.sums.push(Sums::new(self.context, shape)?);
        }
        let (sums, setting) = (self.stores.sums[index].clone(), unit.recipes.setting);
        let mut uniforms = Vec::new();
        for (_, band) in &sums.bands {
            let (uniform, place) =
                self.stores.uniforms.reserve::<layout::Band>(&self.context.device);
            let marks = (&self.stores.workspace.marks).into();
            let group = self.bind(RESOLVE, [uniform.clone(), marks, band.into()]);
            let resolve = self.context.pipeline(kind.resolve(setting));
            self.commands.draws.push(Call::new(resolve, [group], Shapes::Box));
            uniforms.push((uniform, place));
        }
        self.is_open[0] = true;
        self.commands.splat_layers.push(SplatLayer {
            sums,
            kind,
            target: setting.target,
            uniforms,
            layer_box: unit.boxes[0],
            has_fused: false,
            particles: 0,
            strongest: 0.0,
        });
        Ok(unit.boxes[0])
    }

    /// Plans the splatting of `unit` into the layer that was opened last.
    pub fn splat(&mut self, unit: &Unit<'_, '_>, kind: LayerKind, look: &Resource) {
        let particles = unit.fused_batch();
        let layer = self.commands.splat_layers.last_mut().expect("its layer is open");
        layer.has_fused |= particles.is_some();
        layer.particles += u64::from(unit.places);
        layer.strongest = layer.strongest.max(unit.routes.strongest);
        let bands = layer.uniforms.iter().zip(&layer.sums.bands);
        let bands: Vec<_> = bands.map(|((own, _), (_, sums))| [own.clone(), sums.into()]).collect();

        let tuning = self.context.tuning;
        let pages = unit.places.div_ceil(tuning.lanes * tuning.places_per_thread);
        let threads = particles.as_ref().map_or(pages * tuning.lanes, |own| own.listed.walkers);
        let is_recorded = particles.as_ref().is_some_and(|batch| batch.is_recorded);
        let pipeline = self.context.pipeline(unit.recipes.splat(kind, is_recorded));
        for band in bands {
            let marks = [(&self.stores.workspace.marks).into()];
            let group = self.bind(SPLAT, [&self.shading(look)[..], &marks, &band].concat());
            let (groups, amount) = (vec![group, self.sprites(unit)], self.workgroups(threads));
            let (pipeline, particles) = (pipeline.clone(), particles.clone());
            self.commands.splats.push(Call { pipeline, particles, groups, amount });
        }
    }

    pub fn finish_splat_layers(&mut self) {
        let pixels: u64 = self.size.map(u64::from).into_iter().product();
        for layer in &self.commands.splat_layers {
            let saturation = layer.kind.saturation(layer.target);
            let [least, most] = PACKED_UNITS;
            let unit = match layer.kind.is_packed(self.context.tuning) {
                // The strongest light keeps 16 bits, however faint it is.
                true => (least / layer.strongest.log2().ceil().exp2()).clamp(least, most),
                false => UNIT,
            };
            let skips = saturation <= HIGHEST_SKIPPABLE && layer.particles >= DENSE * pixels;
            for ((_, place), (rows, _)) in layer.uniforms.iter().zip(&layer.sums.bands) {
                let band = layout::Band {
                    tint: layer.kind.tint.unwrap_or(Vec3::ONE),
                    saturation,
                    size: self.size,
                    top: rows.start,
                    bottom: rows.end,
                    unit,
                    skip_from: if skips { 2 * (saturation * unit).ceil() as u32 } else { 0 },
                    layer_box: if layer.has_fused { 0 } else { layer.layer_box },
                    padding: 0,
                };
                self.stores.uniforms.write(*place, band);
            }
        }
    }
}
