//! The device, and textures that JavaScript has made on it.

use motes::wgpu::{self, TextureFormat as Format};
use wasm_bindgen::prelude::*;

use crate::fault::{MotesError, Outcome};

const FORMATS: [(&str, Format); 13] = [
    ("rgba8unorm", Format::Rgba8Unorm),
    ("rgba8unorm-srgb", Format::Rgba8UnormSrgb),
    ("bgra8unorm", Format::Bgra8Unorm),
    ("bgra8unorm-srgb", Format::Bgra8UnormSrgb),
    ("rgb10a2unorm", Format::Rgb10a2Unorm),
    ("rg11b10ufloat", Format::Rg11b10Ufloat),
    ("rgba16float", Format::Rgba16Float),
    ("rgba32float", Format::Rgba32Float),
    ("depth16unorm", Format::Depth16Unorm),
    ("depth24plus", Format::Depth24Plus),
    ("depth24plus-stencil8", Format::Depth24PlusStencil8),
    ("depth32float", Format::Depth32Float),
    ("depth32float-stencil8", Format::Depth32FloatStencil8),
];

#[wasm_bindgen]
extern "C" {
    /// Raises the window's `error` event.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(message: String);
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
}

#[wasm_bindgen]
impl Gpu {
    /// With all that the adapter has, since a host's renderer shares it.
    pub async fn open() -> Outcome<Gpu> {
        std::panic::set_hook(Box::new(|panic| report_error(panic.to_string())));
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = wgpu::Instance::default()
            .request_adapter(&options)
            .await
            .map_err(MotesError::saying)?;
        let wishes = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::all_webgpu_mask(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&wishes).await.map_err(MotesError::saying)?;
        Ok(Self { device, queue })
    }

    #[wasm_bindgen(getter, unchecked_return_type = "GPUDevice")]
    pub fn device(&self) -> JsValue {
        self.device.as_webgpu().cloned().into()
    }

    pub fn wrap(
        &self,
        #[wasm_bindgen(unchecked_param_type = "GPUTexture")] texture: JsValue,
        format: &str,
    ) -> Outcome<Texture> {
        let texture: wgpu::webgpu::GpuTexture = texture.unchecked_into();
        let known = FORMATS.iter().find(|(name, _)| *name == format);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: texture.width(),
                height: texture.height(),
                depth_or_array_layers: 1,
            },
            mip_level_count: texture.mip_level_count(),
            sample_count: texture.sample_count(),
            dimension: wgpu::TextureDimension::D2,
            format: known
                .ok_or_else(|| {
                    MotesError::saying(format!("Motes cannot draw into {format}; use rgba16float"))
                })?
                .1,
            usage: wgpu::TextureUsages::from_bits_truncate(texture.usage()),
            view_formats: &[],
        };
        let texture = self.device.create_texture_from_webgpu_handle(texture, &descriptor, None);
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            mip_level_count: Some(1),
            ..Default::default()
        });
        Ok(Texture { texture, view })
    }
}

impl Gpu {
    /// An encoder that Motes has recorded into is submitted even after an error.
    pub fn submit<T>(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> motes::Result<T>,
    ) -> Outcome<T> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let outcome = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        Ok(outcome?)
    }
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Texture {
    pub(crate) texture: wgpu::Texture,
    pub(crate) view: wgpu::TextureView,
}
