//! The tutorial's campfire in a game: one that is poked, and one in a breeze.
//!
//! It writes `campfire.png`.

mod common;

use std::time::Duration;

use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Vec3, vec3};
use motes::{Burst, Camera, Options, Scene, Simulation, Spawn, View};

use common::{ASPECT, FORMAT, Host, SIZE};

fn main() -> common::Result {
    let host = Host::new()?;
    let (device, queue) = (&host.device, &host.queue);
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/campfire/fire.toml"))?;
    let mut fires = Simulation::empty(device, queue, &scene, Options::default())?;
    let sheltered = fires.spawn(Spawn::at(-1.6 * Vec3::X).seed(1))?;
    let exposed = fires.spawn(Spawn::at(0.8 * Vec3::X).seed(2))?;
    fires.instance(exposed)?.set_parameter("breeze", 5.0 * Vec3::X)?;
    fires.instance(sheltered)?.fire("embers", Burst::of(300))?;
    let mut view = View::new(device, FORMAT)?;

    let look = look_at_mat4(vec3(0.0, 1.2, 4.5), 1.2 * Vec3::Y, Vec3::Y);
    let camera = Camera::new(look, perspective(0.7, ASPECT, 0.1, 100.0), SIZE);
    for frame_time in [Duration::from_millis(40); 20] {
        let mut encoder = device.create_command_encoder(&Default::default());
        fires.advance(&mut encoder, frame_time)?;
        view.prepare(&mut encoder, &[&fires], &camera)?;
        view.render(&mut host.pass(&mut encoder));
        queue.submit([encoder.finish()]);
    }
    host.save("campfire.png")
}
