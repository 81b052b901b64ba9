//! The passes that make a surface of a view's liquids; see `shaders/draw/liquid.wesl`.
//!
//! ```text
//! particles ─┬▶ front ─▶ smooth, four times ─┬▶ light, in the host's pass
//!            └▶ body, at a quarter the size ─┘
//! ```

use glam::Vec3;
use wgpu::{ShaderStages, TextureFormat as Format};

use super::Target;
use super::call::{Call, Shapes};
use super::choice::Setting;
use super::frame::{Frame, LiquidPass};
use super::full_screen::{LIGHT, size_of_view};
use super::substance::{self, Body};
use crate::error::Result;
use crate::gpu;
use crate::gpu::bindings::{FILTERED, Layout, Resource, SAMPLER, UNFILTERED, UNIFORM};
use crate::gpu::flags::DrawFlags;
use crate::gpu::shader::{Attachments, Recipe, Stage};
use crate::layout::{Balls, Liquid};
use crate::particles::Particles;
use crate::scene::{Domain, Substance};

/// Camera, depth, settings and surface; then body, sampler, lighting, and the colours of the solids and of the host.
const LIT: Layout = Layout(
    ShaderStages::FRAGMENT,
    &[UNIFORM, UNFILTERED, UNIFORM, UNFILTERED, FILTERED, SAMPLER, UNIFORM, UNFILTERED, UNFILTERED],
);
const SMOOTHED: Layout =
    Layout(ShaderStages::FRAGMENT, &[UNIFORM, UNFILTERED, UNIFORM, UNFILTERED]);
const SURFACE: Format = Format::Rgba32Float;
/// In cells.
const FRONT_RADIUS: f32 = 0.5;
/// In a plane no other particles lie behind the gaps that a stretching flow opens.
const PLANAR_FRONT_RADIUS: f32 = 0.85;
const BODY_RADIUS: f32 = 0.8;
const BODY_SHRINKS_BY: u32 = 4;
/// The axis of each pass of the filter, and its reach in radii. The second two smooth what the first leave between their taps.
const FILTERS: [([i32; 2], f32); 4] = [([1, 0], 3.5), ([0, 1], 3.5), ([1, 0], 0.9), ([0, 1], 0.9)];

/// The thickness of water that has an optical depth of 1.
fn unit(domain: Domain) -> f32 {
    0.5 * domain.half_size.max_element()
}

fn front(target: Target, particles: Particles<'_>, has_spawn_data: bool) -> Recipe {
    let attachments =
        Attachments { color: SURFACE.into(), ..target.of_solids().solid_attachments() };
    substance::recipe((Stage::LiquidFront, attachments), false, particles, has_spawn_data)
}

fn body(particles: Particles<'_>, has_spawn_data: bool) -> Recipe {
    let add = wgpu::BlendComponent {
        dst_factor: wgpu::BlendFactor::One,
        ..wgpu::BlendComponent::REPLACE
    };
    let color = wgpu::ColorTargetState {
        blend: Some(wgpu::BlendState { color: add, alpha: add }),
        ..LIGHT.into()
    };
    substance::recipe((Stage::LiquidBody, color.into()), false, particles, has_spawn_data)
}

fn smooth() -> Recipe {
    Recipe::render(
        Stage::SmoothLiquid,
        DrawFlags::default(),
        &[SMOOTHED],
        wgpu::ColorTargetState::from(SURFACE),
    )
}

fn light(Setting { target, is_occluded, .. }: Setting) -> Recipe {
    let flags =
        DrawFlags { linear: target.is_linear(), occluded: is_occluded, ..DrawFlags::default() };
    let stage = if target.depth.is_some() { Stage::LightTestedLiquid } else { Stage::LightLiquid };
    Recipe::render(stage, flags, &[LIT], target.attachments(true))
}

/// All that `particles` need.
pub fn recipes(setting: Setting, particles: Particles<'_>, has_spawn_data: bool) -> [Recipe; 4] {
    [
        front(setting.target, particles, has_spawn_data),
        body(particles, has_spawn_data),
        smooth(),
        light(setting),
    ]
}

