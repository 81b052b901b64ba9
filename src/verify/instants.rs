//! Chooses the instants at which a scene is compared.

use std::ops::Range;

use super::Settings;
use crate::schedule::{Schedule, Ticks};
use crate::simulation::Simulation;
use crate::time::Time;

/// No emitter is played for more ticks than this, or a life of years would never finish.
const MOST_TICKS: i64 = 36_000;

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
    let schedules: Vec<&Schedule> = simulation.pools.iter().map(|pool| &pool.schedule).collect();
    let mut cut_short = false;
    let mut windows: Vec<Range<i64>> = simulation
        .pools
        .iter()
        .filter(|pool| pool.kin.brood > 0)
        .filter_map(|pool| two_lives(&pool.schedule, pool.kin.afterlife, from))
        .collect();
    for window in &mut windows {
        let limit = (window.start + ticks.instant(MOST_TICKS)).min(Time::MAX.nanos());
        cut_short |= window.end > limit;
        window.end = window.end.min(limit);
    }
    if settings.to.is_some() || windows.is_empty() {
        cut_short = false;
        windows.clear();
        windows.push(from..settings.to.map_or(from, Time::nanos).max(from));
    }

    let each = (settings.instants.get() as usize)
        .div_ceil(windows.len())
        .max(settings.instants.get().min(8) as usize);
    let mut instants: Vec<i64> =
        windows.iter().flat_map(|window| spread(window, each, ticks, &schedules)).collect();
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

/// The stretch from `from` on in which an emitter has used all its slots and then used them again.
fn two_lives(schedule: &Schedule, afterlife: i64, from: i64) -> Option<Range<i64>> {
    let serials = schedule.first_alive(from - afterlife)..schedule.born_by(Time::MAX.nanos());
    if serials.is_empty() {
        return None;
    }
    let start = schedule.instant(serials.start).max(from);
    let length = match schedule.pattern() {
        Some(pattern) => {
            (pattern.longest_life + afterlife)
                .max(pattern.period().unwrap_or(0.0) as i64)
                .saturating_mul(9)
                / 4
        }
        None => i64::MAX,
    };
    Some(start..start.saturating_add(length).min(schedule.last_death(serials) + afterlife))
}

/// Instants across `window` that take turns to fall between ticks, on a tick, on a birth and on a
/// death, where rounding the wrong way would show.
fn spread(window: &Range<i64>, count: usize, ticks: Ticks, schedules: &[&Schedule]) -> Vec<i64> {
    let interval = (window.end - window.start) / count as i64;
    let instant = |index: usize| {
        let even = window.end - interval * (count - 1 - index) as i64;
        let schedule = schedules[index / 4 % schedules.len()];
        let special = match index % 4 {
            1 => Some(ticks.instant(ticks.last_by(even))),
            2 => schedule.born_by(even).checked_sub(1).map(|serial| schedule.instant(serial)),
            3 => schedule
                .first_alive(even)
                .checked_sub(1)
                .map(|serial| schedule.last_death(serial..serial + 1)),
            _ => None,
        };
        // The last instant stays, so that the whole window is played.
        special.filter(|&special| special > even - interval && index + 1 < count).unwrap_or(even)
    };
    (0..count).map(instant).collect()
}
