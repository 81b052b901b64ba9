//! Birth values on the CPU: for rows of a points file, and as the input of the f64 reference.
//!
//! This is the twin of `shaders/emitter/own.wesl` and `birth.wesl`. A draw is built from
//! operations that every GPU rounds alike, so both give the same bits.

use glam::{DVec3, DVec4, UVec4, Vec3, Vec4};

use super::random::{bits, shares};
use super::{Attribute, Birth, Pattern, Seed, bracket_at, key_instant};
use crate::assets::Column;
use crate::layout::Lattice;
use crate::scene::shapes::{Chance, Figure, circle, orthonormal_pair};
use crate::scene::{
    Emitter, FadeUnit, Key, Per, Points, Scene, Space, Target, Varied, bracket, spline,
};
use crate::time::{nanos, seconds};

const LATTICES: usize = Attribute::Journey as usize + 1;

/// One emitter's random values.
pub(crate) struct Distributions {
    emitter: Emitter,
    key: [u32; 2],
    /// The emitter's `start`.
    start: i64,
    loop_period: Option<i64>,
    path_instants: Vec<i64>,
    pub figure: Figure,
    pub target: Figure,
    /// By attribute. The life's is not used, since that is drawn in whole nanoseconds.
    lattices: [Lattice; LATTICES],
    /// Below 0 if some are never alive.
    pub shortest_life: i64,
    pub life_range: u64,
    /// A bit for each attribute that is not constant, and for each that is drawn once a burst.
    pub varied: u32,
    pub per_burst: u32,
}

/// The numbers that a particle's draws are keyed by.
#[derive(Clone, Copy)]
struct Identity {
    number: u64,
    burst: u64,
}

impl Identity {
    /// For values that are never drawn once a burst, and for a points file, which is one burst.
    fn of(number: u64) -> Self {
        Self { number, burst: 0 }
    }
}

/// The values of a row. One that has no position is never alive.
fn cells(points: &Points, row: usize) -> impl Fn(Column, usize) -> Option<f64> {
    let is_hole = points.is_hole(row);
    move |column, component| match column {
        Column::Position | Column::Life if is_hole => Some(0.0),
        _ => points.get(row, column, component),
    }
}

impl Distributions {
    pub fn new(scene: &Scene, index: usize, seed: Seed) -> Self {
        let emitter = &scene.emitters[index];
        let vector = |range: Varied<Vec3>| range.map(|value| value.extend(0.0));
        let scalar = |range: Varied<f32>| range.map(|value| Vec4::X * value);
        let life = emitter.life.map(nanos);
        let turns = |degrees: Varied<f32>| degrees.map(|degrees| degrees / 360.0);
        let orbit = emitter.orbit.map_or(Vec4::ZERO.into(), |orbit| {
            let end_radius = orbit.end_radius.unwrap_or(0.0.into());
            let parts = [orbit.radius, end_radius, turns(orbit.angle), turns(orbit.speed)];
            Varied::between(parts.map(|part| part.min).into(), parts.map(|part| part.max).into())
        });
        let journey = emitter.target.as_ref().map_or(
            Vec4::ZERO.into(),
            |Target { depart, arrive, .. }| {
                Varied::between(
                    Vec4::new(depart.min, arrive.min, 0.0, 0.0),
                    Vec4::new(depart.max, arrive.max, 0.0, 0.0),
                )
            },
        );
        let (color, size, speed) = emitter.birth_ranges();
        let mut ranges = [Varied::from(Vec4::ZERO); LATTICES];
        ranges[..Attribute::Shape as usize].copy_from_slice(&[
            vector(emitter.position),
            vector(emitter.birth_offset()),
            vector(emitter.velocity),
            vector(emitter.force),
            color,
            scalar(size),
            scalar(emitter.fade),
            scalar(speed.unwrap_or(0.0.into())),
            scalar(life.map(|end| f32::from(end != life.min))),
            scalar(emitter.drag),
            scalar(emitter.hold),
            scalar(emitter.outward),
            scalar(turns(emitter.rotation)),
            scalar(turns(emitter.spin)),
        ]);
        ranges[Attribute::Angle as usize..].copy_from_slice(&[
            scalar(turns(emitter.angle)),
            scalar(turns(emitter.end_rotation.unwrap_or(0.0.into()))),
            orbit,
            vector(emitter.scale),
            vector(emitter.orientation.map(|degrees| degrees / 360.0)),
            vector(emitter.tumble.map(|degrees| degrees / 360.0)),
            journey,
        ]);
        let mut varied = 0;
        let mut per_burst =
            u32::from(emitter.color.per == Per::Burst) << Attribute::Gradient as u32;
        for (bit, range) in ranges.iter().enumerate() {
            varied |= u32::from(range.min != range.max) << bit;
            per_burst |= u32::from(range.min != range.max && range.per == Per::Burst) << bit;
        }
        Self {
            emitter: emitter.clone(),
            key: seed.line_key(scene, index),
            start: nanos(emitter.start),
            loop_period: scene.loop_period.map(nanos),
            path_instants: emitter.path.iter().map(key_instant).collect(),
            figure: emitter.figure(),
            target: emitter.target_figure(),
            lattices: ranges.map(Lattice::new),
            shortest_life: life.min,
            life_range: (life.max - life.min) as u64,
            varied,
            per_burst,
        }
    }

