//! Images as sprites.
