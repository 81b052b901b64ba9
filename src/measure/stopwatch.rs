//! The GPU's own timestamps between parts of a frame.

use std::time::Duration;

use crate::gpu::{self, mailbox::Mailbox};

const MOST_MARKS: u32 = 8;

/// Times the GPU's work between marks, without waiting. It does nothing on a device without
/// [`wgpu::Features::TIMESTAMP_QUERY`].
pub struct Stopwatch {
    device: wgpu::Device,
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    nanos_per_count: f64,
    marks: u32,
    results: Mailbox,
}

impl Stopwatch {
    /// A stopwatch with no reading yet.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let queries = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let label = "motes timestamps";
            let set = device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some(label),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * MOST_MARKS,
            });
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            (set, gpu::buffer(device, label, 16 * u64::from(MOST_MARKS), usage))
        });
        let nanos_per_count = queue.get_timestamp_period().into();
        Self {
            device: device.clone(),
            queries,
            nanos_per_count,
            marks: 0,
            results: Mailbox::default(),
        }
    }

    /// Starts a lap, and ends the one before. A reading has at most seven.
    pub fn mark(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Some((query_set, _)) = self.queries.as_ref().filter(|_| self.marks < MOST_MARKS) else {
            return;
        };
        // Timestamps are portable only at the boundaries of a pass. The first of the pair is read:
        // a driver that defers a timestamp takes it when the second arrives, not after the lap.
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("motes mark"),
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * self.marks),
                end_of_pass_write_index: Some(2 * self.marks + 1),
            }),
        });
        self.marks += 1;
    }

    /// Ends the last lap, and asks for the reading.
    pub fn finish(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.mark(encoder);
        if let Some((query_set, resolved)) = &self.queries {
            let marks = std::mem::take(&mut self.marks);
            encoder.resolve_query_set(query_set, 0..2 * marks, resolved, 0);
            self.results.post(&self.device, encoder, resolved, 4 * marks as usize);
        }
    }

    /// The laps of the newest reading that has come back; none if the driver gave no times.
    pub fn laps(&self) -> Vec<Duration> {
        self.results.read(|words| {
            let stamps: Vec<u64> = words
                .chunks_exact(4)
                .map(|word| u64::from(word[1]) << 32 | u64::from(word[0]))
                .collect();
            let lap = |pair: &[u64]| {
                Duration::from_nanos(
                    (pair[1].saturating_sub(pair[0]) as f64 * self.nanos_per_count) as u64,
                )
            };
            if stamps.contains(&0) { Vec::new() } else { stamps.windows(2).map(lap).collect() }
        })
    }
}
