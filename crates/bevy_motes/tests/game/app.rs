//! A headless Bevy app with an asset folder of its own, which draws into an image at 60 frames a second.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::settings::{Backends, InstanceFlags, WgpuSettings};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_motes::prelude::*;

/// Each camera shows from -4 to 4, at 8 pixels to a unit.
pub const SIDE: u32 = 64;
const PATIENCE: Duration = Duration::from_secs(120);
static HAS_LOGGER: AtomicBool = AtomicBool::new(false);

#[derive(Resource, Default)]
pub struct Heard {
    pub events: Vec<EffectEvent>,
    pub finished: Vec<Entity>,
    pub failures: Vec<String>,
}

fn listen(
    mut heard: ResMut<Heard>,
    mut events: MessageReader<EffectEvent>,
    mut finished: MessageReader<EffectFinished>,
    mut failures: MessageReader<bevy::asset::AssetLoadFailedEvent<EffectScene>>,
) {
    heard.events.extend(events.read().cloned());
    heard.finished.extend(finished.read().map(|own| own.entity));
    heard.failures.extend(failures.read().map(|own| own.error.to_string()));
}

pub struct Picture(Vec<u8>);

impl Picture {
    /// The colour at a place in the world.
    pub fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let [column, row] = [4.0 + x, 4.0 - y].map(|own| (8.0 * own) as usize);
        std::array::from_fn(|channel| self.0[4 * (row * SIDE as usize + column) + channel])
    }
}

pub struct Game {
    app: App,
    folder: tempfile::TempDir,
    target: Handle<Image>,
}

impl Game {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // An older Vulkan layer logs an error for every shader with debug information.
        let settings = WgpuSettings {
            instance_flags: InstanceFlags::VALIDATION,
            backends: Some(Backends::PRIMARY),
            ..default()
        };
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                synchronous_pipeline_compilation: true,
                render_creation: settings.into(),
                ..default()
            })
            .set(AssetPlugin { file_path: folder.path().display().to_string(), ..default() })
            .disable::<WinitPlugin>();
        // A process has one logger.
        let plugins = match HAS_LOGGER.swap(true, Ordering::Relaxed) {
            true => plugins.disable::<LogPlugin>(),
            false => plugins.set(LogPlugin { level: bevy::log::Level::ERROR, ..default() }),
        };
        let mut app = App::new();
        app.add_plugins((plugins, MotesPlugin))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .init_resource::<Heard>()
            .add_systems(Update, listen);
        app.finish();
        app.cleanup();
        let image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().add_asset(image);
        Self { app, folder, target }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn heard(&self) -> &Heard {
        self.app.world().resource()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn effect(&mut self, entity: Entity) -> Mut<'_, Effect> {
        self.world().get_mut(entity).unwrap()
    }

    /// One that looks down the z axis from 10.
    pub fn camera(&mut self, kind: impl Bundle) -> Entity {
        let scaling_mode = ScalingMode::Fixed { width: 8.0, height: 8.0 };
        let projection =
            OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
        let picture =
            (RenderTarget::from(self.target.clone()), Tonemapping::None, DebandDither::Disabled);
        self.spawn((
            kind,
            picture,
            Projection::from(projection),
            Transform::from_xyz(0.0, 0.0, 10.0),
        ))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Saves a scene with one emitter, whose lines are parted by "; ".
    pub fn save(&self, name: &str, keys: &str) {
        self.write(name, format!("[[emitter]]\n{}", keys.replace("; ", "\n")));
    }

    pub fn load(&mut self, name: &str, keys: &str) -> Handle<EffectScene> {
        self.save(name, keys);
        self.world().load_asset(name.to_owned())
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    pub fn run_until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "never came: {what}");
            self.run(1);
        }
    }

    pub fn picture(&mut self) -> Picture {
        self.run(2);
        let (sender, receiver) = mpsc::channel();
        let screenshot = Screenshot::image(self.target.clone());
        self.world().spawn(screenshot).observe(move |captured: On<ScreenshotCaptured>| {
            sender.send(captured.image.data.clone().unwrap()).unwrap();
        });
        let mut bytes = None;
        self.run_until("a screenshot", |_| {
            bytes = receiver.try_recv().ok();
            bytes.is_some()
        });
        Picture(bytes.unwrap())
    }

    /// The first with `color` at a place. Scenes load and compile in their own time.
    pub fn picture_with(&mut self, color: [u8; 3], x: f32, y: f32) -> Picture {
        self.run_until(&format!("{color:?} at {x}, {y}"), |game| game.picture().at(x, y) == color);
        self.picture()
    }
}
