//! What parameters drive of an emitter's shaders, and its editions for an instance's own values.

use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};

use super::bearing::Bearing;
use super::parameters::{self, Keys};
use crate::gpu::driven_rows::{ALL_ROWS, BIRTH_ROWS, among};
use crate::layout::{self, Lattice};
use crate::scene::{Births, Scene, Section, Timing};
use crate::schedule::{Distributions, Edition, Extent, Seed};

/// Values of the parameters under which all that they drive differs.
const VARIANTS: [f64; 3] = [1.0, 0.31, -1.7];

/// A scene under each of those, or under none if it has no parameters. The first has every feature that
/// any value can turn on.
pub fn probes(scene: &Scene) -> Vec<Scene> {
    let variants = VARIANTS.into_iter().filter(|_| !scene.parameters.is_empty());
    variants.map(|variant| scene.probe(variant, Timing::is_per_instance)).collect()
}

#[derive(Debug, Clone, Default)]
pub struct Driving {
    /// A bit for each row of the shaders' `Emitter`.
    pub rows: u128,
    pub has_keys: bool,
    /// The numbers of the driven ones that it meets.
    fields: Vec<usize>,
    colliders: Vec<usize>,
    /// Whether parameters bear on it at all, if only through its ancestors.
    is_any: bool,
}

impl Driving {
    /// Finds what is driven by what differs between the `probes`, so a new key needs nothing here.
    pub fn of(scene: &Scene, probes: &[Scene], index: usize, bearings: &[Bearing]) -> Self {
        let mut own = Self::default();
        let build = |scene: &Scene| {
            parameters::emitter(
                scene,
                index,
                &Distributions::new(scene, index, Seed::of(0)),
                bearings,
            )
        };
        let all: Vec<_> = probes.iter().map(build).collect();
        for [(one, Keys(keys)), (other, Keys(other_keys))] in all.array_windows() {
            let rows = bytes_of(one).chunks(16).zip(bytes_of(other).chunks(16));
            own.rows |= rows
                .enumerate()
                .map(|(row, (one, other))| u128::from(one != other) << row)
                .sum::<u128>();
            own.has_keys |= cast_slice::<_, u8>(keys) != cast_slice::<_, u8>(other_keys);
        }
        // A lattice's step is a power of two, which the probes may have left as it was.
        let lattices = std::mem::offset_of!(layout::Emitter, normal) / size_of::<Lattice>();
        own.rows |=
            (0..lattices).map(|nth| (own.rows >> (3 * nth + 1) & 1) << (3 * nth + 2)).sum::<u128>();
        own.fields.extend(
            scene
                .fields_of(index)
                .filter(|(_, own)| !own.drivers.is_empty())
                .map(|(number, _)| number),
        );
        own.colliders.extend(
            scene
                .colliders_of(index)
                .filter(|(_, own)| !own.drivers.is_empty())
                .map(|(number, _)| number),
        );
        let is_driven = |level: usize| {
            scene.is_steerable(Section("emitter", Some(level)), &scene.emitters[level].drivers)
                || scene.fields_of(level).any(|(_, own)| !own.drivers.is_empty())
        };
        own.is_any = own.rows != 0
            || own.has_keys
            || !own.colliders.is_empty()
            || scene.lineage(index).into_iter().any(is_driven);
        own
    }

    pub fn birth_rows(&self) -> u32 {
        among(self.rows, BIRTH_ROWS).count() as u32
    }

    /// That of the emitter at `index` of `scene`, in an instance with `seed`.
    pub fn edition(
        &self,
        scene: &Scene,
        index: usize,
        seed: Seed,
        bearings: &[Bearing],
    ) -> Option<Arc<Edition>> {
        if !self.is_any {
            return None;
        }
        let distributions = Distributions::new(scene, index, seed);
        let (emitter, Keys(mut keys)) = parameters::emitter(scene, index, &distributions, bearings);
        keys.retain(|_| self.has_keys);
        keys.reverse();
        let mut texels: Vec<[u32; 4]> = cast_slice(&keys).to_vec();
        let first_row = texels.len() as u32;
        texels.extend(
            among(self.rows, ALL_ROWS)
                .map(|row| cast_slice::<_, [u32; 4]>(bytes_of(&emitter))[row]),
        );
        let field = |&number: &usize| {
            (number, parameters::field(scene, number, scene.fields[number].center.into()))
        };
        let collider = |&number: &usize| {
            let own = &scene.colliders[number];
            (number, parameters::collider(own, own.center.into()))
        };
        Some(Arc::new(Edition {
            texels,
            first_row,
            fields: self.fields.iter().map(field).collect(),
            colliders: self.colliders.iter().map(collider).collect(),
            extent: Extent::new(scene, index, None, &distributions.figure),
            distributions: matches!(scene.emitters[index].births, Births::Points(_))
                .then_some(distributions),
        }))
    }
}
