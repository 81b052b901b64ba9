//! Other tools' effects, as scenes.
