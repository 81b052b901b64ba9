//! How many particles a scene holds, and scaling it to hold another number.

use super::instants::Instants;
use super::{List, Pattern, Schedule, Seed};
use crate::error::{InputError, Result};
use crate::scene::{Amount, Births, Emitter, Event, Scene};
use crate::time::{Time, ceil_div, nanos, seconds};

/// The steps in which the delays of children are summed.
const PARTS: i64 = 32;
/// Each child emitter adds instants to try, and is summed at all of them. Past this many sums, which
/// takes dozens of children, only some instants are tried.
const MOST_CHILD_SUMS: usize = 1 << 17;
const MILLISECOND: i128 = 1_000_000;

/// A scene at its fullest.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Peak {
    /// The particles alive; with random lives or children, the number to expect.
    pub alive: u64,
    /// The first time from zero on that so many are alive.
    pub time: Time,
    /// A round time shortly after, when the newest burst has had time to spread: good for a picture.
    #[doc(hidden)]
    pub picture_time: Time,
}

impl Scene {
    /// The scene at its fullest. An invalid scene holds nothing.
    pub fn peak(&self) -> Peak {
        if self.validate().is_err() {
            return Peak { alive: 0, time: Time::ZERO, picture_time: Time::ZERO };
        }
        let curves = Curve::all(&self.resolved());
        let (time, alive, settling) = fullest(&curves);
        Peak {
            alive: alive.round() as u64,
            time: Time::from_nanos(time),
            picture_time: Time::from_nanos(
                (ceil_div((time + settling).into(), MILLISECOND) * MILLISECOND) as i64,
            ),
        }
    }

    /// This scene with its rates, counts and capacities scaled so that about `alive` particles
    /// are alive at its peak. Explicit points stay as they are, and so do children's counts and
    /// emitters with `keep_count`. Muted emitters do not count, and are scaled with the rest. A domain's cells
    /// shrink or grow, so that matter keeps its volume.
    pub fn with_particles(&self, alive: u64) -> Result<Self> {
        self.validate()?;
        self.resolved().scaled_to(alive, &self.driven())
    }

    /// `written` still has its fills.
    fn scaled_to(&self, alive: u64, written: &Self) -> Result<Self> {
        let (mut scalable, mut fixed) = (Vec::new(), Vec::new());
        for index in self.unmuted() {
            let is_kept = self.emitters[self.lineage(index)[0]].keep_count;
            let curve = Curve::new(self, index);
            let scales = !is_kept && curve.as_ref().is_some_and(Curve::is_scalable);
            if scales { &mut scalable } else { &mut fixed }.extend(curve);
        }
        let (time, scalable, _) = fullest(&scalable);
        if scalable == 0.0 {
            return Err(InputError::new(
                "the number of particles cannot be scaled: no `rate` or `count` gives any",
                "leave the number as it is, or add an emitter with a `rate` or a `count`, and no `keep_count`",
            )
            .into());
        }
        let fixed: f64 = fixed.iter().map(|curve| curve.alive(time)).sum();
        let factor = (alive as f64 - fixed).max(0.0) / scalable;
        let scale =
            |count: u64| ((count as f64 * factor).round() as u64).max(count.min(alive).min(1));

        let mut scene = self.clone();
        for emitter in scene.emitters.iter_mut().filter(|emitter| emitter.parent.is_none()) {
            match &mut emitter.births {
                _ if emitter.keep_count => continue,
                Births::Bursts { count, .. } => *count = scale(*count),
                // Nine digits drop the noise of the division, so that round numbers stay round.
                Births::Rate(rate) => {
                    *rate = format!("{:.8e}", *rate * factor).parse().unwrap_or(0.0)
                }
                Births::Keyed(keys) => keys.iter_mut().for_each(|key| key.value *= factor),
                _ => continue,
            }
            scale_drivers(emitter, &["rate", "count"], factor.into());
            emitter.capacity = emitter.capacity.map(scale);
        }
        for index in (0..scene.emitters.len()).filter(|_| scene.keep_light) {
            let first = self.lineage(index)[0];
            let growth = match (&self.emitters[first].births, &scene.emitters[first].births) {
                _ if self.emitters[first].keep_count => continue,
                (Births::Bursts { count: before, .. }, Births::Bursts { count, .. }) => {
                    *count as f64 / *before as f64
                }
                (Births::Rate(_) | Births::Keyed(_), _) => factor,
                _ => continue,
            };
            if growth.is_normal() {
                share_light(&mut scene.emitters[index], growth as f32);
            }
        }
        if let Some(domain) = scene.domain.as_mut().filter(|_| factor > 0.0) {
            domain.cell /= (factor as f32).powf(domain.dimensions().recip());
            scene.drivers.retain(|own| own.key != "domain.cell");
        }
        for (own, written) in
            scene.emitters.iter_mut().zip(&written.emitters).filter(|(_, own)| own.fill)
        {
            *own = Emitter { size: own.size, ..written.clone() };
        }
        scene.validate()?;
        Ok(scene.driven().into_owned())
    }
}