    pub fn lattice(&self, attribute: Attribute) -> Lattice {
        self.lattices[attribute as usize]
    }

    /// Whether the seed bears on a birth.
    pub fn is_random(&self) -> bool {
        self.varied != 0 || self.emitter.spread != 0.0 || !self.emitter.gradient.is_empty()
    }

    /// The birth of a pattern's `spawn_index`.
    pub fn scheduled(&self, pattern: &Pattern, spawn_index: u64) -> Birth {
        let id = pattern.id(spawn_index);
        let (burst, in_burst) = (id / pattern.count, id % pattern.count);
        let in_loop = burst.checked_rem(pattern.cycle).unwrap_or(burst);
        let number =
            if self.emitter.replay { in_burst } else { in_loop * pattern.count + in_burst };
        self.birth(id, pattern.burst_instant(burst), Identity { number, burst: in_loop }, |_, _| {
            None
        })
    }

    /// The birth of a row of `points`. A missing column takes the emitter's value.
    pub fn point(&self, points: &Points, row: usize) -> Birth {
        let (instant, identity) = (self.instant_of_point(points, row), Identity::of(row as u64));
        self.birth(row as u64, instant, identity, cells(points, row))
    }

    pub fn instant_of_point(&self, points: &Points, row: usize) -> i64 {
        points.get(row, Column::Birth, 0).map_or(self.start, nanos)
    }

    pub fn life_of_point(&self, points: &Points, row: usize) -> i64 {
        cells(points, row)(Column::Life, 0)
            .map_or_else(|| self.life(Identity::of(row as u64)), nanos)
    }

    /// The birth at `instant` of the child that has `place` among this emitter's of its `first`
    /// ancestor. Its position and velocity are its own, without its parent's.
    pub fn child(
        &self,
        first: &Birth,
        [place, children_per_root, burst_count]: [u64; 3],
        instant: i64,
    ) -> Birth {
        let among = |first: u64, each: u64, own: u64| first.wrapping_mul(each).wrapping_add(own);
        let number = if self.emitter.replay {
            place % burst_count
        } else {
            among(first.number, children_per_root, place)
        };
        let burst = among(first.number, children_per_root / burst_count, place / burst_count);
        self.birth(
            among(first.id, children_per_root, place),
            instant,
            Identity { number, burst },
            |_, _| None,
        )
    }

