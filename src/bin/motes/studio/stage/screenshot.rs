//! Saving what the stage shows.

use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use super::pictures::size_of;
use crate::failure::{Failure, Outcome};
use crate::gpu::Gpu;
use crate::output;

/// The size and the pixels of `pictures`, side by side.
pub fn read(gpu: &Gpu, pictures: &[wgpu::TextureView]) -> Outcome<([u32; 2], Vec<u8>)> {
    let [width, height] = pictures.first().map(size_of).ok_or_else(|| {
        Failure::input("there is no picture to save yet", "wait until the scene shows")
    })?;
    let whole_width = width * pictures.len() as u32;
    let pitch = (4 * whole_width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("motes screenshot"),
        size: u64::from(pitch) * u64::from(height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (index, picture) in (0..).zip(pictures) {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: u64::from(4 * index * width),
            bytes_per_row: Some(pitch),
            rows_per_image: None,
        };
        let (texture, into) =
            (picture.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
    }
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    let bytes =
        buffer.get_mapped_range(..).map_err(|error| motes::Error::Gpu(error.to_string()))?;
    let rows = bytes.chunks(pitch as usize).flat_map(|row| &row[..4 * whole_width as usize]);
    Ok(([whole_width, height], rows.copied().collect()))
}

/// Writes `stem-001.png`, or the first such name that is free, and returns it.
pub fn write(stem: &Path, size: [u32; 2], rgba: &[u8]) -> Outcome<PathBuf> {
    let numbered = |number: u32| {
        let mut name = stem.as_os_str().to_owned();
        name.push(format!("-{number:03}.png"));
        PathBuf::from(name)
    };
    let write = || -> io::Result<PathBuf> {
        std::fs::create_dir_all(output::folder_of(&numbered(1)))?;
        let (mut file, _watch) = output::temporary_in(output::folder_of(&numbered(1)))?;
        let mut writer = BufWriter::new(file.as_file());
        output::encode_png(&mut writer, size, rgba, false)?;
        writer.into_inner()?.sync_all()?;
        for path in (1..u32::MAX).map(numbered) {
            match file.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.file,
                Err(other) => return Err(other.error),
            }
        }
        Err(ErrorKind::AlreadyExists.into())
    };
    write().map_err(|error| output::failure(&numbered(1), &error))
}
