//! A long run: scenes swapped, time sought and the picture resized, over and over.

use std::time::Duration;

use motes::glam::Vec3;
use motes::{Burst, Mode, Options, Scene, SceneView, Simulation, Snapshot, Spawn, Time};

use crate::support::*;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SIZES: [[u32; 2]; 5] = [[64, 48], [17, 90], [0, 0], [128, 72], [1, 1]];
/// A frame is shorter than any life, so no tick is skipped.
const TICKS_A_FRAME: u32 = 25;
const FRAMES_A_SCENE: u32 = 100;
const LAPS: u32 = 10;
/// The allocator counts the padding before each allocation, which varies with its place.
const PADDING: u64 = 2048;

fn scenes(seed: u64) -> [(Scene, Mode); 4] {
    let spray = "name = 'e'; life = { min = 0.5, max = 1.5 }; size = { min = 1, max = 12 }
        velocity = { min = [-1, -1, 0], max = [1, 1, 0] }";
    let family = "rate = 10; trail = { length = 0.2 }
        [[emitter]]; parent = 'e'; count = 4; life = 0.5
        [[collider]]; kind = 'plane'; center = [0, -0.5, 0]";
    [
        ("rate = 400; blend = 'add'\n[hdr]", Mode::Compute),
        ("count = 40; every = 0.3; order = 'depth'; sprite = 'glow'", Mode::Compute),
        (family, Mode::Compute),
        ("rate = 200; order = 'none'", Mode::ClosedForm),
    ]
    .map(|(keys, mode)| (emitter(&format!("{spray}\n{keys}")).seed(seed).tick_rate(100), mode))
}

struct Soak {
    gpu: Gpu,
    simulation: Simulation,
    view: SceneView,
    snapshot: Snapshot,
    ticks: u32,
}

impl Soak {
    fn play(&mut self, frame: u32) {
        let Self { gpu, simulation, view, snapshot, .. } = self;
        match frame % 50 {
            10 => simulation.first().unwrap().fire("e", Burst::of(100)).unwrap(),
            20 => drop(simulation.spawn(Spawn::at(Vec3::X)).unwrap()),
            30 => {
                let newest = simulation.instances().last().unwrap();
                simulation.instance(newest).unwrap().remove();
            }
            40 => seek(simulation, if frame < 50 { 1e5 } else { 0.77 }),
            _ => {}
        }
        let mut encoder = gpu.encoder();
        let elapsed = Duration::from_secs(TICKS_A_FRAME.into()) / simulation.scene().tick_rate;
        let before = simulation.time().seconds();
        assert!(simulation.advance(&mut encoder, elapsed).unwrap().arrived);
        let passed = simulation.time().seconds() - before;
        self.ticks += (passed * f64::from(simulation.scene().tick_rate)).round() as u32;
        if frame.is_multiple_of(5) {
            let size = SIZES[frame as usize / 10 % SIZES.len()];
            view.prepare(&mut encoder, simulation, size).unwrap();
            snapshot.capture(&mut encoder, simulation).unwrap();
            let usage = wgpu::TextureUsages::empty();
            let texture = gpu.texture(FORMAT, size.map(|side| side.max(1)), 1, usage);
            view.render(&mut begin_pass(&mut encoder, &texture));
        }
        gpu.submit(encoder);
    }

    /// What was fired or spawned is dead by now, so a new simulation must hold the same particles.
    fn assert_as_if_sought(&self, scene: &Scene, mode: Mode) {
        let mut fresh = Gpu::new().start(scene, mode);
        fresh.seek_and_wait(self.simulation.time(), |_| ()).unwrap();
        let (played, sought) = (self.simulation.particles().unwrap(), fresh.particles().unwrap());
        assert!(sought.len() > 5);
        assert_eq!(played.len(), sought.len());
        played.iter().zip(sought).for_each(|(own, other)| assert_at(own.position, other.position));
    }

    /// Plays each scene, and returns the device's bytes and the pool's after each.
    fn lap(&mut self, seed: u64) -> [[u64; 2]; 4] {
        scenes(seed).map(|(scene, mode)| {
            self.simulation.restart(&scene, Options::default().mode(mode)).unwrap();
            assert_eq!(self.simulation.time(), Time::ZERO);
            (0..FRAMES_A_SCENE).for_each(|frame| self.play(frame));
            assert_clean(&self.simulation);
            self.assert_as_if_sought(&scene, mode);
            [self.gpu.allocated(), self.simulation.counts().bytes]
        })
    }
}

#[test]
fn a_hundred_thousand_ticks_end_with_a_clean_pool_and_level_memory() {
    let gpu = Gpu::unshared();
    let mut soak = Soak {
        simulation: gpu.start(&scenes(0)[0].0, Mode::Compute),
        view: SceneView::new(&gpu.device, FORMAT).unwrap(),
        snapshot: Snapshot::new(&gpu.device).unwrap(),
        gpu,
        ticks: 0,
    };
    let laps: Vec<_> = (0..LAPS).map(|lap| soak.lap(lap.into())).collect();
    assert_eq!(soak.ticks, 100_000);
    // The first lap meets everything for the first time.
    let level = laps[1].iter().cycle();
    for ([device, pool], [first_device, first_pool]) in laps[2..].iter().flatten().zip(level) {
        assert!(pool == first_pool && device.abs_diff(*first_device) < PADDING, "{laps:?}");
    }
}
