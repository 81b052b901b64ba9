//! Chooses the instants at which a scene is compared.

use std::ops::Range;

use super::settings::Settings;
use super::trace::{Line, Nudge};
use crate::schedule::{Schedule, Ticks};
use crate::simulation::Simulation;
use crate::time::Time;

/// No emitter is played for more ticks than this, or a life of years would never finish.
const MOST_TICKS: i64 = 36_000;
/// The same in a scene whose particles act on each other, where each takes many substeps.
const MOST_COUPLED_TICKS: i64 = 60;

pub struct Plan {
    pub stops: Vec<Stop>,
    pub cut_short: bool,
}

/// An instant at which to compare. The way there is a seek to `play_from`, then frames.
pub struct Stop {
    pub play_from: Time,
    pub time: Time,
}

pub fn plan(simulation: &Simulation, settings: Settings) -> Plan {
    let ticks = Ticks { rate: simulation.scene().tick_rate };
    let from = settings.from.nanos();
    let pools = simulation
        .scene()
        .unmuted()
        .map(|index| &simulation.pools[index])
        .filter(|pool| pool.ancestry.children_per_root > 0);
    let mut cut_short = false;
    // Each with the schedules whose births it is to look at.
    let mut windows: Vec<(Range<i64>, Vec<&Schedule>)> = pools
        .clone()
        .filter_map(|pool| {
            Some((two_lives(&pool.schedule, pool.ancestry.afterlife, from)?, vec![&pool.schedule]))
        })
        .collect();
    let most_ticks = if simulation.scene().is_coupled() { MOST_COUPLED_TICKS } else { MOST_TICKS };
    for (window, _) in &mut windows {
        let limit = (window.start + ticks.instant(most_ticks)).min(Time::MAX.nanos());
        cut_short |= window.end > limit;
        window.end = window.end.min(limit);
    }
    if settings.to.is_some() || windows.is_empty() {
        cut_short = false;
        let window = from..settings.to.map_or(from, Time::nanos).max(from);
        windows = vec![(window, pools.map(|pool| &pool.schedule).collect())];
    }

    let each = (settings.instants.get() as usize)
        .div_ceil(windows.len())
        .max(settings.instants.get().min(8) as usize);
    let mut instants: Vec<i64> = windows
        .iter()
        .flat_map(|(window, schedules)| spread(window, each, ticks, schedules))
        .collect();
    let windows: Vec<Range<i64>> = windows.into_iter().map(|(window, _)| window).collect();
    let is_played = |instant: i64| windows.iter().any(|window| window.contains(&instant));
    let is_traced = |own: usize| simulation.pools[own].ancestry.coupling.is_none();
    let children = simulation
        .scene()
        .unmuted()
        .filter(|&own| simulation.pools[own].first != own && is_traced(own));
    instants.extend(children.filter_map(|child| mid_life(simulation, child, from, is_played)));
    if each == 1 && settings.to.is_none() {
        // A window may end on the last death, which alone would show nothing.
        instants = vec![simulation.scene().peak().picture_time.nanos().max(from)];
    }
    instants.sort_unstable();
    instants.dedup();

    let mut previous = i64::MIN;
    let stop = |time: i64| {
        let starts = windows.iter().filter(|window| (window.start..=window.end).contains(&time));
        let play_from = starts.map(|window| window.start).min().unwrap_or(time).max(previous);
        previous = time;
        Stop { play_from: Time::from_nanos(play_from), time: Time::from_nanos(time) }
    };
    Plan { stops: instants.into_iter().map(stop).collect(), cut_short }
}

/// The interval from `from` on in which an emitter has used all its slots and then used them again.
fn two_lives(schedule: &Schedule, afterlife: i64, from: i64) -> Option<Range<i64>> {
    let spawn_indices = schedule.first_alive(from - afterlife)..schedule.born_by(Time::MAX.nanos());
    if spawn_indices.is_empty() {
        return None;
    }
    let start = schedule.instant(spawn_indices.start).max(from);
    let length = match schedule.pattern() {
        Some(pattern) => {
            (pattern.longest_life + afterlife)
                .max(pattern.period().unwrap_or(0.0) as i64)
                .max(pattern.ramp.as_ref().map_or(0, |ramp| (ramp.span()[1] - start) / 2))
                .saturating_mul(9)
                / 4
        }
        None => i64::MAX,
    };
    Some(start..start.saturating_add(length).min(schedule.last_death(spawn_indices) + afterlife))
}

