//! A stable radix sort of 32-bit keys, a byte in each pass; see `shaders/sort.wgsl`.
//!
//! A narrow workgroup walks each tile of keys, and ranks them with a word of lane bits for each
//! digit. A thread for each tile would need no barriers and is a third faster on lavapipe, but it
//! leaves a GPU with a few hundred threads whose loads do not coalesce.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::gpu::bindings::{self, READ, UNIFORM, WRITE};
use crate::gpu::layout::SortPass;
use crate::gpu::shaders::{Features, SORT_DIGITS, SORT_LANES, Shader, Stage};
use crate::gpu::{self, Belt, largest_binding};

const DIGIT_BITS: u32 = SORT_DIGITS.ilog2();
/// An even number, so the order ends in the first of its two buffers.
const PASSES: usize = (u32::BITS / DIGIT_BITS) as usize;
/// Each lane takes a `vec4` of keys.
const KEYS_PER_TURN: u32 = 4 * SORT_LANES;
/// Short tiles keep a GPU busy with few keys, and long ones spread the cost of their counts.
const SHORT_TILE: u32 = 1024;
const LONG_TILE: u32 = 4096;
const ENOUGH_TILES: u32 = 256;
/// One workgroup scans a digit's counts, so beyond this many the tiles grow instead.
const MOST_TILES: u32 = 4096;

/// What all sorters of a view share.
#[derive(Clone)]
pub struct SortPipelines {
    count: wgpu::ComputePipeline,
    scan: wgpu::ComputePipeline,
    first_scatter: wgpu::ComputePipeline,
    scatter: wgpu::ComputePipeline,
    last_scatter: wgpu::ComputePipeline,
}

pub struct Sorter {
    pipelines: SortPipelines,
    most_workgroups: u32,
    buffers: Buffers,
}

struct Buffers {
    /// In keys.
    capacity: u32,
    keys: wgpu::Buffer,
    order: wgpu::Buffer,
    /// Each pass's settings and bind group.
    passes: [(wgpu::Buffer, wgpu::BindGroup); PASSES],
}

impl SortPipelines {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        gpu::guarded(device, || {
            let pipeline = |entry_point, is_first: bool, is_last: bool| {
                let features =
                    Features::default().with("FIRST_PASS", is_first).with("LAST_PASS", is_last);
                Shader::new(device, Stage::Sort, &features)
                    .entry_point(entry_point)
                    .compute(device, &[&layout(device)])
            };
            Self {
                count: pipeline("count", false, false),
                scan: pipeline("scan", false, false),
                first_scatter: pipeline("scatter", true, false),
                scatter: pipeline("scatter", false, false),
                last_scatter: pipeline("scatter", false, true),
            }
        })
    }
}

impl Sorter {
    pub fn new(device: &wgpu::Device, pipelines: SortPipelines) -> Result<Self> {
        Ok(Self {
            pipelines,
            most_workgroups: device.limits().max_compute_workgroups_per_dimension,
            buffers: gpu::guarded(device, || allocate(device, 1))?,
        })
    }

    /// Makes room for `keys` keys. Growing replaces both buffers, and keeps nothing that they held.
    pub fn reserve(&mut self, device: &wgpu::Device, keys: u32) -> Result<()> {
        if keys <= self.buffers.capacity {
            return Ok(());
        }
        let bytes = largest_binding(&device.limits());
        // The shader's indices run a tile past the last key, and must not wrap.
        let most = (bytes / 4).min(1 << 30) as u32;
        if keys > most {
            return Err(Error::Unsupported(format!(
                "its largest storage buffer of {bytes} bytes can sort {most} particles, not {keys}"
            )));
        }
        self.buffers =
            gpu::guarded(device, || allocate(device, keys.next_power_of_two().min(most)))?;
        Ok(())
    }

    /// Frees the room that was reserved.
    pub fn release(&mut self, device: &wgpu::Device) -> Result<()> {
        self.buffers = gpu::guarded(device, || allocate(device, 1))?;
        Ok(())
    }

