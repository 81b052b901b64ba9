//! The values that lie in files beside the scene.

use super::entry::Kind;
use super::pairs::SavedFiles;
use super::rules::Rules;
use super::table::Written;
use super::value::Value;
use crate::assets::{Asset, Font, Heights, Mesh, Pixels, Points, Sprite, Unreadable, VectorGrid};

/// The extensions of images.
pub const IMAGES: &[&str] =
    &["png", "jpg", "jpeg", "tif", "tiff", "bmp", "dds", "exr", "gif", "tga", "webp"];
/// The extensions of points files.
pub const POINTS: &[&str] = &["csv", "ply", "npy", "xyz"];
/// The extensions of meshes.
pub const MESHES: &[&str] = &["obj", "glb", "gltf", "ply"];
/// The extensions of grids of vectors.
pub const GRIDS: &[&str] = &["fga", "npy"];
const FONTS: &[&str] = &["ttf", "otf"];

fn load<T: Asset>(written: Written<'_>, name: &str, built_in: &[&str]) -> Option<T> {
    match written.library().load(name, built_in) {
        Ok(asset) => Some(asset),
        Err(Unreadable(Some(error))) => written.fault(error),
        Err(Unreadable(None)) => {
            written.spoil();
            None
        }
    }
}

/// Each with its extensions, of which the first is written, and the method that gives its bytes.
macro_rules! plain_files {
    ($($type:ty: $extensions:ident, $encode:ident;)+) => {$(
        impl Value for $type {
            const KIND: Kind = Kind::File { extensions: $extensions, built_in: &[] };

            fn read(written: Written<'_>) -> Option<Self> {
                load(written, &String::read(written)?, &[])
            }

            fn write(&self, files: &SavedFiles) -> String {
                files.add(self.$encode().into(), $extensions[0]).write(files)
            }
        }
    )+};
}

plain_files! {
    Heights: IMAGES, to_png;
    Pixels: IMAGES, to_png;
    Points: POINTS, to_csv;
    VectorGrid: GRIDS, to_fga;
}

impl Value for Font {
    const KIND: Kind = Kind::File { extensions: FONTS, built_in: &["sans"] };

    fn read(written: Written<'_>) -> Option<Self> {
        let name = String::read(written)?;
        if name.eq_ignore_ascii_case("sans") {
            Some(Self::sans())
        } else {
            load(written, &name, &["sans"])
        }
    }

    fn write(&self, files: &SavedFiles) -> String {
        if *self == Self::sans() { "sans".into() } else { files.add(self.bytes(), FONTS[0]) }
            .write(files)
    }
}

impl Value for Sprite {
    const KIND: Kind = Kind::File { extensions: IMAGES, built_in: &Self::BUILT_IN };

    fn read(written: Written<'_>) -> Option<Self> {
        let name = String::read(written)?;
        Self::built_in(&name).or_else(|| load(written, &name, &Self::BUILT_IN))
    }

    fn write(&self, files: &SavedFiles) -> String {
        let is_own = |name: &&str| Self::built_in(name).is_some_and(|sprite| sprite == *self);
        let built_in = Self::BUILT_IN.into_iter().find(is_own).map(String::from);
        built_in.unwrap_or_else(|| files.add(self.to_png(), "png")).write(files)
    }
}

impl Value for Mesh {
    const KIND: Kind = Kind::File { extensions: MESHES, built_in: &Self::BUILT_IN };

    fn read(written: Written<'_>) -> Option<Self> {
        let name = String::read(written)?;
        Self::built_in(&name).or_else(|| load(written, &name, &Self::BUILT_IN))
    }

    fn write(&self, files: &SavedFiles) -> String {
        let is_own = |name: &&str| Self::built_in(name).is_some_and(|mesh| mesh == *self);
        let saved = || {
            let (bytes, extension) = self.to_file();
            files.add(bytes, extension)
        };
        Self::BUILT_IN.into_iter().find(is_own).map_or_else(saved, String::from).write(files)
    }
}

impl Rules {
    /// For the key `mesh`, whose own textures count unless there is another.
    pub fn check_drawn(&mut self, mesh: &Mesh, texture: Option<&Sprite>) {
        if let Some(error) = mesh.blemish().filter(|_| texture.is_none()) {
            let cure = format!("{}; or set `texture`", error.cure());
            self.refuse("mesh", &format!("cannot be drawn, because {}", error.problem()), &cure);
        }
    }
}
