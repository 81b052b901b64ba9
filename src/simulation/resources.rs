//! What an emitter keeps on the GPU apart from its particles: parameters, sprite and features.

use bytemuck::Zeroable;
use glam::Vec4;
use wgpu::util::DeviceExt;

use super::{Integrator, Options};
use crate::error::{InputError, Result};
use crate::gpu;
use crate::gpu::layout::{self, wide};
use crate::gpu::shaders::Features;
use crate::scene::{Blend, Ease, Emitter, FadeUnit, MOST_CURVE_KEYS, Scene, Space, Sprite};
use crate::schedule::{Draws, Schedule};
use crate::time::{NANOS_PER_SECOND, nanos};

/// The longest life, in nanoseconds, that leaves room in a slot's 40 bits for a step beyond it.
const LONGEST_STORED_LIFE: i64 = (1 << 40) - (1 << 33);

pub struct Resources {
    pub parameters: wgpu::Buffer,
    pub sprite: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
}

impl Resources {
    pub fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        scene: &Scene,
        emitter: &Emitter,
        draws: &Draws<'_>,
    ) -> Result<Self> {
        let parameters = [parameters(emitter, draws, scene.tick_rate)];
        gpu::guarded(device, || {
            let (bytes, usage) = (bytemuck::cast_slice(&parameters), wgpu::BufferUsages::UNIFORM);
            Ok(Self {
                parameters: gpu::filled(device, "motes emitter", bytes, usage)?,
                sprite: sprite_texture(device, queue, &emitter.sprite),
                sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                    mag_filter: wgpu::FilterMode::Linear,
                    min_filter: wgpu::FilterMode::Linear,
                    ..Default::default()
                }),
            })
        })?
    }
}

pub fn is_long_lived(emitter: &Emitter) -> bool {
    nanos(emitter.life.max) > LONGEST_STORED_LIFE
}

pub fn features(
    emitter: &Emitter,
    schedule: &Schedule,
    draws: &Draws<'_>,
    options: Options,
) -> Features {
    let pattern = schedule.pattern();
    Features::default()
        .with("EXPLICIT", false)
        .with("VARIED", draws.varied)
        .with("PER_BURST", draws.per_burst)
        .with("REPLAY", emitter.replay)
        .with("BURSTS", pattern.is_some_and(|pattern| pattern.count > 1))
        .with("DROPS", pattern.is_some_and(|pattern| pattern.drops.any()))
        .with("HAS_SPEED", emitter.speed.is_some())
        .with("FORCE_FROM_VELOCITY", emitter.force_from_velocity != 0.0)
        .with("FADE_BY_LIFE", emitter.fade_unit == FadeUnit::Life)
        .with("SIZE_CURVE", !emitter.size_over_life.is_empty())
        .with("LONG_LIVED", is_long_lived(emitter))
        .with("LOCAL", emitter.space == Space::Local)
        .with("MOVES", false)
        .with("EULER", options.integrator == Integrator::Euler)
        .with("BLANK_SPRITE", emitter.sprite.is_blank())
        .with("PREMULTIPLIED", emitter.blend == Blend::Premultiplied)
}

fn parameters(emitter: &Emitter, draws: &Draws<'_>, tick_rate: u32) -> layout::Parameters {
    let [position, offset, velocity, force, color, size, fade, speed] = draws.lattices;
    let parameters = layout::Emitter {
        position,
        offset,
        velocity,
        force,
        color,
        size,
        fade,
        speed,
        tick_length: NANOS_PER_SECOND as u32 / tick_rate,
        tick_remainder: NANOS_PER_SECOND as u32 % tick_rate,
        tick_rate,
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
