//! The two routes, which every stage from the shaders on tells apart.

/// The route from a scene to its particles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// State in storage buffers, integrated tick by tick.
    #[default]
    Compute,
    /// No state: each frame evaluates the formulas from the birth values.
    ClosedForm,
}
