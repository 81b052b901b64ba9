//! The parameters of some dispatches or draws: their batches, ranges and pages; see
//! `shaders/common/batch.wesl`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::bindings::{BATCH, Resource};
use super::uniforms::UNIFORM_STRIDE;
use super::{Belt, Context, buffer, guarded, most_threads, texture};
use crate::error::{Error, Result};
use crate::layout::{Batch, Bound, DispatchRange};

/// An average range has at least this many pages, so that little of a batch is padding.
const PAGES_PER_RANGE: u64 = 8;

type Texel = [u32; 4];

pub struct RangeTable {
    context: Arc<Context>,
    batches: Vec<u8>,
    texels: Vec<Texel>,
    bound: Allocation,
}

struct Allocation {
    batches: wgpu::Buffer,
    table: wgpu::TextureView,
    group: wgpu::BindGroup,
}

/// A batch in the table.
#[derive(Clone, Copy)]
pub struct Listed {
    /// Its dynamic offset.
    pub offset: u32,
    /// Those of its ranges, with the padding between them.
    pub items: u32,
    /// The threads that walk its items, several each.
    pub walkers: u32,
}

impl RangeTable {
    pub fn new(context: &Arc<Context>) -> Self {
        let bound = Allocation::new(context, 1 << 12, 1);
        Self { context: Arc::clone(context), batches: Vec::new(), texels: Vec::new(), bound }
    }

    /// Adds data for a range to refer to, and returns its first texel.
    pub fn push_texels<T: Pod>(&mut self, data: &[T]) -> u32 {
        let (first, bytes) = (self.texels.len(), bytemuck::cast_slice::<T, u8>(data));
        self.texels.resize(first + bytes.len().div_ceil(size_of::<Texel>()), [0; 4]);
        bytemuck::cast_slice_mut(&mut self.texels[first..])[..bytes.len()].copy_from_slice(bytes);
        first as u32
    }

    /// Adds `ranges`, each with the stage's own eight words, in order: as few batches as the limits
    /// allow if they are `shared`, else one for each.
    pub fn push<T: Pod>(&mut self, mut ranges: &[(DispatchRange, T)], shared: bool) -> Vec<Listed> {
        let tuning = self.context.tuning;
        let most_items = most_threads(&self.context.limits).min(1 << 30);
        let items: u64 = ranges.iter().map(|(range, _)| u64::from(range.items)).sum();
        let page = items / ranges.len().max(1) as u64 / PAGES_PER_RANGE;
        let lanes = (page / u64::from(tuning.items_per_thread)).next_power_of_two();
        let lanes = lanes.min(tuning.lanes.into()) as u32;
        let page = lanes * tuning.items_per_thread;

        let (mut listed, mut page_ranges) = (Vec::new(), Vec::new());
        while let Some(&(lone_range, lone_words)) = ranges.first() {
            let (mut pages, mut items) = (0, 0);
            while let Some((&(range, words), rest)) = ranges.split_first() {
                let first_item = pages * page;
                if pages > 0 && !(shared && u64::from(first_item + range.items) <= most_items) {
                    break;
                }
                pages += range.items.div_ceil(page);
                items = first_item + range.items;
                if shared {
                    let first = self.push_texels(&[DispatchRange { first_item, ..range }]);
                    self.push_texels(&[words]);
                    page_ranges.resize(pages as usize, first);
                }
                ranges = rest;
            }
            let first_page = self.push_texels(&std::mem::take(&mut page_ranges));
            let batch = Batch { first_page, pages, page_shift: page.ilog2(), lanes };
            let bound = Bound { batch, lone_range, lone_words: bytemuck::cast(lone_words) };
            listed.push(Listed {
                offset: self.batches.len() as u32,
                items,
                walkers: pages * lanes,
            });
            self.batches.extend_from_slice(bytemuck::bytes_of(&bound));
            self.batches.resize(self.batches.len().next_multiple_of(UNIFORM_STRIDE), 0);
        }
        listed
    }

    /// Uploads what was pushed, and starts anew.
    pub fn flush(&mut self, belt: &mut Belt, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let uploaded = self.upload(belt, encoder);
        self.batches.clear();
        self.texels.clear();
        uploaded
    }

    fn upload(&mut self, belt: &mut Belt, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let Context { device, limits, tuning, .. } = &*self.context;
        let width = tuning.texture_width;
        let (bytes, rows) =
            (self.batches.len() as u64, self.texels.len().div_ceil(width as usize) as u32);
        let (most_bytes, most_rows) =
            (limits.max_buffer_size & !3, limits.max_texture_dimension_2d);
        if bytes > most_bytes || rows > most_rows {
            let problem =
                "the table of so many instances does not fit its largest buffer or texture";
            return Err(Error::Unsupported(problem.into()));
        }
        let present = (self.bound.batches.size(), self.bound.table.texture().height());
        if bytes > present.0 || rows > present.1 {
            let bytes = bytes.next_power_of_two().clamp(present.0, most_bytes);
            let rows = rows.next_power_of_two().clamp(present.1, most_rows);
            self.bound = guarded(device, || Allocation::new(&self.context, bytes, rows))?;
        }
        belt.upload(encoder, &self.bound.batches, 0, &self.batches)?;
        if rows > 1 {
            self.texels.resize((rows * width) as usize, Texel::zeroed());
        }
        let row_bytes = width as usize * size_of::<Texel>();
        let at_once = (most_bytes as usize / row_bytes).max(1);
        let parts = self.texels.chunks(at_once * width as usize);
        (0..).step_by(at_once).zip(parts).try_for_each(|(top, texels)| {
            belt.upload_rows(encoder, self.bound.table.texture(), top, texels)
        })
    }

    /// The bind group of what was flushed last.
    pub fn group(&self) -> &wgpu::BindGroup {
        &self.bound.group
    }
}

impl Allocation {
    fn new(Context { device, tuning, .. }: &Context, bytes: u64, rows: u32) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let batches = buffer(device, "motes batches", bytes, usage);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let format = wgpu::TextureFormat::Rgba32Uint;
        let table = texture(device, "motes ranges", [tuning.texture_width, rows], format, usage);
        let one_batch = Resource::Part(batches.clone(), 0, size_of::<Bound>() as u64);
        Self { group: BATCH.bind(device, &[one_batch, (&table).into()]), batches, table }
    }
}
