//! A thousand torches: instances of one scene, which share pipelines, buffers and draws.
//!
//! It writes `instances.png`.

mod common;

use std::time::Duration;

use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Quat, Vec3, vec3, vec4};
use motes::scene::{Blend, Emitter, Key, Space, Sprite};
use motes::{Camera, Options, Scene, Simulation, Spawn, Transform, View};

use common::{ASPECT, FORMAT, Host, SIZE};

fn torch() -> Scene {
    let pole = Emitter::burst("pole", 80)
        .space(Space::Local)
        .life(600.0)
        .position(Vec3::ZERO..=0.8 * Vec3::Y)
        .size(65.0)
        .color(vec4(0.3, 0.17, 0.1, 1.0));
    // In world space a force does not turn with the instance, so flames rise however it leans.
    let flame = Emitter::stream("flame", 150.0)
        .life(0.3..=0.7)
        .position(vec3(-0.05, 0.8, -0.05)..=vec3(0.05, 0.85, 0.05))
        .velocity(vec3(-0.1, 0.3, -0.1)..=vec3(0.1, 0.7, 0.1))
        .force(2.0 * Vec3::Y)
        .size(200.0)
        .size_over_life([Key::new(0.0, 1.0), Key::new(1.0, 0.3)])
        .color(vec4(1.0, 0.3, 0.05, 0.4)..=vec4(1.0, 0.55, 0.2, 0.4))
        .fade(0.4)
        .sprite(Sprite::glow())
        .blend(Blend::Add);
    Scene::new([pole, flame])
}

/// On a sunflower's spiral, leaning outward.
fn place(index: u64) -> Transform {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let turn = Quat::from_rotation_y(GOLDEN_ANGLE * index as f32);
    let radius = 0.6 * (index as f32).sqrt();
    Transform::new(turn * Vec3::Z * radius, turn * Quat::from_rotation_x(0.02 * radius))
}

fn main() -> common::Result {
    let host = Host::new()?;
    let mut torches = Simulation::empty(&host.device, &host.queue, &torch(), Options::default())?;
    for index in 0..1000 {
        torches.spawn(Spawn::at(place(index)).seed(index).prewarm(Duration::from_secs(1)))?;
    }
    let mut view = View::new(&host.device, FORMAT)?;
    let look = look_at_mat4(vec3(0.0, 9.0, 24.0), vec3(0.0, 0.0, 7.5), Vec3::Y);
    let camera = Camera::new(look, perspective(0.75, ASPECT, 0.1, 100.0), SIZE);

    for _ in 0..5 {
        let mut encoder = host.device.create_command_encoder(&Default::default());
        torches.advance(&mut encoder, Duration::from_millis(20))?;
        view.prepare(&mut encoder, &[&torches], &camera)?;
        view.render(&mut host.pass(&mut encoder));
        host.queue.submit([encoder.finish()]);
    }

    host.save("instances.png")?;
    println!("{} torches have {} particles", torches.instances().len(), torches.counts().alive);
    Ok(())
}
