//! Meshes on the GPU, each uploaded once for a device however many use it alike.

mod layout;

use std::sync::{Arc, Mutex, Weak};

use self::layout::{Indexed, is_closed};
pub use self::layout::{Usage, Vertex};
use super::bindings::{FILTERED, Layout, SAMPLER};
use super::cache::shared;
use super::sprites::{Source, check_size};
use super::{filled, filled_texture, guarded};
use crate::error::{Error, Result};
use crate::scene::{Mesh, Sprite};

pub const BASE_TEXTURE: Layout = Layout(wgpu::ShaderStages::FRAGMENT, &[FILTERED, SAMPLER]);
/// An instance has as many copies of a mesh as make up about so many triangles.
const TRIANGLES_PER_INSTANCE: usize = 1024;

pub struct MeshBuffers {
    source: (Mesh, Option<Sprite>, Usage),
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub parts: Vec<Part>,
    /// How often the buffers hold the mesh.
    pub copies: u32,
    /// Its back faces need not be drawn. Each part's indices then come again, turned round for a
    /// camera that mirrors.
    pub is_closed: bool,
    pub is_painted: bool,
    pub is_textured: bool,
    /// A texel is not opaque.
    pub has_holes: bool,
}

/// The triangles that have one texture.
pub struct Part {
    first_index: u32,
    /// Of one copy.
    pub indices: u32,
    pub texture: wgpu::BindGroup,
}

#[derive(Default)]
pub struct MeshCache(Mutex<Vec<Weak<MeshBuffers>>>);

impl MeshCache {
    /// A `texture` takes the place of the mesh's own.
    pub fn get(
        &self,
        gpu: (&wgpu::Device, &wgpu::Queue),
        mesh: &Mesh,
        texture: Option<&Sprite>,
        usage: Usage,
    ) -> Result<Arc<MeshBuffers>> {
        let fits = |MeshBuffers { source, .. }: &MeshBuffers| {
            source.0.is_clone_of(mesh) && (source.1.as_ref(), source.2) == (texture, usage)
        };
        shared(&self.0, fits, || MeshBuffers::new(gpu, mesh, texture, usage))
    }
}

impl MeshBuffers {
    fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        mesh: &Mesh,
        texture: Option<&Sprite>,
        usage: Usage,
    ) -> Result<Self> {
        let textures = texture.map_or(mesh.textures(), std::slice::from_ref);
        textures
            .iter()
            .try_for_each(|own| check_size(own, "a mesh's texture", &device.limits()))?;
        let reads_uvs = usage.reads_uvs || !textures.is_empty();
        let Indexed { vertices, triangles } =
            Indexed::new(mesh, Usage { reads_uvs, ..usage }, texture.is_some());
        let has_holes =
            textures.iter().any(|own| own.image().pixels().any(|pixel| pixel[3] < u8::MAX));
        let is_closed = usage.is_instanced && !has_holes && is_closed(mesh);
        let copies = if usage.is_instanced {
            TRIANGLES_PER_INSTANCE.div_ceil(mesh.triangles().len()) as u32
        } else {
            1
        };

        let all: Vec<Vertex> = (0..copies)
            .flat_map(|copy| vertices.iter().map(move |&own| own.in_copy(copy)))
            .collect();
        if size_of_val(&all[..]) as u64 > device.limits().max_buffer_size {
            return Err(Error::Unsupported(format!(
                "a mesh's {} vertices do not fit its largest buffer",
                all.len()
            )));
        }
        guarded(device, || {
            let (mut indices, mut parts, sampler) = (Vec::new(), Vec::new(), sampler(device));
            for (number, own) in triangles {
                let blank = Sprite::square();
                let levels = Source::of_texture(
                    texture.or(number.map(|own| &textures[usize::from(own)])).unwrap_or(&blank),
                )
                .levels();
                let view =
                    filled_texture(device, queue, wgpu::TextureFormat::Rgba8UnormSrgb, &levels);
                let texture = BASE_TEXTURE.bind(device, &[(&view).into(), (&sampler).into()]);
                parts.push(Part {
                    first_index: indices.len() as u32,
                    indices: 3 * own.len() as u32,
                    texture,
                });
                for order in [[0, 1, 2], [0, 2, 1]].into_iter().take(1 + usize::from(is_closed)) {
                    for first in (0..copies).map(|copy| copy * vertices.len() as u32) {
                        indices.extend(
                            own.iter()
                                .flat_map(|corners| order.map(|corner| first + corners[corner])),
                        );
                    }
                }
            }
            Ok(Self {
                source: (mesh.clone(), texture.cloned(), usage),
                vertices: filled(
                    device,
                    "motes mesh",
                    bytemuck::cast_slice(&all),
                    wgpu::BufferUsages::VERTEX,
                )?,
                indices: filled(
                    device,
                    "motes mesh",
                    bytemuck::cast_slice(&indices),
                    wgpu::BufferUsages::INDEX,
                )?,
                parts,
                copies,
                is_closed,
                is_painted: vertices.iter().any(|own| own.color != [u16::MAX; 4]),
                is_textured: !textures.is_empty(),
                has_holes,
            })
        })?
    }

    pub fn triangles(&self) -> u64 {
        self.source.0.triangles().len() as u64
    }

    pub fn first_index(&self, part: &Part, is_mirrored: bool) -> u32 {
        part.first_index + u32::from(is_mirrored && self.is_closed) * part.indices * self.copies
    }
}

fn sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
