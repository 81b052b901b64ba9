//! The options that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use motes::import::Effect;
use motes::scene::{Amount, Preset, format};
use motes::{Integrator, Mode, Options, Renderer, Scene};

use crate::commands::import;
use crate::failure::{Failure, Outcome};
use crate::gpu::Gpu;
use crate::output::Inputs;
use crate::{terminal, values};

/// Changes to a scene.
#[derive(Args, Clone, Default)]
pub struct SceneArgs {
    /// Scale rates and counts so that about N are alive at the peak: 2000000, 2M, 500k, 2e6
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    pub particles: Option<u64>,
    /// Override the scene's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set one of the scene's parameters: power=2, wind=[1,0,0], tint="#ff8800"; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, Amount)>,
}

fn setting(text: &str) -> Result<(String, Amount), String> {
    // No value has this sign, and a name may.
    let (name, value) = text.rsplit_once('=').ok_or("write it like power=2")?;
    let value = value.parse().map_err(|error: motes::Error| error.to_string())?;
    Ok((name.trim().into(), value))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// What a `SCENE` on the command line names.
pub enum Named<'a> {
    Preset(Preset),
    File(&'a Path),
}

impl<'a> Named<'a> {
    pub fn find(name: &'a Path) -> Outcome<Self> {
        let text = name.to_string_lossy();
        match Preset::named(&text) {
            Ok(preset) => Ok(Self::Preset(preset)),
            Err(_) if has_extension(name, format::POINTS) => Err(Failure::input(
                format!("{text} holds points, and is not a scene"),
                "name it in a scene file, as the `points` of an `[[emitter]]` that has a `life`",
            )),
            Err(_) if name.is_file() || text.contains(['.', '/', '\\']) => Ok(Self::File(name)),
            Err(motes::Error::Input(error)) => Err(Failure::input(
                format!("`{text}` is neither a preset nor a file"),
                error.cure(),
            )),
            Err(error) => Err(error.into()),
        }
    }
}

impl SceneArgs {
    /// Loads the preset or else the scene file or effect called `name`.
    pub fn load(&self, name: &Path) -> Outcome<(Scene, Inputs)> {
        let (mut scene, inputs) = match Named::find(name)? {
            Named::Preset(preset) => (preset.scene()?, Inputs::default()),
            Named::File(path) if Effect::has_extension(path) => {
                let (effect, inputs) = import::load(path, &motes::import::Options::default())?;
                (effect.scene().clone(), inputs)
            }
            Named::File(path) => {
                let mut reader = format::Reader::new(Some(path), Vec::new());
                let scene = reader.scene(&format::read_text(path)?)?;
                (scene, Inputs::new(reader.sought().iter().map(PathBuf::as_path).chain([path])))
            }
        };
        for warning in scene.warnings() {
            terminal::note(&format!("warning: {}: {warning}", name.display()));
        }
        self.set_parameters(&mut scene, name)?;
        scene.seed = self.seed.unwrap_or(scene.seed);
        if let Some(particles) = self.particles {
            let subject = format!("{} with --particles {particles}", name.display());
            scene = scene
                .with_particles(particles)
                .map_err(|error| Failure::from(error).about(&subject))?;
        }
        Ok((scene, inputs))
    }

    pub fn set_parameters(&self, scene: &mut Scene, name: &Path) -> Outcome {
        let all = self.settings.iter().map(|(name, value)| (name.as_str(), *value));
        let subject = format!("{} with --set", name.display());
        scene.set_parameters(all).map_err(|error| Failure::from(error).about(&subject))
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ModeName {
    /// Integrate the state in storage buffers
    #[default]
    Compute,
    /// Evaluate the formulas, with no state
    ClosedForm,
}

#[derive(Args, Clone, Copy)]
pub struct ModeArgs {
    /// The route from the scene to its particles
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    mode: ModeName,
}

impl ModeArgs {
    pub fn mode(self) -> Mode {
        match self.mode {
            ModeName::Compute => Mode::Compute,
            ModeName::ClosedForm => Mode::ClosedForm,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum IntegratorName {
    /// Exact for a constant acceleration
    #[default]
    Exact,
    /// The semi-implicit step of most engines, to show its drift
    Euler,
}

#[derive(Args, Clone, Copy)]
pub struct IntegratorArgs {
    /// How compute mode steps
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    integrator: IntegratorName,
}

impl IntegratorArgs {
    pub fn integrator(self) -> Integrator {
        match self.integrator {
            IntegratorName::Exact => Integrator::Exact,
            IntegratorName::Euler => Integrator::Euler,
        }
    }

    pub fn options(self, gpu: &Gpu) -> Options {
        gpu.options().integrator(self.integrator())
    }
}

#[derive(Args, Clone, Copy)]
pub struct PictureArgs {
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
    /// How particles become pixels
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    renderer: RendererName,
}

impl PictureArgs {
    pub fn renderer(self) -> Renderer {
        match self.renderer {
            RendererName::Auto => Renderer::Auto,
            RendererName::Quads => Renderer::Quads,
            RendererName::Splat => Renderer::Splat,
        }
    }

    /// Says so if the splat renderer is asked for an emitter that it cannot draw.
    pub fn warn_about(self, scene: &Scene) {
        let ordered = scene.emitters.iter().position(|emitter| !emitter.is_order_free());
        if let Some(index) = ordered.filter(|_| self.renderer() == Renderer::Splat) {
            terminal::note(&format!(
                "note: emitter {index} keeps the quads, because its paint order matters; \
                 splat takes `blend = \"add\"`, and `alpha` with `order = \"none\"`"
            ));
        }
    }
}

pub const RENDERERS: [(Renderer, &str); 3] =
    [(Renderer::Auto, "auto"), (Renderer::Splat, "splat"), (Renderer::Quads, "quads")];

pub fn renderer_name(renderer: Renderer) -> &'static str {
    RENDERERS.iter().find(|(known, _)| *known == renderer).map_or("", |(_, name)| name)
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum RendererName {
    /// The cheapest way for each sprite, by its size on screen
    #[default]
    Auto,
    /// The rasteriser alone, which is the reference
    Quads,
    /// A compute rasteriser, wherever paint order allows it
    Splat,
}
