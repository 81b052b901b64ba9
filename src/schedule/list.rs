//! Explicit births, in paint order. Those of a points file are drawn from its rows whenever they
//! are asked for, since a [`Birth`] is ten times the size of a row.

use std::ops::Range;
use std::sync::Arc;

use super::drops::Drops;
use super::instants::Instants;
use super::{Birth, Distributions};
use crate::assets::Column;
use crate::scene::{Emitter, Points};
use crate::time::nanos;

#[derive(Clone)]
pub(crate) struct List(Arc<Listed>);

struct Listed {
    values: Values,
    /// By spawn index: its instant, and that by which it and all before it are dead.
    born: Instants,
    all_dead: Instants,
    dropped: Instants,
}

enum Values {
    Added(Vec<Birth>),
    /// `rows` has the row of each spawn index, unless that is the spawn index.
    Drawn {
        points: Points,
        distributions: Box<Distributions>,
        rows: Option<Vec<u32>>,
    },
}

impl Values {
    fn life(&self, spawn_index: u64) -> i64 {
        match self {
            Self::Added(births) => births[spawn_index as usize].life,
            Self::Drawn { points, distributions, rows } => {
                distributions.life_of_point(points, row(rows.as_deref(), spawn_index))
            }
        }
    }
}

fn row(rows: Option<&[u32]>, spawn_index: u64) -> usize {
    rows.map_or(spawn_index as usize, |rows| rows[spawn_index as usize] as usize)
}

impl List {
    pub fn of_points(emitter: &Emitter, points: &Points, distributions: Distributions) -> Self {
        let instant = |&row: &u32| distributions.instant_of_point(points, row as usize);
        let mut rows: Vec<u32> = (0..points.rows() as u32).collect();
        if points.has(Column::Birth) {
            rows.sort_by_cached_key(instant);
        }
        let stop = emitter.stop.map_or(i64::MAX, nanos);
        rows.truncate(rows.partition_point(|row| instant(row) < stop));
        let mut born: Instants = rows.iter().map(instant).collect();

        let mut dropped = Instants::default();
        if emitter.capacity.is_some() {
            let lives = rows.iter().map(|&row| distributions.life_of_point(points, row as usize));
            let longest_life = lives.max().unwrap_or(0);
            let in_a_life = born.steps().map(|(now, count)| count - born.by(now - longest_life));
            let drops = Drops::new(in_a_life.max().unwrap_or(0), emitter.capacity);
            let is_dropped = |row: &mut u32| u64::from(*row) % drops.window >= drops.kept;
            dropped = rows.extract_if(.., is_dropped).map(|row| instant(&row)).collect();
            born = rows.iter().map(instant).collect();
        }
        let is_in_order = (0..).zip(&rows).all(|(spawn_index, &row)| spawn_index == row);
        let (points, distributions) = (points.clone(), Box::new(distributions));
        let values = Values::Drawn { points, distributions, rows: (!is_in_order).then_some(rows) };
        Self::of(values, born, dropped)
    }

    pub fn new(births: Vec<Birth>) -> Self {
        let born = births.iter().map(|birth| birth.instant).collect();
        Self::of(Values::Added(births), born, Instants::default())
    }

    fn of(values: Values, born: Instants, dropped: Instants) -> Self {
        let all_dead = (0..born.count()).scan(i64::MIN, |latest, spawn_index| {
            *latest = (born.get(spawn_index) + values.life(spawn_index)).max(*latest);
            Some(*latest)
        });
        Self(Arc::new(Listed { all_dead: all_dead.collect(), values, born, dropped }))
    }

    pub fn spawn_indices(&self) -> Range<u64> {
        0..self.0.born.count()
    }

    pub fn birth(&self, spawn_index: u64) -> Birth {
        self.birth_by(None, spawn_index)
    }

    /// The same, with the values that a row lacks from `other` distributions.
    pub fn birth_by(&self, other: Option<&Distributions>, spawn_index: u64) -> Birth {
        match &self.0.values {
            Values::Added(births) => births[spawn_index as usize],
            Values::Drawn { points, distributions, rows } => {
                other.unwrap_or(distributions).point(points, row(rows.as_deref(), spawn_index))
            }
        }
    }

    /// The instants of its births.
    pub fn born(&self) -> &Instants {
        &self.0.born
    }

    pub fn death(&self, spawn_index: u64) -> i64 {
        self.0.born.get(spawn_index) + self.0.values.life(spawn_index)
    }

    /// The instant by which all of `spawn_indices`, which is not empty, are dead.
    pub fn last_death(&self, spawn_indices: Range<u64>) -> i64 {
        let with_older = self.0.all_dead.get(spawn_indices.end - 1);
        if self.first_alive(with_older - 1) >= spawn_indices.start {
            return with_older;
        }
        spawn_indices.map(|spawn_index| self.death(spawn_index)).fold(i64::MIN, i64::max)
    }

    pub fn dropped_by(&self, now: i64) -> u64 {
        self.0.dropped.by(now)
    }

    pub fn first_alive(&self, now: i64) -> u64 {
        self.0.all_dead.by(now)
    }

    /// The longest range of spawn indices that can be alive, or dead for less than `margin`.
    pub fn most_spawned(&self, margin: i64) -> u64 {
        let range = |(now, born): (i64, u64)| born.saturating_sub(self.first_alive(now - margin));
        self.0.born.steps().map(range).max().unwrap_or(0)
    }
}

impl std::fmt::Debug for List {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "List({} births)", self.0.born.count())
    }
}
