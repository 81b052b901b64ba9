//! The list in which particles find their neighbours; see `shaders/simulation/crowd.wesl`. All instances take turns on one.

use bytemuck::Zeroable;

use super::dispatch::Dispatch;
use crate::error::{InputError, Result};
use crate::gpu::bindings::{BATCH, CROWD, LISTED, Resource};
use crate::gpu::flags::{EmitterFlags, Flags};
use crate::gpu::range_table::RangeTable;
use crate::gpu::shader::{Recipe, Stage};
use crate::gpu::{self, Context, Pipeline, largest_binding};
use crate::layout::{self, DispatchRange, FAN, NEIGHBOUR_ROWS};
use crate::scene::{Coupling, Scene};

const STAGES: [Stage; 7] = [
    Stage::ClearBuckets,
    Stage::CountAll,
    Stage::CountSeen,
    Stage::SumBuckets,
    Stage::ScanBuckets,
    Stage::PlaceSorted,
    Stage::FeelNeighbours,
];
/// With fewer, two rows of cells about a particle could share their buckets.
const FEWEST_BUCKETS: u64 = 4096;
const LISTED_BYTES: u64 = 16 * NEIGHBOUR_ROWS as u64;

pub fn buckets_for(particles: u64) -> u64 {
    particles.next_power_of_two().max(FEWEST_BUCKETS)
}

fn bucket_words(buckets: u64) -> u64 {
    let fan = FAN as u64;
    2 * buckets + fan + 3 * (buckets / fan + fan)
}

fn sizes(slots: u64) -> [u64; 3] {
    [LISTED_BYTES * slots, 48 * slots, 4 * bucket_words(buckets_for(slots))]
}

/// Those for so many `slots`, if the device can list them.
pub fn bytes(context: &Context, slots: u64) -> Result<u64> {
    let most = largest_binding(&context.limits) / LISTED_BYTES;
    if slots > most {
        let problem = format!(
            "{slots} particles would have a `flock` or `contact`, and this device lists {most}"
        );
        return Err(InputError::new(problem, "lower their rate, count or life").into());
    }
    Ok(if slots == 0 { 0 } else { sizes(slots).into_iter().sum() })
}

pub struct Crowd {
    pub pipelines: [Pipeline; 7],
    pub slots: u64,
    /// As emitters see it, and as it is sorted.
    groups: Option<[wgpu::BindGroup; 2]>,
}

impl Crowd {
    /// That of `scene`, if some of its particles have neighbours.
    pub fn new(context: &Context, scene: &Scene) -> Option<Self> {
        let mut emitter = EmitterFlags::default();
        for own in scene.coupled(Coupling::Neighbours).map(|index| &scene.emitters[index]) {
            emitter.flocks |= own.flock.is_some();
            emitter.touches |= own.contact.is_some();
        }
        let pipeline = |stage| {
            context.pipeline(Recipe::compute(
                stage,
                Flags { emitter, ..Flags::default() },
                &[CROWD, BATCH],
            ))
        };
        (emitter.flocks || emitter.touches).then(|| Self {
            pipelines: STAGES.map(pipeline),
            slots: 0,
            groups: None,
        })
    }

    pub fn allocate(&mut self, device: &wgpu::Device, slots: u64) -> Result<()> {
        self.groups = Some(gpu::guarded(device, || {
            let buffers = sizes(slots)
                .map(|size| Resource::from(&gpu::storage(device, "motes neighbours", size)));
            [LISTED.bind(device, &buffers[..1]), CROWD.bind(device, &buffers)]
        })?);
        self.slots = slots;
        Ok(())
    }

    /// Adds a substep for `chunks`, each with the dispatches that list its particles and that take their outcome.
    pub fn plan(
        &self,
        (chunks, crowd): (&[[Dispatch; 2]], layout::Crowd),
        table: &mut RangeTable,
        dispatches: &mut Vec<Dispatch>,
    ) {
        let Some([listed, whole]) = &self.groups else { return };
        let batch = table
            .push(&[(DispatchRange { items: crowd.count, ..Zeroable::zeroed() }, crowd)], false)[0];
        let threads = |stage| match stage {
            Stage::ClearBuckets => bucket_words(crowd.buckets.into()).div_ceil(8) as u32,
            Stage::SumBuckets | Stage::ScanBuckets => crowd.buckets / FAN as u32 + 1,
            _ => crowd.count,
        };
        let own = |(stage, pipeline)| Dispatch {
            threads: threads(stage),
            ..Dispatch::new(pipeline, whole, batch)
        };
        dispatches.extend(chunks.iter().map(|[enlist, _]| enlist.with(listed, None)));
        dispatches.extend(STAGES.into_iter().zip(&self.pipelines).map(own));
        dispatches.extend(chunks.iter().map(|[_, deliver]| deliver.with(listed, None)));
    }
}
