//! The parameters of some dispatches or draws: their batches, runs and pages; see
//! `shaders/shared/batch.wgsl`.

use bytemuck::Zeroable;

use super::layout::{Batch, Bound, Run};
use super::shaders::PLACES_PER_THREAD;
use super::{Belt, bindings, buffer, guarded, largest_binding, most_threads};
use crate::error::{Error, Result};

/// An average run has at least this many pages, so that little of a batch is padding.
const PAGES_PER_RUN: u64 = 8;
/// So many neighbours read 128 bytes of an array together, a GPU's whole cache line. With more, a
/// thread's turns lie so far apart that they evict each other from a CPU's cache.
const MOST_LANES: u64 = 8;

pub struct RunTable {
    device: wgpu::Device,
    limits: wgpu::Limits,
    words: Vec<u32>,
    runs: Vec<Run>,
    buffers: [wgpu::Buffer; 2],
    group: wgpu::BindGroup,
}

/// A batch in the table.
#[derive(Clone, Copy)]
pub struct Listed {
    /// Its dynamic offset.
    pub offset: u32,
    pub batch: Batch,
}

impl Listed {
    /// The threads that walk its places, several each.
    pub fn walkers(&self) -> u32 {
        self.batch.pages * self.batch.lanes
    }
}

impl RunTable {
    pub fn new(device: &wgpu::Device) -> Self {
        let (buffers, group) = allocate(device, [1 << 12; 2]);
        let (words, runs) = Default::default();
        Self { device: device.clone(), limits: device.limits(), words, runs, buffers, group }
    }

    /// Adds data for a run to refer to, and returns its place in `words`.
    pub fn push_words(&mut self, words: &[u32]) -> u32 {
        self.words.extend_from_slice(words);
        (self.words.len() - words.len()) as u32
    }

    /// Adds `runs`, in order: as few batches as the limits allow if they are `shared`, else one for
    /// each. `amend` may fill in the fields that belong to a stage.
    pub fn push(
        &mut self,
        mut runs: &[Run],
        shared: bool,
        mut amend: impl FnMut(&mut Batch),
    ) -> Vec<Listed> {
        let places: u64 = runs.iter().map(|run| u64::from(run.places)).sum();
        let page = places / runs.len().max(1) as u64 / PAGES_PER_RUN;
        let lanes = (page / u64::from(PLACES_PER_THREAD)).next_power_of_two();
        let lanes = lanes.min(MOST_LANES) as u32;
        let page = lanes * PLACES_PER_THREAD;

        let mut listed = Vec::new();
        while let Some(&lone_run) = runs.first() {
            let first_page = self.words.len() as u32;
            let mut batch =
                Batch { first_page, page_shift: page.ilog2(), lanes, ..Zeroable::zeroed() };
            while let Some((&run, rest)) = runs.split_first() {
                let first_place = batch.pages * page;
                let fits = u64::from(first_place + run.places) <= self.most_places();
                if batch.pages > 0 && !(shared && fits) {
                    break;
                }
                batch.pages += run.places.div_ceil(page);
                batch.places = first_place + run.places;
                if shared {
                    self.words.resize((first_page + batch.pages) as usize, self.runs.len() as u32);
                    self.runs.push(Run { first_place, ..run });
                }
                runs = rest;
            }
            amend(&mut batch);
            let alignment = self.limits.min_uniform_buffer_offset_alignment as usize / 4;
            self.words.resize(self.words.len().next_multiple_of(alignment), 0);
            let offset = 4 * self.push_words(bytemuck::cast_slice(&[Bound { batch, lone_run }]));
            listed.push(Listed { offset, batch });
        }
        listed
    }

    fn most_places(&self) -> u64 {
        most_threads(&self.limits).min(1 << 30)
    }

    /// Uploads what was pushed, and starts anew.
    pub fn flush(&mut self, belt: &mut Belt, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let uploaded = self.upload(belt, encoder);
        self.words.clear();
        self.runs.clear();
        uploaded
    }

    fn upload(&mut self, belt: &mut Belt, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let contents: [&[u8]; 2] =
            [bytemuck::cast_slice(&self.words), bytemuck::cast_slice(&self.runs)];
        let most = largest_binding(&self.limits) & !3;
        if contents.iter().any(|bytes| bytes.len() as u64 > most) {
            return Err(Error::Unsupported(format!(
                "the table of so many instances does not fit its largest storage buffer of {most} bytes"
            )));
        }
        let present = self.buffers.each_ref().map(wgpu::Buffer::size);
        let sizes = [0, 1].map(|index| {
            (contents[index].len().next_power_of_two() as u64).min(most).max(present[index])
        });
        if sizes != present {
            (self.buffers, self.group) = guarded(&self.device, || allocate(&self.device, sizes))?;
        }
        self.buffers
            .iter()
            .zip(contents)
            .try_for_each(|(buffer, bytes)| belt.upload(encoder, buffer, 0, bytes))
    }

    /// The bind group of what was flushed last.
    pub fn group(&self) -> &wgpu::BindGroup {
        &self.group
    }
}

fn allocate(device: &wgpu::Device, sizes: [u64; 2]) -> ([wgpu::Buffer; 2], wgpu::BindGroup) {
    use wgpu::BufferUsages as Usage;
    let usage = Usage::UNIFORM | Usage::STORAGE | Usage::COPY_DST;
    let [words, runs] = sizes.map(|size| buffer(device, "motes runs", size, usage));
    let one_batch = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer: &words,
        offset: 0,
        size: wgpu::BufferSize::new(size_of::<Bound>() as u64),
    });
    let group = bindings::group(
        device,
        &bindings::batch(device),
        [(0, one_batch), (1, words.as_entire_binding()), (2, runs.as_entire_binding())],
    );
    ([words, runs], group)
}
