//! An emitter's compute pipelines. The device's cache has them, so like emitters share them.

use std::sync::Arc;

use super::features;
use crate::gpu::bindings::{ARENA_WRITER, BATCH};
use crate::gpu::flags::Flags;
use crate::gpu::shader::{Code, Recipe, Stage};
use crate::gpu::{Context, Pipeline};

/// Each is asked for when it is first needed.
pub struct Kernels {
    context: Arc<Context>,
    flags: Flags,
    /// The calls to its fields and colliders, if it has no closed form.
    code: Option<Code>,
    has_state: bool,
    moving_colliders: bool,
    /// Births and step, without spawn data and with it.
    simulators: [Option<[Pipeline; 2]>; 2],
    spawn_data: Option<Pipeline>,
    /// Those from before its colliders moved, which a warm-up has promised too.
    former: Vec<Pipeline>,
}

impl Kernels {
    pub fn new(context: &Arc<Context>, flags: Flags, code: Option<Code>, has_state: bool) -> Self {
        let (simulators, spawn_data, former) = Default::default();
        Self {
            context: Arc::clone(context),
            flags,
            code,
            has_state,
            moving_colliders: false,
            simulators,
            spawn_data,
            former,
        }
    }

    pub fn flags(&self, has_spawn_data: bool) -> Flags {
        let mut flags = self.flags;
        flags.line.explicit = has_spawn_data;
        flags.line.long_lived |= has_spawn_data;
        flags
    }

    pub fn has_moving_colliders(&self) -> bool {
        self.moving_colliders
    }

    pub fn expect_moving_colliders(&mut self) {
        self.moving_colliders = true;
        for has_spawn_data in [false, true] {
            if let Some(former) = self.simulators[usize::from(has_spawn_data)].take() {
                self.former.extend(former);
                self.simulators(has_spawn_data);
            }
        }
    }

    /// Whether readers need the state carried to the present for them.
    pub fn extrapolates(&self) -> bool {
        self.code.is_some()
    }

    fn get(&self, stage: Stage, flags: Flags, code: Code) -> Pipeline {
        let layouts = [ARENA_WRITER, BATCH];
        self.context.pipeline(Recipe { code, ..Recipe::compute(stage, flags, &layouts) })
    }

    /// Births and step, which closed-form mode does without.
    pub fn simulators(&mut self, has_spawn_data: bool) -> &[Pipeline] {
        let index = usize::from(has_spawn_data);
        if self.has_state && self.simulators[index].is_none() {
            let mut flags = self.flags(has_spawn_data);
            let births = self.get(Stage::Births, features::of_births(flags), Code::default());
            flags.line.moving_colliders = self.moving_colliders;
            let stage = if self.extrapolates() { Stage::Travel } else { Stage::Step };
            let step = self.get(stage, flags, self.code.clone().unwrap_or_default());
            self.simulators[index] = Some([births, step]);
        }
        self.simulators[index].as_ref().map_or(&[], |both| both)
    }

    /// The stage that draws births into spawn data. It serves any pattern, and the births of an
    /// emitter in local space come to it placed in that space.
    pub fn spawn_data(&mut self) -> &Pipeline {
        let spawn_data = self.spawn_data.take().unwrap_or_else(|| {
            let mut flags = features::of_births(self.flags(false));
            (flags.line.drops, flags.line.local) = (true, false);
            self.get(Stage::SpawnData, flags, Code::default())
        });
        self.spawn_data.insert(spawn_data)
    }

    /// All that have been asked for.
    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.simulators.iter().flatten().flatten().chain(&self.spawn_data).chain(&self.former)
    }
}