/// An instant in the life of one of a child emitter's first particles from `from` on. Those of a
/// short life could all fall between the other instants.
fn mid_life(
    simulation: &Simulation,
    child: usize,
    from: i64,
    is_played: impl Fn(i64) -> bool,
) -> Option<i64> {
    const TRIES: usize = 32;
    let (pool, line) = (&simulation.pools[child], Line::new(simulation, child));
    let ancestors = pool.schedule.first_alive(from - pool.ancestry.afterlife)
        ..pool.schedule.born_by(Time::MAX.nanos());
    let recent = pool.schedule.born_by(from - 1).max(ancestors.start)..ancestors.end;
    let tries = ancestors.take(TRIES / 4).chain(recent).take(TRIES);
    let mut births = tries.filter_map(|first| {
        line.birth(first * pool.ancestry.children_per_root, Time::MAX.nanos(), Nudge::NONE)
            .0
            .ok()?
    });
    births.find_map(|birth| {
        Some(birth.instant + birth.life / 2).filter(|&instant| birth.life > 0 && is_played(instant))
    })
}

/// An instant near `now`, and within `window`, at which a particle is well into its life. With
/// short bursts, there is mostly none alive.
fn within_a_life(schedule: &Schedule, window: &Range<i64>, now: i64, share: f64) -> Option<i64> {
    let (born, all) = (schedule.born_by(now), schedule.born_by(window.end));
    let oldest = Some(schedule.first_alive(now)).filter(|&oldest| oldest < born);
    let life_of = |spawn_index: u64| {
        schedule.instant(spawn_index)..schedule.last_death(spawn_index..spawn_index + 1)
    };
    if oldest.map(life_of).is_some_and(|life| now - life.start > (life.end - life.start) / 8) {
        return Some(now);
    }
    let lives = [born.checked_sub(1), Some(born).filter(|&next| next < all)]
        .into_iter()
        .flatten()
        .map(life_of);
    let mut instants =
        lives.map(|life| life.start + (share * (life.end - life.start) as f64) as i64);
    instants.find(|instant| window.contains(instant))
}

/// Instants across `window` that take turns to fall inside a life, on a tick, on a birth and on a
/// death, where rounding the wrong way would show.
fn spread(window: &Range<i64>, count: usize, ticks: Ticks, schedules: &[&Schedule]) -> Vec<i64> {
    let interval = (window.end - window.start) / count as i64;
    let early = window.start + ticks.instant(22) / 5;
    let instant = |index: usize| {
        let even = window.end - interval * (count - 1 - index) as i64;
        let Some(schedule) = schedules.get(index / 4 % schedules.len().max(1)) else { return even };
        let special = match index % 4 {
            // Drag wipes out what a wrong step has done, so one instant comes a few ticks in.
            0 if index == 0
                && count > 2
                && schedule.first_alive(early) < schedule.born_by(early) =>
            {
                return early.min(even);
            }
            0 if index + 1 < count => {
                let share = [0.45, 0.85, 0.2][index / 4 % 3];
                return within_a_life(schedule, window, even, share).unwrap_or(even);
            }
            1 => Some(ticks.instant(ticks.last_by(even))),
            2 => schedule
                .born_by(even)
                .checked_sub(1)
                .map(|spawn_index| schedule.instant(spawn_index)),
            3 => schedule
                .first_alive(even)
                .checked_sub(1)
                .map(|spawn_index| schedule.last_death(spawn_index..spawn_index + 1)),
            _ => None,
        };
        // The last instant stays, so that the whole window is played.
        special.filter(|&special| special > even - interval && index + 1 < count).unwrap_or(even)
    };
    (0..count).map(instant).collect()
}
