//! What an experiment found.

/// The outcome of an [`Experiment`](crate::verify::Experiment).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Finding {
    /// What it was held to.
    pub checks: Vec<Check>,
    /// What its curves have along x and along y.
    pub axes: [&'static str; 2],
    /// What was simulated, and what that is compared with.
    pub curves: Vec<Curve>,
}

/// One figure of a [`Finding`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Check {
    /// What the figure is.
    pub what: String,
    /// The figure.
    pub found: f64,
    /// The most that passes.
    pub limit: f64,
}

/// Points to plot.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Curve {
    /// What they are of.
    pub name: String,
    /// Each x and y.
    pub points: Vec<(f64, f64)>,
    /// Whether a line joins them.
    pub is_line: bool,
}

impl Finding {
    pub(super) fn new(axes: [&'static str; 2]) -> Self {
        Self { axes, ..Self::default() }
    }

    pub(super) fn check(mut self, what: impl Into<String>, found: f64, limit: f64) -> Self {
        self.checks.push(Check { what: what.into(), found, limit });
        self
    }

    pub(super) fn line(mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.curves.push(Curve {
            name: name.into(),
            points: points.into_iter().collect(),
            is_line: true,
        });
        self
    }

    pub(super) fn dots(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut own = self.line(name, points);
        own.curves.last_mut().into_iter().for_each(|curve| curve.is_line = false);
        own
    }

    /// Whether every check held.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(Check::passed)
    }
}

impl Check {
    /// A figure that is no number fails.
    pub fn passed(&self) -> bool {
        self.found <= self.limit
    }
}