/// Multiplies what parameters give to any of `keys`.
fn scale_drivers(emitter: &mut Emitter, keys: &[&str], factor: Amount) {
    for driver in emitter.drivers.iter_mut().filter(|own| keys.contains(&own.path()[0])) {
        driver.times = driver.times.map(|end| end.times(factor));
    }
}

/// Gives each particle a `growth`th of its light: by its area where that is the world's, and else
/// by its alpha.
fn share_light(emitter: &mut Emitter, growth: f32) {
    if !emitter.is_world_sized() {
        let colors =
            emitter.color_keys.iter_mut().map(|key| &mut key.value).chain([&mut emitter.color]);
        colors.for_each(|own| *own = own.map(|color| color.with_w((color.w / growth).min(1.0))));
        // What a parameter gives cannot be clamped, so it only grows fainter.
        if emitter.gradient.is_empty()
            || emitter.drivers.iter().all(|own| !own.key.starts_with("color.gradient"))
        {
            scale_drivers(
                emitter,
                &["color"],
                glam::Vec4::ONE.with_w(growth.recip().min(1.0)).into(),
            );
        }
        return;
    }
    // More particles make a ribbon finer, and no brighter. More parents make more ribbons.
    if emitter.ribbon.is_some() && emitter.parent.is_none() {
        return;
    }
    // The length of a streak or a trail does not shrink with the size.
    let is_long = emitter.stretch != 0.0 || emitter.trail.is_some() || emitter.ribbon.is_some();
    let shrink = if is_long && growth > 1.0 { growth } else { growth.sqrt() };
    let sizes = emitter.size_keys.iter_mut().map(|key| &mut key.value).chain([&mut emitter.size]);
    sizes.for_each(|own| *own = own.map(|size| (size / shrink).min(1e9)));
    scale_drivers(emitter, &["size"], shrink.recip().into());
}

/// The share of its births whose life is not clamped to 0.
fn share_that_lives(emitter: &Emitter) -> f64 {
    let life = emitter.life;
    if life.min < 0.0 { life.max / (life.max - life.min) } else { 1.0 }
}

/// The instant at which most are alive, how many, and how long the newest burst takes to spread.
fn fullest(curves: &[Curve]) -> (i64, f64, i64) {
    let mut candidates: Vec<(i64, i64)> = curves.iter().flat_map(Curve::candidates).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let children = curves.iter().filter(|curve| matches!(curve, Curve::Children { .. })).count();
    let stride = (candidates.len() * children).div_ceil(MOST_CHILD_SUMS).max(1);
    candidates.into_iter().step_by(stride).fold((0, 0.0, 0), |best, (time, settling)| {
        let alive = curves.iter().map(|curve| curve.alive(time)).sum();
        if alive > best.1 { (time, alive, settling) } else { best }
    })
}

/// One emitter's expected number alive, over time.
enum Curve {
    Pattern {
        pattern: Pattern,
        shortest_life: i64,
    },
    Listed {
        list: List,
        deaths: Instants,
    },
    /// So many `children` for each of `own`, whose births are their first ancestors' and whose
    /// lives are theirs, after delays that are spread evenly between two.
    Children {
        own: Box<Self>,
        children: f64,
        delays: [i64; 2],
        life: i64,
    },
}

impl Curve {
    fn all(scene: &Scene) -> Vec<Self> {
        scene.unmuted().filter_map(|index| Self::new(scene, index)).collect()
    }

    fn new(scene: &Scene, index: usize) -> Option<Self> {
        let (emitter, lineage) = (&scene.emitters[index], scene.lineage(index));
        let life = emitter.life.map(nanos);
        let own = match Schedule::new(scene, index, Seed::of(scene.seed)) {
            Schedule::Pattern(pattern) if pattern.bursts == 0 => return None,
            Schedule::Pattern(mut pattern) => {
                pattern.longest_life = life.max;
                Self::Pattern { pattern, shortest_life: life.min }
            }
            Schedule::List(list) => {
                let mean_life = emitter.parent.as_ref().map(|_| {
                    let mean = life.min.max(0).midpoint(life.max);
                    (mean as f64 * share_that_lives(emitter)) as i64
                });
                let death = |spawn_index| match mean_life {
                    Some(life) => list.born().get(spawn_index) + life,
                    None => list.death(spawn_index),
                };
                Self::Listed { deaths: list.spawn_indices().map(death).collect(), list }
            }
        };
        let (mut children, mut delays) = (1.0, [0, 0]);
        for pair in lineage.windows(2) {
            let [parent, child] = [pair[0], pair[1]].map(|level| &scene.emitters[level]);
            let longest = parent.longest_life();
            let shortest = nanos(parent.life.min).max(0).min(longest);
            let mean = shortest.midpoint(longest);
            // Whether and when a parent collides is not known, so once, in the middle of its life.
            let (each, [earliest, latest]) = match (child.parent.as_ref()?.on, &child.births) {
                (_, Births::Rate(rate)) => (rate * seconds(mean), [0, mean]),
                (Event::Death, &Births::Bursts { count, .. }) => {
                    (count as f64, [shortest, longest])
                }
                (_, &Births::Bursts { count, .. }) => (count as f64, [mean / 4, mean * 3 / 4]),
                _ => return None,
            };
            let each = each * share_that_lives(parent);
            (children, delays) = (children * each, [delays[0] + earliest, delays[1] + latest]);
        }
        let is_child = emitter.parent.is_some();
        Some(if is_child {
            Self::Children { own: Box::new(own), children, delays, life: life.max }
        } else {
            own
        })
    }

