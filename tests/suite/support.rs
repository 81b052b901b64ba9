use std::cell::RefCell;
use std::sync::{LazyLock, Mutex};

use motes::glam::Vec3;
use motes::measure::Tuned;
use motes::scene::Preset;
use motes::scene::format::{self, Entry, Kind};
use motes::verify::{Report, Settings};
use motes::{Canvas, Mode, Options, Picture, Sample, Scene, Simulation, Time, View};
use wgpu::DeviceType;

/// The classic presets, with `swarm`.
pub const CLASSICS: &[Preset] = Preset::ALL.split_at(8).0;
pub const WORKLOADS: &[Preset] = Preset::ALL.split_at(8).1.split_at(3).0;
pub const GALLERY: &[Preset] = Preset::ALL.split_at(11).1;
pub const MODES: [Mode; 2] = [Mode::Compute, Mode::ClosedForm];

static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(&instance, None))
        .expect("the tests need an adapter; scripts/test installs a software one")
});

pub const DEVICE_TYPES: [DeviceType; 3] =
    [DeviceType::Cpu, DeviceType::IntegratedGpu, DeviceType::DiscreteGpu];

type Request = (DeviceType, wgpu::Features, wgpu::Limits);

/// Devices with their pipelines, which pass from one test to the next. Two tests never have one at
/// once, since a wait could then end while the other's thread is still running its callbacks.
static SPARE: Mutex<Vec<(Request, Gpu)>> = Mutex::new(Vec::new());

/// Those that a test has taken, until its thread ends.
struct Taken(Vec<(Request, Gpu)>);

impl Drop for Taken {
    fn drop(&mut self) {
        self.0.iter().for_each(|(_, gpu)| gpu.tuned.stop_compiling());
        SPARE.lock().unwrap().append(&mut self.0);
    }
}

thread_local!(static TAKEN: RefCell<Taken> = const { RefCell::new(Taken(Vec::new())) });

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// It also keeps the pipelines from one simulation to the next.
    pub tuned: Tuned,
}

impl Gpu {
    /// With WebGPU's default limits and no optional feature.
    pub fn new() -> Self {
        Self::with_limits(wgpu::Limits::default())
    }

    /// Like `new`, for a test that counts a device's memory or pipelines, or destroys it.
    pub fn unshared() -> Self {
        Self::open(Self::usual(wgpu::Limits::default()))
    }

    pub fn with_limits(limits: wgpu::Limits) -> Self {
        Self::shared(Self::usual(limits))
    }

    /// `MOTES_TEST_AS=discrete` or `integrated` gives every test the settings for such a GPU.
    fn usual(limits: wgpu::Limits) -> Request {
        match std::env::var("MOTES_TEST_AS").as_deref() {
            Ok("discrete") => Self::request(DeviceType::DiscreteGpu, limits),
            Ok("integrated") => Self::request(DeviceType::IntegratedGpu, limits),
            _ => (ADAPTER.get_info().device_type, wgpu::Features::empty(), limits),
        }
    }

    /// With the settings for `device_type`, and the optional features that the adapter has. An
    /// integrated GPU stands for those that have none.
    pub fn tuned_as(device_type: DeviceType, limits: wgpu::Limits) -> Self {
        Self::shared(Self::request(device_type, limits))
    }

    fn request(device_type: DeviceType, limits: wgpu::Limits) -> Request {
        let features = match device_type {
            DeviceType::IntegratedGpu => wgpu::Features::empty(),
            _ => ADAPTER.features() & motes::OPTIONAL_FEATURES,
        };
        (device_type, features, limits)
    }

    /// One of each type, with the default limits.
    pub fn all() -> impl Iterator<Item = Self> {
        DEVICE_TYPES.into_iter().map(|device_type| {
            eprintln!("as {device_type:?}");
            Self::tuned_as(device_type, wgpu::Limits::default())
        })
    }

    fn shared(request: Request) -> Self {
        TAKEN.with_borrow_mut(|Taken(taken)| {
            let place = |list: &[(Request, Self)]| list.iter().position(|(own, _)| *own == request);
            if place(taken).is_none() {
                let mut spare = SPARE.lock().unwrap();
                let found = place(&spare).map(|place| spare.remove(place));
                drop(spare);
                taken.push(found.unwrap_or_else(|| (request.clone(), Self::open(request.clone()))));
            }
            taken[place(taken).unwrap()].1.clone()
        })
    }

    fn open((device_type, required_features, required_limits): Request) -> Self {
        let descriptor =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(ADAPTER.request_device(&descriptor)).unwrap();
        Self { tuned: Tuned::new(&device, device_type), device, queue }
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

    pub fn empty(&self, scene: &Scene, mode: Mode) -> Simulation {
        Simulation::empty(&self.device, &self.queue, scene, Options::default().mode(mode)).unwrap()
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) {
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// The bytes that the driver's allocator has given out.
    pub fn allocated(&self) -> u64 {
        let report = self.device.generate_allocator_report();
        report.expect("the backend reports its memory; Vulkan does").total_allocated_bytes
    }

    /// An attachment with a further `usage`.
    pub fn texture(
        &self,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
            view_formats: &[],
        })
    }

