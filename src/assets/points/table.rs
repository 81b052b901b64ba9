//! The values of a points file, whatever its format.

use glam::DVec3;

use super::colors::{self, Scale};
use super::columns::{COLUMNS, Column, FIRST_TIME, RED, is_color, is_position};
use crate::bounds::FAR;
use crate::error::InputError;
use crate::time::{nanos, seconds};

/// A column that the file lacks is empty.
#[derive(Default)]
pub struct Table {
    values: [Vec<f32>; FIRST_TIME],
    /// What is to be added to each coordinate, up to the last row that needs anything.
    fine: [Vec<f32>; 3],
    times: [Vec<f64>; COLUMNS.len() - FIRST_TIME],
    scale: Scale,
    is_gaussian: bool,
    /// The file's own names, and what each was read as.
    pub headings: Vec<(String, Option<&'static str>)>,
}

/// By their values alone, holes too.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&f32, &f32)| a == b || a.is_nan() && b.is_nan();
        let mut pairs = self.values.iter().zip(&other.values);
        (&self.times, &self.fine) == (&other.times, &other.fine)
            && pairs.all(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(is_same))
    }
}

impl Table {
    /// For a file whose `names` fill `columns`.
    pub fn new(names: &[&str], columns: &[Option<usize>]) -> Self {
        let meanings = columns.iter().map(|column| column.map(|column| COLUMNS[column].0));
        Self {
            scale: Scale::new((RED..RED + 3).all(|channel| columns.contains(&Some(channel)))),
            is_gaussian: super::names::is_gaussian(names),
            headings: names.iter().map(|&name| name.into()).zip(meanings).collect(),
            ..Self::default()
        }
    }

    pub fn of_places(places: &[glam::Vec3]) -> Self {
        let mut table = Self::default();
        (0..3).for_each(|axis| table.values[axis] = places.iter().map(|own| own[axis]).collect());
        table
    }

    pub fn rows(&self) -> usize {
        self.values[Column::Position as usize].len()
    }

    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        match column.checked_sub(FIRST_TIME) {
            Some(time) => self.times[time].get(row).copied(),
            None => {
                let fine = self.fine.get(column).and_then(|fine| fine.get(row));
                let value = f64::from(*self.values[column].get(row)?);
                Some(fine.map_or(value, |&fine| value + f64::from(fine)))
            }
        }
    }

    /// The box of the points, if any has more digits than an f32.
    pub fn bounds_if_fine(&self) -> Option<[DVec3; 2]> {
        let end = |pick: fn(f32, f32) -> f32| {
            DVec3::from_array(std::array::from_fn(|axis| {
                self.values[axis].iter().copied().fold(f32::NAN, pick).into()
            }))
        };
        self.fine.iter().any(|fine| !fine.is_empty()).then(|| [end(f32::min), end(f32::max)])
    }

    pub fn push(&mut self, column: usize, mut number: f64) -> Result<(), InputError> {
        let (name, bounds) = COLUMNS[column];
        if self.is_gaussian && is_color(column) {
            number = colors::of_gaussian(column - RED, number);
        }
        match number as f32 {
            _ if is_position(column) && number.is_nan() => Ok(()),
            _ if is_color(column) && (0.0..=255.0).contains(&number) => {
                self.scale.learn(name, column - RED, number)
            }
            // An f32 is quoted with the digits that the file has.
            short if f64::from(short) == number => bounds.check(name, short),
            _ => bounds.check(name, number),
        }?;
        match column.checked_sub(FIRST_TIME) {
            Some(time) => self.times[time].push(number),
            None => self.values[column].push(number as f32),
        }
        let short = number as f32;
        if is_position(column) && short.abs() >= FAR && f64::from(short) != number {
            self.fine[column].resize(self.values[column].len() - 1, 0.0);
            self.fine[column].push((number - f64::from(short)) as f32);
        }
        Ok(())
    }

    /// Takes each age from its life, brings colours to one scale, and makes a row that lacks one
    /// coordinate lack all.
    pub fn finish(mut self) -> Result<Self, InputError> {
        if self.rows() == 0 {
            let cure = "write a header such as `x,y,z`, then a row for each particle";
            return Err(InputError::new("the file has no particles", cure));
        }
        for channel in (0..4).filter(|&channel| self.scale.is_bytes(channel)) {
            self.values[RED + channel].iter_mut().for_each(|value| *value /= 255.0);
        }
        let [xs, ys, zs, ..] = &mut self.values;
        for ((x, y), z) in xs.iter_mut().zip(ys).zip(zs) {
            if (*x + *y + *z).is_nan() {
                [*x, *y, *z] = [f32::NAN; 3];
            }
        }
        let [_, lives, ages] = &mut self.times;
        for (life, age) in lives.iter_mut().zip(std::mem::take(ages)) {
            // An exported particle is alive, even if its age rounds to its life.
            let is_alive = *life > 0.0 && age <= *life;
            *life = if is_alive { seconds((nanos(*life) - nanos(age)).max(1)) } else { 0.0 };
        }
        self.values.iter_mut().chain(&mut self.fine).for_each(Vec::shrink_to_fit);
        self.times.iter_mut().for_each(Vec::shrink_to_fit);
        Ok(self)
    }
}
