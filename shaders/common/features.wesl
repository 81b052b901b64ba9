// The features of a whole line of emitters; `level/emitter.wesl` has those of each one in it.
//
// An `override` in these files is a flag. It is written in as a `const`, and the branches that it
// decides are gone before the driver sees the shader.

// The first ancestor's birth values come from spawn data, not from the hash.
override EXPLICIT: bool;
// Several may be born at a time, and a capacity may drop some.
override BURSTS: bool;
override DROPS: bool;
override LOOPS: bool;
// Every burst of the first ancestor has the same particles.
override FIRST_REPLAYS: bool;
// Particles are simulated in their instance's space, and placed in the world when they are read.
override LOCAL: bool;
// The stage makes births, between which the instance may have moved.
override MOVES: bool;
// Spawn data has a second element, whose `color` is the instance's rotation at the birth.
override KEEPS_TURN: bool;
override FADE_BY_LIFE: bool;

// A child's slot is born with its first ancestor, at level 0, and lives through each ancestor in
// turn. So it needs nothing from any other slot, and is sought as any particle is.
override ANCESTORS: u32;
const CHILD = ANCESTORS > 0u;
