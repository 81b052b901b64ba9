//! Bevy's lights as Motes takes them.

use std::f32::consts::PI;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use motes::Lighting;
use motes::scene::{Light, LightKind};

use crate::convert::{ToMotes, layer_bits};

/// As many as [`Lighting`] takes.
const MOST_LIGHTS: usize = 32;
const LEAST_RADIUS: f32 = 0.01;

type Shining<'a, T> =
    (&'a T, &'a GlobalTransform, &'a InheritedVisibility, Option<&'a RenderLayers>);

#[derive(SystemParam)]
pub struct Lights<'w, 's> {
    ambient: Option<Res<'w, GlobalAmbientLight>>,
    suns: Query<'w, 's, Shining<'static, DirectionalLight>>,
    points: Query<'w, 's, Shining<'static, PointLight>>,
}

impl Lights<'_, '_> {
    /// For a camera at `eye`. A matt particle is then as bright as a matt mesh of its colour.
    pub fn seen_from(
        &self,
        eye: Vec3,
        layers: u64,
        exposure: f32,
        own: Option<&AmbientLight>,
    ) -> motes::Result<Lighting> {
        let is_seen = |visibility: &InheritedVisibility, own| {
            visibility.get() && layer_bits(own) & layers != 0
        };
        let light = |kind, color: Color, candela: f32| {
            Light::new(kind, candela * exposure / PI).color(color.to_motes().truncate())
        };
        let suns = self.suns.iter().filter(|own| is_seen(own.2, own.3)).map(|(sun, place, ..)| {
            light(LightKind::sun(place.forward().as_vec3().to_motes()), sun.color, sun.illuminance)
        });
        let mut points = Vec::from_iter(self.points.iter().filter(|own| is_seen(own.2, own.3)));
        let dimness = |(point, place, ..): &Shining<'_, PointLight>| {
            place.translation().distance_squared(eye) / point.intensity
        };
        points.sort_by(|first, second| dimness(first).total_cmp(&dimness(second)));
        let points = points.into_iter().map(|(point, place, ..)| {
            let kind =
                LightKind::point(place.translation().to_motes(), point.radius.max(LEAST_RADIUS));
            light(kind, point.color, point.intensity / (4.0 * PI))
        });
        let global = self.ambient.as_ref().map(|own| (own.color, own.brightness));
        let (color, brightness) =
            own.map(|own| (own.color, own.brightness)).or(global).unwrap_or_default();
        let ambient = Color::from(color.to_linear() * brightness * exposure);
        Lighting::new(ambient.to_motes().truncate(), suns.chain(points).take(MOST_LIGHTS))
    }
}