    /// An `array<u32>` for the caller to fill before every sort, which overwrites it.
    pub fn keys(&self) -> &wgpu::Buffer {
        &self.buffers.keys
    }

    /// An `array<u32>` of the keys' indices, by ascending key and then by index.
    pub fn order(&self) -> &wgpu::Buffer {
        &self.buffers.order
    }

    /// Records the sort of the first `keys` keys, which must have been reserved.
    pub fn record(
        &self,
        belt: &mut Belt,
        encoder: &mut wgpu::CommandEncoder,
        keys: u32,
    ) -> Result<()> {
        self.record_passes((belt, encoder), 0..keys, PASSES, &self.pipelines.first_scatter)
    }

    /// Sorts these `places` of the order that is there, by the low `bytes` of the keys at the same
    /// places. `bytes` is 2 or 4.
    pub fn record_further(
        &self,
        belt: &mut Belt,
        encoder: &mut wgpu::CommandEncoder,
        places: Range<u32>,
        bytes: usize,
    ) -> Result<()> {
        self.record_passes((belt, encoder), places, bytes, &self.pipelines.scatter)
    }

    fn record_passes(
        &self,
        (belt, encoder): (&mut Belt, &mut wgpu::CommandEncoder),
        Range { start: first, end }: Range<u32>,
        passes: usize,
        first_scatter: &wgpu::ComputePipeline,
    ) -> Result<()> {
        assert!(end <= self.buffers.capacity, "{end} keys were not reserved");
        let (keys, passes) = (end - first, &self.buffers.passes[..passes]);
        if keys == 0 {
            return Ok(());
        }
        let tile_length = (keys / ENOUGH_TILES)
            .clamp(SHORT_TILE, LONG_TILE)
            .max(keys.div_ceil(MOST_TILES.min(self.most_workgroups)))
            .next_multiple_of(KEYS_PER_TURN);
        let tiles = keys.div_ceil(tile_length);
        for (digit, (uniform, _)) in (0..).zip(passes) {
            let settings = SortPass { first, end, shift: digit * DIGIT_BITS, tiles, tile_length };
            belt.upload(encoder, uniform, 0, bytemuck::bytes_of(&settings))?;
        }

        let scanners = SORT_DIGITS.min(self.most_workgroups);
        let mut pass = gpu::compute_pass(encoder, "motes sort");
        let SortPipelines { count, scan, scatter, last_scatter, .. } = &self.pipelines;
        for (digit, (_, group)) in passes.iter().enumerate() {
            let scatter = match digit {
                0 => first_scatter,
                _ if digit + 1 == passes.len() => last_scatter,
                _ => scatter,
            };
            pass.set_bind_group(0, group, &[]);
            for (pipeline, workgroups) in [(count, tiles), (scan, scanners), (scatter, tiles)] {
                pass.set_pipeline(pipeline);
                pass.dispatch_workgroups(workgroups, 1, 1);
            }
        }
        Ok(())
    }
}

fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bindings::compute(device, &[UNIFORM, READ, READ, WRITE, WRITE, WRITE])
}

