//! The rounds that take every family of every instance toward its target.

use super::Simulation;
use super::family::Family;
use super::pool::Pool;
use super::reports::Listener;
use super::state::InstanceState;
use crate::error::Result;
use crate::scene::Scene;
use crate::schedule::Ticks;

/// The slot-ticks after which one call stops planning: milliseconds on any GPU, far from a
/// driver's watchdog. There is always one round, so that a frame is never split.
const WORK_PER_CALL: u64 = 1 << 27;
/// What a round costs however small it is, and what it costs the CPU for each source, in slot-ticks.
const ROUND_COST: u64 = 1 << 20;
const SOURCE_COST: u64 = 1 << 10;
/// Where a round is a single step, an advance still takes those of a frame at this rate, and a seek those of a tick.
const SLOWEST_FRAME_RATE: u32 = 20;

fn family<'a>(
    scene: &Scene,
    (instances, instance): (&'a mut [InstanceState], usize),
    members: &'a [usize],
    pools: &'a mut [Pool],
) -> Family<'a> {
    let (world, sources) = instances[instance].parts(scene, instance as u32 + 1);
    Family { members, sources, pools, world }
}

impl Simulation {
    /// Unless the way `is_played`, it leaves checkpoints.
    pub(super) fn record_rounds(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        is_played: bool,
    ) -> Result<()> {
        let Self {
            scene,
            families,
            pools,
            memory,
            instances,
            recorder,
            surroundings,
            checkpoints,
            ..
        } = self;
        checkpoints
            .forget_all_but(|own| instances.iter().any(|state| state.revision() == Some(own)));
        let (mut travelling, mut restored, mut fewest_rounds) = (Vec::new(), Vec::new(), 1);
        for instance in 0..instances.len() {
            for members in families.iter() {
                let revision = instances[instance].revision();
                let mut own = family(scene, (instances, instance), members, pools);
                own.set_out();
                if own.has_arrived() {
                    continue;
                }
                travelling.push((instance, members));
                if own.coupling().is_some() {
                    let frame_rate = if is_played { SLOWEST_FRAME_RATE } else { scene.tick_rate };
                    fewest_rounds = fewest_rounds.max(own.steps().rate.div_ceil(frame_rate));
                }
                if let Some(number) = revision.and_then(|revision| checkpoints.find(revision, &own))
                {
                    own.each(|source, pool| source.vacate(pool));
                    restored.push((instance, members, number));
                }
            }
        }
        // The chunks that were given up are free for the first round's births.
        let mut outcome = recorder.record(encoder, (pools, memory), surroundings);
        let mut shortage = Ok(());
        for (instance, members, number) in restored {
            let mut own = family(scene, (instances, instance), members, pools);
            shortage = shortage.and(checkpoints.restore(number, &mut own, (encoder, memory)));
        }

        let has_any = travelling
            .iter()
            .any(|(_, members)| members.iter().any(|&index| pools[index].kernels.reports()));
        let mut extrapolated = travelling.clone();
        extrapolated.retain(|(_, members)| {
            members.iter().any(|&index| pools[index].kernels.extrapolates())
        });
        let mut budget = WORK_PER_CALL;
        while (budget > 0 || fewest_rounds > 0) && !travelling.is_empty() && outcome.is_ok() {
            let (share, mut cost, mut coupled) =
                (budget / travelling.len() as u64, ROUND_COST, Vec::new());
            travelling.retain(|&(instance, members)| {
                let revision = instances[instance].revision().filter(|_| !is_played);
                let mut own = family(scene, (instances, instance), members, pools);
                match own.plan_interval(scene, share, memory) {
                    Ok(spent) => cost += spent + SOURCE_COST * members.len() as u64,
                    Err(error) => shortage = Err(error),
                }
                coupled.extend(
                    own.coupling().and(revision).map(|revision| (instance, members, revision)),
                );
                !own.has_arrived()
            });
            outcome = recorder.record(encoder, (pools, memory), surroundings);
            for (instance, members, revision) in coupled.into_iter().filter(|_| outcome.is_ok()) {
                checkpoints.take(
                    revision,
                    &family(scene, (instances, instance), members, pools),
                    (encoder, memory),
                );
            }
            (budget, fewest_rounds) =
                (budget.saturating_sub(cost), fewest_rounds.saturating_sub(1));
        }
        for (instance, members) in extrapolated {
            family(scene, (instances, instance), members, pools).extrapolate();
        }
        outcome = outcome.and(recorder.record(encoder, (pools, memory), surroundings));
        for state in instances.iter_mut() {
            state.sight = state.find_sight(scene, pools, surroundings);
        }
        let has_arrived = travelling.is_empty();
        outcome.and(self.post_reports(encoder, [has_any, has_arrived])).and(shortage)
    }

    fn post_reports(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        [has_any, has_arrived]: [bool; 2],
    ) -> Result<()> {
        let Some(reports) = &mut self.reports else { return Ok(()) };
        reports.collect();
        let ticks = Ticks { rate: self.scene.tick_rate };
        let listener = |state: &InstanceState| Listener {
            id: state.id,
            replays: state.replays,
            clock: state.clock,
            // How far each gets in one call of several depends on the others.
            complete: if has_arrived { ticks.instant(ticks.last_by(state.now)) } else { i64::MIN },
        };
        reports.post(
            (&self.device, encoder),
            self.instances.iter().map(listener).collect(),
            has_any,
        )
    }
}
