//! What an emitter keeps on the GPU apart from its particles: parameters, sprite and features.

use bytemuck::Zeroable;
use glam::Vec4;
use wgpu::util::DeviceExt;

use super::{Integrator, Options};
use crate::error::{InputError, Result};
use crate::gpu;
use crate::gpu::layout::{self, wide};
use crate::gpu::shaders::Features;
use crate::scene::{Blend, Ease, Emitter, FadeUnit, MOST_CURVE_KEYS, Sprite};
use crate::schedule::{Draws, Schedule};

/// The longest life, in nanoseconds, that leaves room in a slot's 40 bits for a step beyond it.
const LONGEST_STORED_LIFE: i64 = (1 << 40) - (1 << 33);

pub struct Resources {
    pub parameters: wgpu::Buffer,
    pub sprite: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    /// Stands in for the arrays that this emitter does not have.
    pub absent: wgpu::Buffer,
}

impl Resources {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        emitter: &Emitter,
        schedule: &Schedule,
        draws: &Draws<'_>,
    ) -> Self {
        Self {
            parameters: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("motes emitter"),
                contents: bytemuck::bytes_of(&parameters(emitter, schedule, draws)),
                usage: wgpu::BufferUsages::UNIFORM,
            }),
            sprite: sprite_texture(device, queue, &emitter.sprite),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            absent: gpu::storage(device, "motes absent", size_of::<layout::Record>() as u64),
        }
    }
}

pub fn features(
    emitter: &Emitter,
    schedule: &Schedule,
    draws: &Draws<'_>,
    options: Options,
) -> Features {
    let pattern = schedule.pattern();
    Features::default()
        .with("EXPLICIT", pattern.is_none())
        .with("VARIED", draws.varied)
        .with("PER_BURST", draws.per_burst)
        .with("REPLAY", emitter.replay)
        .with("BURSTS", pattern.is_some_and(|pattern| pattern.count > 1))
        .with("DROPS", pattern.is_some_and(|pattern| pattern.drops.window > pattern.drops.kept))
        .with("HAS_SPEED", emitter.speed.is_some())
        .with("FORCE_FROM_VELOCITY", emitter.force_from_velocity != 0.0)
        .with("FADE_BY_LIFE", emitter.fade_unit == FadeUnit::Life)
        .with("SIZE_CURVE", !emitter.size_over_life.is_empty())
        .with(
            "LONG_LIVED",
            pattern.is_none_or(|pattern| pattern.longest_life > LONGEST_STORED_LIFE),
        )
        .with("EULER", options.integrator == Integrator::Euler)
        .with("BLANK_SPRITE", emitter.sprite.is_blank())
        .with("PREMULTIPLIED", emitter.blend == Blend::Premultiplied)
}

fn parameters(emitter: &Emitter, schedule: &Schedule, draws: &Draws<'_>) -> layout::Parameters {
    let [position, offset, velocity, force, color, size, fade, speed] = draws.lattices;
    let mut parameters = layout::Emitter {
        position,
        offset,
        velocity,
        force,
        color,
        size,
        fade,
        speed,
        key: draws.key,
        shortest_life: wide(draws.shortest_life as u64),
        life_range: wide(draws.life_range),
        force_from_velocity: emitter.force_from_velocity,
        size_keys: emitter.size_over_life.len() as u32,
        ..Zeroable::zeroed()
    };
    let mut size_curve = [Vec4::ZERO; MOST_CURVE_KEYS];
    for (packed, key) in size_curve.iter_mut().zip(&emitter.size_over_life) {
        let ease = match key.ease {
            Ease::Linear => 0.0,
            Ease::In => 1.0,
            Ease::Out => 2.0,
            Ease::InOut => 3.0,
        };
        *packed = Vec4::new(key.time, key.value, ease, 0.0);
    }
    if let Some(pattern) = schedule.pattern() {
        let (whole, fraction) = pattern.fixed_period();
        parameters.period = wide(whole);
        parameters.period_fraction = fraction;
        parameters.burst_count = pattern.count as u32;
        parameters.kept = pattern.drops.kept as u32;
        parameters.skipped = (pattern.drops.window - pattern.drops.kept) as u32;
    }
    layout::Parameters { emitter: parameters, size_curve }
}

pub fn check_sprite(sprite: &Sprite, limits: &wgpu::Limits) -> Result<()> {
    let (width, height) = sprite.image().dimensions();
    let most = limits.max_texture_dimension_2d;
    if width.max(height) <= most {
        return Ok(());
    }
    let problem =
        format!("a sprite is {width}x{height}, and this device takes {most} pixels a side");
    Err(InputError::new(problem, "scale the image down").into())
}

fn sprite_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    sprite: &Sprite,
) -> wgpu::TextureView {
    let (width, height) = sprite.image().dimensions();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("motes sprite"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture =
        device.create_texture_with_data(queue, &descriptor, Default::default(), sprite.image());
    texture.create_view(&Default::default())
}
