//! The components that play an effect, and that move what it meets.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use motes::{Burst, Instance};

use crate::{EffectScene, Value};

pub type Call = Arc<dyn Fn(&mut Instance<'_>) -> motes::Result<()> + Send + Sync>;

/// Plays a scene at its entity's transform. Change it at any time; a value that Motes refuses is logged.
#[derive(Component, Reflect, Clone)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct Effect {
    /// What it plays. All entities with the same one share their dispatches and draws.
    pub scene: Handle<EffectScene>,
    /// Multiplies the colours of all its particles.
    pub tint: Color,
    /// How fast it runs against Bevy's virtual clock.
    pub speed: f32,
    /// Halts it. It is still drawn.
    pub paused: bool,
    /// Without this, no more particles are born.
    pub emitting: bool,
    /// Effects that start with the same one look the same. With none, each is unlike the others.
    pub seed: Option<u64>,
    /// It starts as if it had run so long already.
    pub prewarm: Duration,
    /// Despawns the entity once it has [finished](crate::EffectFinished).
    pub despawn_when_finished: bool,
    /// When the entity or this component goes, its particles live their lives out.
    pub lingers: bool,
    #[reflect(ignore, clone)]
    pub(crate) parameters: BTreeMap<String, Value>,
    #[reflect(ignore, clone)]
    pub(crate) calls: Vec<Call>,
}

impl Default for Effect {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl Effect {
    /// One that plays `scene` as it is written.
    pub fn new(scene: Handle<EffectScene>) -> Self {
        Self {
            scene,
            tint: Color::WHITE,
            speed: 1.0,
            paused: false,
            emitting: true,
            seed: None,
            prewarm: Duration::ZERO,
            despawn_when_finished: false,
            lingers: false,
            parameters: BTreeMap::new(),
            calls: Vec::new(),
        }
    }

    /// The same, which despawns its entity when it has finished.
    #[must_use]
    pub fn one_shot(self) -> Self {
        Self { despawn_when_finished: true, ..self }
    }

    /// The same, whose particles outlive their entity.
    #[must_use]
    pub fn lingering(self) -> Self {
        Self { lingers: true, ..self }
    }

    /// The same with a [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: impl Into<Color>) -> Self {
        Self { tint: tint.into(), ..self }
    }

    /// The same with a [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The same with a [`prewarm`](Self::prewarm).
    #[must_use]
    pub fn with_prewarm(self, prewarm: Duration) -> Self {
        Self { prewarm, ..self }
    }

    /// The same with a value for one of the scene's `[parameters]`.
    #[must_use]
    pub fn with_parameter(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.set_parameter(name, value);
        self
    }

    /// Gives one of the scene's `[parameters]` a value, which it keeps when the scene is reloaded.
    pub fn set_parameter(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        self.parameters.insert(name.into(), value.into());
    }

    /// Has the emitter called `emitter` give a burst.
    pub fn fire(&mut self, emitter: impl Into<String>, burst: Burst) {
        let emitter = emitter.into();
        self.control(move |instance| instance.fire(&emitter, burst));
    }

    /// Plays it from its start again.
    pub fn restart(&mut self) {
        self.emitting = true;
        self.control(|instance| {
            instance.restart();
            Ok(())
        });
    }

    /// Takes this frame's change of its transform as a jump, with no births on the way.
    pub fn teleport(&mut self) {
        self.control(|instance| instance.teleport(instance.transform()));
    }

    /// Makes any other call on its [`Instance`], once, as soon as that runs.
    pub fn control(
        &mut self,
        call: impl Fn(&mut Instance<'_>) -> motes::Result<()> + Send + Sync + 'static,
    ) {
        self.calls.push(Arc::new(call));
    }
}

/// Makes its entity the `[[collider]]` of this name, in every scene that has one. The scene gives its shape, and the
/// entity its place, its turn and its speed.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform)]
pub struct EffectCollider(pub String);

/// Puts the `[[field]]` of this name at its entity, in every scene that has one.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform)]
pub struct EffectField(pub String);
