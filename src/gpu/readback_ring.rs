//! Brings a few words back from the GPU without waiting, through a ring of staging buffers.

use std::sync::{Arc, Mutex};

use super::lock::lock;

const RING_LENGTH: usize = 3;

#[derive(Default)]
pub struct ReadbackRing {
    shared: Arc<Mutex<Shared>>,
    posted: u64,
}

#[derive(Default)]
struct Shared {
    idle: Vec<wgpu::Buffer>,
    in_flight: usize,
    /// The number of the newest post that has arrived, and its words.
    newest: u64,
    words: Vec<u32>,
}

impl ReadbackRing {
    /// Asks for the first `count` words of `source`, unless the whole ring is in flight.
    pub fn post(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        count: usize,
    ) {
        let size = 4 * count.next_power_of_two() as u64;
        let idle = {
            let mut shared = lock(&self.shared);
            if shared.in_flight == RING_LENGTH {
                return;
            }
            shared.idle.pop().filter(|buffer| buffer.size() >= size)
        };
        // A fault here shows in the caller's other work; the words just do not come.
        let create = || super::guarded(device, || super::staging(device, size)).ok();
        let Some(staging) = idle.or_else(create) else { return };
        lock(&self.shared).in_flight += 1;
        encoder.copy_buffer_to_buffer(source, 0, &staging, 0, 4 * count as u64);
        self.posted += 1;
        let (number, shared, mapped) = (self.posted, Arc::clone(&self.shared), staging.clone());
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| {
            let words = outcome.ok().and_then(|()| {
                let words =
                    bytemuck::cast_slice(&mapped.get_mapped_range(..).ok()?)[..count].to_vec();
                mapped.unmap();
                Some(words)
            });
            let mut shared = lock(&shared);
            shared.in_flight -= 1;
            if let Some(words) = words {
                shared.idle.push(mapped);
                if number > shared.newest {
                    (shared.newest, shared.words) = (number, words);
                }
            }
        });
    }

    /// Lends `read` the newest words that have arrived.
    pub fn read<T>(&self, read: impl FnOnce(&[u32]) -> T) -> T {
        read(&lock(&self.shared).words)
    }
}
