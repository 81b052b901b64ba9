//! The instants that `render` and `export` write, how each is reached, and its file's name.

mod names;
mod plan;

use std::ops::Range;
use std::path::{Path, PathBuf};

use motes::{Scene, Simulation, Time};

pub use self::names::Names;
pub use self::plan::{Layout, TimeArgs};
use crate::failure::Outcome;
use crate::output::{self, Inputs};
use crate::terminal::{self, Bar};
use crate::values::FrameRate;

pub struct Frames {
    /// The time of frame 0.
    origin: Time,
    numbers: Range<u64>,
    pub rate: FrameRate,
    /// The first frame is reached by playing from this time, at this rate.
    play: Option<(Time, FrameRate)>,
    output: PathBuf,
    /// If each frame has a file of its own.
    names: Option<Names>,
    skips_existing: bool,
}

impl Frames {
    pub fn count(&self) -> u64 {
        self.numbers.end - self.numbers.start
    }

    pub fn start(&self) -> Time {
        self.time(self.numbers.start)
    }

    /// Whether the first frame follows the last as any other follows the one before.
    pub fn are_seamless(&self, scene: &Scene) -> bool {
        let length = self.rate.time_of(self.count()).nanos();
        let period = scene.loop_period.map(|period| Time::from_seconds(period).nanos());
        period.is_some_and(|period| length.checked_rem(period) == Some(0))
    }

    /// Those of its frames, and then that of the frame which would follow.
    pub fn times(&self) -> impl Iterator<Item = Time> {
        (self.numbers.start..=self.numbers.end).map(|number| self.time(number))
    }

    fn time(&self, number: u64) -> Time {
        Time::from_nanos(self.origin.nanos() + self.rate.time_of(number).nanos())
    }

    fn path(&self, number: u64) -> PathBuf {
        self.names.as_ref().map_or_else(|| self.output.clone(), |names| names.path(number))
    }

    pub fn skips(&self, path: &Path) -> bool {
        self.skips_existing && is_whole(path)
    }

    /// Refuses frames that would replace one of `inputs`, or could not be written.
    pub fn check(&self, inputs: &Inputs) -> Outcome {
        inputs.spare(self.paths())?;
        output::check_writable(self.paths().filter(|path| !self.skips(path)))
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let files = if self.names.is_some() { usize::MAX } else { 1 };
        self.numbers.clone().take(files).map(|number| self.path(number))
    }

    pub fn all_exist(&self) -> bool {
        self.paths().all(|path| self.skips(&path))
    }

    /// Brings `simulation` to the first frame that is wanted, and then has `write` take each time
    /// and path. `write` may report the share of that frame which is done. Returns their number.
    pub fn visit(
        &self,
        simulation: &mut Simulation,
        mut write: impl FnMut(&mut Simulation, Time, PathBuf, &dyn Fn(f32)) -> Outcome,
    ) -> Outcome<u64> {
        // Each is looked for in its turn, since another process may be writing them too.
        let is_wanted = |&number: &u64| self.names.is_none() || !self.skips(&self.path(number));
        let mut wanted = self.numbers.clone().filter(is_wanted).peekable();
        if let Some(&first) = wanted.peek() {
            reach(simulation, self.time(first), self.play)?;
        }
        let (bar, mut visited) = (Bar::new("writing"), 0);
        for number in wanted {
            let done = (number - self.numbers.start) as f32;
            let report = |share| bar.set((done + share) / self.count() as f32);
            write(simulation, self.time(number), self.path(number), &report)?;
            report(1.0);
            visited += 1;
        }
        Ok(visited)
    }

    /// Says what became of the frames, of which so many were `written`.
    pub fn announce(&self, written: u64) {
        let [first, last] =
            [self.numbers.start, self.numbers.end - 1].map(|number| self.path(number));
        let (first, last, count) = (first.display(), last.display(), self.count());
        terminal::note(&match &self.names {
            None if written == 0 => format!("skipped {first}, which exists"),
            None if count == 1 => format!("wrote {first} at {}", self.start()),
            None => format!("wrote {first} with {count} frames"),
            Some(_) if written == count => format!("wrote {count} frames, {first} to {last}"),
            Some(_) => format!(
                "wrote {written} frames and skipped {} that exist, {first} to {last}",
                count - written
            ),
        });
    }
}

/// A file that has its name is whole, unless it is another program's empty placeholder.
fn is_whole(path: &Path) -> bool {
    output::real_path(path)
        .and_then(|own| own.metadata())
        .is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn reach(simulation: &mut Simulation, time: Time, play: Option<(Time, FrameRate)>) -> Outcome {
    if let Some((from, rate)) = play {
        let bar = Bar::new("playing");
        let frames =
            (0..).map(|frame| Time::from_nanos(from.nanos() + rate.time_of(frame).nanos()));
        for now in frames.take_while(|&now| now < time) {
            simulation.seek_and_wait(now, |_| ())?;
            bar.set(((now.seconds() - from.seconds()) / (time.seconds() - from.seconds())) as f32);
        }
    }
    let bar = Bar::new("seeking");
    Ok(simulation.seek_and_wait(time, |progress| bar.set(progress.share))?)
}