    fn is_scalable(&self) -> bool {
        match self {
            Self::Children { own, .. } => own.is_scalable(),
            curve => matches!(curve, Self::Pattern { .. }),
        }
    }

    fn alive(&self, now: i64) -> f64 {
        match self {
            Self::Children { own, children, delays: [earliest, latest], .. } => {
                let delay =
                    |part: i64| earliest + (latest - earliest) * (2 * part + 1) / (2 * PARTS);
                (0..PARTS).map(|part| own.alive(now - delay(part))).sum::<f64>() * children
                    / PARTS as f64
            }
            Self::Listed { list, deaths } => (list.born().by(now) - deaths.by(now)) as f64,
            Self::Pattern { pattern, shortest_life } => {
                let longest_life = pattern.longest_life;
                let [dead, dying, born] = [longest_life, 0.max(*shortest_life), 0]
                    .map(|age| pattern.bursts_by(now - age));
                let mut bursts = (born - dying) as f64;
                if dying > dead {
                    // The chance to be alive falls linearly with age, so the mean age gives it.
                    let mean_birth = i64::midpoint(
                        pattern.burst_instant(dead),
                        pattern.burst_instant(dying - 1),
                    );
                    let chance = seconds(longest_life - (now - mean_birth))
                        / seconds(longest_life - shortest_life);
                    bursts += (dying - dead) as f64 * chance;
                }
                bursts * pattern.count as f64 * pattern.drops.kept as f64
                    / pattern.drops.window as f64
            }
        }
    }

    /// Instants at which this emitter may be at its fullest, each with a time to settle.
    fn candidates(&self) -> Vec<(i64, i64)> {
        let third = |length: i64| (length / 3).min(1_000_000_000);
        match self {
            Self::Children { own, delays: [earliest, latest], life, .. } => {
                let delay = |part: i64| earliest + (latest - earliest + life) * part / PARTS;
                let after =
                    |(now, _)| (0..=PARTS).map(move |part| (now + delay(part), third(*life)));
                own.candidates().into_iter().flat_map(after).collect()
            }
            Self::Listed { list, deaths } => {
                let births = list.born().steps().rev().map(|(birth, _)| birth.max(0));
                let fullest = births.max_by_key(|&now| self.alive(now) as u64);
                let next_death = |now| {
                    deaths
                        .steps()
                        .find(|&(death, _)| death > now)
                        .map_or(0, |(death, _)| death - now)
                };
                fullest.map(|now| (now, third(next_death(now)))).into_iter().collect()
            }
            Self::Pattern { pattern, .. } => {
                let life = pattern.longest_life;
                if let Some([first, last]) = pattern.ramp.as_ref().map(|ramp| ramp.span()) {
                    let instant = |part: i64| first + (last + life - first) / (4 * PARTS) * part;
                    return (0..=4 * PARTS)
                        .map(|part| (instant(part).clamp(0, Time::MAX.nanos()), 0))
                        .collect();
                }
                // A stream that stops well within one life spreads as a burst does.
                let is_brief = pattern.bursts_by(pattern.start + life / 3) >= pattern.bursts;
                let period = pattern.period().filter(|_| !is_brief);
                let settling = third(period.map_or(life, |period| life.min(period as i64)));
                let filled = pattern.bursts_by(pattern.start + life - 1);
                let first_from_zero = pattern.bursts_by(-1);
                let bursts = [filled.saturating_sub(1), first_from_zero]
                    .into_iter()
                    .filter(|&burst| burst < pattern.bursts);
                let instants =
                    bursts.map(|burst| pattern.burst_instant(burst).clamp(0, Time::MAX.nanos()));
                instants.chain([0]).map(|now| (now, settling)).collect()
            }
        }
    }
}
