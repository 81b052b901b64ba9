//! The attachments of the host's render pass.

use glam::Vec3;
use wgpu::TextureFormat as Format;

use crate::color::to_linear;
use crate::error::{InputError, Result};
use crate::gpu::shader::Attachments;

/// What the render pass of a [`View`](crate::View) draws into. A colour format converts into it.
///
/// An sRGB or float format blends in linear light, and Motes decodes its colours for it. Any other
/// blends display values, which gives the classic look of the presets.
///
/// ```
/// use motes::wgpu::TextureFormat;
///
/// let target = motes::Target::new(TextureFormat::Rgba16Float)
///     .samples(4)
///     .depth(TextureFormat::Depth32Float)
///     .reversed_z();
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Target {
    format: Format,
    pub(super) samples: u32,
    pub(super) depth: Option<Format>,
    is_reversed: bool,
}

impl Target {
    /// One colour attachment of `format`, with one sample and no depth.
    pub fn new(format: Format) -> Self {
        Self { format, samples: 1, depth: None, is_reversed: false }
    }

    /// With so many samples a pixel.
    #[must_use]
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// With a depth attachment of `format`, which sprites test. Mesh particles write it too, so a pass
    /// that draws any must not have it read-only.
    #[must_use]
    pub fn depth(self, format: Format) -> Self {
        Self { depth: Some(format), ..self }
    }

    /// With projections that put the near plane at a depth of 1.
    #[must_use]
    pub fn reversed_z(self) -> Self {
        Self { is_reversed: true, ..self }
    }

    pub(super) fn check(self, features: wgpu::Features) -> Result<()> {
        let Self { format, samples, depth, .. } = self;
        let blends = features.contains(format.required_features())
            && (format.guaranteed_format_features(features).flags)
                .contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            || features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
        let fault = if !blends || !format.has_color_aspect() {
            let cure = "use a format such as Bgra8UnormSrgb, Rgba8Unorm or Rgba16Float";
            InputError::new(format!("this device cannot blend into {format:?}"), cure)
        } else if let Some(depth) = depth.filter(|depth| !depth.has_depth_aspect()) {
            InputError::new(format!("{depth:?} holds no depth"), "use one such as Depth32Float")
        } else if !samples.is_power_of_two() || samples > 16 {
            InputError::new(format!("a pixel cannot have {samples} samples"), "use 1 or 4")
        } else {
            return Ok(());
        };
        Err(fault.into())
    }

    pub(super) fn depth_sign(self) -> f32 {
        if self.is_reversed { -1.0 } else { 1.0 }
    }

    pub(super) fn is_float(self) -> bool {
        use Format::{
            R16Float, R32Float, Rg11b10Ufloat, Rg16Float, Rg32Float, Rgba16Float, Rgba32Float,
        };
        [R16Float, R32Float, Rg16Float, Rg32Float, Rgba16Float, Rgba32Float, Rg11b10Ufloat]
            .contains(&self.format)
    }

    pub(super) fn is_linear(self) -> bool {
        self.format.is_srgb() || self.is_float()
    }

    /// Whether a channel has 8 bits, and so holds no more than 1.
    pub(super) fn is_8_bit(self) -> bool {
        matches!(self.format.remove_srgb_suffix(), Format::Rgba8Unorm | Format::Bgra8Unorm)
    }

    /// Whether added light is a sum of whole 255ths, which need not depend on the order.
    pub(super) fn adds_whole_steps(self) -> bool {
        self.is_8_bit() && !self.is_linear()
    }

    /// From sRGB to the values that it blends.
    pub(super) fn decode(self, color: Vec3) -> Vec3 {
        if self.is_linear() { to_linear(color) } else { color }
    }

    /// The attachments of a pipeline whose shader multiplies colour by alpha itself. Added light has
    /// no alpha, so this one blend serves all.
    pub(super) fn attachments(self, tests_depth: bool) -> Attachments {
        use wgpu::CompareFunction::{Always, GreaterEqual, LessEqual};
        let blend = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        let in_front = if self.is_reversed { GreaterEqual } else { LessEqual };
        let depth = self.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(false),
            depth_compare: Some(if tests_depth { in_front } else { Always }),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let color = wgpu::ColorTargetState { blend: Some(blend), ..self.format.into() };
        Attachments { color, depth, samples: self.samples, culls_backs: false }
    }

    /// Those of one that tests depth, and writes it.
    pub(super) fn solid_attachments(self) -> Attachments {
        let mut attachments = self.attachments(true);
        attachments.depth.iter_mut().for_each(|depth| depth.depth_write_enabled = Some(true));
        attachments
    }

    /// That of the layer in which a view draws props and meshes for this one.
    pub(super) fn of_solids(self) -> Self {
        let format = if self.adds_whole_steps() { Format::Rgba8Unorm } else { Format::Rgba16Float };
        Self { format, samples: 1, depth: Some(Format::Depth32Float), ..self }
    }

    pub(super) fn format(self) -> Format {
        self.format
    }
}

impl From<Format> for Target {
    fn from(format: Format) -> Self {
        Self::new(format)
    }
}
