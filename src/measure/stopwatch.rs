//! The GPU's own timestamps between parts of a frame.

use std::time::Duration;

use wgpu_profiler::{GpuProfiler, GpuProfilerSettings};

/// Times the GPU's work between marks. It does nothing on a device without
/// [`wgpu::Features::TIMESTAMP_QUERY`].
pub struct Stopwatch {
    device: wgpu::Device,
    profiler: GpuProfiler,
    nanos_per_count: f32,
    is_unread: bool,
}

impl Stopwatch {
    /// A stopwatch with no reading yet.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            profiler: profiler(device),
            nanos_per_count: queue.get_timestamp_period(),
            is_unread: false,
        }
    }

    /// Starts a lap, and ends the one before. It drops a reading that nobody has taken.
    pub fn mark(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if std::mem::take(&mut self.is_unread) {
            self.profiler = profiler(&self.device);
        }
        // Timestamps are portable only at the boundaries of a pass. The first of the pair is read:
        // a driver that defers a timestamp takes it when the second arrives, not after the lap.
        let query = self.profiler.begin_pass_query("motes mark", encoder);
        let timestamp_writes = query.compute_pass_timestamp_writes();
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        self.profiler.end_query(encoder, query);
    }

    /// Ends the last lap.
    pub fn finish(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.mark(encoder);
        self.profiler.resolve_queries(encoder);
        self.is_unread = true;
    }

    /// Takes the laps, once the GPU has run their encoder. There are none if the driver gave no times.
    pub fn laps(&mut self) -> Vec<Duration> {
        if !std::mem::take(&mut self.is_unread) || self.profiler.end_frame().is_err() {
            return Vec::new();
        }
        self.device.poll(wgpu::PollType::Poll).ok();
        let readings =
            std::iter::from_fn(|| self.profiler.process_finished_frame(self.nanos_per_count));
        let start = |mark: wgpu_profiler::GpuTimerQueryResult| {
            mark.time.map(|time| time.start).filter(|&start| start > 0.0)
        };
        let starts: Option<Vec<f64>> = readings.last().into_iter().flatten().map(start).collect();
        let lap = |[start, end]: &[f64; 2]| Duration::from_secs_f64((end - start).max(0.0));
        starts.unwrap_or_default().array_windows().map(lap).collect()
    }
}

fn profiler(device: &wgpu::Device) -> GpuProfiler {
    let settings = GpuProfilerSettings { enable_debug_groups: false, ..Default::default() };
    GpuProfiler::new(device, settings).expect("the default settings are valid")
}
