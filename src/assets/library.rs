//! Finds the files that a scene names, and loads each once however often it is named.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

use super::companions::{self, find};
use super::mesh::Companions;
use super::{Font, Heights, Mesh, Pixels, Points, Sprite, VectorGrid, text};
use crate::error::InputError;
use crate::spelling;

pub const BACKSLASHES: &str =
    "in double quotes a backslash starts an escape; write a path with `/`, or in 'single quotes'";
/// In bytes, with its folders. Linux opens no longer one.
const LONGEST_NAME: usize = 4096;

/// What a file beside a scene holds.
pub trait Asset: Any + Clone {
    const LARGEST_FILE: u64;

    fn decode(bytes: &[u8], companions: Companions<'_>) -> Result<Self, InputError>;
}

macro_rules! assets {
    ($($type:ty: $largest:expr, $decode:expr;)+) => {$(
        impl Asset for $type {
            const LARGEST_FILE: u64 = $largest;

            fn decode(bytes: &[u8], _: Companions<'_>) -> Result<Self, InputError> {
                $decode(bytes)
            }
        }
    )+};
}

assets! {
    Sprite: Sprite::LARGEST_FILE, Sprite::decode;
    Pixels: Sprite::LARGEST_FILE, |bytes| Pixels::checked(&Sprite::decode(bytes)?);
    Points: Points::LARGEST_FILE, Points::decode;
    Heights: Sprite::LARGEST_FILE, Heights::decode;
    Font: Font::LARGEST_FILE, Font::decode;
    VectorGrid: VectorGrid::LARGEST_FILE, VectorGrid::decode;
}

impl Asset for Mesh {
    const LARGEST_FILE: u64 = Self::LARGEST_FILE;

    fn decode(bytes: &[u8], companions: Companions<'_>) -> Result<Self, InputError> {
        Self::decode(bytes, companions)
    }
}

/// A file's length and the time of its last change, if it is there.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().filter(Metadata::is_file).map(|own| (own.len(), own.modified().ok()))
}

struct Kept {
    /// Nothing, for a file whose faults have been told.
    asset: Option<Box<dyn Any>>,
    /// The further files that it named.
    companions: Vec<(PathBuf, Stamp)>,
}

/// A file as it was when it was read.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Version(TypeId, PathBuf, Stamp);

/// Why a file gave nothing. It holds no error if an earlier name of that file has had it.
pub struct Unreadable(pub Option<InputError>);

/// The files of one scene.
#[derive(Default)]
pub struct Library<'a> {
    /// Without one, it never touches the disk.
    folder: Option<PathBuf>,
    /// These come before the folder's.
    memory: Vec<(Cow<'a, str>, Cow<'a, [u8]>)>,
    loaded: RefCell<Loaded>,
    /// The names that were not in `memory`, if a host fetches those.
    lacking: Option<RefCell<Vec<String>>>,
}

#[derive(Default)]
struct Loaded {
    known: HashMap<Version, Kept>,
    /// What the reading before has loaded.
    earlier: HashMap<Version, Kept>,
    sought: Vec<PathBuf>,
}

impl<'a> Library<'a> {
    pub fn in_folder(folder: &Path, besides: Vec<(String, Vec<u8>)>) -> Self {
        let memory = besides.into_iter().map(|(name, bytes)| (name.into(), bytes.into())).collect();
        Self { folder: Some(folder.into()), memory, ..Self::default() }
    }

    pub fn in_memory(files: &[(&'a str, &'a [u8])]) -> Self {
        let memory = files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect();
        Self { memory, ..Self::default() }
    }

    /// For a host that fetches what is [`lacking`](Self::lacking).
    pub fn fetched(files: &[(&'a str, &'a [u8])]) -> Self {
        Self { lacking: Some(RefCell::default()), ..Self::in_memory(files) }
    }

    pub fn lacking(&self) -> Vec<String> {
        self.lacking.as_ref().map(RefCell::take).unwrap_or_default()
    }

    /// Runs one reading of the scene. What an earlier one has loaded is kept until one succeeds.
    pub fn reading<T, E>(&mut self, read: impl FnOnce(&Self) -> Result<T, E>) -> Result<T, E> {
        let Loaded { known, earlier, sought } = self.loaded.get_mut();
        earlier.extend(known.drain().filter(|(_, kept)| kept.asset.is_some()));
        let sought_before = std::mem::take(sought);
        let outcome = read(self);
        let loaded = self.loaded.get_mut();
        match outcome {
            Ok(_) => loaded.earlier.clear(),
            Err(_) if loaded.sought.is_empty() => loaded.sought = sought_before,
            Err(_) => {}
        }
        outcome
    }

    /// The files on disk that the last reading named, present or not.
    pub fn sought(&self) -> Vec<PathBuf> {
        self.loaded.borrow().sought.clone()
    }

