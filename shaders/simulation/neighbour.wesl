// A particle as its neighbours see it: a few rows in a list that all emitters of an instance share.

// Its place half way through the substep, and how far it sees; its velocity, and the radius of its ball. A 0 says that it does not flock, or has no ball.
const PLACE_AND_SIGHT = 0u;
const VELOCITY_AND_RADIUS = 1u;
const FLOCK_WEIGHTS = 2u;
// Its highest speed, its ball's stiffness and damping, and a number of its own from 0 up to 1.
const TRAITS = 3u;
// Its place in the sorted list and, in the end, its acceleration.
const OUTCOME = 4u;
const NEIGHBOUR_ROWS = 5u;
