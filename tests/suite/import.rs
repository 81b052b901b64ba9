//! Particle Designer effects.
