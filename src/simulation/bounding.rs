//! Finds a box that holds all of an instance's particles, without asking the GPU.

use glam::{Mat3, Quat, Vec3};

use super::pool::Pool;
use super::sight::{Sight, region};
use super::source::Source;
use super::state::InstanceState;
use super::surroundings::Surroundings;
use crate::scene::{ColliderKind, Region, Scene};
use crate::schedule::{Setting, Transform};

/// Beyond this, a box counts as endless.
const ENDLESS: f32 = 1e18;

/// A box that holds `own` once an instance has scaled, turned and moved it.
fn carried(own: Region, place: Transform, scale: f32) -> Region {
    let half_size = Mat3::from_quat(place.rotation).abs() * own.half_size;
    Region::new(place.position + place.rotation * own.center * scale, half_size * scale)
}

/// How far the colliders can push a particle of the emitter at `index` that is born in `births`.
fn push((scene, surroundings): (&Scene, &Surroundings), index: usize, births: Region) -> f32 {
    let of_collider = |(number, collider): (usize, &crate::scene::Collider)| {
        let own = surroundings.collider_at_rest(number);
        let (offset, radius) = (births.center - own.center, births.half_size.length());
        match collider.kind {
            // It can lend any speed.
            _ if surroundings.moved[number]
                || collider.is_keyed()
                || !collider.drivers.is_empty() =>
            {
                f32::INFINITY
            }
            ColliderKind::Plane { .. } => {
                (births.half_size.dot(own.half_size.abs()) - offset.dot(own.half_size)).max(0.0)
            }
            ColliderKind::Mesh { .. } | ColliderKind::Heightfield { .. } => 0.0,
            _ if collider.hollow => offset.length() + radius,
            _ if offset.length() > radius + own.reach => 0.0,
            _ => own.half_size.min_element() + own.radius,
        }
    };
    scene.colliders_of(index).map(of_collider).sum()
}

impl InstanceState {
    pub fn find_sight(&self, scene: &Scene, pools: &[Pool], surroundings: &Surroundings) -> Sight {
        let place = self.place.unwrap_or_default();
        let shown = scene.unmuted().filter(|&index| !self.sources[index].chunks.is_empty());
        let of_emitter = |index: usize| {
            let (source, pool) = (&self.sources[index], &pools[index]);
            let (scale, reach) = (self.timeline.at(source.stepped).scale, &source.feed.reach);
            let (own, side) = match scene.bounds {
                // Particles in the world stay behind where it has been.
                Some(own) if !pool.is_local => {
                    let turn = if reach.is_turned {
                        Region::new(
                            Vec3::ZERO,
                            Vec3::splat((own.center.abs() + own.half_size).length()),
                        )
                    } else {
                        own
                    };
                    let (own, origins) = (
                        carried(
                            turn,
                            Transform::new(Vec3::ZERO, Quat::IDENTITY),
                            scale.max(reach.scale),
                        ),
                        region(reach.origins()),
                    );
                    (
                        Region::new(own.center + origins.center, own.half_size + origins.half_size),
                        0.0,
                    )
                }
                Some(own) => (carried(own, place, scale), 0.0),
                None if reach.has_added => return Sight::Anywhere,
                None if pool.ancestry.coupling.is_some() => {
                    let emitter = &scene.emitters[index];
                    let is_held_in = emitter.matter.is_some()
                        && emitter.orbit.is_none()
                        && emitter.target.is_none();
                    let Some(domain) = scene.domain.filter(|_| is_held_in) else {
                        return Sight::Anywhere;
                    };
                    let side = self.hull_of((scene, surroundings), (index, source), pool).1;
                    (
                        carried(
                            Region::new(domain.center, domain.half_size + domain.cell),
                            place,
                            scale,
                        ),
                        side * scale,
                    )
                }
                None => {
                    let (own, side) = self.hull_of((scene, surroundings), (index, source), pool);
                    (if pool.is_local { carried(own, place, scale) } else { own }, side * scale)
                }
            };
            let [margin, pixels] = if scene.emitters[index].is_world_sized() {
                [0.5 * side, 0.0]
            } else {
                [0.0, 0.5 * side]
            };
            let half_size = (own.half_size + margin) * 1.001 + own.center.abs() * 1e-5;
            match (half_size + pixels).cmplt(Vec3::splat(ENDLESS)).all() {
                true => Sight::Within(Region::new(own.center, half_size), pixels),
                false => Sight::Anywhere,
            }
        };
        shown.map(of_emitter).fold(Sight::Nowhere, Sight::joined)
    }

    /// The box of a source's particles in their own space, and their largest side.
    fn hull_of(
        &self,
        world @ (scene, _): (&Scene, &Surroundings),
        (index, source): (usize, &Source),
        pool: &Pool,
    ) -> (Region, f32) {
        let (reach, place) = (&source.feed.reach, self.place.unwrap_or_default());
        let present = source.edition(self.world(scene)).map_or(&pool.extent, |own| &own.extent);
        let hull = reach.own_extent(&pool.extent, present).hull;
        let setting = Setting {
            origins: reach.origins(),
            place: if pool.is_local { Vec3::ZERO } else { place.position },
            is_turned: reach.is_turned || !pool.is_local && place.rotation != Quat::IDENTITY,
            scale: if pool.is_local { 1.0 } else { self.largest_scale },
            gravity: self.gravities,
            inherited_speed: reach.inherited_speed,
            is_steered: reach.is_steered,
        };
        let [mut births, mut all] = hull.boxes(setting).map(region);
        let levels = if scene.colliders.is_empty() { Vec::new() } else { scene.lineage(index) };
        for level in levels {
            all.half_size += push(world, level, births);
            births = all;
        }
        (all, hull.largest_side())
    }
}
