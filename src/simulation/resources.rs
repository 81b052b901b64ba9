//! What an emitter keeps on the GPU apart from its particles: parameters, sprite and shape.

use glam::{DVec4, UVec4, Vec4};
use wgpu::util::DeviceExt;

use crate::error::{InputError, Result};
use crate::gpu::{self, layout};
use crate::scene::{Blend, Emitter, Scene, Sprite};
use crate::schedule::Draws;

/// The texels in a row of a shape's data.
const SHAPE_WIDTH: usize = 4096;

pub struct Resources {
    pub parameters: wgpu::Buffer,
    pub sprite: UploadedSprite,
    pub sampler: wgpu::Sampler,
    pub shapes: wgpu::TextureView,
}

/// A sprite's texture, with what it was made from.
#[derive(Clone)]
pub struct UploadedSprite {
    source: (Sprite, Mipmaps),
    pub texture: wgpu::TextureView,
}

#[derive(Clone, Copy, PartialEq)]
enum Mipmaps {
    None,
    Straight,
    Premultiplied,
}

/// Makes textures, and each sprite's only once.
pub struct Uploads<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub sprites: Vec<UploadedSprite>,
}

impl<'a> Uploads<'a> {
    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> Self {
        Self { device, queue, sprites: Vec::new() }
    }

    fn sprite(&mut self, scene: &Scene, emitter: &Emitter) -> Result<UploadedSprite> {
        // One texture serves all that are sorted with the same sprite.
        let shares_mipmaps =
            |other: &Emitter| other.has_mipmaps() && other.sprite == emitter.sprite;
        let kind = match emitter.blend {
            _ if !scene.emitters.iter().any(shares_mipmaps) => Mipmaps::None,
            Blend::Premultiplied => Mipmaps::Premultiplied,
            _ => Mipmaps::Straight,
        };
        let (source, image) = ((emitter.sprite.clone(), kind), emitter.sprite.image());
        if let Some(known) = self.sprites.iter().find(|known| known.source == source) {
            return Ok(UploadedSprite { source, texture: known.texture.clone() });
        }
        let mut levels = vec![(image.dimensions().into(), image.to_vec())];
        if kind != Mipmaps::None {
            levels.extend(mipmaps(&emitter.sprite, kind == Mipmaps::Premultiplied));
        }
        let upload = || texture(self.device, self.queue, wgpu::TextureFormat::Rgba8Unorm, &levels);
        let uploaded = UploadedSprite { source, texture: gpu::guarded(self.device, upload)? };
        self.sprites.push(uploaded.clone());
        Ok(uploaded)
    }
}

impl Resources {
    /// `levels` has the draws of the emitter at `index` and its ancestors, from the first.
    pub fn new(
        uploads: &mut Uploads<'_>,
        (scene, index): (&Scene, usize),
        levels: &[Draws<'_>],
    ) -> Result<Self> {
        let parameters: Box<layout::Parameters> =
            super::parameters::parameters(scene, index, levels);
        let (device, queue) = (uploads.device, uploads.queue);
        let sprite = uploads.sprite(scene, &scene.emitters[index])?;
        let mut texels: Vec<UVec4> =
            levels.iter().flat_map(|draws| &draws.figure.texels).copied().collect();
        let width = texels.len().clamp(1, SHAPE_WIDTH);
        texels.resize(texels.len().max(1).next_multiple_of(width), UVec4::ZERO);
        let shapes = [(
            [width as u32, (texels.len() / width) as u32],
            bytemuck::cast_slice(&texels).to_vec(),
        )];
        gpu::guarded(device, || {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            Ok(Self {
                parameters: gpu::filled(
                    device,
                    "motes emitter",
                    bytemuck::bytes_of(&*parameters),
                    usage,
                )?,
                sprite,
                sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                    mag_filter: wgpu::FilterMode::Linear,
                    min_filter: wgpu::FilterMode::Linear,
                    mipmap_filter: wgpu::MipmapFilterMode::Linear,
                    ..Default::default()
                }),
                shapes: texture(device, queue, wgpu::TextureFormat::Rgba32Uint, &shapes),
            })
        })?
    }
}

pub fn check_sprite(sprite: &Sprite, owner: &str, limits: &wgpu::Limits) -> Result<()> {
    let (width, height) = sprite.image().dimensions();
    let most = limits.max_texture_dimension_2d;
    if width.max(height) <= most {
        return Ok(());
    }
    let problem = format!(
        "the sprite of {owner} is {width}x{height}, and this device takes {most} pixels a side"
    );
    Err(InputError::new(problem, "scale the image down").into())
}

/// A level of a texture: its size and its bytes.
type Level = ([u32; 2], Vec<u8>);

/// The levels below the first. Each keeps the mean of colour times alpha, so a sprite's light does
/// not change with its size.
fn mipmaps(sprite: &Sprite, is_premultiplied: bool) -> Vec<Level> {
    let weight =
        |texel: Vec4| if is_premultiplied { Vec4::ONE } else { Vec4::splat(texel.w).with_w(1.0) };
    let mut size: [u32; 2] = sprite.image().dimensions().into();
    let (texels, _) = sprite.image().as_chunks::<4>();
    let first = |at: usize| {
        let texel = Vec4::from(texels[at].map(f32::from)) / 255.0;
        texel * weight(texel)
    };
    // Where nothing shows, this colour keeps the filter from darkening the edge. A sum in f32 would
    // stop growing in a large image.
    let sum = (0..texels.len()).map(|at| first(at).as_dvec4()).sum::<DVec4>().as_vec4();
    let unseen = if is_premultiplied { Vec4::ZERO } else { (sum / sum.w.max(1e-9)).with_w(0.0) };
    let mut light: Vec<Vec4> = Vec::new();
    let mut levels = Vec::new();
    while size != [1, 1] {
        let above = |at| if levels.is_empty() { first(at) } else { light[at] };
        let (turned, turned_size) = halve_rows_and_turn(above, size);
        (light, size) = halve_rows_and_turn(|at| turned[at], turned_size);
        let straight = light.iter().map(|&mean| {
            if mean.w > 0.0 || is_premultiplied { mean / weight(mean) } else { unseen }
        });
        levels.push((
            size,
            straight
                .flat_map(|texel| texel.to_array().map(|channel| (channel * 255.0).round() as u8))
                .collect(),
        ));
    }
    levels
}

/// Averages each row down to half its length, and makes the rows columns.
fn halve_rows_and_turn(
    texel: impl Fn(usize) -> Vec4,
    [width, height]: [u32; 2],
) -> (Vec<Vec4>, [u32; 2]) {
    let half = (width / 2).max(1);
    let span = width as f32 / half as f32;
    let mean = &|column: u32, row: usize| {
        let (start, end) = (column as f32 * span, (column + 1) as f32 * span);
        let covered = start as usize..(end.ceil() as usize).min(width as usize);
        covered
            .map(|at| texel(row + at) * (end.min(at as f32 + 1.0) - start.max(at as f32)))
            .sum::<Vec4>()
            / span
    };
    let columns = (0..half)
        .flat_map(|column| (0..height as usize).map(move |row| mean(column, row * width as usize)));
    (columns.collect(), [height, half])
}

fn texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    format: wgpu::TextureFormat,
    levels: &[Level],
) -> wgpu::TextureView {
    let [width, height] = levels[0].0;
    let descriptor = wgpu::TextureDescriptor {
        label: Some("motes emitter"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes: Vec<u8> = levels.iter().flat_map(|(_, bytes)| bytes).copied().collect();
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &bytes);
    texture.create_view(&Default::default())
}
