//! Births that the host program asks for at run time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::{Vec3, Vec4};

use super::Birth;
use crate::error::InputError;
use crate::scene::check_particle;
use crate::time::nanos;

/// A particle to add with [`Simulation::add_particle`](crate::Simulation::add_particle).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Particle {
    position: Vec3,
    velocity: Vec3,
    force: Vec3,
    size: f32,
    life: f64,
    fade: f32,
    color: Vec4,
}

impl Particle {
    /// A white particle. `size` is in pixels at clip-space w = 1; it lives for `life` seconds and
    /// fades out over the last `fade` of them.
    pub fn new(
        position: Vec3,
        velocity: Vec3,
        force: Vec3,
        size: f32,
        life: f64,
        fade: f32,
    ) -> Self {
        Self { position, velocity, force, size, life, fade, color: Vec4::ONE }
    }

    /// The same particle in another colour: sRGB with straight alpha.
    #[must_use]
    pub fn with_color(self, color: Vec4) -> Self {
        Self { color, ..self }
    }

    fn check(&self) -> Result<(), InputError> {
        let scalars = [self.size.into(), self.life, self.fade.into()];
        check_particle([self.position, self.velocity, self.force], scalars, self.color)
    }
}

/// Holds a birth only until the GPU has it.
#[derive(Debug, Clone)]
pub(crate) struct HostBirths {
    waiting: Vec<Birth>,
    /// The number of serials that the GPU has, and the instant by which they are all dead.
    delivered: u64,
    all_dead: i64,
    capacity: Option<u64>,
    /// The deaths to come, kept only if there is a capacity to enforce.
    deaths: BinaryHeap<Reverse<i64>>,
    ids: u64,
}

impl HostBirths {
    pub fn new(capacity: Option<u64>) -> Self {
        let (waiting, deaths) = Default::default();
        Self { waiting, delivered: 0, all_dead: i64::MIN, capacity, deaths, ids: 0 }
    }

    /// Adds all of `particles` or, if one is invalid, none.
    pub fn add(&mut self, particles: &[Particle], now: i64) -> Result<(), InputError> {
        particles.iter().try_for_each(Particle::check)?;
        while self.deaths.peek().is_some_and(|death| death.0 <= now) {
            self.deaths.pop();
        }
        for &Particle { position, velocity, force, size, life, fade, color } in particles {
            let (id, life) = (self.ids, nanos(life));
            self.ids += 1;
            if let Some(capacity) = self.capacity {
                if self.deaths.len() as u64 >= capacity {
                    continue;
                }
                self.deaths.push(Reverse(now + life));
            }
            self.waiting.push(Birth {
                id,
                instant: now,
                life,
                position,
                velocity,
                force,
                size,
                fade,
                color,
            });
        }
        Ok(())
    }

    /// The most births that can be waiting once `more` are added.
    pub fn most_waiting_with(&self, more: u64) -> u64 {
        self.waiting.len() as u64 + more.min(self.capacity.unwrap_or(more))
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.capacity);
    }

    /// Forgets the serials below `born`.
    pub fn deliver(&mut self, born: u64) {
        let delivered = self.waiting.drain(..(born - self.delivered) as usize);
        self.all_dead = delivered.map(|birth| birth.death()).fold(self.all_dead, i64::max);
        self.delivered = born;
    }

    pub fn waiting(&self, serials: Range<u64>) -> &[Birth] {
        &self.waiting
            [(serials.start - self.delivered) as usize..(serials.end - self.delivered) as usize]
    }

    pub fn born_by(&self, now: i64) -> u64 {
        self.delivered + self.waiting.partition_point(|birth| birth.instant <= now) as u64
    }

    pub fn dropped(&self) -> u64 {
        self.ids - self.born_by(i64::MAX)
    }

    pub fn first_alive(&self, now: i64) -> u64 {
        if now < self.all_dead {
            return 0;
        }
        self.delivered + self.waiting.iter().take_while(|birth| birth.death() <= now).count() as u64
    }
}