    fn birth(
        &self,
        id: u64,
        instant: i64,
        identity: Identity,
        cell: impl Fn(Column, usize) -> Option<f64>,
    ) -> Birth {
        let emitter = &self.emitter;
        let or_cells = |mut value: Vec4, column, components: usize| {
            for component in 0..components {
                value[component] =
                    cell(column, component).map_or(value[component], |cell| cell as f32);
            }
            value
        };
        let value = |attribute, column, components| {
            or_cells(self.draw_at(instant, attribute, identity), column, components)
        };
        let life = cell(Column::Life, 0).map_or_else(|| self.life(identity), nanos);
        let center = value(Attribute::Position, Column::Position, 3).truncate();
        let ([in_shape, outward], mut color) = match emitter.shape {
            Some(_) => (
                self.figure.point(&self.chance(identity)),
                self.figure.color(&self.chance(identity)),
            ),
            None => ([Vec3::ZERO, center], Vec4::ONE),
        };
        if !emitter.gradient.is_empty() {
            let place = self.shares(Attribute::Gradient as u32, identity).x;
            color *= mix(&emitter.gradient, place.into(), |_, color| color.as_dvec4()).as_vec4();
        }
        // In f64, so that an offset brings back the digits of a point that is far away.
        let precise = |axis| cell(Column::Position, axis).unwrap_or(center[axis].into());
        let residue = if cell(Column::Position, 0).is_some() {
            emitter.offset_residue()
        } else {
            DVec3::ZERO
        };
        let offset = self.draw(Attribute::Offset, identity).truncate().as_dvec3() + residue;
        let position = (DVec3::from([0, 1, 2].map(precise)) + offset).as_vec3() + in_shape;
        let velocity = self.aim(
            value(Attribute::Velocity, Column::Velocity, 3).truncate(),
            outward,
            (instant, identity),
        );
        let [path, path_velocity] = self.path(instant);
        let fade_unit = match emitter.fade_unit {
            FadeUnit::Seconds => 1.0,
            FadeUnit::Life => seconds(life) as f32,
        };
        Birth {
            id,
            number: identity.number,
            instant,
            life,
            position: position + path,
            velocity: velocity + path_velocity * emitter.inherit_velocity,
            force: value(Attribute::Force, Column::Force, 3).truncate()
                + emitter.force_from_velocity * velocity,
            hold: (self.draw(Attribute::Hold, identity).x + emitter.hold_sweep.dot(position))
                .clamp(0.0, 1e9),
            size: value(Attribute::Size, Column::Size, 1).x,
            fade: value(Attribute::Fade, Column::Fade, 1).x * fade_unit,
            color: or_cells(
                self.draw_at(instant, Attribute::Color, identity) * color,
                Column::Color,
                4,
            ),
        }
    }

    /// `velocity` after `speed`, `angle`, `outward` and `spread`.
    fn aim(&self, mut velocity: Vec3, outward: Vec3, (instant, identity): (i64, Identity)) -> Vec3 {
        let with_length = |vector: Vec3, attribute| {
            (vector.as_dvec3().normalize_or_zero()
                * f64::from(self.draw_at(instant, attribute, identity).x))
            .as_vec3()
        };
        if self.emitter.speed.is_some() || !self.emitter.speed_keys.is_empty() {
            velocity = with_length(velocity, Attribute::Speed);
        }
        if !self.emitter.angle.is(0.0) {
            let way = circle(self.draw(Attribute::Angle, identity).x);
            velocity = way.rotate(velocity.truncate()).extend(velocity.z);
        }
        if !self.emitter.outward.is(0.0) {
            velocity += with_length(outward, Attribute::Outward);
        }
        if self.emitter.spread == 0.0 {
            return velocity;
        }
        let share = self.shares(Attribute::Spread as u32, identity);
        let drop = share.x * self.spread();
        let (aside, [one, other]) = (circle(share.y), orthonormal_pair(velocity));
        velocity * (1.0 - drop)
            + (one * aside.x + other * aside.y) * (drop * (2.0 - drop)).sqrt() * velocity.length()
    }

