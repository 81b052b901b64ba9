//! Birth order for children, whose ids follow their parents and not their own instants.
//!
//! Their cards are in order of id. A stable sort by the low word of the age, and one by the
//! instance and the rest of the age, put them in paint order. Only their own stretch of cards is
//! sorted, so the emitters that share a depth order with them pay nothing.

use std::ops::Range;

use super::sort::Sorter;
use crate::error::Result;
use crate::gpu::bindings::{self, UNIFORM, WRITE};
use crate::gpu::layout::Rekey;
use crate::gpu::shaders::{self, Features, Shader, Stage};
use crate::gpu::{self, Belt};

/// Cards in a row that need sorting by birth.
#[derive(Debug, Clone)]
pub struct Stretch {
    pub cards: Range<u32>,
    /// It has so many parts that must stay apart: one for each instance of each emitter.
    pub parts: u32,
    /// In nanoseconds.
    pub longest_life: i64,
}

impl Stretch {
    /// The bytes of the second key that can differ: one of the age, under the number of the part.
    fn high_bytes(&self) -> usize {
        match self.parts {
            ..=1 if self.longest_life <= 1 << 32 => 0,
            ..=256 => 2,
            _ => 4,
        }
    }
}

pub struct BirthOrder {
    number: wgpu::ComputePipeline,
    rekey: wgpu::ComputePipeline,
    settings: wgpu::Buffer,
    most_threads: u32,
}

impl BirthOrder {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        gpu::guarded(device, || {
            let [number, rekey] = ["number", "rekey"].map(|entry_point| {
                Shader::new(device, Stage::Rekey, &Features::default())
                    .entry_point(entry_point)
                    .compute(device, &[&layout(device)])
            });
            Self {
                number,
                rekey,
                settings: gpu::uniform::<Rekey>(device, "motes rekey"),
                most_threads: gpu::most_threads(&device.limits()).min(1 << 30) as u32,
            }
        })
    }

    pub fn bind(
        &self,
        device: &wgpu::Device,
        sorter: &Sorter,
        cards: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let buffers = bindings::buffers([&self.settings, sorter.keys(), sorter.order()]);
        let cards = (3, wgpu::BindingResource::TextureView(cards));
        bindings::group(device, &layout(device), buffers.chain([cards]))
    }

    /// Leaves the paint order of all `cards` in `sorter`, with their keys of depth in that order.
    pub fn record(
        &self,
        (belt, encoder): (&mut Belt, &mut wgpu::CommandEncoder),
        (sorter, group): (&Sorter, &wgpu::BindGroup),
        cards: u32,
        stretches: &[Stretch],
    ) -> Result<()> {
        let dispatch = |belt: &mut Belt, encoder: &mut _, pipeline, cards: &Range<u32>, key| {
            let threads = (cards.end - cards.start)
                .next_multiple_of(shaders::WORKGROUP_SIZE)
                .min(self.most_threads);
            let settings = Rekey { first: cards.start, end: cards.end, key, threads };
            belt.upload(encoder, &self.settings, 0, bytemuck::bytes_of(&settings)).map(|()| {
                let mut pass = gpu::compute_pass(encoder, "motes rekey");
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[]);
                shaders::dispatch(&mut pass, threads);
            })
        };
        dispatch(belt, encoder, &self.number, &(0..cards), 0)?;
        for stretch in stretches {
            for (key, bytes) in (0..).zip([4, stretch.high_bytes()]).filter(|&(_, bytes)| bytes > 0)
            {
                dispatch(belt, encoder, &self.rekey, &stretch.cards, key)?;
                sorter.record_further(belt, encoder, stretch.cards.clone(), bytes)?;
            }
            dispatch(belt, encoder, &self.rekey, &stretch.cards, 2)?;
        }
        Ok(())
    }
}

fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let cards = bindings::words(wgpu::TextureViewDimension::D2Array);
    bindings::compute(device, &[UNIFORM, WRITE, WRITE, cards])
}
