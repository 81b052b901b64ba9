//! Sprites on the GPU, each uploaded once for a device however many use it.

mod bleed;
mod frames;
mod mipmaps;
mod outline;
mod source;
mod stamps;

use std::sync::{Arc, Mutex, OnceLock, Weak};

use glam::{Vec2, Vec4};

pub use self::outline::Outline;
pub use self::source::Source;
use super::bindings::{FILTERED, Layout, Resource, SAMPLER, UNIFORM};
use super::cache::shared;
use super::{filled, filled_texture, guarded};
use crate::error::{InputError, Result};
use crate::scene::{MOST_SORTED_SPRITES, Sprite};

/// The sprites' sizes, a sampler, and a texture for each; see `shaders/draw/sprite.wesl`.
pub const SPRITES: Layout = Layout(
    wgpu::ShaderStages::VERTEX_FRAGMENT.union(wgpu::ShaderStages::COMPUTE),
    &[
        UNIFORM, SAMPLER, FILTERED, FILTERED, FILTERED, FILTERED, FILTERED, FILTERED, FILTERED,
        FILTERED,
    ],
);
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct SpriteTexture {
    source: Source,
    pub texture: wgpu::TextureView,
    pub outline: Outline,
    is_blank: bool,
    is_white: bool,
    is_glow: bool,
}

/// The sprites of one draw.
pub struct SpriteSet {
    pub sprites: Vec<Arc<SpriteTexture>>,
    /// The sizes and the sampler.
    shared: [Resource; 2],
    plain: wgpu::BindGroup,
    stamped: OnceLock<wgpu::BindGroup>,
}

#[derive(Default)]
pub struct SpriteCache {
    textures: Mutex<Vec<Weak<SpriteTexture>>>,
    sets: Mutex<Vec<Weak<SpriteSet>>>,
}

/// `name` is what a message calls it.
pub fn check_size(sprite: &Sprite, name: &str, limits: &wgpu::Limits) -> Result<()> {
    let (width, height) = sprite.image().dimensions();
    let most = limits.max_texture_dimension_2d;
    if width.max(height) <= most {
        return Ok(());
    }
    let problem = format!("{name} is {width}x{height}, and this device takes {most} pixels a side");
    Err(InputError::new(problem, "scale the image down").into())
}

impl SpriteCache {
    /// `sources` has from one to [`MOST_SORTED_SPRITES`].
    pub fn get(
        &self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        sources: &[Source],
    ) -> Result<Arc<SpriteSet>> {
        let texture = |source: &Source| {
            let create = || SpriteTexture::new(device, queue, source);
            shared(&self.textures, |known| known.source == *source, create)
        };
        let fits = |known: &SpriteSet| known.sprites.iter().map(|own| &own.source).eq(sources);
        shared(&self.sets, fits, || {
            SpriteSet::new(device, sources.iter().map(texture).collect::<Result<_>>()?)
        })
    }
}

impl SpriteTexture {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, source: &Source) -> Result<Self> {
        let (levels, sprite) = (source.levels(), &source.sprite);
        Ok(Self {
            texture: guarded(device, || filled_texture(device, queue, FORMAT, &levels))?,
            outline: Outline::new(source),
            is_blank: sprite.is_blank(),
            is_white: !source.is_premultiplied && sprite.one_color() == Some(glam::Vec3::ONE),
            is_glow: !source.is_premultiplied
                && source.grid == Some([1, 1])
                && *sprite == Sprite::glow(),
            source: source.clone(),
        })
    }
}

impl SpriteSet {
    fn new(device: &wgpu::Device, sprites: Vec<Arc<SpriteTexture>>) -> Result<Self> {
        let mut sizes = [Vec4::ZERO; MOST_SORTED_SPRITES];
        for (size, own) in sizes.iter_mut().zip(&sprites) {
            let (width, height) = own.source.sprite.image().dimensions();
            *size = (own.outline.lit_share, Vec2::new(width as f32, height as f32)).into();
        }
        guarded(device, || {
            let usage = wgpu::BufferUsages::UNIFORM;
            let sizes = filled(device, "motes sprites", bytemuck::bytes_of(&sizes), usage)?;
            let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            });
            let shared = [Resource::Buffer(sizes), Resource::Sampler(sampler)];
            let plain = bind(device, &shared, sprites.iter().map(|own| &own.texture));
            Ok(Self { sprites, shared, plain, stamped: OnceLock::new() })
        })?
    }

    pub fn is_blank(&self) -> bool {
        self.sprites.iter().all(|own| own.is_blank)
    }

    pub fn is_white(&self) -> bool {
        self.sprites.iter().all(|own| own.is_white)
    }

    /// A bit for each that is the built-in glow.
    pub fn glows(&self) -> u32 {
        (0..).zip(&self.sprites).map(|(number, own)| u32::from(own.is_glow) << number).sum()
    }

    pub fn has_stamps(&self) -> bool {
        self.sprites.iter().all(|own| stamps::fits(&own.source))
    }

    pub fn group(
        &self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        is_stamped: bool,
    ) -> &wgpu::BindGroup {
        if !is_stamped {
            return &self.plain;
        }
        self.stamped.get_or_init(|| {
            let sheet = stamps::sheet(self.sprites.iter().map(|own| own.source.levels()));
            bind(device, &self.shared, [&filled_texture(device, queue, FORMAT, &[sheet])])
        })
    }
}

fn bind<'a>(
    device: &wgpu::Device,
    shared: &[Resource; 2],
    textures: impl IntoIterator<Item = &'a wgpu::TextureView, IntoIter: Clone>,
) -> wgpu::BindGroup {
    let textures = textures.into_iter().cycle().take(MOST_SORTED_SPRITES).map(Resource::from);
    SPRITES.bind(device, &shared.iter().cloned().chain(textures).collect::<Vec<_>>())
}
