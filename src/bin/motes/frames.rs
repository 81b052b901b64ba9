//! The instants that `render` and `export` write, how each is reached, and its file's name.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::Args;
use motes::{Simulation, Time};

use crate::failure::{Failure, Outcome};
use crate::terminal::{self, Bar};
use crate::values::{self, FrameRate};

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Time")]
pub struct TimeArgs {
    /// The state at exactly T seconds [default: when the scene is full]
    #[arg(long, value_name = "T", value_parser = values::time, allow_negative_numbers = true)]
    time: Option<Time>,
    /// Reach --time by playing frames from --from, not by seeking
    #[arg(long, value_name = "FPS", value_parser = values::frame_rate, conflicts_with = "to")]
    play: Option<FrameRate>,
    /// Where a sequence or --play starts [default: 0]
    #[arg(long, value_name = "A", value_parser = values::time, allow_negative_numbers = true)]
    from: Option<Time>,
    /// Write a sequence: the frames at the times k / N from A up to, but not at, B
    #[arg(long, value_name = "B", value_parser = values::time, conflicts_with = "time")]
    to: Option<Time>,
    /// The sequence's frames a second, such as 24 or 24000/1001
    #[arg(long, value_name = "N", value_parser = values::frame_rate, default_value = "60", requires = "to")]
    fps: FrameRate,
}

pub enum Frames {
    One { path: PathBuf, time: Time, play: Option<(Time, FrameRate)> },
    Sequence { names: Names, numbers: Range<u64>, rate: FrameRate },
}

impl TimeArgs {
    pub fn frames(self, scene: &motes::Scene, output: &Path) -> Outcome<Frames> {
        let from = self.from.unwrap_or(Time::ZERO);
        let names = Names::new(output);
        if let Some(to) = self.to {
            let names = names.ok_or_else(|| {
                let problem = format!("{} has no place for a frame number", output.display());
                Failure::input(problem, "put #### or %04d in the name")
            })?;
            let numbers = self.fps.first_from(from)..self.fps.first_from(to);
            if numbers.is_empty() {
                return Err(Failure::input(
                    format!("no frame falls from {from} up to {to}"),
                    "raise --to or --fps",
                ));
            }
            return Ok(Frames::Sequence { names, numbers, rate: self.fps });
        }
        if names.is_some_and(|names| names.digits > 1) {
            let problem = format!(
                "{} has a place for a frame number, and there is no sequence",
                output.display()
            );
            return Err(Failure::input(problem, "add --to, or use a plain name"));
        }
        if self.from.is_some() && self.play.is_none() {
            return Err(Failure::input(
                "--from alone does nothing",
                "add --to for a sequence, or use --time",
            ));
        }
        let time = self.time.unwrap_or_else(|| scene.peak().picture_time);
        if from > time {
            return Err(Failure::input(
                format!("cannot play from {from} back to {time}"),
                "lower --from or raise --time",
            ));
        }
        Ok(Frames::One { path: output.to_owned(), time, play: self.play.map(|rate| (from, rate)) })
    }
}

impl Frames {
    /// Brings `simulation` to each instant, and has `write` write its file. `write` may report
    /// the share of that file which is done.
    pub fn write_each(
        &self,
        simulation: &mut Simulation,
        mut write: impl FnMut(&Simulation, &Path, &dyn Fn(f32)) -> Outcome,
    ) -> Outcome {
        match self {
            Self::One { path, time, play } => {
                reach(simulation, *time, *play)?;
                let bar = Bar::new("writing");
                write(simulation, path, &|share| bar.set(share))?;
                drop(bar);
                terminal::note(&format!("wrote {} at {time}", path.display()));
            }
            Self::Sequence { names, numbers, rate } => {
                reach(simulation, rate.time_of(numbers.start), None)?;
                let (bar, count) = (Bar::new("frames"), numbers.end - numbers.start);
                for number in numbers.clone() {
                    simulation.seek_and_wait(rate.time_of(number), |_| ())?;
                    let report =
                        |share| bar.set(((number - numbers.start) as f32 + share) / count as f32);
                    write(simulation, &names.path(number), &report)?;
                    report(1.0);
                }
                drop(bar);
                let [first, last] =
                    [numbers.start, numbers.end - 1].map(|number| names.path(number));
                terminal::note(&format!(
                    "wrote {count} frames, {} to {}",
                    first.display(),
                    last.display()
                ));
            }
        }
        Ok(())
    }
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

/// A path with a place for a number: its last run of `#`, or its last `%d` or `%04d`.
pub struct Names {
    before: String,
    digits: usize,
    after: String,
}

impl Names {
    fn new(path: &Path) -> Option<Self> {
        let text = path.to_str()?;
        let hashes = text.rfind('#').map(|last| {
            let start = text[..last].trim_end_matches('#').len();
            (start, last + 1, last + 1 - start)
        });
        let printf = text.rmatch_indices('%').find_map(|(start, _)| {
            let (width, _) = text[start + 1..].split_once('d')?;
            let digits = if width.is_empty() { 1 } else { width.parse::<u8>().ok()?.into() };
            Some((start, start + width.len() + 2, digits))
        });
        let (start, end, digits) = hashes.max(printf)?;
        Some(Self { before: text[..start].into(), digits, after: text[end..].into() })
    }

    fn path(&self, number: u64) -> PathBuf {
        format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_place_in_a_name_takes_the_number() {
        let name = |pattern: &str| Names::new(Path::new(pattern)).map(|names| names.path(42));
        assert_eq!(name("C#/shot_####.png"), Some("C#/shot_0042.png".into()));
        assert_eq!(name("100%/f%03d.png"), Some("100%/f042.png".into()));
        assert_eq!(name("%d.png"), Some("42.png".into()));
        assert_eq!(name("50% done.png"), None);
    }
}