    /// Renders the view that `prepare` gives as a host would, and returns the target's bytes.
    pub fn host_pass<'a>(
        &self,
        format: wgpu::TextureFormat,
        size: [u32; 2],
        prepare: impl FnOnce(&mut wgpu::CommandEncoder) -> &'a View,
    ) -> Vec<u8> {
        let texture = self.texture(format, size, 1, wgpu::TextureUsages::COPY_SRC);
        let mut encoder = self.encoder();
        prepare(&mut encoder).render(&mut begin_pass(&mut encoder, &texture));
        self.read_texture(encoder, &texture)
    }

    /// Submits `encoder`, and returns the bytes that it leaves in `texture`.
    pub fn read_texture(
        &self,
        mut encoder: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> Vec<u8> {
        use wgpu::BufferUsages;
        let (width, height, format) = (texture.width(), texture.height(), texture.format());
        let row = width * format.block_copy_size(None).unwrap();
        let stride = row.next_multiple_of(256);
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (stride * height).into(),
            usage,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.submit(encoder);
        buffer
            .get_mapped_range(..)
            .unwrap()
            .chunks(stride as usize)
            .flat_map(|padded| padded[..row as usize].to_vec())
            .collect()
    }

    pub fn verify(&self, scene: &Scene, settings: Settings) -> Report {
        motes::verify::verify(&self.device, &self.queue, scene, settings.size([320, 180]), |_| ())
            .unwrap()
    }
}

/// A pass that clears `texture`.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    })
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

/// Runs `test` on a new simulation of `scene` in each mode, and audits the pool after it.
pub fn in_both_modes(scene: &Scene, test: impl Fn(&mut Simulation)) {
    let gpu = Gpu::new();
    for mode in MODES {
        eprintln!("in {mode:?}");
        let mut simulation = gpu.start(scene, mode);
        test(&mut simulation);
        assert_clean(&simulation);
    }
}

pub fn advance(simulation: &mut Simulation, seconds: f64) {
    let time = simulation.time() + std::time::Duration::from_secs_f64(seconds);
    simulation.seek_and_wait(time, |_| ()).unwrap();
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

pub fn at_rate(keys: &str, tick_rate: u32) -> Simulation {
    Gpu::new().start(&emitter(keys).tick_rate(tick_rate), Mode::Compute)
}

pub fn lone(simulation: &mut Simulation, seconds: f64) -> Sample {
    let [particle] = particles_at(simulation, seconds)[..] else {
        panic!("not one particle at {seconds}")
    };
    particle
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
pub fn assert_at(found: Vec3, expected: Vec3) {
    assert!(
        found.abs_diff_eq(expected, 2e-5 * expected.length().max(1.0)),
        "{found} is not {expected}"
    );
}

#[track_caller]
pub fn assert_same(found: &[Sample], expected: &[Sample]) {
    found.iter().zip(expected).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(found.len(), expected.len());
}

/// The same particles, but for rounding.
#[track_caller]
pub fn assert_alike(found: &[Sample], expected: &[Sample]) {
    let names =
        |all: &[Sample]| all.iter().map(|at| (at.emitter, at.instance, at.id)).collect::<Vec<_>>();
    assert!(
        names(found) == names(expected),
        "{} and {} differ in ids",
        found.len(),
        expected.len()
    );
    for (found, expected) in found.iter().zip(expected) {
        assert_at(found.position, expected.position);
        assert_at(found.velocity, expected.velocity);
        assert!(found.color.abs_diff_eq(expected.color, 1e-5), "{found:?} {expected:?}");
        assert_near(found.size, expected.size, 1e-4);
        assert_near(found.age, expected.age, 1e-5);
    }
}

#[track_caller]
pub fn assert_clean(simulation: &Simulation) {
    let audit = simulation.audit().unwrap();
    assert!(audit.is_clean(), "{audit:?}");
}

#[track_caller]
pub fn assert_color(found: [u8; 3], expected: [f32; 3]) {
    found
        .into_iter()
        .zip(expected)
        .for_each(|(found, expected)| assert_near(found.into(), 255.0 * expected, 1.5));
}

/// The keys that make an emitter's particles act on each other.
pub const COUPLING_KEYS: [&str; 3] = ["matter", "flock", "contact"];

/// Every key of the scene file, each with its path, such as `emitter.position.cone.height`.
pub fn every_key() -> Vec<(String, &'static Entry)> {
    fn walk(path: &str, kind: Kind, found: &mut Vec<(String, &'static Entry)>) {
        match kind {
            Kind::Table(entries) => {
                for entry in entries {
                    let own = format!("{path}{}", entry.name);
                    found.push((own.clone(), entry));
                    walk(&format!("{own}."), entry.kind, found);
                }
            }
            Kind::Tagged(tagged) => {
                walk(path, Kind::Table(tagged.common), found);
                // A target's shapes are those of `position`.
                for variant in tagged.variants.iter().filter(|_| path != "emitter.target.") {
                    walk(&format!("{path}{}.", variant.name), Kind::Table(variant.own), found);
                }
            }
            Kind::Either(_, inner) | Kind::List { of: inner, .. } => walk(path, *inner, found),
            _ => {}
        }
    }
    let mut found = Vec::new();
    walk("", Kind::Table(format::ROOT), &mut found);
    found
}
