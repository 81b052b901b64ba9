//! One emitter of one instance as a source of births: its schedule, and the host's changes to it.
//!
//! A child's feed is its first ancestor's over again, and is given that `Emitter` and the same calls.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::ancestry::Ancestry;
use super::capacity::Capacity;
use super::log::BEFORE_TIME;
use super::span::{Origin, Span};
use super::{Birth, Burst, Edition, Leg, List, Log, Particle, Pattern, Reach, Schedule, Transform};
use crate::bounds::Bounds;
use crate::error::InputError;
use crate::scene::{Births, Emitter, MOST_BIRTHS_A_SECOND, MOST_BIRTHS_IN_A_LIFE, Space};
use crate::time::{NANOS_PER_SECOND, Time, nanos};

/// What an emitter's shaders derive again from its newest birth. If that has changed within a
/// life, the births go into spawn data instead.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Recall {
    pub timing: bool,
    pub position: bool,
    pub rotation: bool,
    /// It has only the shaders for spawn data.
    pub nothing: bool,
}

impl Recall {
    const EVERYTHING: Self = Self { timing: true, position: true, rotation: true, nothing: false };

    /// Whether `span` can do without spawn data after `last`.
    fn covers(self, last: Option<&Span>, span: &Span) -> bool {
        let (leg, before) = (span.leg, last.map_or(span.leg, |last| last.leg));
        let goes_on =
            |last: &Span| last.runs_on_into(span) || !self.timing && last.counts_on_into(span);
        !self.nothing
            && last.is_none_or(goes_on)
            && (!self.position
                || leg.is_still() && (leg.from, leg.scale) == (before.from, before.scale))
            && (!self.rotation
                || leg.turn == Vec4::ZERO && leg.from.rotation == before.from.rotation)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Feed {
    pub log: Log,
    pub dropped: u64,
    /// The dropped births that have a spawn index.
    abandoned: u64,
    /// The births of a loop that are long dead at time 0.
    uncounted: u64,
    pub reach: Reach,
    /// It has births that the scene's pool was not sized for.
    pub may_grow: bool,
    /// It has births that the scene's rule for a capacity does not know of.
    is_steered: bool,
    /// Whether the closed form can be derived for all in the log.
    pub has_closed_form: bool,
    pub ancestry: Ancestry,
    recall: Recall,
    /// Each change to or from spawn data takes a new chunk, so one lasts for a life at least.
    spawn_data_until: i64,
    schedule: Schedule,
    revision: u64,
    edition: Option<Arc<Edition>>,
    /// The schedule's births up to this instant have been taken.
    taken: i64,
    /// The particles a second that the host has set, and those that the schedule has, if it is not
    /// the scene's.
    rate: Option<f64>,
    scheduled_rate: Option<f64>,
    /// The share of a period until the next birth, which a new rate takes over.
    wait: f64,
    ids: u64,
    bursts: u64,
    capacity: Option<Capacity>,
    /// Added particles, gathered so that single ones share a span.
    added: Vec<Birth>,
    /// How many births had been made when the host last asked for some, and its births since.
    asked: (u64, u64),
}

impl Feed {
    pub fn new(emitter: &Emitter, schedule: Schedule, ancestry: Ancestry, recall: Recall) -> Self {
        Self {
            log: Log::default(),
            dropped: 0,
            abandoned: 0,
            uncounted: 0,
            reach: Reach::default(),
            may_grow: false,
            is_steered: false,
            has_closed_form: true,
            ancestry,
            recall,
            spawn_data_until: BEFORE_TIME,
            schedule,
            revision: 0,
            edition: None,
            taken: BEFORE_TIME,
            rate: None,
            scheduled_rate: None,
            wait: 0.0,
            // The rows of a points file have their ids already.
            ids: if let Births::Points(points) = &emitter.births {
                points.rows() as u64
            } else {
                0
            },
            bursts: 0,
            capacity: emitter.capacity.map(Capacity::new),
            added: Vec::new(),
            asked: (0, 0),
        }
    }

    /// Checks that `emitter` can have `rate`.
    pub fn check_rate(emitter: &Emitter, rate: f64) -> Result<(), InputError> {
        if matches!(emitter.births, Births::Points(_) | Births::Bursts { every: None, .. }) {
            return Err(InputError::new(
                format!("the emitter \"{}\" has no rate to change", emitter.name),
                "give it a `rate`, or a `count` and `every`",
            ));
        }
        if rate != 0.0 {
            Bounds::RATE.check("rate", rate)?;
        }
        if rate * emitter.life.max > MOST_BIRTHS_IN_A_LIFE as f64 {
            let problem = format!("at a rate of {rate}, over 1e9 would be born in one life");
            return Err(InputError::new(problem, "lower the rate"));
        }
        Ok(())
    }

    pub fn set_rate(&mut self, rate: f64) {
        self.rate = Some(rate);
    }

    /// Whether no birth has been taken or asked for yet.
    pub fn is_fresh(&self) -> bool {
        self.taken == BEFORE_TIME
    }

    /// Draws the births from now on from `edition`.
    pub fn set_edition(&mut self, edition: Option<Arc<Edition>>) {
        self.flush_added();
        self.reach.steer();
        self.edition = edition;
    }

    /// Takes the births from now on from `schedule`, which is that of `emitter` under other parameters.
    pub fn reschedule(&mut self, emitter: &Emitter, schedule: Schedule) {
        self.may_grow = true;
        let is_periodic =
            matches!(emitter.births, Births::Rate(_) | Births::Bursts { every: Some(_), .. });
        if is_periodic && !self.is_fresh() {
            // No rate is equal to this, so the next births keep their phase in a new pattern.
            self.scheduled_rate = Some(f64::NAN);
        } else {
            self.is_steered |= !self.is_fresh();
            (self.schedule, self.scheduled_rate, self.revision) =
                (schedule, None, self.revision + 1);
        }
    }

    /// Whether the host has left its births alone.
    pub fn is_as_written(&self) -> bool {
        !self.is_steered && self.rate.is_none()
    }

    /// Takes the births up to `until`, while the instance moves along `leg`. If it is not `open`,
    /// they are passed over.
    pub fn take(&mut self, emitter: &Emitter, leg: Leg, until: i64, open: bool) {
        self.flush_added();
        if until <= self.taken {
            return;
        }
        self.retime(emitter, leg);
        let since = std::mem::replace(&mut self.taken, until);
        if !open {
            return;
        }
        let (mut id_shift, mut burst_shift) = (0, 0);
        if let Some(pattern) = self.schedule.pattern() {
            let bursts = pattern.bursts_by(since)..pattern.bursts_by(until);
            id_shift = self.ids.wrapping_sub(bursts.start * pattern.count);
            burst_shift = self.bursts.wrapping_sub(bursts.start);
            self.bursts += bursts.end - bursts.start;
            self.ids += (bursts.end - bursts.start) * pattern.count;
        }
        let looping = self.schedule.pattern().filter(|own| own.cycle > 0 && since == BEFORE_TIME);
        let counted =
            looping.map_or(since, |own| until.min(-own.longest_life - self.ancestry.afterlife));
        self.uncounted += self.schedule.born_by(counted) - self.schedule.born_by(since);
        self.dropped += self.schedule.dropped_by(until) - self.schedule.dropped_by(counted);

        let leg = in_space(emitter, leg, leg.travel);
        let mut wanted = self.schedule.born_by(since)..self.schedule.born_by(until);
        while !wanted.is_empty() {
            let born = match self.capacity.as_mut().filter(|_| self.is_steered) {
                Some(capacity) => {
                    capacity.admit(&self.log, (&self.schedule, self.revision), wanted.clone())
                }
                None => wanted.clone(),
            };
            self.dropped += born.start - wanted.start;
            wanted.start = born.end;
            if !born.is_empty() {
                let span = Span::new(self.schedule.clone(), born, leg, Origin::Scheduled);
                self.push(Span { id_shift, burst_shift, revision: self.revision, ..span });
            }
        }
    }

    /// Changes the schedule if the host's rate or the instance's speed calls for it.
    fn retime(&mut self, emitter: &Emitter, leg: Leg) {
        let by_distance = emitter.rate_over_distance * f64::from(leg.travel.length());
        let (count, own_rate) = match emitter.births {
            Births::Rate(rate) => (1, rate),
            Births::Bursts { count, every: Some(every) } => (count, count as f64 / every),
            Births::Keyed(_) if self.rate.is_none() => return,
            Births::Keyed(_) => (1, f64::NAN),
            _ => (1, 0.0),
        };
        let rate = (self.rate.unwrap_or(own_rate) + by_distance).min(MOST_BIRTHS_A_SECOND);
        let Some(pattern) = self.schedule.pattern() else { return };
        if rate == self.scheduled_rate.unwrap_or(own_rate) {
            return;
        }
        let (frequency, first) = (rate / count.max(1) as f64, nanos(emitter.start));
        let mut start = first;
        if self.taken >= first {
            self.wait = pattern.wait(self.taken).unwrap_or(self.wait).min(1.0);
            let wait = (self.wait / frequency).min(Time::MAX.seconds());
            start = self.taken + (wait * NANOS_PER_SECOND as f64).round() as i64;
        }
        self.schedule = Schedule::Pattern(Pattern::periodic(emitter, count, frequency, start));
        (self.scheduled_rate, self.is_steered, self.may_grow) = (Some(rate), true, true);
        // Its first birth may fall on the instant up to which the last one's were taken.
        (self.revision, self.taken) = (self.revision + 1, self.taken.min(start - 1));
    }

    /// Fires `burst` at `now`, up to which births have been taken, from an instance that stands as
    /// `leg` says and has `velocity`.
    pub fn fire(
        &mut self,
        emitter: &Emitter,
        burst: &Burst,
        (leg, velocity): (Leg, Vec3),
        now: i64,
    ) {
        self.flush_added();
        let born = self.admit(burst.count, now);
        if born > 0 {
            let mut leg = in_space(emitter, leg, velocity);
            leg.from = burst.aim(leg.from);
            let schedule = Schedule::Pattern(Pattern::one_burst(emitter, born, now));
            let span = Span::new(schedule, 0..born, leg, Origin::Fired);
            let (id_shift, burst_shift) = (self.ids, self.bursts);
            self.push(Span { id_shift, burst_shift, tint: burst.tint, ..span });
        }
        self.ids += burst.count;
        self.bursts += 1;
    }

    /// Adds `particles` at `now`, up to which births have been taken.
    pub fn add(&mut self, particles: &[Particle], now: i64) {
        let born = self.admit(particles.len() as u64, now);
        for (id, particle) in (self.ids..).zip(&particles[..born as usize]) {
            let birth = particle.born(id, now);
            self.capacity.iter_mut().for_each(|capacity| capacity.add(birth.death()));
            self.added.push(birth);
        }
        self.ids += particles.len() as u64;
    }

    /// How many are born of the `births` that the host asks for at `now`.
    fn admit(&mut self, births: u64, now: i64) -> u64 {
        (self.is_steered, self.may_grow) = (true, true);
        let room = self.capacity.as_mut().map(|capacity| capacity.room(&self.log, now));
        let born = births.min(room.unwrap_or(births));
        self.asked = (self.log.made, self.asked_for() + born * self.ancestry.children_per_root);
        self.dropped += births - born;
        born
    }

    fn flush_added(&mut self) {
        if !self.added.is_empty() {
            let own = 0..self.added.len() as u64;
            let schedule = Schedule::List(List::new(std::mem::take(&mut self.added)));
            self.push(Span::new(schedule, own, Leg::still(Transform::default()), Origin::Added));
        }
    }

    fn push(&mut self, mut span: Span) {
        if self.ancestry.children_per_root == 0 {
            return;
        }
        (span.first, span.ancestry) = (self.log.end, self.ancestry);
        span.edition.clone_from(&self.edition);
        span.last_death += self.ancestry.afterlife;
        let last = self.log.last();
        if last.is_none() {
            (self.reach, self.has_closed_form) = (Reach::default(), true);
        }
        if span.has_spawn_data || !self.recall.covers(last, &span) {
            self.spawn_data_until = self.spawn_data_until.max(span.last_death);
            span.has_spawn_data = true;
        }
        span.has_spawn_data |= span.schedule.instant(span.own.start) < self.spawn_data_until;
        self.has_closed_form &= span.has_spawn_data || Recall::EVERYTHING.covers(last, &span);
        self.reach.include(&span);
        self.log.push(span);
    }

    /// The spawn indices that have their entries by `now`.
    pub fn due_by(&self, now: i64) -> u64 {
        self.log.due_by(now, self.ancestry.delay)
    }

    /// Every one from `spawn_index` up to the result is dead at `now`, and so are its descendants.
    pub fn first_needed(&self, spawn_index: u64, now: i64) -> u64 {
        self.log.first_alive(spawn_index, now - self.ancestry.legacy)
    }

    /// Drops the births before the spawn index `end` that have not been made.
    pub fn abandon(&mut self, end: u64) {
        self.dropped += end - self.log.made;
        self.abandoned += end - self.log.made;
        self.log.made = end;
    }

    /// The births so far, less the dropped ones.
    pub fn born(&self) -> u64 {
        let uncounted = self.uncounted.saturating_mul(self.ancestry.children_per_root);
        (self.log.made - self.abandoned).saturating_sub(uncounted)
    }

    /// The births that the host has asked for since births were last made.
    pub fn asked_for(&self) -> u64 {
        self.asked.1 * u64::from(self.asked.0 == self.log.made)
    }

    /// Whether nothing is alive at `now`, and no birth is to come if the feed is `open`.
    pub fn is_finished(&self, emitter: &Emitter, now: i64, open: bool) -> bool {
        let before_stop = emitter.stop.is_none_or(|stop| now < nanos(stop));
        let is_scheduled = match self.rate {
            Some(rate) => rate > 0.0 && before_stop,
            None => self.schedule.born_by(Time::MAX.nanos()) > self.schedule.born_by(self.taken),
        };
        let may_come = (is_scheduled || emitter.rate_over_distance > 0.0 && before_stop)
            && self.ancestry.children_per_root > 0;
        !(open && may_come) && self.added.is_empty() && self.log.first_alive(0, now) == self.log.end
    }

    /// Forgets every birth so far.
    pub fn clear(&mut self) {
        self.flush_added();
        self.log.clear();
        self.spawn_data_until = BEFORE_TIME;
        self.capacity.iter_mut().for_each(Capacity::clear);
    }
}

/// `leg` as it bears on the births of `emitter`.
fn in_space(emitter: &Emitter, mut leg: Leg, velocity: Vec3) -> Leg {
    leg.inherited = velocity * emitter.inherit_velocity;
    if emitter.space == Space::World { leg } else { Leg::still(Transform::default()) }
}
