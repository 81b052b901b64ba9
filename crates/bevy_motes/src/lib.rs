#![doc = include_str!("../README.md")]

mod asset;
mod camera;
mod convert;
mod effect;
mod lights;
mod messages;
mod orders;
mod render;

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::RenderApp;
pub use motes;
pub use motes::Burst;
pub use motes::scene::EventKind;

pub use self::asset::EffectScene;
pub use self::camera::EffectCamera;
pub use self::convert::{ToMotes, Value};
pub use self::effect::{Effect, EffectCollider, EffectField};
pub use self::messages::{EffectEvent, EffectFinished};

/// What most games need.
pub mod prelude {
    pub use crate::{
        Burst, Effect, EffectCamera, EffectCollider, EffectEvent, EffectField, EffectFinished,
        EffectScene, EventKind, MotesPlugin, ToMotes,
    };
}

/// Loads, simulates and draws effects. Add it after `DefaultPlugins`. An app without a renderer loads them, and plays none.
#[derive(Debug, Clone, Copy, Default)]
pub struct MotesPlugin;

impl Plugin for MotesPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<EffectScene>()
            .register_asset_loader(asset::SceneLoader)
            .add_message::<EffectEvent>()
            .add_message::<EffectFinished>();
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        render::add_to(render_app);
        let give_orders = (orders::of_scenes, orders::of_effects, orders::of_surroundings)
            .after(TransformSystems::Propagate)
            .after(VisibilitySystems::VisibilityPropagate)
            .after(bevy::asset::AssetEventSystems);
        app.init_resource::<orders::Orders>()
            .init_resource::<messages::News>()
            .add_systems(PreUpdate, messages::announce)
            .add_systems(PostUpdate, (camera::share_depth, give_orders));
    }
}
