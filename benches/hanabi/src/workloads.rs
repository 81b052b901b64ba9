//! Motes' benchmark presets in hanabi's terms.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_hanabi::prelude::*;
use bevy_hanabi::{AlphaMode, Gradient, SlotDimension};

pub const SIZE: UVec2 = UVec2::new(1280, 720);
pub const LIFE: f32 = 3.2;
pub const FOV_DEGREES: f32 = 60.0;
pub const EYE_DISTANCE: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    Swarm,
    Sparks,
    Mist,
    Smoke,
    Cubes,
}

impl Workload {
    /// A preset, or a file.
    pub fn scene(self) -> &'static str {
        match self {
            Self::Swarm => "swarm",
            Self::Sparks => "sparks",
            Self::Mist => "mist",
            Self::Smoke => "smoke",
            Self::Cubes => "benches/hanabi/cubes.toml",
        }
    }

    /// Whether its effect has a slot for [`glow`].
    pub fn has_sprite(self) -> bool {
        !matches!(self, Self::Swarm | Self::Cubes)
    }

    pub fn effect(self, particles: u32) -> EffectAsset {
        let writer = ExprWriter::new();
        let top_speed: f32 = match self {
            Self::Swarm | Self::Cubes => 0.5,
            Self::Sparks => 1.5,
            Self::Mist | Self::Smoke => 1.0,
        };
        let velocity =
            writer.rand(VectorType::VEC3F) * writer.lit(2.0 * top_speed) - writer.lit(top_speed);
        let streak = writer.attr(Attribute::VELOCITY).length() * writer.lit(0.08_f32);
        let width = writer.lit(0.012_f32);
        let [position, velocity, age, life, rotation, streak] = [
            (Attribute::POSITION, writer.lit(Vec3::ZERO)),
            (Attribute::VELOCITY, velocity),
            (Attribute::AGE, writer.lit(0.0_f32)),
            (Attribute::LIFETIME, writer.lit(LIFE)),
            (Attribute::F32_0, writer.rand(ScalarType::Float) * writer.lit(std::f32::consts::TAU)),
            (Attribute::SIZE2, (streak + width.clone()).vec2(width)),
        ]
        .map(|(attribute, value)| SetAttributeModifier::new(attribute, value.expr()));
        let gravity = AccelModifier::new(writer.lit(Vec3::new(0.0, -0.2, 0.0)).expr());
        let drag = LinearDragModifier::new(writer.lit(0.5_f32).expr());
        let sprite = ParticleTextureModifier::new(0);
        let own_rotation = writer.attr(Attribute::F32_0).expr();
        let mut module = writer.finish();
        if self.has_sprite() {
            module.add_texture_slot("glow", SlotDimension::D2);
        }

        // Motes keeps about as many spare slots.
        let capacity = particles + particles / 20;
        let births = SpawnerSettings::rate((particles as f32 / LIFE).into());
        let mut effect = EffectAsset::new(capacity, births, module)
            .with_simulation_condition(SimulationCondition::Always)
            .with_alpha_mode(match self {
                Self::Smoke => AlphaMode::Blend,
                Self::Cubes => AlphaMode::Opaque,
                _ => AlphaMode::Add,
            })
            .init(position)
            .init(velocity)
            .init(age)
            .init(life)
            .update(gravity)
            .render(ColorOverLifetimeModifier::new(self.colors()));
        if self.has_sprite() {
            effect = effect.update(drag).render(sprite);
        }
        let billboard = OrientModifier::new(OrientMode::ParallelCameraDepthPlane);
        let sized = |side: f32| SetSizeModifier { size: Vec3::splat(side).into() };
        let pixel = 2.0 * EYE_DISTANCE * (FOV_DEGREES / 2.0).to_radians().tan() / SIZE.y as f32;
        match self {
            Self::Swarm => effect.render(billboard).render(sized(2.0 * pixel)),
            Self::Sparks => {
                effect.update(streak).render(OrientModifier::new(OrientMode::AlongVelocity))
            }
            Self::Mist => effect.render(billboard).render(sized(0.02)),
            Self::Cubes => effect.render(sized(0.02)),
            Self::Smoke => {
                let gradient = Gradient::linear(Vec3::splat(0.3), Vec3::ONE);
                let growth = SizeOverLifetimeModifier { gradient, screen_space_size: false };
                effect.init(rotation).render(billboard.with_rotation(own_rotation)).render(growth)
            }
        }
    }

    fn colors(self) -> Gradient<Vec4> {
        let keys: &[(f32, [f32; 4])] = match self {
            Self::Swarm => &[(0.0, [1.0, 0.5, 0.2, 0.25]), (1.0, [1.0, 0.5, 0.2, 0.0])],
            Self::Cubes => &[
                (0.0, [1.0, 1.0, 0.8, 1.0]),
                (0.4, [1.0, 0.48, 0.19, 1.0]),
                (1.0, [0.35, 0.35, 0.8, 1.0]),
            ],
            _ => &[
                (0.0, [1.0, 1.0, 0.8, 0.5]),
                (0.4, [1.0, 0.48, 0.19, 0.4]),
                (1.0, [0.35, 0.35, 0.8, 0.0]),
            ],
        };
        Gradient::from_keys(keys.iter().map(|&(time, color)| (time, Vec4::from(color))))
    }
}

/// The sprite of that name. It has no mipmaps, which spares hanabi the filtering that Motes does.
pub fn glow() -> Image {
    const SIDE: u32 = 64;
    let mut rgba = Vec::new();
    for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
        let from_middle = (UVec2::new(x, y).as_vec2() + 0.5) * 2.0 / SIDE as f32 - 1.0;
        let falloff = (1.0 - 1.05 * from_middle.length_squared()).max(0.0);
        rgba.extend([255, 255, 255, (255.0 * falloff.powi(3)).round() as u8]);
    }
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let (format, usage) = (TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    Image::new(size, TextureDimension::D2, rgba, format, usage)
}
