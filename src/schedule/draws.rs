//! Birth values on the CPU: for rows of a points file, and as the input of the f64 reference.
//!
//! This is the twin of `shaders/shared/random.wgsl` and `birth.wgsl`. A draw is built from
//! operations that every GPU rounds alike, so both give the same bits.

use glam::{UVec4, Vec3, Vec4};

use super::Pattern;
use crate::scene::{Column, Emitter, FadeUnit, Per, Points, Scene, Varied};
use crate::time::{nanos, seconds};

/// What a particle starts with.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Birth {
    pub id: u64,
    pub instant: i64,
    pub life: i64,
    pub position: Vec3,
    pub velocity: Vec3,
    pub force: Vec3,
    pub size: f32,
    /// In seconds.
    pub fade: f32,
    pub color: Vec4,
}

impl Birth {
    pub fn death(&self) -> i64 {
        self.instant + self.life
    }
}

/// The values that can be drawn. The numbers key the hash, so they never change.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Attribute {
    Position = 0,
    Offset = 1,
    Velocity = 2,
    Force = 3,
    Color = 4,
    Size = 5,
    Fade = 6,
    Speed = 7,
    Life = 8,
}

/// A range as up to 2²⁴ evenly spaced values. `step` is a power of two, so a draw rounds only in
/// its last addition, whether or not the GPU fuses the multiplication into it.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Lattice {
    pub min: Vec4,
    pub steps: Vec4,
    pub step: Vec4,
}

impl Lattice {
    fn new(range: Varied<Vec4>) -> Self {
        let width = range.max.as_dvec4() - range.min.as_dvec4();
        let step = width.map(|width| 2_f64.powi(width.max(1e-30).log2().ceil() as i32 - 24));
        Self { min: range.min, steps: (width / step).floor().as_vec4(), step: step.as_vec4() }
    }

    fn pick(&self, bits: UVec4) -> Vec4 {
        let share = (bits >> 8_u32).as_vec4() / 16_777_216.0;
        self.min + (share * self.steps).floor() * self.step
    }
}

/// One emitter's random values.
pub(crate) struct Draws<'a> {
    emitter: &'a Emitter,
    key: [u32; 2],
    /// By attribute, but for the life, which is drawn in whole nanoseconds.
    pub lattices: [Lattice; Attribute::Life as usize],
    pub shortest_life: i64,
    pub life_range: u64,
    /// A bit for each attribute that is not constant, and for each that is drawn once a burst.
    pub varied: u32,
    pub per_burst: u32,
}

/// The numbers that a particle's draws are keyed by.
#[derive(Clone, Copy)]
struct Identity {
    particle: u64,
    burst: u64,
}

impl<'a> Draws<'a> {
    pub fn new(scene: &'a Scene, index: usize, seed: Seed) -> Self {
        let emitter = &scene.emitters[index];
        let vector = |range: Varied<Vec3>| range.map(|value| value.extend(0.0));
        let scalar = |range: Varied<f32>| range.map(|value| Vec4::X * value);
        let ranges = [
            vector(emitter.position),
            vector(emitter.offset),
            vector(emitter.velocity),
            vector(emitter.force),
            emitter.color,
            scalar(emitter.size),
            scalar(emitter.fade),
            scalar(emitter.speed.unwrap_or(0.0.into())),
        ];
        let life = emitter.life.map(nanos);
        let kinds = ranges.iter().map(|range| (range.min != range.max, range.per));
        let (mut varied, mut per_burst) = (0, 0);
        for (bit, (varies, per)) in kinds.chain([(life.min != life.max, life.per)]).enumerate() {
            varied |= u32::from(varies) << bit;
            per_burst |= u32::from(varies && per == Per::Burst) << bit;
        }
        Self {
            emitter,
            key: seed.key(scene, index),
            lattices: ranges.map(Lattice::new),
            shortest_life: life.min,
            life_range: (life.max - life.min) as u64,
            varied,
            per_burst,
        }
    }

    /// The birth of a pattern's `serial`.
    pub fn scheduled(&self, pattern: &Pattern, serial: u64) -> Birth {
        let id = pattern.id(serial);
        let burst = id / pattern.count;
        let particle = if self.emitter.replay { id % pattern.count } else { id };
        self.birth(id, pattern.burst_instant(burst), Identity { particle, burst }, |_, _| None)
    }

