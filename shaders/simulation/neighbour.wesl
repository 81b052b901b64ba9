// A particle as its neighbours see it: a few rows in a list that all emitters of an instance share.

// Its place half way through the substep, and how far it sees; its velocity, and the radius of its ball. A 0 says that it does not flock, or has no ball.
const PLACE_AND_SIGHT = 0u;
const VELOCITY_AND_RADIUS = 1u;
const FLOCK_WEIGHTS = 2u;
// Its highest speed, its ball's stiffness and damping, and a number of its own from 0 up to 1.
const TRAITS = 3u;
// Its place in the sorted list and, in the end, its acceleration, and 1 once its ball has been clear of the others.
const OUTCOME = 4u;
const NEIGHBOUR_ROWS = 5u;

// A ball that is not firm yet has a negative radius, whose last byte says how far it has got.
fn with_firmness(radius: f32, progress: f32) -> f32 {
    return select(radius, -bitcast<f32>((bitcast<u32>(radius) & ~255u) | u32(255.0 * progress)), progress < 1.0);
}

// Its share of the frequency that the stiffness gives.
fn firmness_of(radius: f32) -> f32 {
    let progress = f32(bitcast<u32>(radius) & 255u) / 255.0;
    return select(1.0, progress * progress, radius < 0.0);
}
