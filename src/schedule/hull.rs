//! A box that is sure to hold an emitter's particles, in any instance and under any gravity.
//!
//! Each birth value, and each field at its strongest, moves a particle by at most so much, and the
//! box is their sum. What has no such bound makes it infinite.

use glam::Vec3;

use crate::scene::{Births, Emitter, Scene, Space, Varied, spline};
use crate::time::seconds;

type Aabb = Varied<Vec3>;

fn ball(radius: f32) -> Aabb {
    Varied::between(Vec3::splat(-radius), Vec3::splat(radius))
}

fn sum(one: Aabb, other: Aabb) -> Aabb {
    Varied::between(one.min + other.min, one.max + other.max)
}

pub(super) fn joined(one: Aabb, other: Aabb) -> Aabb {
    Varied::between(one.min.min(other.min), one.max.max(other.max))
}

/// `span` times any number from 0 to `most`.
fn swept(span: Aabb, most: f32) -> Aabb {
    Varied::between((span.min * most).min(Vec3::ZERO), (span.max * most).max(Vec3::ZERO))
}

/// Bounds on birth values.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    position: Aabb,
    velocity: Aabb,
    speed: f32,
    force: Aabb,
    life: f32,
}

impl Launch {
    /// From the longest place, velocity and force.
    pub fn within(lengths: Vec3, life: f32) -> Self {
        Self {
            position: ball(lengths.x),
            velocity: ball(lengths.y),
            speed: lengths.y,
            force: ball(lengths.z),
            life,
        }
    }

    fn drawn(emitter: &Emitter) -> Self {
        let (mut velocity, mut speed) = (emitter.velocity, emitter.velocity.farthest());
        if let Some(wanted) = emitter.birth_ranges().2 {
            let way =
                Some(velocity.min.normalize_or_zero()).filter(|_| velocity.min == velocity.max);
            speed = wanted.largest();
            velocity = way.map_or(ball(speed), |way| {
                joined((way * wanted.min).into(), (way * wanted.max).into())
            });
        }
        let turn = (emitter.angle.largest() + emitter.spread).min(180.0).to_radians();
        let outward = emitter.outward.largest();
        speed += outward;
        velocity = sum(velocity, ball(outward + 2.0 * speed * (0.5 * turn).sin()));
        let path = &emitter.path;
        let tangent =
            |key| if emitter.smooth_path { spline::tangent(path, key).length() } else { 0.0 };
        let (mut along, mut pace) =
            (path.first().map_or(Vec3::ZERO, |key| key.value).into(), 0.0_f32);
        for (leg, [from, to]) in path.array_windows().enumerate() {
            let (duration, tangents) = (to.time - from.time, tangent(leg) + tangent(leg + 1));
            along = joined(
                along,
                sum(joined(from.value.into(), to.value.into()), ball(0.15 * tangents * duration)),
            );
            pace = pace.max(3.0 * from.value.distance(to.value) / duration + 2.0 * tangents);
        }
        let inherited = if emitter.space == Space::Local {
            pace
        } else {
            pace * emitter.inherit_velocity.abs()
        };
        let velocity = velocity.map(|end| end.clamp(Vec3::splat(-speed), Vec3::splat(speed)));
        Self {
            position: sum(
                sum(emitter.position, emitter.birth_offset()),
                sum(along, ball(emitter.figure().reach)),
            ),
            velocity: sum(velocity, ball(inherited)),
            speed: speed + inherited,
            force: sum(emitter.force, ball(emitter.force_from_velocity.abs() * speed)),
            life: emitter.life.max as f32,
        }
    }
}

/// Lengths are for a scale of 1. Each pair is a length, and what a unit of gravity adds to it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hull {
    /// The places of the first ancestor's births, and all that turns with the instance.
    births: Aabb,
    own: Aabb,
    /// What forces add in the world's axes, and what a unit of gravity does.
    forced: Aabb,
    falling: f32,
    /// What may go any way, and the speed that can be reached.
    around: [f32; 2],
    speed: [f32; 2],
    /// What fields add, which no scale bears on: to that, and to the speed.
    by_fields: [f32; 2],
    /// The seconds from the first ancestor's birth to the last death.
    time: f32,
    /// The largest size at birth, what it can be multiplied by, and the seconds of its stretch.
    size: f32,
    growth: f32,
    stretch: f32,
    /// Some fly to where the instance is now.
    follows: bool,
}

impl Hull {
    /// `listed` bounds the births of the emitter at `index`, if they come from a file, and `size` their sizes.
    pub(super) fn new(scene: &Scene, index: usize, listed: Option<Launch>, size: f32) -> Self {
        let (emitter, zero) = (&scene.emitters[index], ball(0.0));
        let curve =
            emitter.size_over_life.iter().map(|key| key.value.max).reduce(f32::max).unwrap_or(1.0);
        let width = emitter.trail.as_ref().map_or(1.0, |trail| trail.width.max(1.0));
        let shape =
            emitter.mesh.as_ref().map_or(1.0, |mesh| 2.0 * mesh.half_size().length()).max(1.5);
        let mut hull = Self {
            births: zero,
            own: zero,
            forced: zero,
            falling: 0.0,
            around: [0.0; 2],
            speed: [0.0; 2],
            by_fields: [0.0; 2],
            time: 0.0,
            size: if emitter.births == Births::Host { emitter.birth_ranges().1.max } else { size },
            growth: curve
                * width
                * emitter.scale.max.max_element().max(1.0)
                * (shape + 2.0 * emitter.pivot.length()),
            stretch: emitter.stretch,
            follows: false,
        };
        for (nth, level) in scene.lineage(index).into_iter().enumerate() {
            let own = &scene.emitters[level];
            let launch = match &own.births {
                Births::Points(_) => listed.unwrap_or(Launch::within(Vec3::splat(1e30), 1.0)),
                _ => Launch::drawn(own),
            };
            hull.add(scene, level, launch);
            hull.births = if nth == 0 { launch.position } else { hull.births };
        }
        hull
    }

