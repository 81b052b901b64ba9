//! One entity's effect, and the instance that follows it.

use motes::{Instance, InstanceId, Spawn};

use super::batch::Running;
use super::complaints::Complaints;
use crate::orders::Placing;
use crate::{Effect, ToMotes};

#[derive(Default)]
pub struct Player {
    effect: Effect,
    placing: Placing,
    pub instance: Option<InstanceId>,
    has_new_effect: bool,
    has_new_placing: bool,
    /// What the instance was last told, so that a call of the game's own stays in force.
    is_stopped: bool,
    is_finished: bool,
}

impl Player {
    pub fn placing(&self) -> Placing {
        self.placing
    }

    /// Calls that are still waiting for the scene are kept.
    pub fn set_effect(&mut self, mut effect: Effect) {
        effect.calls.splice(..0, self.effect.calls.drain(..));
        (self.effect, self.has_new_effect) = (effect, true);
    }

    pub fn set_placing(&mut self, placing: Placing) {
        (self.placing, self.has_new_placing) = (placing, true);
    }

    /// Starts its instance if it has none, and passes on what has changed.
    pub fn update(
        &mut self,
        entity: bevy::prelude::Entity,
        running: &mut Running,
        complaints: &mut Complaints,
    ) {
        let is_new = self.instance.is_none();
        if !(self.has_new_effect || self.has_new_placing || is_new) {
            return;
        }
        let Running { simulation, name, entities, .. } = running;
        if is_new {
            let spawn = Spawn::at(self.placing.transform);
            let spawn = self.effect.seed.map_or(spawn, |seed| spawn.seed(seed));
            self.instance = complaints.check(name, simulation.spawn(spawn));
            entities.extend(self.instance.map(|id| (id, entity)));
            (self.is_stopped, self.is_finished) = (false, false);
        }
        let Some(mut instance) = self.instance.and_then(|id| simulation.instance(id).ok()) else {
            return;
        };
        let mut check = |outcome| _ = complaints.check(name, outcome);
        if std::mem::take(&mut self.has_new_placing) || is_new {
            instance.set_layers(self.placing.layers);
            check(instance.move_to(self.placing.transform));
            if (instance.scale() - self.placing.scale).abs() > 1e-5 * self.placing.scale {
                check(instance.set_scale(self.placing.scale));
            }
        }
        if std::mem::take(&mut self.has_new_effect) || is_new {
            self.steer(&mut instance, is_new, check);
        }
    }

    fn steer(
        &mut self,
        instance: &mut Instance<'_>,
        is_new: bool,
        mut check: impl FnMut(motes::Result<()>),
    ) {
        let effect = &mut self.effect;
        check(instance.set_tint(effect.tint.to_motes()));
        check(instance.set_speed(effect.speed.into()));
        for (name, value) in &effect.parameters {
            check(instance.set_parameter(name, value.0));
        }
        match (std::mem::replace(&mut self.is_stopped, !effect.emitting), effect.emitting) {
            (true, true) => instance.start(),
            (false, false) => instance.stop(),
            _ => {}
        }
        if is_new && !effect.prewarm.is_zero() {
            instance.prewarm(effect.prewarm);
        }
        instance.set_paused(effect.paused);
        for call in effect.calls.drain(..) {
            check(call(instance));
        }
    }

    pub fn has_just_finished(&mut self, running: &Running) -> bool {
        let is_finished = self.instance.is_some_and(|id| running.simulation.is_finished(id));
        !std::mem::replace(&mut self.is_finished, is_finished) && is_finished
    }

    pub fn end(&mut self, running: &mut Running) {
        let Some(mut instance) =
            self.instance.take().and_then(|id| running.simulation.instance(id).ok())
        else {
            return;
        };
        // One that has finished may still have its last events to tell.
        if self.effect.lingers || self.is_finished {
            instance.set_paused(false);
            instance.drain();
        } else {
            instance.remove();
        }
    }
}
