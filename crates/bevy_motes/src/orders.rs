//! What has changed in the main world, gathered for the render world, which owns the simulations.

use std::sync::Arc;
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use crate::convert::{ToMotes, layer_bits};
use crate::{Effect, EffectCollider, EffectField, EffectScene};

#[derive(Resource, Default)]
pub struct Orders {
    pub elapsed: Duration,
    pub scenes: Vec<NewScene>,
    pub unused: Vec<AssetId<EffectScene>>,
    pub removed: Vec<Entity>,
    pub effects: Vec<(Entity, Effect)>,
    pub placings: Vec<(Entity, Placing)>,
    /// These two are complete in each frame.
    pub colliders: Vec<(String, motes::Transform)>,
    pub fields: Vec<(String, motes::Transform)>,
}

pub struct NewScene {
    pub id: AssetId<EffectScene>,
    /// What errors call it.
    pub name: String,
    pub scene: Arc<motes::Scene>,
}

#[derive(Clone, Copy, Default)]
pub struct Placing {
    pub transform: motes::Transform,
    pub scale: f32,
    /// None if it is hidden.
    pub layers: u64,
}

pub fn of_scenes(
    mut orders: ResMut<Orders>,
    mut events: MessageReader<AssetEvent<EffectScene>>,
    scenes: Res<Assets<EffectScene>>,
    server: Res<AssetServer>,
    time: Res<Time>,
) {
    orders.elapsed += time.delta();
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let name = server.get_path(id).map_or("an effect".into(), |path| path.to_string());
                orders.scenes.extend(scenes.get(id).map(|own| NewScene {
                    id,
                    name,
                    scene: own.0.clone(),
                }));
            }
            AssetEvent::Removed { id } => orders.unused.push(id),
            _ => {}
        }
    }
}

type Moved = Or<(
    Changed<Effect>,
    Changed<GlobalTransform>,
    Changed<InheritedVisibility>,
    Changed<RenderLayers>,
)>;
type Placed<'a> =
    (&'a mut Effect, &'a GlobalTransform, &'a InheritedVisibility, Option<&'a RenderLayers>);
type Effects<'w, 's> = ParamSet<
    'w,
    's,
    (
        Query<'static, 'static, Entity, (With<Effect>, Moved)>,
        Query<'static, 'static, Placed<'static>>,
    ),
>;

pub fn of_effects(
    mut orders: ResMut<Orders>,
    mut effects: Effects,
    mut removed: RemovedComponents<Effect>,
    mut without_layers: RemovedComponents<RenderLayers>,
) {
    orders.removed.extend(removed.read());
    for entity in Vec::from_iter(effects.p0().iter().chain(without_layers.read())) {
        let mut all = effects.p1();
        let Ok((mut effect, transform, visibility, layers)) = all.get_mut(entity) else { continue };
        if effect.is_changed() {
            orders.effects.push((entity, effect.clone()));
            effect.bypass_change_detection().calls.clear();
        }
        // Rounding in a turn must not count as a scale, which costs more.
        let scale = transform.scale().abs().max_element();
        let placing = Placing {
            transform: transform.to_motes(),
            scale: if (scale - 1.0).abs() < 1e-5 { 1.0 } else { scale },
            layers: if visibility.get() { layer_bits(layers) } else { 0 },
        };
        orders.placings.push((entity, placing));
    }
}

pub fn of_surroundings(
    mut orders: ResMut<Orders>,
    colliders: Query<(&EffectCollider, &GlobalTransform)>,
    fields: Query<(&EffectField, &GlobalTransform)>,
) {
    orders.colliders =
        colliders.iter().map(|(own, place)| (own.0.clone(), place.to_motes())).collect();
    orders.fields = fields.iter().map(|(own, place)| (own.0.clone(), place.to_motes())).collect();
}