    /// 1 - cos of the cone's angle.
    pub fn spread(&self) -> f32 {
        (1.0 - f64::from(self.emitter.spread).to_radians().cos()) as f32
    }

    /// The offset and the velocity that a birth at `instant` takes from the path.
    fn path(&self, instant: i64) -> [Vec3; 2] {
        match (&self.emitter.parent, self.emitter.space) {
            (Some(_), _) => [self.path_at(instant)[0], Vec3::ZERO],
            (None, Space::Local) => [Vec3::ZERO; 2],
            (None, _) => self.path_at(instant),
        }
    }

    pub fn path_at(&self, instant: i64) -> [Vec3; 2] {
        let time = self.loop_period.map_or(instant, |period| instant.rem_euclid(period));
        let keys = &self.emitter.path;
        let passed = self.path_instants.partition_point(|&instant| instant <= time);
        let (from, to) = match (passed.checked_sub(1).map(|index| &keys[index]), keys.get(passed)) {
            (Some(from), Some(to)) => (from, to),
            (end, other) => return [end.or(other).map_or(Vec3::ZERO, |key| key.value), Vec3::ZERO],
        };
        let start = self.path_instants[passed - 1];
        let duration = seconds(self.path_instants[passed] - start);
        let (share, change) =
            (seconds(time - start) / duration, (to.value - from.value).as_dvec3());
        if self.emitter.smooth_path {
            let at = |share| spline::offset(keys, passed - 1, duration, from.ease.apply(share));
            let slope = (at(share + 1e-6) - at(share - 1e-6)) / (2e-6 * duration);
            return [from.value + at(share).as_vec3(), slope.as_vec3()];
        }
        let slope = (from.ease.apply(share + 1e-6) - from.ease.apply(share - 1e-6)) / 2e-6;
        [
            from.value + (change * from.ease.apply(share)).as_vec3(),
            (change * slope / duration).as_vec3(),
        ]
    }

    pub fn drag(&self, birth: &Birth) -> f32 {
        self.draw(Attribute::Drag, Identity::of(birth.number)).x
    }

    /// The `random` of a user's force.
    pub fn probe(&self, birth: &Birth) -> Vec4 {
        self.shares(Attribute::Probe as u32, Identity::of(birth.number))
    }

    /// From -1 to 1: how far the field with `key` is varied for `birth`.
    pub fn variation(&self, birth: &Birth, key: [u32; 2]) -> f32 {
        let key = [0, 1].map(|word| self.key[word] ^ key[word]);
        2.0 * shares(bits(key, birth.number, 2 * Attribute::FieldVariation as u32)).x - 1.0
    }

    /// The radius at birth and at death, the turns at birth, and the turns in a second.
    pub fn orbit(&self, birth: &Birth) -> Option<Vec4> {
        let has_end = self.emitter.orbit?.end_radius.is_some();
        let drawn = self.draw(Attribute::Orbit, Identity::of(birth.number));
        Some(if has_end { drawn } else { drawn.with_y(drawn.x) })
    }

    /// Its point of the target, that point's colour if it has one, and the ages at which it departs and arrives.
    pub fn goal(&self, birth: &Birth) -> Option<(Vec3, Option<Vec3>, [f32; 2])> {
        let (center, identity) =
            (self.emitter.target.as_ref()?.place(), Identity::of(birth.number));
        let chance = self.chance_of([Attribute::Target, Attribute::TargetDepth], identity);
        let color = self.target.is_colored.then(|| self.target.color(&chance).truncate());
        let ages = self.draw(Attribute::Journey, identity);
        Some((center + self.target.point(&chance)[0], color, [ages.x, ages.y]))
    }

