//! The keys of effects in a plane.
