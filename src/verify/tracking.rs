//! Holds a sample of an emitter without a closed form against the f64 reference.

use std::collections::BTreeMap;

use super::look::{Gap, or_infinite};
use super::reference::{Expected, State};
use super::trace::{Line, Lost, Nudge};
use crate::error::Result;
use crate::inspect::Sampler;
use crate::simulation::Simulation;

/// For each emitter, over all instants: the particles to trace, and the ticks that this may take.
const SAMPLES: usize = 600;
const MOST_TICKS: u64 = 1 << 21;
/// A way that magnifies rounding more than this is chaotic, and proves nothing.
const MOST_MAGNIFIED: f64 = 300.0;
/// Spreads fractions evenly, however many are taken.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// How a sample of an emitter's particles compares with the f64 reference.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Tracking {
    /// Its index in the scene.
    pub emitter: usize,
    /// Whether a known force stood in for the scene's WGSL.
    pub has_stand_in: bool,
    /// The particles that were compared.
    pub compared: u64,
    /// Those of them that were out of bounds, or alive by one route alone.
    pub strayed: u64,
    /// Those left out, because rounding decides their way or the reference does not cover it.
    pub undecided: u64,
    /// The largest distance of any that was compared, in world units.
    pub position_error: f64,
    /// For each collider, how many that came near it were compared, and how many strayed.
    by_collider: BTreeMap<usize, [u64; 2]>,
    strayed_in_the_open: u64,
    ticks: u64,
    drawn: u32,
}

impl Tracking {
    pub(super) fn new(emitter: usize, has_stand_in: bool) -> Self {
        Self { emitter, has_stand_in, ..Self::default() }
    }

    /// Whether none strayed that stayed clear of the colliders, and few of those that came near each.
    /// There one in twenty may, or a lone one, by grazing an edge.
    pub fn passed(&self) -> bool {
        let is_rare = |&[compared, strayed]: &[u64; 2]| {
            20 * strayed <= compared || strayed == 1 && compared > 1
        };
        self.strayed_in_the_open == 0 && self.by_collider.values().all(is_rare)
    }

    fn next_fraction(&mut self) -> f64 {
        self.drawn += 1;
        (f64::from(self.drawn) * GOLDEN).fract()
    }

    /// Compares the share of the sample that falls to one of so many `instants`.
    pub(super) async fn compare(
        &mut self,
        simulation: &Simulation,
        sampler: &mut Sampler,
        instants: usize,
    ) -> Result<()> {
        let (pool, now) = (&simulation.pools[self.emitter], simulation.time().nanos());
        let ancestors =
            pool.schedule.first_alive(now - pool.ancestry.afterlife)..pool.schedule.born_by(now);
        let count = ancestors.end.saturating_sub(ancestors.start) * pool.ancestry.children_per_root;
        if count == 0 || self.ticks >= MOST_TICKS {
            return Ok(());
        }
        let spare = count.saturating_sub(sampler.batch);
        let first = ancestors.start * pool.ancestry.children_per_root
            + (self.next_fraction() * spare as f64) as u64;
        let found =
            sampler.read_spawned(simulation, self.emitter, first..first + count - spare).await?;
        let (alive, absent): (Vec<usize>, Vec<usize>) =
            (0..found.len()).partition(|&place| found[place].is_some());

        // The absent show whether a child is missing, or a particle has died too soon.
        let share = SAMPLES.div_ceil(instants);
        let mut places = Vec::new();
        for turn in 0..share {
            let all = if absent.is_empty() || turn % 3 < 2 && !alive.is_empty() {
                &alive
            } else {
                &absent
            };
            let place = all[(self.next_fraction() * all.len() as f64) as usize];
            if !places.contains(&place) {
                places.push(place);
            }
        }
        let (line, most_ticks) =
            (Line::new(simulation, self.emitter), self.ticks + MOST_TICKS / instants as u64);
        for place in places {
            self.judge(&line, first + place as u64, now, found[place].map(State::from));
            if self.ticks > most_ticks {
                break;
            }
        }
        Ok(())
    }

    fn judge(&mut self, line: &Line<'_>, spawn_index: u64, now: i64, found: Option<State>) {
        let (expected, walker) = line.trace(spawn_index, now, Nudge::NONE);
        let cost = walker.ticks + walker.work;
        self.ticks += cost;
        let nudged = || {
            self.ticks += cost * Nudge::ALL.len() as u64;
            Nudge::ALL.into_iter().map(|nudge| line.trace(spawn_index, now, nudge).0).collect()
        };
        let has_strayed = match expected {
            Ok(None) if found.is_none() => return,
            Ok(expected) => strays(found, expected, nudged),
            Err(Lost) => Err(Lost),
        };
        let Ok(has_strayed) = has_strayed else { return self.undecided += 1 };
        (self.compared, self.strayed) = (self.compared + 1, self.strayed + u64::from(has_strayed));
        self.strayed_in_the_open += u64::from(has_strayed && walker.neared.is_empty());
        for number in walker.neared {
            let [compared, strayed] = self.by_collider.entry(number).or_default();
            *compared += 1;
            *strayed += u64::from(has_strayed);
        }
        if let (Some(found), Ok(Some(expected))) = (found, expected) {
            self.position_error =
                self.position_error.max(or_infinite(found.position.distance(expected.position)));
        }
    }
}

/// Whether `found` is farther from `expected` than rounding explains. Only if the plain bound does
/// not, `nudged` is asked how much this particle's way magnifies it.
fn strays(
    found: Option<State>,
    expected: Option<Expected>,
    nudged: impl FnOnce() -> Result<Vec<Option<Expected>>, Lost>,
) -> Result<bool, Lost> {
    let is_within = |distance: f64, gap: Gap| {
        found.zip(expected).is_some_and(|(found, Expected { id, position, bound, look })| {
            let own = found.look.gap(look.look);
            found.id == id
                && bound.beyond_grain(found.position - position) <= bound.drift + 2.0 * distance
                && own.size <= look.tolerance.size + 2.0 * gap.size
                && own.color <= look.tolerance.color + 2.0 * gap.color
        })
    };
    if is_within(0.0, Gap::default()) {
        return Ok(false);
    }
    let (mut distance, mut gap) = (0.0_f64, Gap::default());
    for other in nudged()? {
        match (expected, other) {
            (Some(own), Some(other)) => {
                distance = distance.max(own.bound.beyond_grain(own.position - other.position));
                if distance > MOST_MAGNIFIED * own.bound.drift {
                    return Err(Lost);
                }
                gap = gap.max(own.look.look.gap(other.look.look));
            }
            (None, None) => {}
            _ => return Err(Lost),
        }
    }
    Ok(!is_within(distance, gap))
}
