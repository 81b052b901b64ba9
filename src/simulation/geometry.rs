//! The triangles of a scene's colliders and the vectors of its grids, as the texels that shaders read. Each
//! is there once, however many parts have it.

use glam::{IVec2, Vec3};

use crate::assets::Node;
use crate::error::{Error, Result};
use crate::scene::colliders::Geometry;
use crate::scene::{Heights, Mesh, Scene};

pub type Texel = [u32; 4];

pub struct Triangles {
    pub texels: Vec<Texel>,
    /// For each collider, its `geometry` in `shaders/common/parameters.wesl`.
    pub places: Vec<[u32; 2]>,
    /// For each field, its `cells` and its `first_texel`.
    pub grids: Vec<([u32; 3], u32)>,
}

impl Triangles {
    pub fn new(scene: &Scene, most_texels: usize) -> Result<Self> {
        let (mut all, mut known) =
            (Self { texels: Vec::new(), places: Vec::new(), grids: Vec::new() }, Vec::new());
        for collider in &scene.colliders {
            let geometry = collider.geometry().filter(|_| !collider.mute);
            let earlier = known.iter().position(|own| *own == geometry);
            let (first, texels) = (all.texels.len() as u32, &mut all.texels);
            all.places.push(match (earlier, &geometry) {
                (Some(earlier), _) => all.places[earlier],
                (_, Some(Geometry::Mesh(mesh))) => [first, add_mesh(mesh, texels)],
                (_, Some(Geometry::Heights(heights))) => [first, add_heights(heights, texels)],
                (_, None) => [0; 2],
            });
            known.push(geometry);
            if all.texels.len() > most_texels {
                let most = most_texels / 5;
                return Err(Error::Unsupported(format!(
                    "its colliders can have about {most} triangles in all; simplify them"
                )));
            }
        }
        let forces: Vec<_> =
            scene.fields.iter().map(|own| (!own.mute).then(|| own.kind.behaviour())).collect();
        let grids: Vec<_> = forces.iter().map(|own| own.as_ref()?.vectors()).collect();
        for (index, grid) in grids.iter().enumerate() {
            let earlier =
                grids[..index].iter().position(|own| own == grid).map(|own| all.grids[own]);
            all.grids.push(earlier.unwrap_or((
                grid.map_or([0; 3], |own| own.counts.into()),
                all.texels.len() as u32,
            )));
            let vectors = grid.filter(|_| earlier.is_none()).map_or(&[][..], |own| &own.vectors);
            if all.texels.len() + vectors.len() > most_texels {
                return Err(Error::Unsupported(format!(
                    "its grids can have about {most_texels} vectors in all; use coarser ones"
                )));
            }
            all.texels
                .extend(vectors.iter().map(|own| own.extend(0.0).to_array().map(f32::to_bits)));
        }
        Ok(all)
    }
}

/// A texel for each node: its box in 16 bits a side, and the texel that follows its children. A leaf
/// has 0 for that, and then its corners. Returns the end.
fn add_mesh(mesh: &Mesh, texels: &mut Vec<Texel>) -> u32 {
    let [middle, half_size] = mesh.padded_box();
    let unit = |corner: Vec3| (corner - middle) / half_size;
    let steps = |corner: Vec3, outward: f32| {
        ((unit(corner) + 1.0) * 32767.5 + outward)
            .clamp(Vec3::ZERO, Vec3::splat(65535.0))
            .as_uvec3()
    };
    for &Node { low, high, count, triangle } in mesh.tree() {
        let after = if count == 1 { 0 } else { texels.len() as u32 + 5 * count - 1 };
        texels.push((steps(low, -0.5) | steps(high, 1.5) << 16_u32).extend(after).into());
        if count == 1 {
            texels.extend(
                mesh.triangles()[triangle as usize]
                    .map(|own| unit(own).extend(0.0).to_array().map(f32::to_bits)),
            );
        }
    }
    texels.len() as u32
}

/// A texel for each cell, with the heights of its corners from -1 to 1. Returns the cells along its sides.
fn add_heights(heights: &Heights, texels: &mut Vec<Texel>) -> u32 {
    let cells = heights.cells().as_ivec2();
    for cell in (0..cells.y).flat_map(|row| (0..cells.x).map(move |column| IVec2::new(column, row)))
    {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| heights.sample(cell + corner));
        texels.push(corners.map(|height| (f32::from(height) / 32767.5 - 1.0).to_bits()));
    }
    (cells.x | cells.y << 16) as u32
}
