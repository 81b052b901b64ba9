//! Where the files that a scene names are found.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::table::{Field, FromField};
use super::text;
use crate::error::InputError;

#[derive(Clone, Copy)]
pub(super) enum Files<'a> {
    Folder(&'a Path),
    Memory(&'a [(&'a str, &'a [u8])]),
}

impl<'a> Files<'a> {
    /// What `parse` makes of the file that `field` names. `cure` is for one that is not on disk.
    pub fn read<T>(
        self,
        field: Field<'_>,
        cure: &str,
        largest: u64,
        parse: impl FnOnce(&[u8]) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        let (path, bytes) = self.find(field, cure, largest)?;
        parse(&bytes).map_err(|error| error.in_file(&path))
    }

    fn find(
        self,
        field: Field<'_>,
        cure: &str,
        largest: u64,
    ) -> Result<(PathBuf, Cow<'a, [u8]>), InputError> {
        let name = String::from_field(field)?.replace('\\', "/");
        let missing = |path: &Path, cure: &str| {
            field.error(format!("there is no file `{}`", path.display()), cure)
        };
        match self {
            Self::Folder(folder) => {
                let path = folder.join(name);
                if !path.is_file() {
                    return Err(missing(&path, cure));
                }
                text::read_bytes(&path, largest).map(|bytes| (path, bytes.into()))
            }
            Self::Memory(files) => {
                let found = files.iter().find(|(given, _)| given.replace('\\', "/") == name);
                let cure = "give its bytes to `Scene::from_memory` under that name";
                let (_, bytes) = found.ok_or_else(|| missing(Path::new(&name), cure))?;
                Ok((name.into(), Cow::Borrowed(*bytes)))
            }
        }
    }
}
