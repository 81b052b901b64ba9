//! Submitting and waiting, for tools. A browser cannot block, so these are futures; elsewhere they
//! wait for the device when they are first polled.

use futures_channel::oneshot;

use super::watched;
use crate::error::{Error, Result};

const IN_A_BROWSER: bool = cfg!(target_family = "wasm");

pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    if IN_A_BROWSER {
        let problem = "a browser cannot wait for the GPU; use a `Snapshot` or `verify_async`";
        return Err(Error::Unsupported(problem.into()));
    }
    pollster::block_on(work)
}

pub async fn submit(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    encoder: wgpu::CommandEncoder,
) -> Result<()> {
    watched(device, || queue.submit([encoder.finish()]))?;
    device
        .poll(wgpu::PollType::wait_indefinitely())
        .map_err(|error| Error::Gpu(error.to_string()))?;
    if IN_A_BROWSER {
        let (sender, done) = oneshot::channel();
        queue.on_submitted_work_done(move || sender.send(()).unwrap_or_default());
        done.await.map_err(|_| Error::DeviceLost)?;
    }
    // By now a browser has given its verdict on what came before.
    watched(device, || ())
}

/// Submits `encoder`, which fills `staging`, and lends `read` the bytes.
pub async fn submit_and_read<T>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    encoder: wgpu::CommandEncoder,
    staging: &wgpu::Buffer,
    read: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    let (sender, mapped) = oneshot::channel();
    encoder.map_buffer_on_submit(staging, wgpu::MapMode::Read, .., move |outcome| {
        sender.send(outcome).ok();
    });
    submit(device, queue, encoder).await?;
    // If another thread polls the device too, the callback may still be running there.
    mapped.await.ok().and_then(Result::ok).ok_or(Error::DeviceLost)?;
    let value = read(&staging.get_mapped_range(..).map_err(|_| Error::DeviceLost)?);
    staging.unmap();
    Ok(value)
}
