//! A headless Bevy app that runs a workload, a tick a frame, and waits for the GPU after each.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{
    Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_hanabi::prelude::*;
use bevy_motes::{Effect, EffectScene, MotesPlugin, motes};

use crate::median;
use crate::workloads::{self, Workload};

const TICK_RATE: u32 = 60;
/// Bevy takes a few frames to act on a change.
const FRAMES_TO_SETTLE: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Step,
    Frame,
}

pub struct Peer {
    app: App,
    target: Handle<Image>,
    camera: Entity,
    effects: Vec<Entity>,
}

impl Peer {
    /// An app with a camera and no effect yet.
    pub fn new() -> Self {
        let window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let plugins = DefaultPlugins
            .set(window)
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(LogPlugin { level: Level::ERROR, ..default() })
            .disable::<WinitPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, HanabiPlugin, MotesPlugin))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(
                Duration::from_secs(1) / TICK_RATE,
            ));
        app.finish();
        app.cleanup();

        let size = Extent3d {
            width: workloads::SIZE.x,
            height: workloads::SIZE.y,
            depth_or_array_layers: 1,
        };
        // Bevy blends in its target's format, and this is the one that `motes bench` has.
        let mut image = Image::new_uninit(
            size,
            TextureDimension::D2,
            TextureFormat::Rgba8Unorm,
            RenderAssetUsages::RENDER_WORLD,
        );
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let camera = app.world_mut().spawn((
            Camera3d::default(),
            RenderTarget::from(target.clone()),
            Projection::Perspective(PerspectiveProjection {
                fov: workloads::FOV_DEGREES.to_radians(),
                ..default()
            }),
            Transform::from_xyz(0.0, 0.0, workloads::EYE_DISTANCE).looking_at(Vec3::ZERO, Vec3::Y),
            Msaa::Off,
            Tonemapping::None,
            DebandDither::Disabled,
        ));
        let camera = camera.id();
        Self { app, target, camera, effects: Vec::new() }
    }

    pub fn adapter(&self) -> String {
        self.app.world().resource::<RenderAdapterInfo>().name.clone()
    }

    fn clear(&mut self) {
        let world = self.app.world_mut();
        self.effects.drain(..).for_each(|effect| _ = world.despawn(effect));
        self.time(Work::Step, 1);
    }

    /// Replaces what runs with an effect of Motes, which is full.
    pub fn fill_with_motes(&mut self, scene: motes::Scene) {
        self.clear();
        let world = self.app.world_mut();
        let mut effect = Effect::new(world.add_asset::<EffectScene>(scene))
            .with_prewarm(Duration::from_secs_f32(1.25 * workloads::LIFE));
        let (sender, has_started) = mpsc::channel();
        effect.control(move |_| {
            sender.send(()).ok();
            Ok(())
        });
        self.effects.push(world.spawn(effect).id());
        while has_started.try_recv() == Err(mpsc::TryRecvError::Empty) {
            self.frame();
        }
        // A long prewarm takes several frames.
        self.time(Work::Frame, 10);
    }

    /// Replaces what runs with so many `instances` of one effect, and plays until it is full.
    pub fn fill(&mut self, workload: Workload, particles: u32, instances: u32) {
        self.clear();
        let world = self.app.world_mut();
        let effect = workload.effect(particles.div_ceil(instances));
        let asset = world.resource_mut::<Assets<EffectAsset>>().add(effect);
        let glow = world.resource_mut::<Assets<Image>>().add(workloads::glow());
        let cube = world.resource_mut::<Assets<Mesh>>().add(Cuboid::default());
        for seed in 0..instances {
            let prng_seed = Some(seed);
            let mut entity =
                world.spawn(ParticleEffect { prng_seed, ..ParticleEffect::new(asset.clone()) });
            if workload.has_sprite() {
                entity.insert(EffectMaterial { images: vec![glow.clone()] });
            }
            if workload == Workload::Cubes {
                entity.insert(EffectMesh(cube.clone()));
            }
            self.effects.push(entity.id());
        }
        // Drawing compiles the pipelines, without which nothing is born.
        self.time(Work::Frame, 5);
        self.time(Work::Step, (1.25 * workloads::LIFE) as u32 * TICK_RATE);
    }

    /// The median of `frames` frames, in milliseconds.
    pub fn time(&mut self, work: Work, frames: u32) -> f64 {
        let world = self.app.world_mut();
        world.get_mut::<Camera>(self.camera).expect("the camera stays").is_active =
            work == Work::Frame;
        for &effect in &self.effects {
            world.entity_mut(effect).insert(if work == Work::Frame {
                Visibility::Visible
            } else {
                Visibility::Hidden
            });
        }
        let times: Vec<f64> = (0..FRAMES_TO_SETTLE + frames).map(|_| self.frame()).collect();
        median(&times[FRAMES_TO_SETTLE as usize..])
    }

    fn frame(&mut self) -> f64 {
        let started = Instant::now();
        self.app.update();
        let device = self.app.world().resource::<RenderDevice>().wgpu_device();
        device.poll(PollType::wait_indefinitely()).expect("the GPU runs");
        1e3 * started.elapsed().as_secs_f64()
    }

    /// The pixels that a frame lights, which shows that the effect is really drawn.
    pub fn lit_pixels(&mut self) -> Option<usize> {
        let (sender, receiver) = mpsc::channel();
        let count = move |captured: On<ScreenshotCaptured>| {
            sender
                .send(
                    captured
                        .image
                        .data
                        .iter()
                        .flat_map(|bytes| bytes.chunks(4))
                        .filter(|pixel| pixel[0] > 0)
                        .count(),
                )
                .ok();
        };
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(count);
        self.time(Work::Frame, 1);
        receiver.try_recv().ok()
    }
}
