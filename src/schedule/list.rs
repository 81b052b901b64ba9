//! Explicit births, in paint order.

use std::sync::Arc;

use super::{Birth, Draws, Drops};
use crate::scene::{Emitter, Points};
use crate::time::nanos;

#[derive(Debug, Clone)]
pub(crate) struct List {
    /// The births that are not dropped, by serial.
    pub births: Arc<[Birth]>,
    /// For each serial, the instant by which it and all before it are dead.
    all_dead: Arc<[i64]>,
    dropped: Arc<[i64]>,
}

impl List {
    pub fn of_points(emitter: &Emitter, points: &Points, draws: &Draws<'_>) -> Self {
        let stop = emitter.stop.map_or(i64::MAX, nanos);
        let mut rows: Vec<Birth> = (0..points.rows()).map(|row| draws.point(points, row)).collect();
        rows.retain(|row| row.instant < stop);
        rows.sort_by_key(|row| row.instant);

        let longest_life = rows.iter().map(|row| row.life).max().unwrap_or(0);
        let born_by = |now| rows.partition_point(|row| row.instant <= now);
        let in_a_life = |row: &Birth| born_by(row.instant) - born_by(row.instant - longest_life);
        let window = emitter.capacity.and_then(|_| rows.iter().map(in_a_life).max());
        let drops = Drops::new(window.unwrap_or(0) as u64, emitter.capacity);

        let (mut births, mut dropped) = (Vec::new(), Vec::new());
        for row in rows {
            if row.id % drops.window < drops.kept {
                births.push(row);
            } else {
                dropped.push(row.instant);
            }
        }
        Self { dropped: dropped.into(), ..Self::new(births) }
    }

    pub fn new(births: Vec<Birth>) -> Self {
        let all_dead = births.iter().scan(i64::MIN, |latest, birth| {
            *latest = birth.death().max(*latest);
            Some(*latest)
        });
        Self { all_dead: all_dead.collect(), births: births.into(), dropped: Arc::default() }
    }

    pub fn born_by(&self, now: i64) -> u64 {
        self.births.partition_point(|birth| birth.instant <= now) as u64
    }

    pub fn dropped_by(&self, now: i64) -> u64 {
        self.dropped.partition_point(|&instant| instant <= now) as u64
    }

    pub fn first_alive(&self, now: i64) -> u64 {
        self.all_dead.partition_point(|&death| death <= now) as u64
    }

    /// The longest range of serials that can be alive, or dead for less than `margin`.
    pub fn most_serials(&self, margin: i64) -> u64 {
        let range = |(serial, birth): (u64, &Birth)| {
            (serial + 1).saturating_sub(self.first_alive(birth.instant - margin))
        };
        (0..).zip(self.births.iter()).map(range).max().unwrap_or(0)
    }
}
