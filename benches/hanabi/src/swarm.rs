//! Motes' `swarm` preset in hanabi's terms.

use bevy::prelude::*;
use bevy_hanabi::prelude::*;

pub const SIZE: UVec2 = UVec2::new(1280, 720);
pub const LIFE: f32 = 3.2;
pub const FOV_DEGREES: f32 = 60.0;
pub const EYE_DISTANCE: f32 = 4.0;
const PIXELS_AT_THE_ORIGIN: f32 = 2.0;

pub fn effect(particles: u32) -> EffectAsset {
    let writer = ExprWriter::new();
    let velocity = writer.rand(VectorType::VEC3F) - writer.lit(Vec3::splat(0.5));
    let [position, velocity, age, life] = [
        (Attribute::POSITION, writer.lit(Vec3::ZERO)),
        (Attribute::VELOCITY, velocity),
        (Attribute::AGE, writer.lit(0.0_f32)),
        (Attribute::LIFETIME, writer.lit(LIFE)),
    ]
    .map(|(attribute, value)| SetAttributeModifier::new(attribute, value.expr()));
    let gravity = AccelModifier::new(writer.lit(Vec3::new(0.0, -0.2, 0.0)).expr());
    let mut fade = bevy_hanabi::Gradient::new();
    fade.add_key(0.0, Vec4::new(1.0, 0.5, 0.2, 0.25));
    fade.add_key(1.0, Vec4::new(1.0, 0.5, 0.2, 0.0));
    let visible_height = 2.0 * EYE_DISTANCE * (FOV_DEGREES / 2.0).to_radians().tan();
    let side = PIXELS_AT_THE_ORIGIN * visible_height / SIZE.y as f32;

    // Motes keeps about as many spare slots.
    let capacity = particles + particles / 20;
    EffectAsset::new(
        capacity,
        SpawnerSettings::rate((particles as f32 / LIFE).into()),
        writer.finish(),
    )
    .with_simulation_condition(SimulationCondition::Always)
    .with_alpha_mode(bevy_hanabi::AlphaMode::Add)
    .init(position)
    .init(velocity)
    .init(age)
    .init(life)
    .update(gravity)
    .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
    .render(SetSizeModifier { size: Vec3::splat(side).into() })
    .render(ColorOverLifetimeModifier::new(fade))
}
