//! Bounds on all of an emitter's particles, for choices that must not look at any one of them.

use glam::{Vec3, Vec4};

use super::{Birth, Schedule};
use crate::scene::{Blend, Emitter, Scene, Sprite, Varied};
use crate::time::seconds;

/// Far enough to stand for any place, and small enough to compute with.
const FAR: f32 = 1e30;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    /// A box that holds them all, under the scene's own gravity.
    pub position: Varied<Vec3>,
    pub size: Varied<f32>,
    /// The most that one particle can add to a channel or to a pixel's cover.
    pub strongest: f32,
    /// The colour that all their light is a multiple of, if there is one.
    pub tint: Option<Vec3>,
}

/// Ranges of birth values.
#[derive(Clone, Copy)]
struct Ranges {
    position: Varied<Vec3>,
    size: Varied<f32>,
    color: Varied<Vec4>,
}

impl Extent {
    pub fn new(scene: &Scene, emitter: &Emitter, schedule: &Schedule) -> Self {
        let anything = Ranges {
            position: everywhere(),
            size: Varied::between(0.0, 1e9),
            color: Varied::between(Vec4::ZERO, Vec4::ONE),
        };
        let Ranges { position, size, color } = match schedule {
            Schedule::Pattern(_) => Ranges::drawn(emitter, scene.gravity),
            Schedule::List(list) => list
                .births
                .iter()
                .map(|birth| Ranges::exact(birth, scene.gravity))
                .reduce(Ranges::union)
                .unwrap_or(anything),
            Schedule::Host(_) => anything,
        };
        let factors = emitter.size_over_life.iter().map(|key| key.value);
        let [least, most] =
            [f32::min, f32::max].map(|pick| factors.clone().reduce(pick).unwrap_or(1.0));
        let brightest =
            if emitter.blend == Blend::Add { color.max.truncate().max_element() } else { 1.0 };
        let one_color = Some(color.max.truncate()).filter(|&rgb| rgb == color.min.truncate());
        Self {
            position,
            size: Varied::between(size.min * least, size.max * most),
            strongest: brightest * color.max.w,
            tint: one_color
                .zip(sprite_tint(&emitter.sprite, emitter.blend))
                .map(|(color, sprite)| color * sprite),
        }
    }

    /// The same particles under a gravity that is not known in advance.
    pub fn anywhere(self) -> Self {
        Self { position: everywhere(), ..self }
    }
}

fn everywhere() -> Varied<Vec3> {
    Varied::between(Vec3::splat(-FAR), Vec3::splat(FAR))
}

/// Added light may differ in strength over the sprite; paint that covers must be one colour.
fn sprite_tint(sprite: &Sprite, blend: Blend) -> Option<Vec3> {
    if blend == Blend::Add { sprite.is_grey().then_some(Vec3::ONE) } else { sprite.one_color() }
}

impl Ranges {
    fn drawn(emitter: &Emitter, gravity: Vec3) -> Self {
        let velocity = emitter.speed.map_or(emitter.velocity, |speed| {
            let reaches = |end: Vec3, sign: f32| {
                Vec3::select(
                    (end * sign).cmpgt(Vec3::ZERO),
                    Vec3::splat(speed.max * sign),
                    Vec3::ZERO,
                )
            };
            Varied::between(reaches(emitter.velocity.min, -1.0), reaches(emitter.velocity.max, 1.0))
        });
        let pull = velocity.map(|velocity| velocity * emitter.force_from_velocity);
        let life = emitter.life.max as f32;
        let low =
            travel(velocity.min, emitter.force.min + pull.min.min(pull.max) + gravity, life).min;
        let high =
            travel(velocity.max, emitter.force.max + pull.min.max(pull.max) + gravity, life).max;
        let position = Varied::between(
            emitter.position.min + emitter.offset.min + low,
            emitter.position.max + emitter.offset.max + high,
        );
        Self { position, size: emitter.size, color: emitter.color }
    }

    fn exact(birth: &Birth, gravity: Vec3) -> Self {
        let travel = travel(birth.velocity, birth.force + gravity, seconds(birth.life) as f32);
        Self {
            position: travel.map(|offset| birth.position + offset),
            size: birth.size.into(),
            color: birth.color.into(),
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            position: Varied::between(
                self.position.min.min(other.position.min),
                self.position.max.max(other.position.max),
            ),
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
