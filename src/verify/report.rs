//! What a verification found.

use super::look::or_infinite;
use super::pictures::{PictureMatch, difference};
use super::reference::{Expected, State};
use super::tracking::Tracking;
use crate::draw::Picture;
use crate::inspect::Audit;
use crate::time::Time;

/// What a verification found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// The most particles compared at one time.
    pub particles: u64,
    /// The number of instants compared.
    pub instants: u32,
    /// The last of them.
    pub played_to: Time,
    /// Whether over two lives were too many ticks to play, so that only their start was.
    pub cut_short: bool,
    /// Compute against the closed-form shader.
    pub compute: Agreement,
    /// The closed-form shader against the f64 reference.
    pub closed_form: Agreement,
    /// The first audit that failed, or else the last one.
    pub audit: Audit,
    /// The emitters that have no closed form. The next four fields check them instead.
    pub without_closed_form: Vec<Lack>,
    /// How a sample of each compares with the f64 reference.
    pub tracking: Vec<Tracking>,
    /// How often one of their particles had a value that is not finite.
    pub not_finite: u64,
    /// Whether seeking gave other particles than playing.
    pub seeking_differs: bool,
    /// How their errors shrink with the tick.
    pub convergence: Vec<Convergence>,
    /// Whether a control under a known force strayed from the f64 reference. It runs if anything
    /// in the scene accelerates.
    pub control_strays: bool,
    /// The worst match between the pictures of the two modes or, if an emitter has no closed form,
    /// between those of playing and seeking.
    pub pictures: PictureMatch,
    /// Where those two pictures differ.
    pub difference: Option<Picture>,
}

/// An emitter without a closed form.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lack {
    /// Its index in the scene.
    pub emitter: usize,
    /// Such as "a field acts on it".
    pub reason: String,
}

/// How well two routes agree, over all particles and instants.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// How often an id was alive by one route and not by the other.
    pub wrong_ids: u64,
    /// The largest distance between two positions, in world units.
    pub position_error: f64,
    /// The largest share of its rounding bound that a distance took. Above 1 fails.
    pub share_of_bound: f64,
    /// When that was.
    pub worst_time: Time,
    /// The largest difference in opacity or in a colour channel.
    pub opacity_error: f64,
    /// The largest difference in size, as a share of the size.
    pub size_error: f64,
    /// Whether any difference in colour, and any in size, was beyond its particle's tolerance.
    has_wrong_color: bool,
    has_wrong_size: bool,
}

/// How far an emitter's particles move when the tick is halved: medians, in world units.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Convergence {
    /// Its index in the scene.
    pub emitter: usize,
    /// With the first halving.
    pub coarse: f64,
    /// With the second. It is about a quarter of the first for an integrator of second order.
    pub fine: f64,
    /// What f32 rounding alone can move them by.
    pub rounding: f64,
}

impl Convergence {
    /// Whether the error shrinks by a fifth or more, or is down to rounding.
    pub fn passed(&self) -> bool {
        self.fine <= (0.8 * self.coarse).max(self.rounding)
    }
}

impl Report {
    /// Whether every check held.
    pub fn passed(&self) -> bool {
        self.failures().is_empty()
    }

