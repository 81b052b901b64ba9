//! Scene files as assets.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use motes::Scene;
use motes::scene::Loading;

/// What an [`Effect`](crate::Effect) plays. Load one from a scene file, or make one from a [`Scene`].
#[derive(Asset, TypePath, Debug, Clone, Deref)]
pub struct EffectScene(pub(crate) Arc<Scene>);

impl From<Scene> for EffectScene {
    fn from(scene: Scene) -> Self {
        Self(Arc::new(scene))
    }
}

#[derive(TypePath)]
pub struct SceneLoader;

impl AssetLoader for SceneLoader {
    type Asset = EffectScene;
    type Settings = ();
    type Error = Box<dyn std::error::Error + Send + Sync>;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<EffectScene, Self::Error> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut loading = Loading::new(context.path().path(), &bytes)?;
        while let Some(name) = loading.next_wanted() {
            let Ok(path) = context.path().resolve_embed_str(&name) else { continue };
            // The scene's own error tells of one that is missing, with the line that names it.
            if let Ok(bytes) = context.read_asset_bytes(path).await {
                loading.give(name, bytes);
            }
        }
        let scene = loading.finish()?;
        for warning in scene.warnings() {
            warn!("{}: {warning}", context.path());
        }
        Ok(scene.into())
    }

    fn extensions(&self) -> &[&str] {
        &["motes.toml"]
    }
}
