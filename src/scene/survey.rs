//! Files in survey coordinates, whose digits an f32 cannot hold until an `offset` has brought them
//! near the origin.

use glam::{DVec3, Vec3};

use super::{Births, Emitter, Scene, Shape, Target, Varied, placement};
use crate::bounds::FAR;

/// Of a unit, which is a millimetre in a survey.
const NOTICED_STEP: f32 = 1e-3;

impl Emitter {
    /// A constant `offset` with all the digits that were written, if it is far.
    pub(crate) fn far_offset(&self) -> Option<DVec3> {
        let short = self.offset.min;
        let written = self.written_offset.filter(|written| written.as_vec3() == short);
        let is_far = self.offset.is(short) && short.abs().max_element() >= FAR;
        is_far.then(|| written.unwrap_or(short.as_dvec3()))
    }

    /// What those digits add to `offset`.
    pub(crate) fn offset_residue(&self) -> DVec3 {
        self.far_offset().map_or(DVec3::ZERO, |exact| exact - self.offset.min.as_dvec3())
    }

    /// `offset`, with the place that a mesh's triangles count from.
    pub(crate) fn birth_offset(&self) -> Varied<Vec3> {
        let Some(origin) = self.mesh_origin() else { return self.offset };
        self.offset.map(|end| (end.as_dvec3() + self.offset_residue() + origin).as_vec3())
    }

    fn mesh_origin(&self) -> Option<DVec3> {
        self.shape.as_ref()?.origin()
    }
}

impl Shape {
    /// The place that a far mesh's triangles count from.
    fn origin(&self) -> Option<DVec3> {
        let Self::Mesh { mesh, scale, rotation } = self else { return None };
        let origin = placement::exact_turn(*rotation) * mesh.origin() * f64::from(*scale);
        (origin != DVec3::ZERO).then_some(origin)
    }
}

impl Target {
    /// `center`, with the place that a mesh's triangles count from.
    pub(crate) fn place(&self) -> Vec3 {
        (self.center.as_dvec3() + self.shape.origin().unwrap_or_default()).as_vec3()
    }
}

impl Scene {
    /// What is valid, and yet unlikely to be meant.
    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(index, emitter): (usize, &Emitter)| {
            let (what, [low, high]) = match &emitter.births {
                Births::Points(points) => ("points", points.bounds_if_fine()?),
                _ => ("mesh's vertices", [emitter.mesh_origin()?; 2]),
            };
            let (middle, moved) = (low.midpoint(high), emitter.offset.min + emitter.position.min);
            let farthest = (middle + moved.as_dvec3()).abs().max_element() as f32;
            let (step, can_be_near) =
                (farthest.next_up() - farthest, (high - low).max_element() < farthest.into());
            let offset = (-middle / 100.0).round() * 100.0 + 0.0;
            (step > NOTICED_STEP && can_be_near).then(|| {
                format!(
                    "the {what} of {} lie so far from the origin that they are rounded to steps of {step}; \
                     `offset = {offset}` brings them near it, and keeps their digits",
                    self.label(index)
                )
            })
        };
        let idle = |(index, emitter): (usize, &Emitter)| {
            let key = emitter.matter?.idle_key()?;
            Some(format!("`{key}` means nothing to the kind of matter of {}", self.label(index)))
        };
        let all = self.emitters.iter().enumerate();
        all.clone().filter_map(warning).chain(all.filter_map(idle)).collect()
    }
}
