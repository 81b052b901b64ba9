use std::sync::LazyLock;

use motes::verify::{Report, Settings};
use motes::{Canvas, Mode, Options, Picture, Sample, Scene, Simulation, Time};

pub const MODES: [Mode; 2] = [Mode::Compute, Mode::ClosedForm];

static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(&instance, None))
        .expect("the tests need an adapter; scripts/test installs a software one")
});

/// A device of a test's own, with WebGPU's default limits and no optional feature.
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn new() -> Self {
        Self::with_limits(wgpu::Limits::default())
    }

    pub fn with_limits(required_limits: wgpu::Limits) -> Self {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(ADAPTER.request_device(&descriptor)).unwrap();
        Self { device, queue }
    }

    pub fn start(&self, scene: &Scene, mode: Mode) -> Simulation {
        Simulation::with_options(&self.device, &self.queue, scene, Options::default().mode(mode))
            .unwrap()
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn picture(&self, simulation: &Simulation, size: [u32; 2]) -> Picture {
        Canvas::new(&self.device, size).unwrap().picture(simulation).unwrap()
    }

    pub fn picture_at(&self, scene: &Scene, mode: Mode, seconds: f64, size: [u32; 2]) -> Picture {
        let mut simulation = self.start(scene, mode);
        seek(&mut simulation, seconds);
        self.picture(&simulation, size)
    }

    pub fn verify(&self, scene: &Scene, settings: Settings) -> Report {
        motes::verify::verify(&self.device, &self.queue, scene, settings.size([320, 180]), |_| ())
            .unwrap()
    }
}

/// A scene of one emitter with these keys, which `;` may separate.
pub fn emitter(keys: &str) -> Scene {
    Scene::parse(&format!("[[emitter]]\n{}", keys.replace("; ", "\n"))).unwrap()
}

/// Like `emitter`, with a points file of this text.
pub fn points(csv: &str, keys: &str) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("points.csv");
    std::fs::write(&path, csv).unwrap();
    emitter(&format!("points = '{}'; {keys}", path.display()))
}

pub fn seek(simulation: &mut Simulation, seconds: f64) {
    simulation.seek_and_wait(Time::from_seconds(seconds), |_| ()).unwrap();
}

/// Plays frames from the present time until `seconds`, the last one shortened.
pub fn play(simulation: &mut Simulation, fps: u64, seconds: f64) {
    let (start, end) = (simulation.time().nanos(), Time::from_seconds(seconds));
    let frames = (0..).map(|frame| {
        Time::from_nanos(start + Time::from_fraction(frame, fps.try_into().unwrap()).nanos())
    });
    for time in frames.take_while(|&time| time < end).chain([end]) {
        simulation.seek_and_wait(time, |_| ()).unwrap();
    }
}

pub fn particles_at(simulation: &mut Simulation, seconds: f64) -> Vec<Sample> {
    seek(simulation, seconds);
    simulation.particles().unwrap()
}

pub fn ids(particles: &[Sample]) -> Vec<u64> {
    particles.iter().map(|particle| particle.id).collect()
}

pub fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    picture.rgba[4 * (y * picture.size[0] + x) as usize..][..3].try_into().unwrap()
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_clean(simulation: &Simulation) {
    let audit = simulation.audit().unwrap();
    assert!(audit.is_clean(), "{audit:?}");
}
