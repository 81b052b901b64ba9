//! Saving a document, here or elsewhere, with the files that it names.

use std::path::{Component, Path, PathBuf};

use motes::scene::format::{self, Kind, Reader};
use serde_json::Value as Json;

use super::origin::Contents;
use super::{Document, Origin, values, with_values};
use crate::failure::Outcome;
use crate::output::{self, Inputs};

impl Document {
    /// Whether saving to `path` would replace something that the user has not seen.
    pub fn would_overwrite(&mut self, path: &Path) -> bool {
        if Origin::of_file(path) != self.origin {
            return output::is_taken(path);
        }
        self.look_outside();
        self.has_conflict() || self.loss.is_some() && path.exists()
    }

    pub fn save(&mut self, path: &Path) -> Outcome {
        output::extension(path, &["toml"])?;
        let effect = self.origin.path().filter(|_| matches!(self.origin, Origin::Effect(_)));
        Inputs::new(self.reader.sought().iter().map(PathBuf::as_path).chain(effect))
            .spare([path.into()])?;
        output::check_writable([path.into()])?;
        let origin = Origin::of_file(path);
        let path = origin.path().unwrap_or(path).to_owned();
        let mut placed = Vec::new();
        for (name, bytes) in
            self.stored.files.iter().filter(|(name, _)| self.history.now().contains(name))
        {
            placed.push((name.clone(), place_beside(&path, name, bytes)?));
        }
        let (from, to) = (self.folder(), path.parent().unwrap_or(&path).to_owned());
        let moved = |text: &str| {
            let Some(mut values) = values(text) else { return text.to_owned() };
            for name in file_names(&mut values, Kind::Table(format::ROOT)) {
                *name = match placed.iter().find(|(old, _)| old == name) {
                    Some((_, new)) => new.clone(),
                    None if from.as_ref() == Some(&to) => continue,
                    None => relative(
                        &to,
                        &from.clone().unwrap_or_default().join(name.replace('\\', "/")),
                    ),
                };
            }
            with_values(text, &values)
        };
        let is_moving = origin != self.origin;
        let text = if is_moving { moved(self.history.now()) } else { self.history.now().into() };
        let line_end = if self.stored.has_crlf { "\r\n" } else { "\n" };
        output::write_text(&path, &text.replace('\n', line_end))?;

        if is_moving {
            self.history.rewrite(moved);
            self.reader = Reader::new(Some(&path), Vec::new());
        }
        self.stored = Contents { text, has_crlf: self.stored.has_crlf, ..Contents::default() };
        (self.origin, self.outside, self.loss) = (origin, None, None);
        self.history.end_step();
        self.read();
        Ok(())
    }

    fn folder(&self) -> Option<PathBuf> {
        Some(self.origin.path()?.parent()?.into())
    }

    /// How the text names the file at `path`.
    pub fn name_for(&self, path: &Path) -> String {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        relative(&self.folder().unwrap_or_default(), &path)
    }
}

/// Writes a file beside `scene`, under a name of the scene's that no other file has. Plain
/// NAME.png is left for a picture of the scene.
fn place_beside(scene: &Path, name: &str, bytes: &[u8]) -> Outcome<String> {
    let stem = scene.file_stem().unwrap_or_default().to_string_lossy().replace('\\', "-");
    let (own, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let stem = format!("{stem}-{own}");
    let mut name = format!("{stem}.{extension}");
    for number in 2.. {
        let path = scene.with_file_name(&name);
        match path.metadata() {
            Err(_) => return output::write_bytes(&path, bytes).map(|()| name),
            Ok(other)
                if other.len() == bytes.len() as u64
                    && std::fs::read(&path).is_ok_and(|other| other == bytes) =>
            {
                break;
            }
            Ok(_) => name = format!("{stem}-{number}.{extension}"),
        }
    }
    Ok(name)
}

/// Those within a `value` of `kind`, by the declarations of the keys.
fn file_names(value: &mut Json, kind: Kind) -> Vec<&mut String> {
    match (value, kind) {
        (Json::String(name), Kind::File { built_in, .. })
            if !built_in.iter().any(|own| own.eq_ignore_ascii_case(name)) =>
        {
            vec![name]
        }
        (Json::Array(parts), Kind::List { .. }) => {
            parts.iter_mut().flat_map(|part| file_names(part, kind)).collect()
        }
        (Json::Object(table), _) => {
            let known =
                table.iter_mut().filter_map(|(key, own)| Some((own, kind.entry(key)?.kind)));
            known.flat_map(|(own, kind)| file_names(own, kind)).collect()
        }
        _ => Vec::new(),
    }
}

/// `path` from `folder`, or whole if they share only the root. Both are absolute.
fn relative(folder: &Path, path: &Path) -> String {
    // Where `..` leads depends on links.
    let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.into());
    let own = real(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default());
    let folder = real(folder);
    let shared = folder.components().zip(own.components()).take_while(|(a, b)| a == b).count();
    if !folder.components().take(shared).any(|part| matches!(part, Component::Normal(_))) {
        return own.to_string_lossy().into();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts =
        up.chain(own.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
