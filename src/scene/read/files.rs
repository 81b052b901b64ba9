//! Where the files that a scene names are found.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::syntax::BACKSLASHES;
use super::table::Field;
use super::values::FromField;
use crate::error::InputError;
use crate::scene::{Mesh, Pixels, Points, Sprite, text};

/// What a file beside a scene holds.
pub(super) trait Asset: Any + Clone {
    const LARGEST_FILE: u64;

    fn decode(bytes: &[u8]) -> Result<Self, InputError>;
}

macro_rules! assets {
    ($($type:ty: $largest:expr, $decode:expr;)+) => {$(
        impl Asset for $type {
            const LARGEST_FILE: u64 = $largest;

            fn decode(bytes: &[u8]) -> Result<Self, InputError> {
                $decode(bytes)
            }
        }
    )+};
}

assets! {
    Sprite: Sprite::LARGEST_FILE, Sprite::decode;
    Pixels: Sprite::LARGEST_FILE, |bytes| Pixels::checked(&Sprite::decode(bytes)?);
    Points: Points::LARGEST_FILE, Points::decode;
    Mesh: Mesh::LARGEST_FILE, Mesh::decode;
}

pub(crate) enum Place<'a> {
    Folder(&'a Path),
    Memory(&'a [(&'a str, &'a [u8])]),
}

/// Reads each file once, however many emitters name it.
pub(crate) struct Files<'a> {
    place: Place<'a>,
    /// Nothing, for a file whose faults have been noted.
    known: HashMap<(TypeId, PathBuf), Option<Box<dyn Any>>>,
}

impl<'a> Files<'a> {
    pub fn new(place: Place<'a>) -> Self {
        Self { place, known: HashMap::new() }
    }

    /// What the file that `field` names holds. `built_in` are the names that need no file.
    pub(super) fn read<T: Asset>(&mut self, field: Field<'_>, built_in: &[&str]) -> Option<T> {
        let name = String::from_field(field)?.replace('\\', "/");
        let path = match self.find(&name) {
            Some(path) => path,
            None => return field.fault(self.missing(&name, built_in)),
        };
        // One file has many names, and a scene could fill the memory with its copies.
        let real = match self.place {
            Place::Folder(_) => path.canonicalize().unwrap_or_else(|_| path.clone()),
            Place::Memory(_) => path.clone(),
        };
        let place = &self.place;
        let known = self.known.entry((TypeId::of::<T>(), real)).or_insert_with(|| {
            let decoded = place.bytes(&path, T::LARGEST_FILE).and_then(|bytes| T::decode(&bytes));
            match decoded {
                Ok(asset) => Some(Box::new(asset)),
                Err(error) => field.fault(error.in_file(&path)),
            }
        });
        let asset = known.as_ref().and_then(|asset| asset.downcast_ref()).cloned();
        if asset.is_none() {
            field.spoil();
        }
        asset
    }

    /// macOS stores accents apart from their letters, and a file keeps that name when it is copied.
    fn find(&self, name: &str) -> Option<PathBuf> {
        match self.place {
            Place::Folder(folder) => {
                let enter = |folder: PathBuf, part: std::path::Component<'_>| {
                    let part = part.as_os_str().to_string_lossy();
                    let spellings: [String; 3] =
                        [part.to_string(), part.nfc().collect(), part.nfd().collect()];
                    let found =
                        spellings.iter().map(|part| folder.join(part)).find(|path| path.exists());
                    found.unwrap_or_else(|| folder.join(&*part))
                };
                Some(Path::new(name).components().fold(folder.into(), enter))
                    .filter(|path| path.is_file())
            }
            Place::Memory(files) => {
                let is_it = |given: &str| given.replace('\\', "/").nfc().eq(name.nfc());
                files.iter().find(|(given, _)| is_it(given)).map(|(given, _)| given.into())
            }
        }
    }

    fn missing(&self, name: &str, built_in: &[&str]) -> InputError {
        const MOST_NEIGHBOURS: usize = 2000;
        let (path, usual) = match self.place {
            Place::Folder(folder) => {
                (folder.join(name), "its path starts from the scene file's folder")
            }
            Place::Memory(_) => {
                (name.into(), "give its bytes to `Scene::from_memory` under that name")
            }
        };
        let mut neighbours: Vec<String> = Vec::new();
        if let (Place::Folder(_), Some(folder)) = (&self.place, path.parent()) {
            let listed = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            neighbours.extend(
                listed.take(MOST_NEIGHBOURS).filter_map(|file| file.file_name().into_string().ok()),
            );
        }
        let own = name.rsplit('/').next().unwrap_or(name);
        let names = neighbours.iter().map(String::as_str).chain(built_in.iter().copied());
        let names: Vec<&str> = names.filter(|&other| other != own).collect();
        let cure = match text::nearest(own, &names) {
            _ if name.contains(char::is_control) => BACKSLASHES.into(),
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if built_in.is_empty() => usual.into(),
            None => format!("{usual}; built in are: {}", built_in.join(", ")),
        };
        InputError::new(format!("there is no file `{}`", path.display()), cure)
    }
}

impl Place<'_> {
    fn bytes(&self, path: &Path, largest: u64) -> Result<Cow<'_, [u8]>, InputError> {
        let Self::Memory(files) = self else { return Ok(text::read_bytes(path, largest)?.into()) };
        let given = files.iter().find(|(given, _)| Path::new(given) == path);
        let bytes = given.map_or(&[][..], |(_, bytes)| bytes);
        text::check_length(bytes.len() as u64, largest).map(|()| bytes.into())
    }
}
