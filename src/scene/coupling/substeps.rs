//! How stiff particles that act on each other have to be, and the substeps that this takes.

use glam::Vec3;

use super::{Coupling, Domain};
use crate::assets::{Column, Points};
use crate::layout::COURANT;
use crate::scene::{Births, Emitter, Key, Scene, Shape, Varied};

/// With sound so many times as fast as √(g h), matter at rest is squeezed by a hundredth at its foot.
const SOUND_OVER_WAVES: f32 = 10.0;
/// An impact at the highest speed squeezes it by a quarter, for a moment.
const SOUND_OVER_SPEED: f32 = 4.0;
/// So a scene with no forces and no speeds still answers what a host does to it.
const FEWEST_OF_MATTER: f32 = 9.0;
/// What stands in for a user's force, at a strength of 1.
const UNKNOWN_FORCE: f32 = 10.0;
/// The radians that a spring between two neighbours may swing in a substep.
const SWING: f32 = 0.5;
/// Balls are made for a fall of so many radii.
const FALL: f32 = 40.0;

fn vectors(points: &Points, column: Column) -> impl Iterator<Item = Vec3> + Clone {
    let vector = move |row| {
        Vec3::from([0, 1, 2].map(|axis| points.get(row, column, axis).unwrap_or(0.0) as f32))
    };
    (0..points.rows()).map(vector)
}

/// The fastest change between two of `keys`.
fn pace(keys: &[Key<Vec3>]) -> f32 {
    keys.array_windows()
        .map(|[from, to]| from.value.distance(to.value) / (to.time - from.time).max(1e-3))
        .fold(0.0, f32::max)
}

impl Emitter {
    fn fastest_birth(&self) -> f32 {
        let listed = match &self.births {
            Births::Points(points) => {
                vectors(points, Column::Velocity).map(Vec3::length).fold(0.0, f32::max)
            }
            _ => 0.0,
        };
        let drawn = self.birth_ranges().2.map_or(self.velocity.farthest(), Varied::largest)
            + self.outward.largest();
        drawn.max(listed) + self.inherit_velocity.abs() * pace(&self.path)
    }

    /// A box that holds its births, unless a host chooses them.
    pub(super) fn birthplace(&self) -> Option<[Vec3; 2]> {
        fn around(all: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
            all.fold([Vec3::MAX, Vec3::MIN], |[low, high], own| [low.min(own), high.max(own)])
        }
        let own = match (&self.births, &self.shape) {
            (Births::Host, _) if !self.fill => return None,
            (Births::Points(points), _) => around(vectors(points, Column::Position)),
            (_, Some(shape @ Shape::Points { points, scale, .. })) => {
                let turn = shape.turn();
                around(vectors(points, Column::Position).map(|place| turn * place * scale))
            }
            (_, shape) => {
                let volume = shape.as_ref().and_then(|own| own.behaviour().volume());
                volume.map_or(
                    [-1.0, 1.0].map(|side| Vec3::splat(side * self.figure().reach)),
                    |own| own.bounds,
                )
            }
        };
        let offset = self.birth_offset();
        let path = around(self.path.iter().map(|key| key.value).chain([Vec3::ZERO]));
        Some([
            own[0] + path[0] + self.position.min + offset.min,
            own[1] + path[1] + self.position.max + offset.max,
        ])
    }
}

impl Scene {
    /// The substeps in one tick of the particles that act on each other, or 1 if none do.
    #[doc(hidden)]
    pub fn substeps(&self) -> u32 {
        let scene = self.resolved();
        scene.substeps_of(Coupling::Matter).max(scene.substeps_of(Coupling::Neighbours))
    }