    /// A curve over life for `birth`, or ones if it has no key. Its keys draw from `first_key` on.
    pub fn along<T: Copy>(
        &self,
        (keys, first_key): (&[Key<Varied<T>>], Attribute),
        widen: fn(T) -> Vec4,
        birth: &Birth,
        share_of_life: f64,
    ) -> DVec4 {
        let most = if matches!(first_key, Attribute::SizeKeys) { DVec4::MAX } else { DVec4::ONE };
        mix(keys, share_of_life, |index, range| {
            let shares = self.shares(first_key as u32 + index as u32, Identity::of(birth.number));
            let [min, max] = [range.min, range.max].map(|end| widen(end).as_dvec4());
            (min + (max - min) * shares.as_dvec4()).clamp(DVec4::ZERO, most)
        })
    }

    fn chance(&self, identity: Identity) -> Chance {
        self.chance_of([Attribute::Shape, Attribute::ShapeDepth], identity)
    }

    fn chance_of(&self, [share, depth]: [Attribute; 2], identity: Identity) -> Chance {
        Chance {
            share: self.shares(share as u32, identity),
            depths: self.shares(depth as u32, identity),
            item_bits: self.bits(depth as u32, identity).x,
            number: identity.number,
        }
    }

    fn bits(&self, attribute: u32, identity: Identity) -> UVec4 {
        let per_burst = self.per_burst >> attribute.min(31) & 1;
        let number = if per_burst == 1 { identity.burst } else { identity.number };
        bits(self.key, number, 2 * attribute + per_burst)
    }

    fn shares(&self, attribute: u32, identity: Identity) -> Vec4 {
        shares(self.bits(attribute, identity))
    }

    fn draw(&self, attribute: Attribute, identity: Identity) -> Vec4 {
        let Lattice { min, steps, step } = self.lattice(attribute);
        if self.varied >> attribute as u32 & 1 == 0 {
            return min;
        }
        min + (self.shares(attribute as u32, identity) * steps).floor() * step
    }

    /// The same for a birth at `instant`, of a value that may follow keys.
    fn draw_at(&self, instant: i64, attribute: Attribute, identity: Identity) -> Vec4 {
        let time = self.loop_period.map_or(instant, |period| instant.rem_euclid(period));
        let ends = match attribute {
            Attribute::Color => keyed(&self.emitter.color_keys, time, |color| color),
            Attribute::Size => keyed(&self.emitter.size_keys, time, Vec4::splat),
            Attribute::Speed => keyed(&self.emitter.speed_keys, time, Vec4::splat),
            _ => None,
        };
        let drawn = |[min, max]: [DVec4; 2]| {
            min + (max - min) * self.shares(attribute as u32, identity).as_dvec4()
        };
        ends.map_or_else(|| self.draw(attribute, identity), |ends| drawn(ends).as_vec4())
    }

    fn life(&self, identity: Identity) -> i64 {
        if self.life_range == 0 {
            return self.shortest_life;
        }
        let share = u128::from(self.bits(Attribute::Life as u32, identity).x);
        (self.shortest_life + ((share * u128::from(self.life_range)) >> 32) as i64).max(0)
    }
}

/// `keys` at `time`, with each key's `value` by its index; ones if there are none.
fn mix<T: Copy>(keys: &[Key<T>], time: f64, value: impl Fn(usize, T) -> DVec4) -> DVec4 {
    bracket(keys, time).map_or(DVec4::ONE, |(from, to, share)| {
        value(from, keys[from].value).lerp(value(to, keys[to].value), share)
    })
}

/// The ends of the range that `keys` give at the scene's `time`, if there are any.
fn keyed<T: Copy>(keys: &[Key<Varied<T>>], time: i64, widen: fn(T) -> Vec4) -> Option<[DVec4; 2]> {
    let (from, to, share) = bracket_at(keys, time)?;
    let [from, to] = [from, to].map(|index| keys[index].value.map(|end| widen(end).as_dvec4()));
    Some([from.min.lerp(to.min, share), from.max.lerp(to.max, share)])
}