    /// What the file called `name` holds. `built_in` are the names that need no file.
    pub fn load<T: Asset>(&self, name: &str, built_in: &[&str]) -> Result<T, Unreadable> {
        let name = name.replace('\\', "/");
        if name.len() > LONGEST_NAME {
            let problem =
                format!("this file's name is longer than {LONGEST_NAME} bytes, the limit");
            let cure = "move the file nearer to the scene";
            return Err(Unreadable(Some(InputError::new(problem, cure))));
        }
        let Loaded { known, earlier, sought } = &mut *self.loaded.borrow_mut();
        let given = self.given(&name);
        let on_disk =
            self.folder.as_ref().filter(|_| given.is_none()).map(|folder| find(folder, &name));
        sought.extend(on_disk.clone());
        let path = on_disk.clone().unwrap_or_else(|| name.clone().into());
        let version = match on_disk.and_then(|path| stamp(&path)) {
            // One file has many names, and a scene could fill the memory with its copies.
            Some(stamp) => Version(
                TypeId::of::<T>(),
                path.canonicalize().unwrap_or_else(|_| path.clone()),
                Some(stamp),
            ),
            None if given.is_some() => Version(TypeId::of::<T>(), path.clone(), None),
            None => return Err(Unreadable(Some(self.missing(&name, built_in)))),
        };
        let mut fault = None;
        let read = || {
            let named = RefCell::default();
            let decode =
                |bytes: &[u8]| T::decode(bytes, &|other| self.neighbour(&name, other, &named));
            let asset = match given {
                Some(bytes) => text::check_length(bytes.len() as u64, T::LARGEST_FILE)
                    .and_then(|()| decode(bytes)),
                None => text::read(&path, T::LARGEST_FILE, decode),
            };
            let asset = asset.map_err(|error| fault = Some(error.in_file(&path))).ok();
            Kept { asset: asset.map(|own| Box::new(own) as _), companions: named.take() }
        };
        let is_fresh =
            |kept: &Kept| kept.companions.iter().all(|(path, then)| stamp(path) == *then);
        let kept = known.entry(version).or_insert_with_key(|version| {
            earlier.remove(version).filter(is_fresh).unwrap_or_else(read)
        });
        sought.extend(kept.companions.iter().map(|(path, _)| path.clone()));
        kept.asset.as_ref().and_then(|asset| asset.downcast_ref()).cloned().ok_or(Unreadable(fault))
    }

    fn given(&self, name: &str) -> Option<&[u8]> {
        let is_it = |given: &str| given.replace('\\', "/").nfc().eq(name.nfc());
        let found = self.memory.iter().find(|(given, _)| is_it(given));
        if let (None, Some(lacking)) = (found, &self.lacking) {
            lacking.borrow_mut().push(name.into());
        }
        found.map(|(_, bytes)| &**bytes)
    }

    /// The file that the one called `owner` calls `name`. One on disk is added to `named`.
    fn neighbour(
        &self,
        owner: &str,
        name: &str,
        named: &RefCell<Vec<(PathBuf, Stamp)>>,
    ) -> Result<Vec<u8>, InputError> {
        companions::check_name(name)?;
        let name = owner[..owner.rfind('/').map_or(0, |end| end + 1)].to_owned()
            + name.replace('\\', "/").trim_start_matches("./");
        if let Some(bytes) = self.given(&name) {
            return Ok(bytes.into());
        }
        let path =
            find(self.folder.as_ref().ok_or_else(|| companions::missing(name.as_ref()))?, &name);
        named.borrow_mut().push((path.clone(), stamp(&path)));
        companions::read(&path)
    }

    fn missing(&self, name: &str, built_in: &[&str]) -> InputError {
        const MOST_LISTED: usize = 2000;
        let folder = self.folder.as_deref();
        let path = folder.map_or(name.into(), |folder| folder.join(name));
        let usual = if folder.is_some() || self.lacking.is_some() {
            "its path starts from the scene file's folder"
        } else {
            "give its bytes to `Scene::from_memory` under that name"
        };
        let listed = folder
            .and(path.parent())
            .and_then(|folder| Path::new(".").join(folder).read_dir().ok());
        let listed = listed.into_iter().flatten().flatten().take(MOST_LISTED);
        let companions: Vec<String> =
            listed.filter_map(|file| file.file_name().into_string().ok()).collect();
        let own = name.rsplit('/').next().unwrap_or(name);
        let names = companions.iter().map(String::as_str).chain(built_in.iter().copied());
        let names: Vec<&str> = names.filter(|&other| other != own).collect();
        let cure = match spelling::nearest(own, &names) {
            _ if name.contains(char::is_control) => BACKSLASHES.into(),
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if built_in.is_empty() => usual.into(),
            None => format!("{usual}; built in are: {}", built_in.join(", ")),
        };
        InputError::new(format!("there is no file `{}`", path.display()), cure)
    }
}
