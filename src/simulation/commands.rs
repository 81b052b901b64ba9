//! GPU work as it is planned. It is recorded afterwards, because the table of runs must be
//! uploaded before the dispatches that fill it.

use crate::gpu::layout::Record;
use crate::gpu::run_table::RunTable;
use crate::gpu::{self, shaders};

pub enum Command {
    /// Zeroes this many bytes from the start.
    Clear(wgpu::Buffer, u64),
    /// Writes records from this entry on.
    Upload(wgpu::Buffer, u32, Vec<Record>),
    Dispatch {
        pipeline: wgpu::ComputePipeline,
        chunk: wgpu::BindGroup,
        run: u32,
        threads: u32,
    },
}

pub struct Commands {
    pub list: Vec<Command>,
    pub runs: RunTable,
    belt: wgpu::util::StagingBelt,
}

impl Commands {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { list: Vec::new(), runs: RunTable::new(device), belt: gpu::belt(device) }
    }

    /// Records and forgets all that was planned. Dispatches in a row share a pass.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.runs.flush(&mut self.belt, encoder);
        let mut open_pass = None;
        for command in self.list.drain(..) {
            match command {
                Command::Clear(buffer, bytes) => {
                    open_pass = None;
                    encoder.clear_buffer(&buffer, 0, Some(bytes));
                }
                Command::Upload(buffer, entry, records) => {
                    open_pass = None;
                    let offset = u64::from(entry) * size_of::<Record>() as u64;
                    gpu::upload(
                        &mut self.belt,
                        encoder,
                        &buffer,
                        offset,
                        bytemuck::cast_slice(&records),
                    );
                }
                Command::Dispatch { pipeline, chunk, run, threads } => {
                    let pass = open_pass.get_or_insert_with(|| {
                        gpu::compute_pass(encoder, "motes simulate").forget_lifetime()
                    });
                    pass.set_pipeline(&pipeline);
                    pass.set_bind_group(0, &chunk, &[]);
                    pass.set_bind_group(1, self.runs.group(), &[run]);
                    shaders::dispatch(pass, threads);
                }
            }
        }
        drop(open_pass);
        self.belt.finish_and_recall_on_submit(encoder);
    }
}
