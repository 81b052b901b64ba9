// How matter answers being squeezed and sheared. Lengths are in cells, times in substeps, and stresses for a unit of mass.
//
// All of it has a pressure that follows its volume, and none in tension. Sand and goo are elastic in shear too: sand up to the
// Drucker-Prager cone, with no dilation, and goo until it relaxes as a Maxwell fluid does, which is stable at any viscosity.

import package::common::features::{GOO, PLANAR, SAND, SHEARS};
import package::emitter::own::emitter;
import super::grid::grid;
import super::transfer::Flow;

// The cells that sound crosses in a substep.
const COURANT = 0.35;
const BULK_MODULUS = COURANT * COURANT * select(1.0, 0.8, SHEARS);
const SHEAR_MODULUS = 0.3 * BULK_MODULUS;
// It calms sound, which nothing else would.
const BULK_VISCOSITY = 0.04;
// The most that it is squeezed: at all, and for being overfilled.
const MOST_SQUEEZED = 0.4;
const MOST_CROWDED = 0.03;
// How fast a wrong density is made up for, in a substep.
const MENDING = 0.004;
// Between these densities, none is wrong. Sand that was mended all the time would creep.
const SPARSE = select(0.995, 0.9, SAND);
const DENSE = select(1.03, 1.1, SAND);
// With a node about it below this, a particle may be near the surface, where too few are no fault.
const INSIDE = 0.3;

// A symmetric tensor: xx, yy and zz, and then yz, zx and xy.
struct Shear {
    normal: vec3<f32>,
    across: vec3<f32>,
}

fn as_matrix(shear: Shear) -> mat3x3<f32> {
    let own = shear.normal;
    let other = shear.across;
    return mat3x3(own.x, other.z, other.y, other.z, own.y, other.x, other.y, other.x, own.z);
}

fn trace(matrix: mat3x3<f32>) -> f32 {
    return matrix[0].x + matrix[1].y + matrix[2].z;
}

// `strain` is the logarithm of its volume. The flow alone cannot tell that: particles are born at any spacing, and
// spray comes together again. So where the grid is sure that they are too many or too few, that counts too.
fn strained(strain: f32, flow: Flow, openness: f32) -> f32 {
    let lack = max(1.0 - flow.highest_density, 0.0);
    let density = flow.density / openness;
    let crowding = density - clamp(density, SPARSE, DENSE);
    let excess = clamp(crowding, select(0.0, -1.0, flow.lowest_density > INSIDE), f32(strain > -MOST_CROWDED));
    let room = min(lack / max(flow.highest_density, 0.01), 2.0);
    return clamp(strain + flow.divergence + MENDING * (lack - excess), -MOST_SQUEEZED, room);
}

fn pressure_at(strain: f32, divergence: f32) -> f32 {
    return select(0.0, max(-BULK_MODULUS * strain - BULK_VISCOSITY * divergence, 0.0), strain < 0.0);
}

// By Jaumann's rate, which turns it with the matter.
fn sheared(before: Shear, gradient: mat3x3<f32>, pressure: f32) -> Shear {
    let spin = 0.5 * (gradient - transpose(gradient));
    let change = (2.0 * SHEAR_MODULUS) * gradient + 2.0 * (spin * as_matrix(before));
    let mean = trace(change) / select(3.0, 2.0, PLANAR);
    let normal = before.normal + vec3(change[0].x, change[1].y, change[2].z) - vec3(mean, mean, select(mean, 0.0, PLANAR));
    let across = before.across + 0.5 * vec3(change[1].z + change[2].y, change[2].x + change[0].z, change[0].y + change[1].x);
    let size = sqrt(0.5 * dot(normal, normal) + dot(across, across));
    var kept = min(select(BULK_MODULUS * MOST_SQUEEZED, emitter.internal_friction * pressure, SAND) / max(size, 1e-20), 1.0);
    if GOO {
        let viscosity = emitter.viscosity * grid.seconds / (emitter.cell * emitter.cell);
        kept *= viscosity / (viscosity + SHEAR_MODULUS);
    }
    return Shear(kept * normal, kept * across);
}
