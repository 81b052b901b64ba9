//! glTF 2.0, as text or as GLB: the triangles of its scene in their rest pose, with their base colours.

mod document;
mod write;

use std::collections::HashMap;

use glam::{Affine2, DMat3, DMat4, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf_json::material::{AlphaMode, Material};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;
use gltf_json::{Index, Mesh, Node};

pub use self::document::MAGIC;
use self::document::{Document, broken, valid};
pub use self::write::glb;
use super::triangles::{self, Companions, Corner, MOST_VERTICES, Triangles, origin_near};
use crate::assets::Sprite;
use crate::error::InputError;

pub fn read(bytes: &[u8], companions: Companions<'_>) -> Result<Triangles, InputError> {
    let document = Document::new(bytes, companions)?;
    let placed = placed_meshes(&document)?;
    let origin =
        placed.first().map(|(_, matrix)| origin_near(matrix.w_axis.truncate())).unwrap_or_default();
    let triangles = Triangles { origin, ..Triangles::default() };
    let mut reader =
        Reader { document: &document, triangles, textures: HashMap::new(), elements: 0 };
    for (mesh, matrix) in placed {
        for primitive in &document.get(mesh, "mesh")?.primitives {
            reader.add(primitive, DMat4::from_translation(-origin) * matrix)?;
        }
    }
    Ok(reader.triangles)
}

/// Those of its scene or, if it has none, all of them as they are.
fn placed_meshes(document: &Document<'_>) -> Result<Vec<(Index<Mesh>, DMat4)>, InputError> {
    let root = &document.root;
    if root.scenes.is_empty() {
        return Ok((0..root.meshes.len() as u32)
            .map(|number| (Index::new(number), DMat4::IDENTITY))
            .collect());
    }
    let scene = document.get(root.scene.unwrap_or(Index::new(0)), "scene")?;
    let mut waiting: Vec<_> =
        scene.nodes.iter().rev().map(|&node| (node, DMat4::IDENTITY)).collect();
    let (mut placed, mut is_seen) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some((index, parent)) = waiting.pop() {
        let node = document.get(index, "node")?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            return Err(broken(format_args!(
                "node {index} has two parents, or is its own ancestor"
            )));
        }
        let matrix = parent * local_matrix(node).as_dmat4();
        placed.extend(node.mesh.map(|mesh| (mesh, matrix)));
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, matrix)));
    }
    Ok(placed)
}

fn local_matrix(node: &Node) -> Mat4 {
    let rotation = node.rotation.and_then(|own| Vec4::from(own.0).try_normalize());
    let composed = Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    );
    node.matrix.as_ref().map_or(composed, Mat4::from_cols_array)
}

struct Reader<'a> {
    document: &'a Document<'a>,
    triangles: Triangles,
    /// By image, and by the alpha from which a texel is opaque, if its material has no other kind.
    textures: HashMap<(usize, Option<u8>), Option<Sprite>>,
    /// Those that have been read. Triangles with no area would not count toward any other limit.
    elements: usize,
}

