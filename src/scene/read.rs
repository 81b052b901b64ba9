//! From the text of a scene file to a validated [`Scene`].

use std::path::{Path, PathBuf};

use super::keys::{Keys, Kind, Reading, Rules, Table};
use super::root::VERSION;
use super::{
    CameraKeys, Collider, Emitter, Field, Hdr, Light, Prop, Scene, parameters, syntax, validate,
};
use crate::assets::{Library, text};
use crate::error::{InputError, Result};

pub(super) const LARGEST_FILE: u64 = 4 << 20;

impl Scene {
    /// Reads a scene file, and the sprites and points that it names. An error holds all their faults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Reader::new(Some(path), Vec::new()).scene(&read_text(path)?)
    }

    /// Reads the text of a scene file. Files that it names are sought from the current folder.
    pub fn parse(source: &str) -> Result<Self> {
        Reader::new(None, Vec::new()).scene(source)
    }

    /// Reads the text of a scene file whose sprites and points are in memory too, as pairs of the
    /// name that the scene uses and the file's bytes. It never touches the disk.
    ///
    /// ```
    /// let source = "[[emitter]]\npoints = 'dots.csv'\nlife = 1";
    /// let scene = motes::Scene::from_memory(source, &[("dots.csv", b"x,y,z\n0,0,0")])?;
    /// assert_eq!(scene.peak().alive, 1);
    /// # Ok::<(), motes::Error>(())
    /// ```
    pub fn from_memory(source: &str, files: &[(&str, &[u8])]) -> Result<Self> {
        Reader { path: None, library: Library::in_memory(files) }.scene(source)
    }
}

/// The text of a scene file.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::read(path, LARGEST_FILE, text::decode)?)
}

/// Reads one version of a scene after another, and each file that they name once.
pub struct Reader<'a> {
    /// The scene's own file, for errors.
    path: Option<PathBuf>,
    library: Library<'a>,
}

impl Reader<'_> {
    /// For the scene file at `path`, or with none for the current folder, and `files` besides.
    pub fn new(path: Option<&Path>, files: Vec<(String, Vec<u8>)>) -> Self {
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        Self { path: path.map(Path::to_owned), library: Library::in_folder(folder, files) }
    }

    /// The scene that `source` describes.
    pub fn scene(&mut self, source: &str) -> Result<Scene> {
        let in_file =
            |error| self.path.iter().fold(error, |error: InputError, path| error.in_file(path));
        Ok(self.library.reading(|library| scene(source, library)).map_err(in_file)?)
    }

    /// The files on disk that the last scene named, present or not.
    pub fn sought(&self) -> Vec<PathBuf> {
        self.library.sought()
    }
}

pub(super) fn scene(source: &str, library: &Library<'_>) -> Result<Scene, InputError> {
    text::check_length(source.len() as u64, LARGEST_FILE)?;
    let (document, mended) = syntax::parse(source.trim_start_matches('\u{feff}'))?;
    let reading = Reading::new(document.raw(), mended, Scene::ROOT, library);
    let root = Table::root(&reading, document.as_table());
    if !is_readable(&root) {
        reading.finish()?;
    }
    let root = root.checked();
    let declared = parameters::read(&reading, document.as_table());
    let [camera, world, hdr] = ["camera", "world", "hdr"].map(|key| root.section(key));
    let [emitters, fields, colliders, lights, props] =
        ["emitter", "field", "collider", "light", "prop"].map(|key| root.sections(key));

    let mut scene = Scene::from_keys(&root);
    world.iter().for_each(|table| scene.read_keys(table));
    (scene.camera, scene.camera_keys) = camera.as_ref().map(CameraKeys::read).unwrap_or_default();
    scene.hdr = hdr.as_ref().map(Hdr::from_keys);
    scene.emitters = emitters.iter().map(Emitter::read).collect();
    scene.fields = fields.iter().map(Field::read).collect();
    scene.colliders = colliders.iter().map(Collider::read).collect();
    scene.lights = lights.iter().map(Light::read).collect();
    scene.props = props.iter().map(Prop::read).collect();
    declared.give_to(&mut scene);

    let mut rules = Rules::new(reading.spoilt.take());
    if !reading.is_full() {
        scene.drive_all(&mut rules);
        validate::values(&scene, &mut rules);
    }
    let tables = [&camera, &world, &hdr].into_iter().flatten();
    let tables =
        tables.chain([&emitters, &fields, &colliders, &lights, &props].into_iter().flatten());
    for fault in rules.faults {
        let table = tables.clone().find(|table| table.section == fault.section);
        reading.add(table.unwrap_or(&root).offset_of(&fault.key), fault.error);
    }
    reading.finish().map(|()| scene)
}

/// Comes before all else: a newer format's keys would be reported as unknown, and lists past their
/// limits would take long.
fn is_readable(root: &Table<'_>) -> bool {
    let (newest, version) = (VERSION, root.get::<u64>("format"));
    if let Some(version) = version.filter(|version| !(1..=newest).contains(version)) {
        let problem = format!("this version of Motes reads format {newest}, not {version}");
        root.fault("format", problem, format!("update Motes, or write `format = {newest}`"));
        return false;
    }
    Scene::ROOT.iter().all(|entry| {
        let Kind::List { most, .. } = entry.kind else { return true };
        let length = root.written(entry.name).map_or(0, |list| list.length());
        if length > most {
            root.fault(entry.name, validate::too_many(entry.name, length, most), validate::FEWER);
        }
        length <= most
    })
}
