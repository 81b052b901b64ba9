//! The events that the host has asked for, on their way from the GPU.
//!
//! They come back in no order, and some before their tick has ended while others come after it. So each is held
//! until its instance has passed the next tick. Then those that are let go are the same at any frame rate.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::clock::Clock;
use crate::error::Result;
use crate::gpu::{self, Context};
use crate::instance_id::InstanceId;
use crate::layout::Report;
use crate::scene::EventKind;
use crate::schedule::Ticks;
use crate::time::Time;

const USUAL_CAPACITY: u32 = 1 << 14;
/// Beyond so many that the host has not taken, or its capacity, further ones are lost.
const MOST_WAITING: usize = 1 << 20;
/// The count, before the reports.
const HEADER_BYTES: usize = 16;

/// Something that has happened to a particle; see [`Simulation::events`](crate::Simulation::events).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ParticleEvent {
    /// Its exact instant, on the instance's own clock.
    pub time: Time,
    /// What it was.
    pub kind: EventKind,
    /// The index of the particle's emitter in the scene.
    pub emitter: u32,
    /// The particle's instance, which may be gone by now.
    pub instance: InstanceId,
    /// The particle's id.
    pub id: u64,
    /// Where it was in the world.
    pub position: Vec3,
    /// How it moved just before or, at its birth, just after.
    pub velocity: Vec3,
    /// That of the collider which it hit or was killed by. Otherwise it is zero.
    pub normal: Vec3,
}

/// An instance at the end of one call.
#[derive(Clone, Copy)]
pub struct Listener {
    pub id: InstanceId,
    /// How often it has started over.
    pub replays: u32,
    pub clock: Clock,
    /// All its events before this instant have been recorded.
    pub complete: i64,
}

/// What one call has recorded.
struct Delivery {
    /// In order of id. A report names one by its place from 1.
    listeners: Vec<Listener>,
    staging: Option<wgpu::Buffer>,
    /// The count, and the reports that there was room for.
    contents: Arc<OnceLock<(u32, Vec<Report>)>>,
}

struct Held {
    /// On the simulation's clock: the end of its tick, and its instant.
    order: [i64; 2],
    replays: u32,
    event: ParticleEvent,
}

pub struct Reports {
    pub buffer: wgpu::Buffer,
    capacity: usize,
    ticks: Ticks,
    on_the_way: VecDeque<Delivery>,
    idle: Vec<wgpu::Buffer>,
    held: Vec<Held>,
    pub ready: Vec<ParticleEvent>,
    pub lost: u64,
}

impl Reports {
    /// With no `capacity`, it has the usual one.
    pub fn new(
        Context { device, limits, .. }: &Context,
        capacity: Option<u32>,
        ticks: Ticks,
    ) -> Self {
        let most = (gpu::largest_binding(limits) as usize - HEADER_BYTES) / size_of::<Report>();
        let capacity = (capacity.unwrap_or(USUAL_CAPACITY) as usize).clamp(1, most);
        let buffer = gpu::storage(
            device,
            "motes reports",
            (HEADER_BYTES + capacity * size_of::<Report>()) as u64,
        );
        let (on_the_way, idle, held, ready) = Default::default();
        Self { buffer, capacity, ticks, on_the_way, idle, held, ready, lost: 0 }
    }

    /// Asks for what a call has recorded, if it `has_any`, and empties the buffer for the next.
    pub fn post(
        &mut self,
        (device, encoder): (&wgpu::Device, &mut wgpu::CommandEncoder),
        listeners: Vec<Listener>,
        has_any: bool,
    ) -> Result<()> {
        let mut delivery = Delivery { listeners, staging: None, contents: Arc::default() };
        if has_any {
            let create = || gpu::guarded(device, || gpu::staging(device, self.buffer.size()));
            let staging = self.idle.pop().map_or_else(create, Ok)?;
            encoder.copy_buffer_to_buffer(&self.buffer, 0, &staging, 0, None);
            encoder.clear_buffer(&self.buffer, 0, Some(4));
            let (mapped, contents) = (staging.clone(), Arc::clone(&delivery.contents));
            encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| {
                contents
                    .get_or_init(|| outcome.ok().and_then(|()| read(&mapped)).unwrap_or_default());
            });
            delivery.staging = Some(staging);
        } else {
            delivery.contents.get_or_init(Default::default);
        }
        self.on_the_way.push_back(delivery);
        Ok(())
    }

    /// Takes in the deliveries that have come, in order.
    pub fn collect(&mut self) {
        while let Some(delivery) = self.on_the_way.pop_front_if(|own| own.contents.get().is_some())
        {
            let Some((count, reports)) = delivery.contents.get() else { continue };
            self.lost += u64::from(*count) - reports.len() as u64;
            let held = reports.iter().filter_map(|own| {
                Some(hold(
                    own,
                    delivery.listeners.get((own.reporter as usize).checked_sub(1)?)?,
                    self.ticks,
                ))
            });
            self.held.extend(held);
            self.idle.extend(delivery.staging);
            self.let_go(&delivery.listeners);
        }
    }

    fn let_go(&mut self, listeners: &[Listener]) {
        let is_due = |Held { event, replays, .. }: &mut Held| {
            let own = listeners
                .binary_search_by_key(&event.instance, |own| own.id)
                .map(|place| listeners[place]);
            !own.is_ok_and(|own| own.replays == *replays && event.time.nanos() >= own.complete)
        };
        let mut due: Vec<Held> = self.held.extract_if(.., is_due).collect();
        // One particle may have several collisions in a nanosecond.
        let bits = |own: &ParticleEvent| {
            [own.normal, own.velocity].map(|vector| vector.to_array().map(f32::to_bits))
        };
        due.sort_unstable_by_key(|Held { order, event, .. }| {
            (*order, event.emitter, event.instance, event.id, event.kind, bits(event))
        });
        let room = MOST_WAITING.max(2 * self.capacity).saturating_sub(self.ready.len());
        self.lost += due.len().saturating_sub(room) as u64;
        self.ready.extend(due.into_iter().take(room).map(|own| own.event));
    }
}

fn read(staging: &wgpu::Buffer) -> Option<(u32, Vec<Report>)> {
    let bytes = staging.get_mapped_range(..).ok()?;
    let count: u32 = bytemuck::pod_read_unaligned(&bytes[..4]);
    let all = bytes[HEADER_BYTES..].chunks_exact(size_of::<Report>());
    let reports = all.take(count as usize).map(bytemuck::pod_read_unaligned).collect();
    drop(bytes);
    staging.unmap();
    Some((count, reports))
}

fn hold(report: &Report, listener: &Listener, ticks: Ticks) -> Held {
    let [instant, id] =
        [report.instant, report.id].map(|[low, high]| u64::from(high) << 32 | u64::from(low));
    let (instant, kinds) =
        (instant as i64, [EventKind::Birth, EventKind::Collision, EventKind::Death]);
    let event = ParticleEvent {
        time: Time::from_nanos(instant),
        kind: kinds[report.kind as usize % kinds.len()],
        emitter: report.emitter,
        instance: listener.id,
        id,
        position: report.position,
        velocity: report.velocity,
        normal: report.normal,
    };
    let order =
        [ticks.instant(ticks.last_by(instant) + 1), instant].map(|own| listener.clock.when(own));
    Held { order, replays: listener.replays, event }
}
