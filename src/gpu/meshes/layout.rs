//! A mesh as vertices and indices.

use std::collections::{BTreeMap, HashMap};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::scene::Mesh;

/// See `shaders/draw/meshes.wesl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    pub color: [u16; 4],
    copy: u32,
}

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm16x4, 4 => Uint32],
    };

    pub fn in_copy(self, copy: u32) -> Self {
        Self { copy, ..self }
    }
}

/// What a draw makes of a mesh. Corners that differ only in what it ignores become one vertex.
#[derive(Clone, Copy, PartialEq)]
pub struct Usage {
    /// Particles draw it many times, and a prop once.
    pub is_instanced: bool,
    pub reads_normals: bool,
    pub reads_uvs: bool,
}

pub struct Indexed {
    pub vertices: Vec<Vertex>,
    /// By the number of their texture.
    pub triangles: BTreeMap<Option<u8>, Vec<[u32; 3]>>,
}

impl Indexed {
    /// With `is_one_part`, the mesh's own textures are left out.
    pub fn new(mesh: &Mesh, usage: Usage, is_one_part: bool) -> Self {
        let (mut vertices, mut triangles) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let mut known: HashMap<[u32; 11], u32> = HashMap::new();
        for (index, positions) in mesh.triangles().iter().enumerate() {
            let finish = mesh.finish_of(index);
            let number = |own: usize| {
                let corner = finish.corners[own];
                let vertex = Vertex {
                    position: (positions[own] + 0.0).into(),
                    normal: if usage.reads_normals { corner.normal.into() } else { [0.0; 3] },
                    uv: if usage.reads_uvs { corner.uv.into() } else { [0.0; 2] },
                    color: (corner.color * 65535.0).round().as_u16vec4().into(),
                    copy: 0,
                };
                *known.entry(bytemuck::cast(vertex)).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            };
            triangles
                .entry(finish.texture.filter(|_| !is_one_part))
                .or_default()
                .push([0, 1, 2].map(number));
        }
        Self { vertices, triangles }
    }
}

/// Whether no back face can be seen from outside: each edge is run once each way, and the faces look outward.
pub fn is_closed(mesh: &Mesh) -> bool {
    let bits = |corner: Vec3| (corner + 0.0).to_array().map(f32::to_bits);
    let (mut open, mut volume) = (HashMap::new(), 0.0);
    for &[a, b, c] in mesh.triangles() {
        for [from, to] in [[a, b], [b, c], [c, a]].map(|edge| edge.map(bits)) {
            *open.entry([from.min(to), from.max(to)]).or_insert(0) +=
                if from < to { 1 } else { -1 };
        }
        volume += a.as_dvec3().dot(b.as_dvec3().cross(c.as_dvec3()));
    }
    let size = f64::from(mesh.half_size().max_element());
    volume > 1e-6 * size.powi(3) && open.values().all(|&balance| balance == 0)
}
