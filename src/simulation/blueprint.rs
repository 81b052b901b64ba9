//! All that follows from a scene before anything is allocated or compiled.

use super::bearing::Bearing;
use super::driving::{self, Driving};
use super::grid::GridShape;
use super::sizing::Sizing;
use super::{Options, crowd, features};
use crate::error::{InputError, Result};
use crate::gpu::flags::Flags;
use crate::gpu::{self, Context};
use crate::scene::{Coupling, Scene};
use crate::schedule::{Anchors, Schedule, Seed};

pub struct Blueprint {
    /// Its driven keys have their defaults.
    pub scene: Scene,
    /// The same with every feature on that a parameter can turn on, if it has parameters.
    pub featured: Option<Scene>,
    /// One of each for each emitter.
    pub bearings: Vec<Bearing>,
    pub plans: Vec<PoolPlan>,
    pub grid: Option<GridShape>,
    pub crowd_bytes: u64,
}

pub struct PoolPlan {
    /// The births under the scene's own seed.
    pub schedule: Schedule,
    pub flags: Flags,
    pub driving: Driving,
    pub sizing: Sizing,
}

impl Blueprint {
    /// Checks that the device can run `scene`.
    pub fn new(context: &Context, scene: &Scene, options: Options) -> Result<Self> {
        scene.validate()?;
        gpu::check_device(&context.device)?;
        let scene = scene.resolved().into_owned();
        let probes = driving::probes(&scene);
        let featured = probes.first().unwrap_or(&scene);
        let bearings: Vec<_> =
            (0..scene.emitters.len()).map(|index| Bearing::of(featured, index)).collect();
        let plan = |index: usize| {
            check(context, &scene, index, options)?;
            let (schedule, anchors) =
                (Schedule::new(&scene, index, Seed::of(scene.seed)), Anchors::new(&scene, index));
            let driving = Driving::of(&scene, &probes, index, &bearings);
            let mut own = features::flags(featured, index, options);
            own.reanchors = anchors.is_far_flung && options.has_state();
            (own.birth_rows, own.driven_keys) = (driving.birth_rows(), driving.has_keys);
            let sizing = Sizing::new(
                (&scene, index),
                (&schedule, anchors),
                (&own, &bearings[index]),
                options,
                context,
            );
            own.shared = sizing.is_shared;
            let flags = Flags { emitter: own, driven_rows: driving.rows, ..Flags::default() };
            Ok(PoolPlan { schedule, flags, driving, sizing })
        };
        let plans: Vec<_> = (0..scene.emitters.len()).map(plan).collect::<Result<_>>()?;
        let grid = GridShape::of(&scene, context, options.memory_limit)?;
        let neighbours =
            scene.coupled(Coupling::Neighbours).map(|index| plans[index].sizing.slots());
        let crowd_bytes = crowd::bytes(context, neighbours.sum())?;
        Ok(Self { scene, featured: probes.into_iter().next(), bearings, plans, grid, crowd_bytes })
    }

    /// Those of one instance.
    pub fn bytes(&self) -> u64 {
        let pools: u64 = self.plans.iter().map(|plan| plan.sizing.bytes()).sum();
        pools + self.grid.map_or(0, GridShape::bytes) + self.crowd_bytes
    }
}

fn check(context: &Context, scene: &Scene, index: usize, options: Options) -> Result<()> {
    if let Some(reason) = scene.lack_of_closed_form(index).filter(|_| !options.has_state()) {
        let problem = format!("{} has no closed form, because {reason}", scene.label(index));
        return Err(InputError::new(problem, "use compute mode").into());
    }
    let (emitter, what) = (&scene.emitters[index], format!("the sprite of {}", scene.label(index)));
    let mut sprites = std::iter::once(&emitter.sprite).chain(&emitter.normal_map);
    sprites.try_for_each(|sprite| gpu::sprites::check_size(sprite, &what, &context.limits))
}
