//! A collider's surface in f64, and when a flight first meets it. The shader solves for where it
//! meets a tangent plane; this halves the time.

use glam::DVec3;

use super::fields::keyed_vector;
use crate::scene::colliders::{self, Bend, Solid};
use crate::scene::{Collider, Scene};
use crate::time::nanos;

/// A particle stays so much of a mesh's size and distance from its triangles.
const SKIN: f64 = 4e-6;
/// In seconds.
const FINEST_TIME: f64 = 1e-12;
/// A flight is taken as straight over such a share of it.
const PARTS: u32 = 8;

/// One of a collider's, for the particles of one emitter.
pub struct Surface<'a> {
    /// The collider's place in the scene.
    pub number: usize,
    pub collider: &'a Collider,
    form: colliders::Surface,
    /// The particle's.
    radius: f64,
    /// A triangle's.
    skin: Option<f64>,
}

/// A collider that is made of triangles, for the particles of one emitter.
pub struct Triangles<'a> {
    number: usize,
    collider: &'a Collider,
    solid: Box<dyn Solid>,
    radius: f64,
}

/// A collider that follows keys. The reference does not cover what it does to a particle.
pub struct Moving<'a> {
    collider: &'a Collider,
    /// No particle touches it from farther off than this.
    reach: f64,
    loop_period: Option<i64>,
}

impl<'a> Moving<'a> {
    pub fn of(scene: &Scene, collider: &'a Collider, radius: f32) -> Option<Self> {
        let own = collider.solid().numbers(glam::Quat::IDENTITY);
        let size = f64::from(own.half_size.length() + own.radius + radius) + own.offset.length();
        let reach = if own.is_endless || collider.hollow { f64::INFINITY } else { 1.01 * size };
        collider.is_keyed().then(|| Self {
            collider,
            reach,
            loop_period: scene.loop_period.map(nanos),
        })
    }

    /// Whether it comes within `reach` of `position` between two instants of one tick.
    pub fn is_near(&self, position: DVec3, reach: f64, [start, end]: [i64; 2]) -> bool {
        let time = self.loop_period.map_or(start, |period| start.rem_euclid(period));
        let [from, to] = [time, time + end - start]
            .map(|own| keyed_vector(&self.collider.center_keys, own).unwrap_or_default());
        position.distance(self.collider.center.as_dvec3() + from)
            <= self.reach + reach + 2.0 * from.distance(to)
    }
}

impl<'a> Triangles<'a> {
    pub fn of((number, collider): (usize, &'a Collider), radius: f32) -> Option<Self> {
        let solid = collider.solid();
        solid.geometry().map(|_| Self { number, collider, solid, radius: radius.into() })
    }

    /// Those that lie within `reach` of `position`, for a particle whose state counts from `anchor`.
    pub fn near(&self, position: DVec3, reach: f64, anchor: DVec3) -> Vec<Surface<'a>> {
        let Self { number, collider, .. } = *self;
        let (numbers, center) =
            (self.solid.numbers(glam::Quat::IDENTITY), collider.center.as_dvec3());
        let skin = SKIN
            * (f64::from(numbers.half_size.length()) + (center + numbers.offset).distance(anchor));
        let (radius, offset) = (self.radius.max(skin), position - center);
        let reach = reach + radius + skin;
        let surface = |corners| Surface {
            number,
            collider,
            form: colliders::Surface::triangle(corners),
            radius,
            skin: Some(skin),
        };
        let all =
            self.solid.triangles_in([offset - reach, offset + reach]).into_iter().map(surface);
        all.filter(|own| own.gap(position).0 <= reach).collect()
    }
}

impl<'a> Surface<'a> {
    /// Those of a collider, for particles of `radius`.
    pub fn all(
        (number, collider): (usize, &'a Collider),
        radius: f32,
    ) -> impl Iterator<Item = Self> {
        let forms = collider.surfaces().into_iter();
        forms.map(move |form| Self { number, collider, form, radius: radius.into(), skin: None })
    }

    pub fn is_triangle(&self) -> bool {
        self.skin.is_some()
    }

    pub fn bend(&self) -> Bend {
        self.form.bend
    }

    pub fn is_met(&self, position: DVec3) -> bool {
        (self.form.is_met)(position - self.collider.center.as_dvec3(), self.radius)
    }

    /// How far a particle at `position` is from touching it, and the way away from it.
    pub fn gap(&self, position: DVec3) -> (f64, DVec3) {
        let (distance, normal) = (self.form.gap)(position - self.collider.center.as_dvec3());
        (distance - self.radius, normal)
    }

    /// The gap that f32 cannot tell from none, at `position` when it counts from `anchor`.
    pub fn slack(&self, position: DVec3, normal: DVec3, anchor: DVec3) -> f64 {
        let radius = match self.bend() {
            Bend::Flat => 0.0,
            Bend::Outward(radius) | Bend::Inward(radius) => radius,
        };
        let extent =
            (position - anchor).abs() + (self.collider.center.as_dvec3() - anchor).abs() + radius;
        self.skin.map_or(2e-6 * extent.dot(normal.abs()).max(0.1), |skin| skin / 8.0)
    }

    /// The last time before `duration` at which `path` is still `level` away, if it comes nearer.
    pub fn first_contact(
        &self,
        path: &dyn Fn(f64) -> DVec3,
        duration: f64,
        level: f64,
    ) -> Option<f64> {
        let time = |part: u32| duration * f64::from(part) / f64::from(PARTS);
        (0..PARTS).find_map(|part| self.contact_between(path, [time(part), time(part + 1)], level))
    }

    fn contact_between(
        &self,
        path: &dyn Fn(f64) -> DVec3,
        [from, to]: [f64; 2],
        level: f64,
    ) -> Option<f64> {
        let (start, end) = (path(from), path(to));
        let (gap, normal) = self.gap(start);
        // A solid lies behind its tangent plane, however thin it is. A room holds all of a straight way.
        let is_room = matches!(self.bend(), Bend::Inward(_));
        let clearance = if is_room { self.gap(end).0 } else { gap + normal.dot(end - start) };
        if clearance >= level {
            return None;
        }
        if to - from < FINEST_TIME || gap < level {
            return Some(from);
        }
        let middle = from.midpoint(to);
        self.contact_between(path, [from, middle], level)
            .or_else(|| self.contact_between(path, [middle, to], level))
    }
}