    /// The birth of a row of `points`. A missing column takes the emitter's value.
    pub fn point(&self, points: &Points, row: usize) -> Birth {
        let cell = |column, component| points.get(row, column, component);
        let instant = nanos(cell(Column::Birth, 0).unwrap_or(self.emitter.start));
        self.birth(row as u64, instant, Identity { particle: row as u64, burst: 0 }, cell)
    }

    fn birth(
        &self,
        id: u64,
        instant: i64,
        who: Identity,
        cell: impl Fn(Column, usize) -> Option<f64>,
    ) -> Birth {
        let value = |attribute, column, components: usize| {
            let mut value = self.draw(attribute, who);
            for component in 0..components {
                value[component] =
                    cell(column, component).map_or(value[component], |cell| cell as f32);
            }
            value
        };
        let life = cell(Column::Life, 0).map_or_else(|| self.life(who), nanos);
        let mut velocity = value(Attribute::Velocity, Column::Velocity, 3).truncate();
        if self.emitter.speed.is_some() {
            let speed = f64::from(self.draw(Attribute::Speed, who).x);
            velocity = (velocity.as_dvec3().normalize_or_zero() * speed).as_vec3();
        }
        let fade_unit = match self.emitter.fade_unit {
            FadeUnit::Seconds => 1.0,
            FadeUnit::Life => seconds(life) as f32,
        };
        Birth {
            id,
            instant,
            life,
            position: (value(Attribute::Position, Column::Position, 3)
                + self.draw(Attribute::Offset, who))
            .truncate(),
            velocity,
            force: value(Attribute::Force, Column::Force, 3).truncate()
                + self.emitter.force_from_velocity * velocity,
            size: value(Attribute::Size, Column::Size, 1).x,
            fade: value(Attribute::Fade, Column::Fade, 1).x * fade_unit,
            color: value(Attribute::Color, Column::Color, 4),
        }
    }

    /// Four random words, or zeros for an attribute that is constant.
    fn bits(&self, attribute: Attribute, who: Identity) -> UVec4 {
        let attribute = attribute as u32;
        if self.varied >> attribute & 1 == 0 {
            return UVec4::ZERO;
        }
        let per_burst = self.per_burst >> attribute & 1;
        let number = if per_burst == 1 { who.burst } else { who.particle };
        let [low, high] = self.key;
        hash(UVec4::new(
            number as u32,
            (number >> 32) as u32 ^ high,
            low,
            2 * attribute + per_burst,
        ))
    }

    fn draw(&self, attribute: Attribute, who: Identity) -> Vec4 {
        self.lattices[attribute as usize].pick(self.bits(attribute, who))
    }

    fn life(&self, who: Identity) -> i64 {
        let share = u128::from(self.bits(Attribute::Life, who).x);
        self.shortest_life + ((share * u128::from(self.life_range)) >> 32) as i64
    }
}

/// What selects an instance's random values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seed {
    pub seed: u64,
    /// Tells apart the instances that have no seed of their own.
    pub instance: u32,
}

impl Seed {
    pub fn of(seed: u64) -> Self {
        Self { seed, instance: 0 }
    }

    /// Folds this and an emitter's name into 64 bits. Unnamed emitters are told apart by their order.
    pub fn key(self, scene: &Scene, index: usize) -> [u32; 2] {
        let name = &scene.emitters[index].name;
        let nth = scene.emitters[..index].iter().filter(|other| other.name == *name).count();
        let Self { seed, instance } = self;
        let start = hash(UVec4::new(seed as u32, (seed >> 32) as u32, nth as u32, instance));
        let state =
            name.bytes().fold(start, |state, byte| hash(state ^ UVec4::new(byte.into(), 0, 0, 0)));
        [state.x, state.y]
    }
}

/// The pcg4d hash of Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
fn hash(input: UVec4) -> UVec4 {
    let stir = |mut words: UVec4| {
        for (target, left, right) in [(0, 1, 3), (1, 2, 0), (2, 0, 1), (3, 1, 2)] {
            words[target] = words[target].wrapping_add(words[left].wrapping_mul(words[right]));
        }
        words
    };
    let stirred = stir(input.map(|word| word.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    stir(stirred ^ (stirred >> 16_u32))
}