    /// Adds the life of the next generation.
    fn add(&mut self, scene: &Scene, index: usize, launch: Launch) {
        let emitter = &scene.emitters[index];
        // The Euler step is ahead by up to a tick.
        let life = launch.life + 1.0 / scene.tick_rate as f32;
        let coasted = life.min(1.0 / emitter.drag.min);
        let pushed = life * coasted.min(0.5 * life);
        let (mut pull, mut wind) = (0.0, 0.0_f32);
        for (_, field) in scene.fields_of(index) {
            let (force, strengths) =
                (field.kind.behaviour(), field.strength.iter().map(|key| key.value.abs()));
            match strengths.fold(0.0, f32::max) + field.variation {
                0.0 => {}
                _ if force.is_drag() => wind = wind.max(force.strongest()),
                strength => pull += strength * force.strongest(),
            }
        }
        let share = if emitter.parent.is_some() { emitter.inherit_velocity.abs() } else { 0.0 };
        let [speed, by_gravity, by_fields] = [self.speed[0], self.speed[1], self.by_fields[1]]
            .map(|own| if share > 0.0 { own * share } else { 0.0 });
        let force = launch.force.farthest();
        self.around = [self.around[0] + speed * coasted, self.around[1] + by_gravity * coasted];
        self.by_fields = [
            self.by_fields[0] + by_fields * coasted + pull * pushed + wind * life,
            by_fields + pull * coasted + wind,
        ];
        self.speed = [speed + launch.speed + force * coasted, by_gravity + coasted];
        self.own = sum(
            self.own,
            if emitter.inherit_normal { ball(launch.position.farthest()) } else { launch.position },
        );
        if emitter.inherit_normal || scene.colliders_of(index).next().is_some() {
            // A bounce turns a velocity, and never lengthens it.
            self.around[0] += launch.speed * coasted + force * pushed + emitter.collision_radius;
            self.around[1] += pushed;
        } else {
            self.own = sum(self.own, swept(launch.velocity, coasted));
            (self.forced, self.falling) =
                (sum(self.forced, swept(launch.force, pushed)), self.falling + pushed);
        }
        if let Some(orbit) = emitter.orbit {
            self.around[0] += orbit.reach();
            let lasts = (emitter.life.min as f32 - emitter.hold.max).max(1e-9);
            self.speed[0] += orbit.reach()
                * (orbit.speed.largest().to_radians()
                    + f32::from(orbit.end_radius.is_some()) * 2.0 / lasts);
        }
        if let Some(target) = &emitter.target {
            self.own =
                joined(self.own, sum(target.place().into(), ball(emitter.target_figure().reach)));
            (self.speed[0], self.follows) = (f32::INFINITY, true);
        }
        if emitter.wrap.is_some() {
            self.around[0] = f32::INFINITY;
        }
        self.time += life + seconds(emitter.draining_time()) as f32;
    }

    pub(super) fn union(self, other: Self) -> Self {
        let most = |own: [f32; 2], other: [f32; 2]| [own[0].max(other[0]), own[1].max(other[1])];
        Self {
            births: joined(self.births, other.births),
            own: joined(self.own, other.own),
            forced: joined(self.forced, other.forced),
            falling: self.falling.max(other.falling),
            around: most(self.around, other.around),
            speed: most(self.speed, other.speed),
            by_fields: most(self.by_fields, other.by_fields),
            time: self.time.max(other.time),
            size: self.size.max(other.size),
            growth: self.growth.max(other.growth),
            stretch: self.stretch.max(other.stretch),
            follows: self.follows || other.follows,
        }
    }

    /// No sprite or mesh reaches farther from its particle than half of this, in its own unit.
    pub fn largest_side(&self) -> f32 {
        self.size * self.growth
    }

    /// The boxes of the first ancestor's births and of all the particles' places, with their streaks.
    pub fn boxes(&self, setting: Setting) -> [Aabb; 2] {
        let Setting { origins, place, is_turned, scale, gravity, inherited_speed, is_steered } =
            setting;
        let placed = |own: Aabb, origins| {
            let own = if is_turned { ball(own.farthest()) } else { own };
            sum(origins, swept(own, scale))
        };
        let (pull, origins) = (
            gravity.farthest(),
            if self.follows { joined(origins, place.into()) } else { origins },
        );
        let speed =
            scale * (self.speed[0] + self.speed[1] * pull) + self.by_fields[1] + inherited_speed;
        let streak =
            if self.stretch > 0.0 { self.stretch * speed * (1.0 + self.growth) } else { 0.0 };
        // A generation's values from one set of parameters may be followed by the next one's from another.
        let mixed = if is_steered {
            self.own.farthest() + self.forced.farthest() + self.around[0]
        } else {
            0.0
        };
        let around = scale * (self.around[0] + self.around[1] * pull + mixed)
            + self.by_fields[0]
            + inherited_speed * self.time;
        let fallen = swept(sum(self.forced, swept(gravity, self.falling)), scale);
        [
            placed(self.births, origins),
            sum(placed(self.own, origins), sum(fallen, ball(around + streak))),
        ]
    }
}

/// What an instance brings to a [`Hull`], in its emitter's space.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    /// Where it has been at the births, and where it is.
    pub origins: Aabb,
    pub place: Vec3,
    pub is_turned: bool,
    /// The largest that it has had, and a box of all its gravities.
    pub scale: f32,
    pub gravity: Aabb,
    pub inherited_speed: f32,
    pub is_steered: bool,
}
