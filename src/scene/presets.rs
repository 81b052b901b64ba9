//! The built-in scenes, which are ordinary scene files.

use super::Scene;
use crate::error::{InputError, Result};
use crate::spelling;

/// A scene file that is built in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Preset {
    name: &'static str,
    source: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! presets {
    ($($name:literal $(with $($file:literal)+)?),*) => {
        &[$(Preset {
            name: $name,
            source: include_str!(concat!("../../scenes/", $name, ".toml")),
            files: &[$($(($file, include_bytes!(concat!("../../scenes/", $file)))),+)?],
        }),*]
    };
}

impl Scene {
    /// The built-in scene called `name`.
    pub fn preset(name: &str) -> Result<Self> {
        Preset::named(name)?.scene()
    }
}

impl Preset {
    /// Every preset: the classic ones and the benchmarks, and then the gallery.
    pub const ALL: &[Self] = presets![
        "cannon",
        "billow",
        "billow-up",
        "pulse",
        "ring",
        "explosion",
        "explosion-shrink",
        "swarm",
        "sparks",
        "mist",
        "smoke",
        "nebula",
        "galaxy",
        "fireworks" with "harbour.obj",
        "campfire" with "dunes.png" "hearth.obj",
        "fountain" with "basin.obj",
        "rain" with "lamp.obj" "ring.png",
        "snow" with "dunes.png" "fir.obj" "sky.obj",
        "tornado",
        "logo" with "logo.png",
        "attractor",
        "blast" with "cloud-normals.png" "cloud.png" "dunes.png" "ring.png" "rock.obj" "ruin.obj",
        "bolt" with "cloud.png" "crypt.obj" "ring.png" "rock.obj" "wisps.png",
        "downpour" with "cloud.png" "dunes.png" "house.obj" "panes.obj" "ring.png",
        "words",
        "glass" with "pillar.obj" "tiles.obj",
        "dam" with "pillar.obj" "tiles.obj",
        "hourglass" with "tiles.obj",
        "murmuration" with "dunes.png" "fir.obj"
    ];

    /// The preset called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(Self::name).collect();
            InputError::new(
                format!("no preset is called `{name}`"),
                spelling::suggest(name, &names),
            )
            .into()
        })
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what it shows.
    pub fn summary(&self) -> &'static str {
        self.source.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// The files that its scene names, each with its name.
    pub fn files(&self) -> &'static [(&'static str, &'static [u8])] {
        self.files
    }

    /// Its scene.
    pub fn scene(&self) -> Result<Scene> {
        Scene::from_memory(self.source, self.files)
    }

    /// The text of its scene file.
    pub fn source(&self) -> &'static str {
        self.source
    }
}