impl Frame<'_> {
    /// `sight` is the place in the middle of the picture at a distance of 0, and how that changes with the distance.
    pub fn add_liquids(
        &mut self,
        setting: Setting,
        bodies: &[Body<'_>],
        sight: [Vec3; 2],
        host_color: Option<&wgpu::TextureView>,
    ) -> Result<()> {
        let Some((first, domain)) =
            bodies.first().and_then(|own| Some((own, own.particles.scene().domain?)))
        else {
            return Ok(());
        };
        let [mut surface, mut spare, depth, load] = self.liquid_textures()?;
        let (mut fronts, mut loads) = (Vec::new(), Vec::new());
        for own @ &Body { particles, substance, cell, .. } in bodies {
            let domain = particles.scene().domain.unwrap_or(domain);
            let balls = Balls {
                radius: cell * if domain.is_plane() { PLANAR_FRONT_RADIUS } else { FRONT_RADIUS },
                least_radius: 1.0,
                optical_depth: 0.0,
                padding: 0,
            };
            fronts.extend(self.ball_draws(own, balls, |has_spawn_data| {
                front(setting.target, particles, has_spawn_data)
            }));
            // A plane counts as a slab, and goo is cloudier than water.
            let volume =
                (0.5 * cell).powi(2) * if domain.is_plane() { unit(domain) } else { 0.5 * cell };
            let radius = BODY_RADIUS / FRONT_RADIUS * balls.radius;
            let cloudiness = if substance == Substance::Goo { 12.0 } else { 1.0 };
            let optical_depth = cloudiness * volume
                / unit(domain)
                / (std::f32::consts::FRAC_PI_3 * radius * radius);
            let balls = Balls {
                radius,
                least_radius: 1.5 * BODY_SHRINKS_BY as f32,
                optical_depth,
                padding: 0,
            };
            loads.extend(
                self.ball_draws(own, balls, |has_spawn_data| body(particles, has_spawn_data)),
            );
        }
        let mut passes = vec![
            LiquidPass { color: surface.clone(), depth: Some(depth), draws: fronts },
            LiquidPass { color: load.clone(), depth: None, draws: loads },
        ];
        let solids = self
            .commands
            .solid_layer
            .as_ref()
            .and(self.stores.solids.as_ref())
            .map(|[color, _]| color.clone());
        let settings = Liquid {
            start: sight[0],
            unit: unit(domain),
            forward: sight[1],
            reach: 0.0,
            axis: [0; 2],
            has_solids: solids.is_some().into(),
            has_host_color: host_color.is_some().into(),
        };
        let view: [Resource; 2] = [self.camera.clone(), (&self.occluder).into()];
        for (axis, reach) in FILTERS {
            let own = [self.uniform(Liquid { axis, reach, ..settings }), (&surface).into()];
            let draw = Call::new(
                self.context.pipeline(smooth()),
                [self.bind(SMOOTHED, [&view[..], &own].concat())],
                Shapes::Viewport,
            );
            passes.push(LiquidPass { color: spare.clone(), depth: None, draws: vec![draw] });
            std::mem::swap(&mut surface, &mut spare);
        }
        // Any texture fills the place of one that is lacking.
        let [solids, host] =
            [solids.as_ref(), host_color].map(|own| Resource::from(own.unwrap_or(&load)));
        let own = [
            self.uniform(settings),
            (&surface).into(),
            (&load).into(),
            (&self.stores.bilinear).into(),
            self.light_on(first),
            solids,
            host,
        ];
        let group = self.bind(LIT, [&view[..], &own].concat());
        self.commands.draws.push(Call::new(
            self.context.pipeline(light(setting)),
            [group],
            Shapes::Viewport,
        ));
        self.commands.liquid_passes = passes;
        Ok(())
    }

    fn liquid_textures(&mut self) -> Result<[wgpu::TextureView; 4]> {
        let (device, size) = (&self.context.device, self.size);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let shapes =
            [(SURFACE, 1), (SURFACE, 1), (Format::Depth32Float, 1), (LIGHT, BODY_SHRINKS_BY)];
        let texture = |(format, part): (_, u32)| {
            gpu::texture(
                device,
                "motes liquid",
                size.map(|side| side.div_ceil(part)),
                format,
                usage,
            )
        };
        let kept = self.stores.liquid.take().filter(|[surface, ..]| size_of_view(surface) == size);
        let textures = kept.map_or_else(|| gpu::guarded(device, || shapes.map(texture)), Ok)?;
        Ok(self.stores.liquid.insert(textures).clone())
    }
}
