//! What effects tell the game.

use bevy::prelude::*;

use crate::{Effect, EventKind};

/// Something that an emitter's `report` lists has happened to a particle. It comes a few frames later, once.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EffectEvent {
    /// The one with the [`Effect`], which may be gone by now.
    pub entity: Entity,
    /// What it was.
    pub kind: EventKind,
    /// The `name` of the particle's emitter.
    pub emitter: String,
    /// The particle's id.
    pub id: u64,
    /// Its exact instant, in seconds since the effect's start.
    pub time: f64,
    /// Where it was in the world.
    pub position: Vec3,
    /// How it moved just before or, at its birth, just after.
    pub velocity: Vec3,
    /// That of the collider which it hit, or zero.
    pub normal: Vec3,
}

/// An effect has no particle left, and none to come unless it is fired or restarted.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectFinished {
    /// The one with the [`Effect`].
    pub entity: Entity,
}

/// On their way from the render world.
#[derive(Resource, Default)]
pub struct News {
    pub events: Vec<EffectEvent>,
    pub finished: Vec<Entity>,
}

pub fn announce(
    mut commands: Commands,
    mut news: ResMut<News>,
    effects: Query<&Effect>,
    mut events: MessageWriter<EffectEvent>,
    mut finished: MessageWriter<EffectFinished>,
) {
    events.write_batch(news.events.drain(..));
    for entity in news.finished.drain(..) {
        let Ok(effect) = effects.get(entity) else { continue };
        finished.write(EffectFinished { entity });
        if effect.despawn_when_finished {
            commands.entity(entity).try_despawn();
        }
    }
}
