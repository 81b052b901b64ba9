//! The memory that a view's groups share within a frame: records, marks, lists and draws.

use super::full_screen::size_of_view;
use crate::error::{Error, Result};
use crate::gpu::uniforms::UNIFORM_STRIDE;
use crate::gpu::{self, Context, bindings, largest_binding};

/// See `shaders/draw/records.wesl`.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const DIMENSION: wgpu::TextureViewDimension = wgpu::TextureViewDimension::D2Array;
pub const RECORDS_READER: wgpu::BindingType = bindings::words(DIMENSION);
pub const RECORDS_WRITER: wgpu::BindingType = wgpu::BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::WriteOnly,
    format: FORMAT,
    view_dimension: DIMENSION,
};

/// How much of each a frame takes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Room {
    pub records: u32,
    /// The texels of a record.
    pub record_layers: u32,
    /// In words.
    pub marks: u64,
    pub entries: u32,
    pub draws: u32,
}

pub struct Workspace {
    pub records: wgpu::TextureView,
    pub marks: wgpu::Buffer,
    pub list: wgpu::Buffer,
    pub draws: wgpu::Buffer,
}

pub fn most_records(context: &Context) -> u64 {
    u64::from(context.tuning.texture_width) * u64::from(context.limits.max_texture_dimension_2d)
}

/// Indices run a little past the last entry, and must not wrap.
pub fn most_entries(context: &Context) -> u64 {
    (largest_binding(&context.limits) / 4).min(1 << 30)
}

/// Replaces `buffer` if it holds less than `bytes`, and keeps nothing of it.
pub fn grow(context: &Context, buffer: &mut wgpu::Buffer, label: &str, bytes: u64) -> Result<()> {
    let most = largest_binding(&context.limits) & !3;
    if bytes > most {
        return Err(Error::Unsupported(format!(
            "drawing so much needs a storage buffer of {bytes} bytes, and its largest has {most}"
        )));
    }
    if bytes > buffer.size() {
        let (device, size) = (&context.device, bytes.next_power_of_two().min(most));
        *buffer = gpu::guarded(device, || gpu::buffer(device, label, size, buffer.usage()))?;
    }
    Ok(())
}

impl Workspace {
    pub fn new(context: &Context) -> Self {
        let device = &context.device;
        use wgpu::BufferUsages as Usage;
        let usage = Usage::STORAGE | Usage::UNIFORM | Usage::INDIRECT | Usage::COPY_DST;
        Self {
            records: records(context, 1, 2),
            marks: gpu::storage(device, "motes marks", 16),
            list: gpu::storage(device, "motes list", 4),
            draws: gpu::buffer(device, "motes draws", 4, usage),
        }
    }

    /// Whether it holds far more than so many `items` could need.
    pub fn is_wasted_on(&self, items: u64) -> bool {
        let [width, rows] = size_of_view(&self.records).map(u64::from);
        let held = (rows * width).max(self.list.size() / 16);
        held > 4 * items.max(width)
    }

    pub fn fit(&mut self, context: &Context, room: Room) -> Result<()> {
        let (device, present) = (&context.device, self.records.texture().size());
        let rows = room.records.div_ceil(present.width);
        if rows > present.height || room.record_layers > present.depth_or_array_layers {
            let rows =
                (rows + rows / 2).clamp(present.height, context.limits.max_texture_dimension_2d);
            let layers = room.record_layers.max(present.depth_or_array_layers);
            self.records = gpu::guarded(device, || records(context, rows, layers))?;
        }
        grow(context, &mut self.marks, "motes marks", 4 * room.marks)?;
        grow(context, &mut self.list, "motes list", 4 * u64::from(room.entries))?;
        grow(context, &mut self.draws, "motes draws", u64::from(room.draws) * UNIFORM_STRIDE as u64)
    }
}

fn records(Context { device, tuning, .. }: &Context, rows: u32, layers: u32) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("motes records"),
        size: wgpu::Extent3d {
            width: tuning.texture_width,
            height: rows,
            depth_or_array_layers: layers,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
