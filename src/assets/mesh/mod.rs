//! Triangle meshes, from code or from glTF, OBJ and PLY files.

mod built_in;
mod gltf;
mod mtl;
mod obj;
mod ply;
mod polygon;
mod tree;
mod triangles;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec2, Vec3};

pub(crate) use self::tree::Node;
use self::triangles::Corner;
use self::triangles::Triangles;
pub(crate) use self::triangles::{Companions, Finish, area};
use super::{Sprite, companions, points, text};
use crate::bounds::check_vector;
use crate::error::{InputError, Result};

/// Triangles with an area, and the normals, colours and textures that their file gave them. Clones
/// share them.
#[derive(Clone)]
pub struct Mesh(Arc<Shared>);

struct Shared {
    triangles: Triangles,
    bounds: [Vec3; 2],
    tree: OnceLock<Vec<Node>>,
}

impl Mesh {
    pub(super) const LARGEST_FILE: u64 = 256 << 20;
    pub(crate) const BUILT_IN: [&str; 2] = ["cube", "sphere"];

    /// A mesh of those of `triangles` that have an area. Anticlockwise ones face outward.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self> {
        let mut all = Triangles::default();
        triangles.into_iter().for_each(|own| all.push(own, [Corner::PLAIN; 3], None));
        Ok(Self::checked(all)?)
    }

    /// Reads a glTF, GLB, OBJ or PLY file, whatever its name, and the files beside it that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let beside = |name: &str| {
            companions::check_name(name)?;
            companions::read(&companions::find(path.parent().unwrap_or(path), name))
        };
        Ok(text::read(path, Self::LARGEST_FILE, |bytes| Self::decode(bytes, &beside))?)
    }

    /// Reads the bytes of such a file, which must hold all that it needs.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let cure = "export it as one GLB file, or read it with `Mesh::load`";
        Ok(Self::decode(bytes, &|name| {
            Err(InputError::new(format!("it needs the file `{name}`"), cure))
        })?)
    }

    /// A cube with sides of 1, about the origin.
    pub fn cube() -> Self {
        static CUBE: OnceLock<Mesh> = OnceLock::new();
        CUBE.get_or_init(|| Self::of(built_in::cube())).clone()
    }

    /// A smooth ball that is 1 across, about the origin.
    pub fn sphere() -> Self {
        static SPHERE: OnceLock<Mesh> = OnceLock::new();
        SPHERE.get_or_init(|| Self::of(built_in::sphere())).clone()
    }

    pub(crate) fn built_in(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "cube" => Some(Self::cube()),
            "sphere" => Some(Self::sphere()),
            _ => None,
        }
    }

    /// So many `cells` of two triangles. `vertex` gives the position and the normal for a place on the texture.
    pub(super) fn grid(cells: [u32; 2], vertex: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let mut triangles = Triangles::default();
        built_in::push_grid(&mut triangles, cells, vertex);
        Self::of(triangles)
    }

    fn of(triangles: Triangles) -> Self {
        let corners = triangles.positions.as_flattened().iter().copied();
        let bounds =
            [corners.clone().fold(Vec3::MAX, Vec3::min), corners.fold(Vec3::MIN, Vec3::max)];
        Self(Arc::new(Shared { triangles, bounds, tree: OnceLock::new() }))
    }

    fn checked(triangles: Triangles) -> Result<Self, InputError> {
        triangles.positions.as_flattened().iter().try_for_each(|&at| check_vector("vertex", at))?;
        triangles.check_count(0)?;
        if triangles.positions.is_empty() {
            let cure = "export it with its faces, as glTF, OBJ or PLY";
            return Err(InputError::new("the mesh has no face with an area", cure));
        }
        Ok(Self::of(triangles))
    }

    pub(super) fn decode(bytes: &[u8], companions: Companions<'_>) -> Result<Self, InputError> {
        text::check_length(bytes.len() as u64, Self::LARGEST_FILE)?;
        let head = points::head_of(bytes);
        if head.starts_with("version https://git-lfs") {
            return Err(InputError::new(
                "this is a Git LFS pointer, and not the model",
                "run `git lfs pull`",
            ));
        }
        Self::checked(if bytes.starts_with(gltf::MAGIC) || head.trim_start().starts_with('{') {
            gltf::read(bytes, companions)?
        } else if points::is_ply(&head) {
            ply::read(&head, bytes, companions)?
        } else {
            obj::read(bytes, companions)?
        })
    }

    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn triangles(&self) -> &[[Vec3; 3]] {
        &self.0.triangles.positions
    }

    /// What its triangles count from, so that those of a survey keep their digits.
    pub(crate) fn origin(&self) -> DVec3 {
        self.0.triangles.origin
    }

    /// The middle and the half size of its triangles' box, which is never quite flat.
    pub(crate) fn padded_box(&self) -> [Vec3; 2] {
        let [low, high] = self.0.bounds;
        let half_size = 0.5 * (high - low);
        [low.midpoint(high), half_size.max(Vec3::splat(1e-6 * half_size.max_element()))]
    }

    /// No triangle reaches farther on any axis.
    pub(crate) fn half_size(&self) -> Vec3 {
        self.0.bounds[0].abs().max(self.0.bounds[1].abs())
    }

    pub(crate) fn finish_of(&self, triangle: usize) -> Finish {
        self.0.triangles.finish_of(triangle)
    }

    pub(crate) fn textures(&self) -> &[Sprite] {
        &self.0.triangles.textures
    }

    /// Why it cannot be drawn as its file asks.
    pub(crate) fn blemish(&self) -> Option<&InputError> {
        self.0.triangles.blemish.as_ref()
    }

    /// It is built on the first call.
    pub(crate) fn tree(&self) -> &[Node] {
        self.0.tree.get_or_init(|| tree::build(self.triangles()))
    }

    /// A file that reads back equal, and its extension.
    pub(crate) fn to_file(&self) -> (Vec<u8>, &'static str) {
        match self.0.triangles.finishes[..] {
            [] => (self.to_obj().into(), "obj"),
            _ => (gltf::glb(&self.0.triangles), "glb"),
        }
    }

    fn to_obj(&self) -> String {
        // The reader takes the origin from the first vertex, and a far coordinate as an f64.
        let first = format!("v {} {} {}\n", self.origin().x, self.origin().y, self.origin().z);
        let vertex = |at: Vec3| {
            let [x, y, z] = [0, 1, 2].map(|axis| match self.origin()[axis] {
                0.0 => format!("{:?}", at[axis]),
                origin => format!("{:?}", origin + f64::from(at[axis])),
            });
            format!("v {x} {y} {z}\n")
        };
        let faces =
            self.triangles().iter().map(|corners| corners.map(vertex).concat() + "f -3 -2 -1\n");
        std::iter::once(first).chain(faces).collect()
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.is_clone_of(other) || self.0.triangles == other.0.triangles
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.triangles().len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meshes_survive_being_written() {
        let triangles = [[Vec3::splat(1e-30), Vec3::X / 3.0, Vec3::Y * -1e9], Vec3::AXES];
        let surveyed = "v 1 5400000.1 0\nv 2 5400000.2 0\nv 1 5400000.3 0\nf 1 2 3\n";
        let painted = format!(
            "mtllib m\n{surveyed}usemtl a\nvt 0.3 7\nvn 1 2 3\nf 1/1/1 3 2\nusemtl b\nf 2 3 1"
        );
        let beside = |name: &str| {
            Ok(if name == "m" {
                b"newmtl a\nKd 0.2 0.4 1\nmap_Kd t".into()
            } else {
                Sprite::glow().to_png()
            })
        };
        let painted = Mesh::decode(painted.as_bytes(), &beside).unwrap();
        assert_eq!(painted.textures(), [Sprite::glow()]);
        for mesh in [
            Mesh::new(triangles).unwrap(),
            Mesh::from_bytes(surveyed.as_bytes()).unwrap(),
            painted,
            Mesh::sphere(),
        ] {
            assert_eq!(Mesh::from_bytes(&mesh.to_file().0).unwrap(), mesh);
        }
    }
}
