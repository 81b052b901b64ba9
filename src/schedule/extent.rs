//! Bounds on all of an emitter's particles, for choices that must not look at any one of them.

use glam::{Quat, Vec3, Vec4};

use super::hull::{Hull, Launch, joined};
use super::{Birth, Schedule, Transform};
use crate::scene::shapes::Figure;
use crate::scene::{Births, Blend, Emitter, Orbit, Per, Scene, Sprite, Varied};
use crate::time::seconds;

/// Far enough to stand for any place, and small enough to compute with.
pub(super) const FAR: f32 = 1e30;
pub(super) const ANY_SIZE: Varied<f32> =
    Varied { min: 0.0, max: 1e9, per: Per::Particle, clamp: false };

#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    /// A box that holds them all, under the scene's own gravity.
    pub position: Varied<Vec3>,
    pub size: Varied<f32>,
    /// The most that one particle can add to a channel or to a pixel's cover.
    pub strongest: f32,
    /// The colours of particle and sprite that all their light is a multiple of, if there are any.
    pub tint: Option<[Vec3; 2]>,
    /// How far from their instance they get, however it is turned, and how long that takes.
    pub(super) radius: f32,
    pub(super) life: f32,
    pub hull: Hull,
}

/// Ranges of birth values.
#[derive(Clone, Copy)]
struct Ranges {
    position: Varied<Vec3>,
    size: Varied<f32>,
    color: Varied<Vec4>,
    radius: f32,
    life: f32,
    /// The longest of their places, velocities and forces, if they are known one by one.
    lengths: Option<Vec3>,
}

impl Extent {
    /// Without a `schedule`, the rows of a points file may be anything.
    pub fn new(scene: &Scene, index: usize, schedule: Option<&Schedule>, figure: &Figure) -> Self {
        let emitter = &scene.emitters[index];
        let anything = Ranges {
            position: everywhere(),
            size: ANY_SIZE,
            color: Varied::between(Vec4::ZERO, Vec4::ONE),
            radius: FAR,
            life: 0.0,
            lengths: None,
        };
        let Ranges { mut position, size, color, mut radius, life, lengths } = match schedule {
            _ if emitter.births == Births::Host => anything,
            None if matches!(emitter.births, Births::Points(_)) => anything,
            Some(Schedule::List(list)) if emitter.parent.is_none() => list
                .spawn_indices()
                .map(|spawn_index| Ranges::exact(emitter, &list.birth(spawn_index), scene.gravity))
                .reduce(Ranges::union)
                .unwrap_or(anything),
            _ => Ranges::drawn(emitter, scene.gravity, figure.reach),
        };
        let launch = lengths.map(|lengths| Launch::within(lengths, life));
        if scene.lack_of_closed_form(index).is_some()
            || !emitter.path.is_empty()
            || emitter.target.is_some()
        {
            radius = FAR;
        }
        // The box knows only of a constant acceleration from a range of births.
        let is_aimed = emitter.shape.is_some()
            || emitter.spread != 0.0
            || !emitter.outward.is(0.0)
            || !emitter.angle.is(0.0)
            || emitter.birth_ranges().2.is_some_and(|speed| speed.min < 0.0);
        if radius == FAR || is_aimed || !emitter.drag.is(0.0) {
            position = ball(radius);
        }
        if let Some(reach) = emitter.orbit.map(Orbit::reach) {
            let aside = Vec3::new(reach, reach, 0.0);
            position = Varied::between(position.min - aside, position.max + aside);
            radius += reach;
        }
        let factors = emitter.size_over_life.iter().flat_map(|key| [key.value.min, key.value.max]);
        let [least, most] =
            [f32::min, f32::max].map(|pick| factors.clone().reduce(pick).unwrap_or(1.0).max(0.0));
        // A pivot moves a sprite aside, which counts as a larger one.
        let least = least * emitter.scale.min.truncate().min_element();
        let most = most
            * emitter.scale.max.truncate().max_element()
            * (1.0 + 2.0 * emitter.pivot.length());
        let brightest = color.max.truncate().max_element().max(emitter.target.is_some().into())
            * emitter.intensity;
        let is_recolored = emitter.inherit_color
            || !emitter.gradient.is_empty()
            || !emitter.color_over_life.is_empty()
            || !emitter.color_over_speed.is_empty()
            || figure.is_colored
            || emitter.target_figure().is_colored
            || emitter.is_driven("color")
            || emitter.is_driven("intensity");
        let one_color =
            Some(color.max.truncate()).filter(|&rgb| rgb == color.min.truncate() && !is_recolored);
        Self {
            position,
            size: Varied::between(size.min * least, size.max * most),
            strongest: if emitter.blend == Blend::Add {
                brightest * color.max.w
            } else {
                color.max.w
            },
            tint: one_color.zip(sprite_tint(&emitter.sprite, emitter.blend)).map(Into::into),
            radius,
            life,
            hull: Hull::new(scene, index, launch, size.max),
        }
    }