    pub(crate) fn substeps_of(&self, coupling: Coupling) -> u32 {
        let ticks = self.tick_rate as f32;
        let highest =
            |rate: &dyn Fn(usize) -> f32| self.coupled(coupling).map(rate).reduce(f32::max);
        match (coupling, self.domain) {
            // An odd number leaves the grid's two lists as a tick expects them.
            (Coupling::Matter, Some(domain)) => highest(&|index| self.sound_speed(index, domain))
                .map_or(1, |sound| {
                    (sound / (COURANT * domain.cell * ticks)).ceil().max(FEWEST_OF_MATTER) as u32
                        | 1
                }),
            (Coupling::Matter, None) => 1,
            (Coupling::Neighbours, _) => highest(&|index| self.fastest_swing(index))
                .map_or(1, |own| (own / (SWING * ticks)).ceil().max(1.0) as u32),
        }
    }

    /// What the fields can add to the acceleration of the emitter at `index`, and the speed that they and its
    /// colliders can lend it, in a space of about `size`.
    fn agitation(&self, index: usize, size: f32) -> (f32, f32) {
        let (mut acceleration, mut speed) = (0.0, self.emitters[index].fastest_birth());
        for (_, field) in self.fields_of(index) {
            let force = field.kind.behaviour();
            let strength = field.strength.iter().map(|key| key.value.abs()).fold(0.0, f32::max)
                + field.variation;
            match force.strongest() {
                own if force.is_drag() => speed = speed.max(own),
                own if own >= 1e9 => acceleration += strength * UNKNOWN_FORCE,
                // Little matter can be at the very centre of an attractor.
                own => acceleration += strength * own.min((4.0 / size).powi(2).max(UNKNOWN_FORCE)),
            }
        }
        let of_collider = |(_, own): (usize, &crate::scene::Collider)| {
            pace(&own.center_keys) + pace(own.turn_keys()).to_radians() * 0.5 * size
        };
        (acceleration, self.colliders_of(index).map(of_collider).fold(speed, f32::max))
    }

    fn sound_speed(&self, index: usize, domain: Domain) -> f32 {
        let (emitter, [low, high]) = (&self.emitters[index], domain.corners());
        let size = 2.0 * domain.half_size.max_element();
        let (of_fields, speed) = self.agitation(index, size);
        let [from, to] =
            emitter.birthplace().unwrap_or([low, high]).map(|end| end.clamp(low, high));
        // The energy of the longest fall, along each axis.
        let fall = |pull: Vec3| (pull * (high - from)).max(pull * (low - to)).element_sum();
        let energy = fall(self.gravity + emitter.force.min)
            .max(fall(self.gravity + emitter.force.max))
            + of_fields * 0.5 * size;
        (SOUND_OVER_WAVES * energy.sqrt())
            .max(SOUND_OVER_SPEED * (speed * speed + 2.0 * energy).sqrt())
    }

    /// That of each `contact` which sets none. Two balls at the highest speed then overlap by about two thirds of a radius.
    pub(crate) fn usual_stiffness(&self) -> f32 {
        let needed = |index: usize| {
            let emitter = &self.emitters[index];
            let radius = emitter.contact?.radius;
            let (of_fields, speed) = self.agitation(index, FALL * radius);
            let pull = self.gravity.length() + emitter.force.farthest() + of_fields;
            let speed = speed
                .max(emitter.flock.map_or(0.0, |own| own.speed.max))
                .max((2.0 * pull * FALL * radius).sqrt());
            Some((2.0 * speed / radius).max(20.0).powi(2))
        };
        self.coupled(Coupling::Neighbours).filter_map(needed).fold(0.0, f32::max)
    }

    /// In radians a second.
    fn fastest_swing(&self, index: usize) -> f32 {
        let Emitter { flock, contact, .. } = &self.emitters[index];
        let of_flock = flock.map_or(0.0, |own| {
            let spring = own.separation / (own.spacing * own.radius) + own.cohesion;
            spring.sqrt().max(own.alignment).max(0.5 * own.speed.max / own.radius)
        });
        contact
            .map_or(0.0, |own| own.stiffness.unwrap_or_else(|| self.usual_stiffness()).sqrt())
            .max(of_flock)
    }
}
