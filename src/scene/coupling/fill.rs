//! Filling a shape with matter at rest.

use glam::{UVec3, Vec3, Vec4};

use super::Domain;
use crate::assets::Points;
use crate::scene::curve::vector_at;
use crate::scene::{Births, Driver, Emitter, Scene, Shape, placement};

/// As many as a shape of points takes.
pub const MOST_FILLED: usize = 1 << 22;

impl Scene {
    /// The places of the domain's lattice that the shape of the emitter at `index` holds and no solid
    /// collider does at its `start`, from that shape's centre. Their size hint has the number of places that are tried.
    pub(super) fn filling(&self, index: usize) -> Option<impl Iterator<Item = Vec3>> {
        let (emitter, domain) = (&self.emitters[index], self.domain?);
        let (volume, center) = (
            emitter.shape.as_ref()?.behaviour().volume()?,
            emitter.position.min + emitter.birth_offset().min,
        );
        let (apart, [low, high]) = (0.5 * domain.cell, domain.corners());
        let margin = Vec3::new(1.0, 1.0, f32::from(!domain.is_plane())) * domain.margin();
        // From the centre, so that far scenes keep their digits.
        let [origin, end] = [low - center + margin, high - center - margin];
        let first = ((volume.bounds[0].max(origin) - origin) / apart - 0.01).ceil();
        let last = ((volume.bounds[1].min(end) - origin) / apart + 0.01).floor();
        let counts = (last - first + 1.0).as_uvec3();
        let surfaces = Vec::from_iter(self.colliders_of(index).flat_map(|(_, own)| {
            let offset =
                (center - own.center - vector_at(&own.center_keys, emitter.start)).as_dvec3();
            let unturn = placement::exact_turn(vector_at(own.turn_keys(), emitter.start)).inverse();
            own.surfaces().into_iter().map(move |surface| (offset, unturn, surface))
        }));
        let clearance = 0.5 * f64::from(domain.margin());
        let is_free = move |point: Vec3| {
            surfaces.iter().all(|(offset, unturn, surface)| {
                let offset = unturn * (*offset + point.as_dvec3());
                !(surface.is_met)(offset, clearance) || (surface.gap)(offset).0 >= clearance
            })
        };
        let place = move |nth: u64| {
            let [x, y] = [counts.x, counts.y].map(u64::from);
            origin
                + (first
                    + UVec3::from([nth % x, nth / x % y, nth / (x * y)].map(|own| own as u32))
                        .as_vec3())
                    * apart
        };
        Some(
            (0..counts.as_u64vec3().element_product())
                .map(place)
                .filter(move |&own| (volume.holds)(own) && is_free(own)),
        )
    }

    /// Makes each `fill` a burst on its places, gives other matter room to be born in, and any without a colour that of its kind.
    pub(in crate::scene) fn settle_matter(&mut self) {
        for index in 0..self.emitters.len() {
            let places = (self.emitters[index].fill && self.is_simulated(index))
                .then(|| self.filling(index))
                .flatten()
                .map(Vec::from_iter);
            let emitter = &mut self.emitters[index];
            if let Some(places) = places {
                (emitter.births, emitter.fill) = (Births::burst(places.len() as u64), false);
                let shapes = |own: &mut Driver| {
                    own.key.starts_with("position.") && own.key != "position.center"
                };
                emitter.spent_drivers = emitter.drivers.extract_if(.., shapes).collect();
                emitter.offset = emitter.birth_offset();
                emitter.shape = Some(Shape::points(Points::at(&places), 1.0).each(true));
            }
            if let Some(substance) = emitter.substance_drawn().filter(|_| emitter.is_colorless()) {
                emitter.color = substance.color().into();
            }
        }
        self.scatter_matter();
    }

    /// Again after a parameter has changed, since that may have overwritten an `offset`.
    pub(crate) fn scatter_matter(&mut self) {
        if let Some(domain) = self.domain {
            self.emitters.iter_mut().for_each(|own| own.scatter_births(domain));
        }
    }
}

impl Emitter {
    /// The grid moves particles that share a point, a line or a plane alike, so they would never part.
    fn scatter_births(&mut self, domain: Domain) {
        let has_own_places = matches!(self.births, Births::Points(_) | Births::Host)
            || matches!(self.shape, Some(Shape::Points { .. }));
        if self.matter.is_none() || has_own_places {
            return;
        }
        for axis in 0..domain.dimensions() as usize {
            if [self.position, self.offset].iter().all(|own| own.min[axis] == own.max[axis]) {
                self.offset.min[axis] -= 0.25 * domain.cell;
                self.offset.max[axis] += 0.25 * domain.cell;
            }
        }
    }

    fn is_colorless(&self) -> bool {
        self.color.is(Vec4::ONE)
            && [
                self.gradient.len(),
                self.color_keys.len(),
                self.color_over_life.len(),
                self.color_over_speed.len(),
            ] == [0; 4]
            && !self.is_driven("color")
            && !self.figure().is_colored
    }
}
