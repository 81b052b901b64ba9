//! Results on standard output; progress and messages on standard error.

use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::{Failure, Outcome};

pub fn print(text: &str) -> Outcome {
    match writeln!(std::io::stdout(), "{text}") {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::system(
            format!("cannot write the results: {error}"),
            "check where the output goes",
        )),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(&serde_json::to_string_pretty(value).expect("reports have only text for keys"))
}

pub fn note(text: &str) {
    writeln!(std::io::stderr(), "{text}").ok();
}

const PROGRESS: &str = "progress: ";
static WRITES_PROGRESS_AS_LINES: AtomicBool = AtomicBool::new(false);

/// From now on, each bar tells another program of every thousandth of its way.
pub fn write_progress_as_lines() {
    WRITES_PROGRESS_AS_LINES.store(true, Ordering::Relaxed);
}

/// The label and the share in such a line.
pub fn progress_in(line: &str) -> Option<(String, f32)> {
    let (label, share) = line.strip_prefix(PROGRESS)?.rsplit_once(' ')?;
    Some((label.into(), share.parse().ok()?))
}

/// A progress bar that shows only on a terminal, and clears itself when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    const STEPS: u64 = 10_000;

    pub fn new(label: &str) -> Self {
        let style = ProgressStyle::with_template("{msg} {bar:36} {percent:>3}% {elapsed}")
            .expect("a valid template");
        let bar = ProgressBar::new(Self::STEPS).with_style(style).with_message(label.to_owned());
        bar.enable_steady_tick(Duration::from_millis(250));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn set(&self, share: f32) {
        let position = (share * Self::STEPS as f32) as u64;
        if WRITES_PROGRESS_AS_LINES.load(Ordering::Relaxed)
            && position / 10 != self.0.position() / 10
        {
            note(&format!("{PROGRESS}{} {share}", self.0.message()));
        }
        self.0.set_position(position);
    }
}

/// Lines of aligned columns: the first `text_columns` to the left, the rest to the right.
pub fn table(rows: &[Vec<String>], text_columns: usize) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let cell = |(column, cell): (usize, &String)| match width(column).unwrap_or(0) {
        width if column < text_columns => format!("{cell:<width$}"),
        width => format!("{cell:>width$}"),
    };
    let line = |row: &Vec<String>| {
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).into()
}

pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub fn bytes(number: u64) -> String {
    indicatif::DecimalBytes(number).to_string()
}

/// Tells of `failure`, and returns its exit status.
pub fn report(failure: &Failure) -> u8 {
    note(&format!("error: {}", failure.message));
    failure.status
}