    /// A sentence for each check that failed.
    pub fn failures(&self) -> Vec<String> {
        let mut failures = self.compute.failures("compute and the closed form");
        failures.extend(self.closed_form.failures("the closed form and the f64 reference"));
        if self.particles == 0 {
            failures.push("nothing was compared: no particle was alive at any instant".into());
        }
        for Tracking { emitter, compared, strayed, position_error, .. } in
            self.tracking.iter().filter(|own| !own.passed())
        {
            failures.push(format!(
                "emitter {emitter} strays from the f64 reference in {strayed} of {compared} particles, \
                 by up to {position_error:.2e}"
            ));
        }
        if self.control_strays {
            failures.push(
                "a control under a known force strays from the f64 reference, so the step is wrong"
                    .into(),
            );
        }
        if !self.audit.is_clean() {
            let Audit { leaked, doubled, stray, .. } = self.audit;
            failures.push(format!(
                "the pool has {leaked} leaked, {doubled} doubled and {stray} stray slots"
            ));
        }
        if self.not_finite > 0 {
            failures.push(format!("a particle had run away {} times", self.not_finite));
        }
        if self.seeking_differs {
            failures.push("seeking gives other particles than playing".into());
        }
        // Elsewhere the reference has shown that each tick is right, however coarse.
        let is_users =
            |emitter| self.tracking.iter().any(|own| own.emitter == emitter && own.has_stand_in);
        for Convergence { emitter, coarse, fine, .. } in
            self.convergence.iter().filter(|each| !each.passed() && is_users(each.emitter))
        {
            failures.push(format!(
                "the error of emitter {emitter} does not shrink with the tick: {coarse:.2e}, then {fine:.2e}; \
                 its forces may be too stiff for this `tick_rate`"
            ));
        }
        if !self.pictures.passed() {
            failures.push(format!(
                "the pictures differ: {:.2}% of lit pixels are within 4/255, and the mean is {:.2}/255",
                100.0 * self.pictures.share_matching(),
                self.pictures.mean_difference()
            ));
        }
        failures
    }

    pub(super) fn add_particle(
        &mut self,
        time: Time,
        [simulated, closed]: [Option<State>; 2],
        expected: Option<Expected>,
    ) {
        self.compute.add(time, [simulated, closed], expected);
        self.closed_form.add(time, [closed, expected.map(|expected| expected.state())], expected);
    }

    pub(super) fn add_instant(&mut self, time: Time, particles: u64, audit: Audit) {
        self.particles = self.particles.max(particles);
        self.instants += 1;
        self.played_to = time;
        if self.audit.is_clean() {
            self.audit = audit;
        }
    }

    pub(super) fn add_pictures(&mut self, [first, second]: [Picture; 2], background: [u8; 3]) {
        let found = PictureMatch::new(&first.rgba, &second.rgba, background);
        if found.badness() >= self.pictures.badness() {
            self.pictures = found;
            self.difference = Some(difference(&first, &second));
        }
    }
}

impl Agreement {
    fn add(&mut self, time: Time, pair: [Option<State>; 2], expected: Option<Expected>) {
        self.wrong_ids += u64::from(pair[0].map(|state| state.id) != pair[1].map(|state| state.id));
        let ([Some(first), Some(second)], Some(expected)) = (pair, expected) else { return };
        let distance = or_infinite(first.position.distance(second.position));
        self.position_error = self.position_error.max(distance);
        let share =
            expected.bound.beyond_grain(first.position - second.position) / expected.bound.drift;
        if share > self.share_of_bound {
            (self.share_of_bound, self.worst_time) = (share, time);
        }
        let (gap, tolerance) = (first.look.gap(second.look), expected.look.tolerance);
        self.opacity_error = self.opacity_error.max(gap.color);
        self.size_error = self.size_error.max(gap.size / expected.look.size_scale);
        self.has_wrong_color |= gap.color > tolerance.color;
        self.has_wrong_size |= gap.size > tolerance.size;
    }

    fn failures(&self, routes: &str) -> Vec<String> {
        let Self {
            wrong_ids,
            position_error,
            share_of_bound,
            worst_time,
            opacity_error,
            size_error,
            has_wrong_color,
            has_wrong_size,
        } = *self;
        let checks = [
            (wrong_ids > 0, format!("disagree {wrong_ids} times on who is alive")),
            (
                share_of_bound > 1.0,
                format!(
                    "are up to {position_error:.2e} apart, and {share_of_bound:.1} times the bound at {worst_time}"
                ),
            ),
            (has_wrong_color, format!("differ by {opacity_error:.2e} in opacity or colour")),
            (has_wrong_size, format!("differ by {size_error:.2e} of a size")),
        ];
        checks
            .into_iter()
            .filter(|(failed, _)| *failed)
            .map(|(_, what)| format!("{routes} {what}"))
            .collect()
    }
}
