//! What can go wrong, as values.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::instance_id::InstanceId;

/// The result of a call into Motes.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, a file that it names, or an argument is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A file could not be written. An older one of that name is as it was.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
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
    /// The instance was removed, has finished and freed itself, or came before a restart.
    #[error("the simulation has no instance {}: it was removed, has freed itself, or came before a restart", .0.number())]
    NoInstance(InstanceId),
    /// The device reported another fault.
    #[error("the GPU failed: {0}")]
    Gpu(String),
}

/// Faults in the input: what is wrong, where, and how to mend it. It displays all of them, and its
/// other methods tell of the first.
#[derive(Clone)]
pub struct InputError(Vec<Fault>);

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
    excerpt: String,
    /// The column within the excerpt.
    caret: usize,
}

const EXCERPT_WIDTH: usize = 120;

impl InputError {
    pub(crate) fn new(problem: impl Into<String>, cure: impl Into<String>) -> Self {
        let (problem, cure) = (printable(&problem.into()), printable(&cure.into()));
        Self(vec![Fault { problem, cure, file: None, place: None }])
    }

    /// Names the file, unless a file that it refers to is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        for fault in &mut self.0 {
            fault.file.get_or_insert_with(|| file.to_owned());
        }
        self
    }

    /// Points at the byte `offset` of `source`.
    pub(crate) fn at(mut self, source: &str, offset: usize) -> Self {
        let (before, after) = source.split_at(source.floor_char_boundary(offset));
        let ends = ['\n', '\r'];
        let start = before.rsplit(ends).next().unwrap_or_default();
        let end = after.split(ends).next().unwrap_or_default();
        let column = start.chars().count() + 1;
        let hidden = column.saturating_sub(EXCERPT_WIDTH - 20);
        let excerpt = start.chars().chain(end.chars()).skip(hidden).take(EXCERPT_WIDTH);
        let place = Place {
            line: before.matches(ends).count() - before.matches("\r\n").count() + 1,
            column,
            excerpt: excerpt.map(|letter| if letter.is_control() { ' ' } else { letter }).collect(),
            caret: column - hidden,
        };
        for fault in &mut self.0 {
            fault.place = Some(place.clone());
        }
        self
    }

    /// Each fault alone.
    pub fn faults(&self) -> impl ExactSizeIterator<Item = Self> + '_ {
        self.0.iter().map(|fault| Self(vec![fault.clone()]))
    }

    /// What is wrong.
    pub fn problem(&self) -> &str {
        &self.0[0].problem
    }

    /// How to mend it.
    pub fn cure(&self) -> &str {
        &self.0[0].cure
    }

    /// The file at fault, if the input came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0[0].file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0[0].place.as_ref().map(|place| place.line)
    }

    /// The character of that line, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0[0].place.as_ref().map(|place| place.column)
    }
}

/// Messages quote files, whose text must neither steer a terminal nor fill it.
fn printable(text: &str) -> String {
    const LONGEST: usize = 800;
    let shown = text[..text.floor_char_boundary(LONGEST)].replace(char::is_control, " ");
    if text.len() > LONGEST { shown + "…" } else { shown }
}

/// Gathers faults, so that a file's are reported together.
#[derive(Default)]
pub(crate) struct Faults(Vec<Fault>);

impl Faults {
    /// More would scroll the first away.
    const MOST: usize = 20;
    /// For a reader that finds faults out of order: enough to hold the first of the file.
    pub const GATHERED: usize = 10 * Self::MOST;

    pub fn add(&mut self, error: InputError) {
        let room = (Self::MOST + 1).saturating_sub(self.0.len());
        self.0.extend(error.0.into_iter().take(room));
    }

    /// The value, or else nothing and one more fault.
    pub fn keep<T>(&mut self, outcome: Result<T, InputError>) -> Option<T> {
        outcome.map_err(|error| self.add(error)).ok()
    }

    /// Whether further faults would go unreported, so that reading may as well stop.
    pub fn is_full(&self) -> bool {
        self.0.len() > Self::MOST
    }

    pub fn finish(mut self) -> Result<(), InputError> {
        if let Some(Fault { problem, cure, place, .. }) = self.0.get_mut(Self::MOST) {
            *problem = format!("there are more than these {} faults", Self::MOST);
            (*cure, *place) = ("mend them, and try again".into(), None);
        }
        if self.0.is_empty() { Ok(()) } else { Err(InputError(self.0)) }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faults: Vec<String> = self.0.iter().map(Fault::to_string).collect();
        f.write_str(&faults.join("\n\n"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { problem, cure, file, place } = self;
        match (file, place) {
            (Some(file), Some(at)) => write!(f, "{}:{}:{}: ", file.display(), at.line, at.column)?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(at)) => write!(f, "line {}: ", at.line)?,
            (None, None) => {}
        }
        writeln!(f, "{problem}")?;
        if let Some(Place { line, excerpt, caret, .. }) = place {
            let margin = line.to_string().len().max(5);
            writeln!(f, "{line:>margin$} | {excerpt}")?;
            writeln!(f, "{:margin$} | {:>caret$}", "", '^')?;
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
