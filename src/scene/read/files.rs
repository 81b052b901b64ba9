//! Where the files that a scene names are found.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

use super::syntax::BACKSLASHES;
use super::table::Field;
use super::values::FromField;
use crate::error::InputError;
use crate::scene::{Mesh, Pixels, Points, Scene, Sprite, spelling, text};

/// In bytes, with its folders. Linux opens no longer one.
const LONGEST_NAME: usize = 4096;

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

/// A file as it was when it was read.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Version(TypeId, PathBuf, Option<(u64, Option<SystemTime>)>);

/// Reads scenes, and each file that they name once, however often it is named.
pub struct Reader<'a> {
    /// The scene's own file, for errors.
    path: Option<PathBuf>,
    /// Without one, it never touches the disk.
    folder: Option<PathBuf>,
    /// These come before the folder's.
    memory: Vec<(Cow<'a, str>, Cow<'a, [u8]>)>,
    /// Nothing, for a file whose faults have been noted.
    known: HashMap<Version, Option<Box<dyn Any>>>,
    /// What the scene before has read.
    earlier: HashMap<Version, Option<Box<dyn Any>>>,
    sought: Vec<PathBuf>,
}

impl<'a> Reader<'a> {
    /// For the scene file at `path`, or with none for the current folder, and `files` besides.
    pub fn new(path: Option<&Path>, files: Vec<(String, Vec<u8>)>) -> Self {
        let folder = Some(path.and_then(Path::parent).unwrap_or(Path::new("")).into());
        let memory = files.into_iter().map(|(name, bytes)| (name.into(), bytes.into())).collect();
        Self { path: path.map(Path::to_owned), folder, memory, ..Self::of_memory(&[]) }
    }

    pub(crate) fn of_memory(files: &[(&'a str, &'a [u8])]) -> Self {
        let memory = files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect();
        let (known, earlier, sought) = Default::default();
        Self { path: None, folder: None, memory, known, earlier, sought }
    }

    /// The scene that `source` describes.
    pub fn scene(&mut self, source: &str) -> crate::Result<Scene> {
        self.earlier.extend(self.known.drain().filter(|(_, asset)| asset.is_some()));
        let sought = std::mem::take(&mut self.sought);
        let scene = super::scene(source, self);
        match scene {
            Ok(_) => self.earlier.clear(),
            Err(_) if self.sought.is_empty() => self.sought = sought,
            Err(_) => {}
        }
        scene
            .map_err(|error| self.path.iter().fold(error, |error, path| error.in_file(path)).into())
    }

    /// The files on disk that the last scene named, present or not.
    pub fn sought(&self) -> impl Iterator<Item = &Path> {
        self.sought.iter().map(PathBuf::as_path)
    }

    /// What the file that `field` names holds. `built_in` are the names that need no file.
    pub(super) fn read<T: Asset>(&mut self, field: Field<'_>, built_in: &[&str]) -> Option<T> {
        let name = String::from_field(field)?.replace('\\', "/");
        if name.len() > LONGEST_NAME {
            let problem =
                format!("this file's name is longer than {LONGEST_NAME} bytes, the limit");
            return field.fault(InputError::new(problem, "move the file nearer to the scene"));
        }
        let is_it = |given: &str| given.replace('\\', "/").nfc().eq(name.nfc());
        let given = self.memory.iter().find(|(given, _)| is_it(given)).map(|(_, bytes)| &**bytes);
        let on_disk =
            self.folder.as_ref().filter(|_| given.is_none()).map(|folder| find(folder, &name));
        self.sought.extend(on_disk.clone());
        let path = on_disk.clone().unwrap_or_else(|| name.clone().into());
        let version = match on_disk.and_then(|path| path.metadata().ok()).filter(Metadata::is_file)
        {
            // One file has many names, and a scene could fill the memory with its copies.
            Some(metadata) => Version(
                TypeId::of::<T>(),
                path.canonicalize().unwrap_or_else(|_| path.clone()),
                Some((metadata.len(), metadata.modified().ok())),
            ),
            None if given.is_some() => Version(TypeId::of::<T>(), path.clone(), None),
            None => return field.fault(missing(self.folder.as_deref(), &name, built_in)),
        };
        let decode = || match given {
            Some(bytes) => text::check_length(bytes.len() as u64, T::LARGEST_FILE)
                .and_then(|()| T::decode(bytes)),
            None => text::read(&path, T::LARGEST_FILE, T::decode),
        };
        let known = self.known.entry(version).or_insert_with_key(|version| {
            self.earlier.remove(version).unwrap_or_else(|| match decode() {
                Ok(asset) => Some(Box::new(asset)),
                Err(error) => field.fault(error.in_file(&path)),
            })
        });
        let asset = known.as_ref().and_then(|asset| asset.downcast_ref()).cloned();
        if asset.is_none() {
            field.spoil();
        }
        asset
    }
}

/// macOS stores accents apart from their letters, and a file keeps that name when it is copied.
fn find(folder: &Path, name: &str) -> PathBuf {
    Path::new(name).components().fold(folder.into(), |folder: PathBuf, part| {
        let part = part.as_os_str().to_string_lossy();
        let spellings: [String; 3] = [part.to_string(), part.nfc().collect(), part.nfd().collect()];
        let found = spellings.iter().map(|part| folder.join(part)).find(|path| path.exists());
        found.unwrap_or_else(|| folder.join(&*part))
    })
}

fn missing(folder: Option<&Path>, name: &str, built_in: &[&str]) -> InputError {
    const MOST_NEIGHBOURS: usize = 2000;
    let (path, usual) = match folder {
        Some(folder) => (folder.join(name), "its path starts from the scene file's folder"),
        None => (name.into(), "give its bytes to `Scene::from_memory` under that name"),
    };
    let listed =
        folder.and(path.parent()).and_then(|folder| Path::new(".").join(folder).read_dir().ok());
    let listed = listed.into_iter().flatten().flatten().take(MOST_NEIGHBOURS);
    let neighbours: Vec<String> =
        listed.filter_map(|file| file.file_name().into_string().ok()).collect();
    let own = name.rsplit('/').next().unwrap_or(name);
    let names = neighbours.iter().map(String::as_str).chain(built_in.iter().copied());
    let names: Vec<&str> = names.filter(|&other| other != own).collect();
    let cure = match spelling::nearest(own, &names) {
        _ if name.contains(char::is_control) => BACKSLASHES.into(),
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if built_in.is_empty() => usual.into(),
        None => format!("{usual}; built in are: {}", built_in.join(", ")),
    };
    InputError::new(format!("there is no file `{}`", path.display()), cure)
}
