//! Choosing an adapter and opening its device.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use motes::{Options, Scene, Simulation, Warmup};

use crate::failure::{Failure, Outcome};
use crate::terminal::Bar;
use crate::{memory, values};

const INSTALL_A_DRIVER: &str = if cfg!(target_os = "linux") {
    "install a Vulkan driver. On Debian and Ubuntu, `apt install mesa-vulkan-drivers libvulkan1` \
     covers AMD and Intel, and brings lavapipe, which needs no GPU"
} else {
    "update the graphics driver; Motes needs Vulkan, Metal or DirectX 12"
};

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    Vulkan,
    Metal,
    Dx12,
    Gl,
}

#[derive(Args, Clone)]
pub struct BackendArgs {
    /// Use only this graphics interface [env: WGPU_BACKEND]
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true, help_heading = "GPU")]
    backend: Option<BackendName>,
}

#[derive(Args, Clone)]
pub struct GpuArgs {
    /// Use the adapter whose name holds this [env: WGPU_ADAPTER_NAME] [default: the fastest]
    #[arg(long, value_name = "NAME", help_heading = "GPU")]
    adapter: Option<String>,
    #[command(flatten)]
    pub backend: BackendArgs,
    /// Refuse scenes that need more GPU memory than this, such as 8GB [default: what there is]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, help_heading = "GPU")]
    memory: Option<u64>,
}

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The bytes that particles may take.
    pub memory: u64,
}

impl BackendArgs {
    pub fn instance(&self, descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        let mut descriptor = descriptor.with_env();
        descriptor.backends = match self.backend {
            Some(BackendName::Vulkan) => wgpu::Backends::VULKAN,
            Some(BackendName::Metal) => wgpu::Backends::METAL,
            Some(BackendName::Dx12) => wgpu::Backends::DX12,
            Some(BackendName::Gl) => wgpu::Backends::GL,
            None => descriptor.backends,
        };
        wgpu::Instance::new(descriptor)
    }

    pub fn headless_instance(&self) -> wgpu::Instance {
        self.instance(wgpu::InstanceDescriptor::new_without_display_handle())
    }
}

/// The adapters that can run Motes, the likely fastest first. There is at least one.
pub fn adapters(instance: &wgpu::Instance) -> Outcome<Vec<wgpu::Adapter>> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::VERTEX_STORAGE;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    let low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    let preferred = if low_power { IntegratedGpu } else { DiscreteGpu };
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (info.device_type == Cpu, info.device_type != preferred, info.backend == wgpu::Backend::Gl)
    });
    if adapters.is_empty() {
        let cure = format!("{INSTALL_A_DRIVER}. If you chose a backend, try without");
        return Err(Failure::system("no graphics adapter with compute shaders was found", cure));
    }
    Ok(adapters)
}

impl GpuArgs {
    /// The options that give these to another run.
    pub fn words(&self) -> Vec<String> {
        let backend = self.backend.backend.and_then(|own| own.to_possible_value());
        let words = [
            self.adapter.as_ref().map(|name| format!("--adapter={name}")),
            backend.map(|own| format!("--backend={}", own.get_name())),
            self.memory.map(|bytes| format!("--memory={bytes}")),
        ];
        words.into_iter().flatten().collect()
    }

    pub fn open(&self) -> Outcome<Gpu> {
        self.open_for(&self.backend.headless_instance(), None)
    }

    pub fn open_for(
        &self,
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Outcome<Gpu> {
        let adapter = self.choose(instance, surface)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("motes"),
            required_features: adapter.features()
                & (wgpu::Features::TIMESTAMP_QUERY | motes::OPTIONAL_FEATURES),
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| match error.to_string() {
            // wgpu tells the kinds of this error apart only in its text.
            text if text.contains("Not enough memory") => motes::Error::OutOfMemory,
            text => motes::Error::Gpu(text),
        })?;
        device.on_uncaptured_error(Arc::new(|error| match error {
            wgpu::Error::OutOfMemory { .. } => abort(motes::Error::OutOfMemory),
            error => abort(motes::Error::Gpu(error.to_string())),
        }));
        device.set_device_lost_callback(|reason, message| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                abort(motes::Error::Gpu(format!("the device was lost: {message}")));
            }
        });
        let memory = self.memory.unwrap_or_else(|| memory::available(&adapter));
        Ok(Gpu { adapter, device, queue, memory })
    }

    fn choose(
        &self,
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Outcome<wgpu::Adapter> {
        let mut adapters = adapters(instance)?;
        if let Some(wanted) =
            self.adapter.clone().or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok())
        {
            let names: Vec<String> =
                adapters.iter().map(|adapter| adapter.get_info().name).collect();
            adapters.retain(|adapter| {
                adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase())
            });
            if adapters.is_empty() {
                return Err(Failure::input(
                    format!("no adapter's name holds `{wanted}`"),
                    format!("there are: {}", names.join("; ")),
                ));
            }
        }
        let presents = |adapter: &wgpu::Adapter| {
            surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        };
        let chosen = adapters.into_iter().find(presents);
        chosen
            .ok_or_else(|| Failure::system("no adapter can draw in this window", INSTALL_A_DRIVER))
    }
}

impl Gpu {
    pub fn options(&self) -> Options {
        // The commands run one instance, and so no count, as it is dragged, compiles a shader.
        Options::default().memory_limit(self.memory).few_instances(true)
    }

    /// Compiles what simulates `scene`, with a progress bar.
    pub fn warm_up(&self, scene: &Scene, options: Options) -> Outcome<Warmup> {
        let bar = Bar::new("compiling");
        let warmup = Warmup::new(&self.device, &self.queue, scene, options)?;
        warmup.wait(|progress| bar.set(progress.share))?;
        Ok(warmup)
    }

    /// How many particles of a typical scene an adapter of this kind plays smoothly.
    pub fn playable_particles(&self) -> u64 {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
        match self.adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 2_000_000,
            wgpu::DeviceType::Cpu => (25_000 * cores).min(400_000),
            _ => 500_000,
        }
    }

    /// How many particles of `scene` the adapter holds, if their number can be scaled.
    pub fn most_particles(&self, scene: &Scene) -> Option<u64> {
        // Large enough to be cut into chunks as the largest pool would be.
        const PROBE: u64 = 50_000_000;
        // An emitter takes 10⁹ births in a life, and with random lives only half of them are alive.
        const MOST: u64 = 500_000_000;
        let bytes = Simulation::bytes_needed(
            &self.device,
            &scene.with_particles(PROBE).ok()?,
            self.options(),
        )
        .ok()?;
        Some(((self.memory as f64 / bytes as f64 * PROBE as f64 * 0.99) as u64).clamp(2, MOST))
    }
}

/// wgpu reports these from inside its own calls, where no error can be returned.
fn abort(error: motes::Error) -> ! {
    crate::output::interrupt::exit(crate::terminal::report(&error.into()).into())
}