    /// Bounds on the particles of both.
    pub fn union(self, other: Self) -> Self {
        Self {
            position: joined(self.position, other.position),
            size: Varied::between(
                self.size.min.min(other.size.min),
                self.size.max.max(other.size.max),
            ),
            strongest: self.strongest.max(other.strongest),
            tint: self.tint.filter(|_| self.tint == other.tint),
            radius: self.radius.max(other.radius),
            life: self.life.max(other.life),
            hull: self.hull.union(other.hull),
        }
    }

    /// The extent of particles in local space, whose instance is at `transform`.
    pub fn carried(self, transform: Transform, scale: f32) -> Self {
        let is_turned = transform.rotation != Quat::IDENTITY;
        let own = if is_turned { ball(self.position.farthest()) } else { self.position };
        Self { position: own.map(|corner| corner * scale.min(1e6) + transform.position), ..self }
    }

    /// The same particles under a gravity that is not known in advance.
    pub fn anywhere(self) -> Self {
        Self { position: everywhere(), ..self }
    }
}

fn everywhere() -> Varied<Vec3> {
    ball(FAR)
}

/// The box of a ball about the origin.
pub(super) fn ball(radius: f32) -> Varied<Vec3> {
    Varied::between(-radius.min(FAR), radius.min(FAR)).map(Vec3::splat)
}

/// How far a particle can get, whichever way each of its vectors points.
fn radius(emitter: &Emitter, [start, speed, pull]: [f32; 3], life: f32) -> f32 {
    let pull = pull + 2.0 * emitter.force_from_velocity.abs() * speed;
    (start + (speed + 0.5 * pull * life) * life).min(FAR)
}

/// Added light may differ in strength over the sprite; paint that covers must be one colour.
fn sprite_tint(sprite: &Sprite, blend: Blend) -> Option<Vec3> {
    if blend == Blend::Add { sprite.is_grey().then_some(Vec3::ONE) } else { sprite.one_color() }
}

impl Ranges {
    fn drawn(emitter: &Emitter, gravity: Vec3, shape_reach: f32) -> Self {
        let (color, size, speed) = emitter.birth_ranges();
        let velocity = speed.map_or(emitter.velocity, |speed| {
            let reaches = |end: Vec3, sign: f32| {
                Vec3::select(
                    (end * sign).cmpgt(Vec3::ZERO),
                    Vec3::splat(speed.max.max(-speed.min) * sign),
                    Vec3::ZERO,
                )
            };
            Varied::between(reaches(emitter.velocity.min, -1.0), reaches(emitter.velocity.max, 1.0))
        });
        let pull = velocity.map(|velocity| velocity * emitter.force_from_velocity);
        let (life, offset) = (emitter.life.max as f32, emitter.birth_offset());
        let low =
            travel(velocity.min, emitter.force.min + pull.min.min(pull.max) + gravity, life).min;
        let high =
            travel(velocity.max, emitter.force.max + pull.min.max(pull.max) + gravity, life).max;
        let position = Varied::between(
            emitter.position.min + offset.min + low,
            emitter.position.max + offset.max + high,
        );
        let lengths = [
            emitter.position.farthest() + offset.farthest() + shape_reach,
            velocity.farthest() + emitter.outward.largest(),
            emitter.force.farthest() + gravity.length(),
        ];
        let radius = radius(emitter, lengths, life);
        Self { position, size, color, radius, life, lengths: None }
    }

    fn exact(emitter: &Emitter, birth: &Birth, gravity: Vec3) -> Self {
        let (pull, life) = (birth.force + gravity, seconds(birth.life) as f32);
        let travel = travel(birth.velocity, pull, life);
        Self {
            radius: radius(emitter, [birth.position, birth.velocity, pull].map(Vec3::length), life),
            life,
            position: travel.map(|offset| birth.position + offset),
            size: birth.size.into(),
            color: birth.color.into(),
            lengths: Some([birth.position, birth.velocity, birth.force].map(Vec3::length).into()),
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            radius: self.radius.max(other.radius),
            life: self.life.max(other.life),
            lengths: self.lengths.zip(other.lengths).map(|(own, other)| own.max(other)),
            position: joined(self.position, other.position),
            size: Varied::between(
                self.size.min.min(other.size.min),
                self.size.max.max(other.size.max),
            ),
            color: Varied::between(
                self.color.min.min(other.color.min),
                self.color.max.max(other.color.max),
            ),
        }
    }
}

/// The box of a flight from the origin: its ends, and where it turns on each axis.
fn travel(velocity: Vec3, acceleration: Vec3, life: f32) -> Varied<Vec3> {
    let at = |t: Vec3| (velocity + 0.5 * acceleration * t) * t;
    let turn = (-velocity / acceleration).map(|t| if t > 0.0 { t.min(life) } else { 0.0 });
    let (end, turn) = (at(Vec3::splat(life)), at(turn));
    let limit = Vec3::splat(FAR);
    Varied::between(end.min(turn).clamp(-limit, Vec3::ZERO), end.max(turn).clamp(Vec3::ZERO, limit))
}