impl Reader<'_> {
    fn elements(
        &mut self,
        accessor: Option<&Index<gltf_json::Accessor>>,
    ) -> Result<Vec<[f32; 4]>, InputError> {
        let elements = accessor.map_or(Ok(Vec::new()), |&own| self.document.elements(own))?;
        self.elements += elements.len() + 1;
        if self.elements > 8 * MOST_VERTICES {
            Err(triangles::too_many_vertices())
        } else {
            Ok(elements)
        }
    }

    fn add(&mut self, primitive: &Primitive, matrix: DMat4) -> Result<(), InputError> {
        let plain = Material::default();
        let material =
            primitive.material.map_or(Ok(&plain), |own| self.document.get(own, "material"))?;
        let vertices = self.vertices(primitive, material, matrix)?;
        let indices: Vec<usize> = match &primitive.indices {
            Some(own) => self.elements(Some(own))?.iter().map(|index| index[0] as usize).collect(),
            None => (0..vertices.len()).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= vertices.len()) {
            return Err(broken(format_args!("a face names vertex {index} of {}", vertices.len())));
        }
        let in_a_row = indices.array_windows().copied();
        let faces: Vec<[usize; 3]> = match valid(primitive.mode, "mode")? {
            Mode::Triangles => indices.as_chunks().0.into(),
            Mode::TriangleStrip => (0..)
                .zip(in_a_row)
                .map(|(nth, [a, b, c])| if nth % 2 == 0 { [a, b, c] } else { [b, a, c] })
                .collect(),
            Mode::TriangleFan => in_a_row.map(|[_, b, c]| [indices[0], b, c]).collect(),
            _ => Vec::new(),
        };
        self.triangles.check_count(faces.len())?;
        let (texture, is_mirrored) = (self.texture(material)?, matrix.determinant() < 0.0);
        for [a, b, c] in faces {
            let face = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|index| vertices[index]);
            self.triangles.push(face.map(|own| own.0), face.map(|own| own.1), texture.as_ref());
        }
        Ok(())
    }

    fn vertices(
        &mut self,
        primitive: &Primitive,
        material: &Material,
        matrix: DMat4,
    ) -> Result<Vec<(Vec3, Corner)>, InputError> {
        let base = &material.pbr_metallic_roughness;
        let info = base.base_color_texture.as_ref();
        let moved = info.and_then(|own| own.extensions.as_ref()?.texture_transform.as_ref());
        let set =
            moved.and_then(|own| own.tex_coord).or(info.map(|own| own.tex_coord)).unwrap_or(0);
        let to_texture = moved.map_or(Affine2::IDENTITY, |own| {
            Affine2::from_scale_angle_translation(
                own.scale.0.into(),
                -own.rotation.0,
                own.offset.0.into(),
            )
        });
        let mut attribute = |name| self.elements(primitive.attributes.get(&Checked::Valid(name)));
        let (positions, normals) = (attribute(Semantic::Positions)?, attribute(Semantic::Normals)?);
        let (uvs, colors) = (attribute(Semantic::TexCoords(set))?, attribute(Semantic::Colors(0))?);

        let turn = DMat3::from_mat4(matrix).inverse_or_zero().transpose();
        let is_blended = material.alpha_mode == Checked::Valid(AlphaMode::Blend);
        let vertex = |(index, position): (usize, &[f32; 4])| {
            let vector = |own: &[f32; 4]| Vec3::from_slice(own).as_dvec3();
            let color = colors.get(index).map_or(Vec4::ONE, |&own| own.into())
                * Vec4::from(base.base_color_factor.0);
            let corner = Corner {
                normal: normals.get(index).map_or(Vec3::ZERO, |own| (turn * vector(own)).as_vec3()),
                uv: uvs
                    .get(index)
                    .map_or(Vec2::ZERO, |own| to_texture.transform_point2(Vec2::from_slice(own))),
                color: if is_blended { color } else { color.with_w(1.0) },
            };
            (matrix.transform_point3(vector(position)).as_vec3(), corner)
        };
        Ok(positions.iter().enumerate().map(vertex).collect())
    }

    fn texture(&mut self, material: &Material) -> Result<Option<Sprite>, InputError> {
        let (document, base) = (self.document, &material.pbr_metallic_roughness);
        let Some(info) =
            base.base_color_texture.as_ref().filter(|_| self.triangles.blemish.is_none())
        else {
            return Ok(None);
        };
        let source = document.get(info.index, "texture")?.source;
        let image = document.get(source, "image")?;
        let cutoff = match valid(material.alpha_mode, "alphaMode")? {
            AlphaMode::Opaque => Some(0),
            AlphaMode::Mask => {
                Some((255.0 * material.alpha_cutoff.unwrap_or_default().0).ceil() as u8)
            }
            AlphaMode::Blend => None,
        };
        let load = || {
            let bytes = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => document.fetch(uri),
                (None, Some(view)) => document.view(view).map(|(bytes, _)| bytes.into()),
                (None, None) => Err(broken("it has no data")),
            };
            let name = image
                .uri
                .clone()
                .filter(|uri| !uri.starts_with("data:"))
                .unwrap_or(format!("image {source}"));
            let texture = self.triangles.forgive(triangles::texture(&name, bytes))?;
            Some(cutoff.map_or(texture.clone(), |cutoff| texture.cut_out(cutoff)))
        };
        Ok(self.textures.entry((source.value(), cutoff)).or_insert_with(load).clone())
    }
}
