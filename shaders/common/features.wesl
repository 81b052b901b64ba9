// The features of an emitter that many stages depend on; `emitter/own.wesl` has those of its birth values.
//
// An `override` in these files is a flag. It is written in as a `const`, and the branches that it
// decides are gone before the driver sees the shader.

// The schedule cannot derive its births. They come from spawn data or, for a child, from its slot.
override EXPLICIT: bool;
// Of its first ancestor's births, which for most emitters are its own: several may come at a time, a
// capacity may drop some, and every burst may have the same particles.
override BURSTS: bool;
override DROPS: bool;
override FIRST_REPLAYS: bool;
override LOOPS: bool;
// Their rate is keyed, so a stage that makes them is told their instants.
override TIMED: bool;
// Particles are simulated in their instance's space, and placed in the world when they are read.
override LOCAL: bool;
// The stage makes births, between which the instance may have moved.
override MOVES: bool;
// Spawn data has a second element, whose `color` is the instance's rotation at the birth.
override KEEPS_TURN: bool;
override FADE_BY_LIFE: bool;
// It is born from its parent's events.
override CHILD: bool;
// The particles are derived by the formulas, and have no slots.
override CLOSED_FORM: bool;
// Its particles act on each other: as matter, which may shear as sand or as goo, or as neighbours.
override MATTER: bool;
override SAND: bool;
override GOO: bool;
override FLOCKS: bool;
override TOUCHES: bool;
// Its domain is a plane, and holds matter of several densities.
override PLANAR: bool;
override MIXED: bool;

const SHEARS = SAND | GOO;
const HAS_NEIGHBOURS = FLOCKS | TOUCHES;
const COUPLED = MATTER | HAS_NEIGHBOURS;
const HAS_SPAWN_DATA = EXPLICIT & !CHILD;
