//! What can go wrong, as values.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of a call into Motes.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, a file that it names, or an argument is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The scene needs more memory than it may use. Nothing was allocated.
    #[error("the scene needs {} of GPU memory, and {} is available", Bytes(*needed), Bytes(*available))]
    #[non_exhaustive]
    TooLarge {
        /// Bytes that the scene needs.
        needed: u64,
        /// Bytes that it may use.
        available: u64,
    },
    /// The driver refused an allocation.
    #[error("the GPU ran out of memory")]
    OutOfMemory,
    /// The device lacks something that Motes needs.
    #[error("this device cannot run Motes: {0}")]
    Unsupported(String),
    /// The device was lost. Make a new one, and new simulations and views on it.
    #[error("the GPU device was lost")]
    DeviceLost,
    /// The instance was removed, or has finished and freed itself.
    #[error("the simulation has no instance {}: it was removed, or has freed itself", .0.number())]
    NoInstance(crate::InstanceId),
    /// The device reported another fault.
    #[error("the GPU failed: {0}")]
    Gpu(String),
}

/// A fault in the input: what is wrong, where, and how to mend it.
#[derive(Clone)]
pub struct InputError(Box<Fault>);

#[derive(Debug, Clone)]
struct Fault {
    problem: String,
    cure: String,
    file: Option<PathBuf>,
    place: Option<Place>,
}

#[derive(Debug, Clone)]
struct Place {
    line: usize,
    column: usize,
    text: String,
}

impl InputError {
    pub(crate) fn new(problem: impl Into<String>, cure: impl Into<String>) -> Self {
        Self(Box::new(Fault {
            problem: problem.into(),
            cure: cure.into(),
            file: None,
            place: None,
        }))
    }

    /// Names the file, unless a file that it refers to is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Points at the byte `offset` of `source`.
    pub(crate) fn at(mut self, source: &str, offset: usize) -> Self {
        let before = &source[..source.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let text = source[line_start..].lines().next().unwrap_or_default();
        self.0.place = Some(Place {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            text: text.replace(char::is_control, " "),
        });
        self
    }

    /// What is wrong.
    pub fn problem(&self) -> &str {
        &self.0.problem
    }

    /// How to mend it.
    pub fn cure(&self) -> &str {
        &self.0.cure
    }

    /// The file at fault, if the input came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const EXCERPT_WIDTH: usize = 120;
        let Fault { problem, cure, file, place } = &*self.0;
        match (file, place) {
            (Some(file), Some(at)) => write!(f, "{}:{}:{}: ", file.display(), at.line, at.column)?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(at)) => write!(f, "line {}: ", at.line)?,
            (None, None) => {}
        }
        writeln!(f, "{problem}")?;
        if let Some(Place { line, column, text }) = place {
            let hidden = column.saturating_sub(EXCERPT_WIDTH - 20);
            let excerpt: String = text.chars().skip(hidden).take(EXCERPT_WIDTH).collect();
            writeln!(f, "{line:>5} | {excerpt}")?;
            writeln!(f, "      | {:>width$}", '^', width = column - hidden)?;
        }
        write!(f, "help: {cure}")
    }
}

/// The message itself, since that is what `unwrap` and a `main` that returns an error show.
impl fmt::Debug for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for InputError {}

struct Bytes(u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 as f64 {
            bytes @ ..1e6 => write!(f, "{:.1} kB", bytes / 1e3),
            bytes @ ..1e9 => write!(f, "{:.1} MB", bytes / 1e6),
            bytes => write!(f, "{:.2} GB", bytes / 1e9),
        }
    }
}
