//! What a collider does to a particle in f64: bounces, and sliding on one flat face.

use glam::DVec3;

use super::surface::Surface;
use super::walker::{Lost, Walker};
use crate::scene::colliders::Bend;
use crate::verify::motion::{Motion, Pull};

/// With more in a tick, the shader may have run out of its own.
const MOST_TRACED_FLIGHTS: u32 = 4;
/// A contact or a rebound is as none if the pull into the surface gives its speed in this time.
const SHORTEST_HOP: f64 = 1.0 / 60.0;

/// A collision that ends the walk, so many seconds into a step.
pub struct Impact {
    pub after: f64,
    /// It is the one that was waited for. Otherwise it only kills.
    pub is_wanted: bool,
}

impl Walker {
    /// Moves on by `duration` among `surfaces`, or up to an impact. `wanted` counts down the
    /// collisions before the one that is waited for.
    pub(super) fn sweep(
        &mut self,
        surfaces: &[&Surface<'_>],
        pull: Pull,
        duration: f64,
        wanted: &mut Option<u64>,
    ) -> Result<Option<Impact>, Lost> {
        let mut left = duration;
        for _ in 0..MOST_TRACED_FLIGHTS {
            let touching = self.touched(surfaces)?;
            let (mut flight, mut free) = (Flight { pull, longest: left }, true);
            if let Some(surface) = touching.map(|own| surfaces[own]) {
                self.neared.insert(surface.number);
                let Response { is_hit, is_killed, slide } = self.respond(surface, flight)?;
                // It was put out of one surface and into another.
                self.touched(surfaces)?;
                let is_wanted = is_hit && *wanted == Some(0);
                if is_wanted || is_killed {
                    self.contact = surface.gap(self.motion.position).1;
                    return Ok(Some(Impact { after: duration - left, is_wanted }));
                }
                *wanted = wanted.map(|before| before - u64::from(is_hit));
                (flight, free) = (slide.unwrap_or(flight), slide.is_none());
            }
            let ahead = (0..surfaces.len()).filter(|&own| free || Some(own) != touching);
            let time = ahead.fold(flight.longest, |longest, own| {
                self.time_to(surfaces[own], Flight { longest, ..flight })
            });
            self.motion = self.motion.after(flight.pull, time);
            // A triangle's edge is round, so no rule says when in a tick one that slides off starts to fall.
            let slid_on = touching.filter(|_| !free).map(|own| surfaces[own]);
            if slid_on.is_some_and(|own| own.is_triangle() && self.clearance(own).0 > 1.0) {
                return Err(Lost);
            }
            left -= time;
            if left <= 0.0 {
                return Ok(None);
            }
        }
        Err(Lost)
    }

    /// The one of `surfaces` that it touches. Another that lies as near counts as touched too,
    /// though its own slack may be less.
    fn touched(&self, surfaces: &[&Surface<'_>]) -> Result<Option<usize>, Lost> {
        let clearances = || surfaces.iter().map(|own| self.clearance(own));
        let Some((own, (_, slack))) = clearances().enumerate().find(|(_, (gap, _))| *gap <= 1.0)
        else {
            return Ok(None);
        };
        let near = clearances().filter(|&(gap, other)| gap * other <= slack.max(other));
        if near.count() > 1 { Err(Lost) } else { Ok(Some(own)) }
    }

    /// Its gap to `surface` in units of the slack, and that slack.
    fn clearance(&self, surface: &Surface<'_>) -> (f64, f64) {
        let (gap, normal) = surface.gap(self.motion.position);
        let slack = self.nudge.slack * surface.slack(self.motion.position, normal, self.anchor);
        (if surface.is_met(self.motion.position) { gap / slack } else { f64::INFINITY }, slack)
    }

    fn time_to(&mut self, surface: &Surface<'_>, Flight { pull, longest }: Flight) -> f64 {
        let (clearance, slack) = self.clearance(surface);
        let farthest =
            (self.motion.velocity.length() + pull.acceleration.length() * longest) * longest;
        if (clearance - 1.0) * slack > farthest {
            return longest;
        }
        self.neared.insert(surface.number);
        // The slack depends on the place, so the search is made again from the contact.
        let path = |time| self.motion.after(pull, time).position;
        let level = |slack: f64, gap: f64| (0.5 * slack).min(gap - 1e-3 * slack);
        let Some(time) = surface.first_contact(&path, longest, level(slack, clearance * slack))
        else {
            return longest;
        };
        let there =
            self.nudge.slack * surface.slack(path(time), surface.gap(path(time)).1, self.anchor);
        surface.first_contact(&path, longest, level(there, clearance * slack)).unwrap_or(longest)
    }

    fn respond(
        &mut self,
        surface: &Surface<'_>,
        Flight { pull, longest }: Flight,
    ) -> Result<Response, Lost> {
        let Motion { position, velocity } = self.motion;
        let (gap, normal) = surface.gap(position);
        self.motion.position -= gap.min(0.0) * normal;
        let (closing, still) = (-velocity.dot(normal), 2e-6 * velocity.length());
        if closing < -still {
            return Ok(Response::default());
        }
        let (restitution, friction) =
            (f64::from(surface.collider.restitution), f64::from(surface.collider.friction));
        let pressing = (-pull.acceleration.dot(normal)).max(0.0);
        let resting_speed = (pressing * SHORTEST_HOP).max(still);
        let rebound =
            Some(restitution * closing).filter(|&speed| speed > resting_speed).unwrap_or(0.0);
        let along = shortened(
            velocity.reject_from_normalized(normal),
            friction * (closing + rebound).max(0.0),
        );
        let is_killed = surface.collider.kill && (closing > still || pressing > 0.0);
        let mut response =
            Response { is_hit: is_killed || closing > resting_speed, is_killed, slide: None };
        self.motion.velocity = along + rebound * normal;
        if rebound > 0.0 || is_killed {
            return Ok(response);
        }
        match surface.bend() {
            Bend::Inward(_) => return Err(Lost),
            Bend::Outward(_) if pressing > 0.0 => return Err(Lost),
            Bend::Outward(_) | Bend::Flat => {}
        }
        // Coulomb's friction, whose direction is held until the sliding ends or the tick does.
        let (driving, grip, speed) =
            (pull.acceleration + pressing * normal, friction * pressing, along.length());
        let mut slide =
            Flight { pull: Pull { acceleration: shortened(driving, grip), ..pull }, longest };
        if speed <= 1e-4 * grip {
            self.motion.velocity = DVec3::ZERO;
        } else if grip > 0.0 {
            slide.pull.acceleration = driving - grip * along / speed;
            let slowing = pull.drag * speed - slide.pull.acceleration.dot(along) / speed;
            slide.longest = if slowing > 0.0 { longest.min(speed / slowing) } else { longest };
        }
        response.slide = Some(slide);
        Ok(response)
    }
}

#[derive(Clone, Copy)]
struct Flight {
    pull: Pull,
    /// In seconds.
    longest: f64,
}

#[derive(Default)]
struct Response {
    is_hit: bool,
    is_killed: bool,
    /// How it goes on, if it stays on the surface.
    slide: Option<Flight>,
}

/// `vector`, shortened by `amount` or to nothing.
fn shortened(vector: DVec3, amount: f64) -> DVec3 {
    vector.normalize_or_zero() * (vector.length() - amount).max(0.0)
}