fn allocate(device: &wgpu::Device, capacity: u32) -> Buffers {
    let words = |label, words: u32| gpu::storage(device, label, 4 * u64::from(words));
    let keys = ["motes sort keys"; 2].map(|label| words(label, capacity));
    let order = ["motes sort order"; 2].map(|label| words(label, capacity));
    let tiles = capacity.div_ceil(SHORT_TILE).min(MOST_TILES);
    let counts = words("motes sort counts", SORT_DIGITS * (tiles + 1));
    let passes = std::array::from_fn(|pass| {
        let uniform = gpu::uniform::<SortPass>(device, "motes sort");
        let (from, to) = (pass % 2, 1 - pass % 2);
        let buffers = [&uniform, &keys[from], &order[from], &keys[to], &order[to], &counts];
        let group = bindings::group(device, &layout(device), bindings::buffers(buffers));
        (uniform, group)
    });
    let ([keys, _], [order, _]) = (keys, order);
    Buffers { capacity, keys, order, passes }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::wait;

    const LENGTHS: [u32; 5] = [1, 1_023, 1_025, 7_328, 65_537];

    fn random(length: u32) -> Vec<u32> {
        let mut state = length;
        let next = |_| {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            state
        };
        (0..length).map(next).collect()
    }

    /// Random keys, few distinct ones, and equal ones.
    fn cases(length: u32) -> [Vec<u32>; 4] {
        let few = [0, 1, 0x100, 0x00ff_0000, 0x8000_0000, u32::MAX - 1, u32::MAX];
        [
            random(length),
            random(length).iter().map(|&key| few[key as usize % few.len()]).collect(),
            vec![0; length as usize],
            vec![u32::MAX; length as usize],
        ]
    }

    fn small_device() -> (wgpu::Device, wgpu::Queue) {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let required_limits = wgpu::Limits {
            max_storage_buffer_binding_size: 1 << 20,
            max_compute_workgroups_per_dimension: 64,
            ..Default::default()
        };
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        pollster::block_on(adapter.request_device(&descriptor)).unwrap()
    }

    fn sorter(device: &wgpu::Device) -> Sorter {
        Sorter::new(device, SortPipelines::new(device).unwrap()).unwrap()
    }

    /// Sorts all of `cases` in one encoder, and compares each with std's stable sort.
    fn check((device, queue): &(wgpu::Device, wgpu::Queue), cases: &[Vec<u32>]) {
        let (mut sorter, mut belt) = (sorter(device), Belt::new(device));
        let staging = gpu::staging(device, cases.iter().map(|keys| 4 * keys.len() as u64).sum());
        let mut encoder = gpu::encoder(device);
        let mut offset = 0;
        for keys in cases {
            let bytes = 4 * keys.len() as u64;
            sorter.reserve(device, keys.len() as u32).unwrap();
            belt.upload(&mut encoder, sorter.keys(), 0, bytemuck::cast_slice(keys)).unwrap();
            sorter.record(&mut belt, &mut encoder, keys.len() as u32).unwrap();
            encoder.copy_buffer_to_buffer(sorter.order(), 0, &staging, offset, bytes);
            offset += bytes;
        }
        belt.finish(&encoder);
        let words = |bytes: &[u8]| bytemuck::cast_slice::<u8, u32>(bytes).to_vec();
        let read = wait::submit_and_read(device, queue, encoder, &staging, words);
        let mut orders = wait::block_on(read).unwrap().into_iter();
        for (case, keys) in cases.iter().enumerate() {
            let mut expected: Vec<u32> = (0..keys.len() as u32).collect();
            expected.sort_by_key(|&index| keys[index as usize]);
            let is_right = orders.by_ref().take(keys.len()).eq(expected);
            assert!(is_right, "case {case}, of {} keys", keys.len());
        }
    }

    #[test]
    fn equals_a_stable_sort_as_it_grows_and_shrinks() {
        let lengths = LENGTHS.into_iter().chain(LENGTHS.into_iter().rev());
        check(&gpu::test_device(), &lengths.flat_map(cases).collect::<Vec<_>>());
    }

    #[test]
    fn sorts_a_million_keys_in_long_tiles() {
        check(&gpu::test_device(), &[random(1_100_001)]);
    }

    #[test]
    fn sorts_up_to_a_whole_binding_within_small_limits() {
        let lengths = LENGTHS.into_iter().chain([1 << 18]);
        check(&small_device(), &lengths.flat_map(cases).collect::<Vec<_>>());
    }

    #[test]
    fn keeps_its_buffers_unless_it_grows() {
        let (device, _) = small_device();
        let mut sorter = sorter(&device);
        sorter.reserve(&device, 1_025).unwrap();
        let (keys, order) = (sorter.keys().clone(), sorter.order().clone());
        sorter.reserve(&device, 2_048).unwrap();
        sorter.reserve(&device, 1).unwrap();
        let refusal = sorter.reserve(&device, (1 << 18) + 1);
        assert!(matches!(refusal, Err(Error::Unsupported(text)) if text.contains("1048576 bytes")));
        assert_eq!((sorter.keys(), sorter.order()), (&keys, &order));
    }
}
