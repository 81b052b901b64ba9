//! An emitter's compute pipelines. The device's cache has them, so like emitters share them.

use std::sync::Arc;

use super::features;
use crate::gpu::bindings::{ARENA_WRITER, BATCH, GRID_READER, LISTED, PARENT_EVENTS};
use crate::gpu::flags::Flags;
use crate::gpu::shader::{Code, Recipe, Stage};
use crate::gpu::{Context, Pipeline};

/// Each is asked for when it is first needed.
pub struct Kernels {
    context: Arc<Context>,
    flags: Flags,
    /// The calls to its fields and colliders, if its step is not the plain one.
    code: Option<Code>,
    has_state: bool,
    /// For births that the schedule derives, and for explicit ones.
    simulators: [Option<Simulators>; 2],
    spawn_data: Option<Pipeline>,
    /// Those from before its colliders moved, which a warm-up has promised too.
    former: Vec<Pipeline>,
}

/// Closed-form mode has none, but for births that keep what parameters gave them.
pub struct Simulators {
    pub births: Option<Pipeline>,
    pub step: Option<Pipeline>,
    pub take_back: Option<Pipeline>,
    /// Of matter, what begins a tick and its substep. Of neighbours, what lists them and what takes their outcome.
    pub coupled: Option<[Pipeline; 2]>,
}

impl Simulators {
    pub fn all(&self) -> impl Iterator<Item = &Pipeline> {
        [&self.births, &self.step, &self.take_back]
            .into_iter()
            .flatten()
            .chain(self.coupled.iter().flatten())
    }
}

impl Kernels {
    pub fn new(context: &Arc<Context>, flags: Flags, code: Option<Code>, has_state: bool) -> Self {
        let (simulators, spawn_data, former) = Default::default();
        Self {
            context: Arc::clone(context),
            flags,
            code,
            has_state,
            simulators,
            spawn_data,
            former,
        }
    }

    pub fn flags(&self, is_explicit: bool) -> Flags {
        let mut flags = self.flags;
        flags.emitter.explicit = is_explicit;
        flags.emitter.long_lived |= is_explicit;
        flags
    }

    pub fn has_moving_colliders(&self) -> bool {
        self.flags.emitter.moving_colliders
    }

    pub fn expect_moving_colliders(&mut self) {
        self.flags.emitter.moving_colliders = true;
        for is_explicit in [false, true] {
            if let Some(former) = self.simulators[usize::from(is_explicit)].take() {
                self.former.extend(former.all().cloned());
                self.simulators(is_explicit);
            }
        }
    }

    /// Whether readers need the state carried to the present for them.
    pub fn extrapolates(&self) -> bool {
        self.code.is_some()
    }

    /// Whether its plain step must run in every interval, to tell of deaths.
    pub fn lays_to_rest(&self) -> bool {
        !self.extrapolates()
            && (self.flags.emitter.bears_at_death || self.flags.emitter.reports_deaths)
    }

    pub fn reports(&self) -> bool {
        let flags = &self.flags.emitter;
        flags.reports_births || flags.reports_collisions || flags.reports_deaths
    }

    /// Whether one that is dead by the end of its birth's interval still has events to tell, others to act on or a trail to drain.
    pub fn keeps_dead(&self) -> bool {
        let flags = &self.flags.emitter;
        let bears = flags.bears_at_death || flags.bears_at_collision || flags.bears_in_life;
        bears || self.reports() || flags.matter || flags.flocks || flags.touches || flags.drains
    }

    /// Whether its births must be told their ages.
    pub fn is_timed(&self) -> bool {
        self.flags.emitter.timed
    }

    fn get(&self, stage: Stage, flags: Flags, code: Code) -> Pipeline {
        let layouts: &[_] = match stage {
            Stage::ChildBirths => &[ARENA_WRITER, BATCH, PARENT_EVENTS],
            Stage::BeginTick | Stage::Substep => &[ARENA_WRITER, BATCH, GRID_READER],
            Stage::Enlist | Stage::Deliver => &[ARENA_WRITER, BATCH, LISTED],
            _ => &[ARENA_WRITER, BATCH],
        };
        self.context.pipeline(Recipe { code, ..Recipe::compute(stage, flags, layouts) })
    }

    pub fn simulators(&mut self, is_explicit: bool) -> &Simulators {
        let index = usize::from(is_explicit);
        let own = self.simulators[index].take().unwrap_or_else(|| {
            let mut flags = self.flags(is_explicit);
            flags.emitter.closed_form = !self.has_state;
            let is_child = flags.emitter.child && self.has_state;
            let births = if is_child { Stage::ChildBirths } else { Stage::Births };
            let step = if self.extrapolates() { Stage::Travel } else { Stage::Step };
            let coupled = match flags.emitter {
                own if own.matter => Some(([Stage::BeginTick, Stage::Substep], self.code.clone())),
                own if own.flocks || own.touches => Some(([Stage::Enlist, Stage::Deliver], None)),
                _ => None,
            };
            Simulators {
                coupled: coupled.map(|(stages, code)| {
                    stages.map(|own| self.get(own, flags, code.clone().unwrap_or_default()))
                }),
                births: (self.has_state || flags.emitter.birth_rows > 0)
                    .then(|| self.get(births, features::of_births(flags), Code::default())),
                step: self
                    .has_state
                    .then(|| self.get(step, flags, self.code.clone().unwrap_or_default())),
                take_back: is_child.then(|| self.get(Stage::TakeBack, flags, Code::default())),
            }
        });
        self.simulators[index].insert(own)
    }

    /// The stage that draws births into spawn data. It serves any pattern, and the births of an
    /// emitter in local space come to it placed in that space.
    pub fn spawn_data(&mut self) -> &Pipeline {
        let spawn_data = self.spawn_data.take().unwrap_or_else(|| {
            let mut flags = features::of_births(self.flags(false));
            (flags.emitter.drops, flags.emitter.local) = (true, false);
            self.get(Stage::SpawnData, flags, Code::default())
        });
        self.spawn_data.insert(spawn_data)
    }

    /// All that have been asked for.
    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.simulators
            .iter()
            .flatten()
            .flat_map(Simulators::all)
            .chain(&self.spawn_data)
            .chain(&self.former)
    }
}
