//! `motes adapters`

use crate::failure::Outcome;
use crate::gpu::{self, BackendArgs};
use crate::{memory, terminal};

pub fn run(args: &BackendArgs) -> Outcome {
    let mut rows = vec![terminal::row(["adapter", "backend", "kind", "driver", "memory"])];
    for adapter in gpu::adapters(&args.headless_instance())? {
        let info = adapter.get_info();
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        };
        let memory = terminal::bytes(memory::available(&adapter));
        rows.push(terminal::row([
            &info.name,
            info.backend.to_str(),
            kind,
            &driver(&info),
            &memory,
        ]));
    }
    terminal::print(&terminal::table(&rows, 4))
}

pub fn driver(info: &wgpu::AdapterInfo) -> String {
    format!("{} {}", info.driver, info.driver_info).trim().to_owned()
}
