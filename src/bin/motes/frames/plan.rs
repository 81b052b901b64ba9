//! From the options of time to the frames that they mean.

use std::ops::Range;
use std::path::Path;

use clap::Args;
use motes::{Scene, Time};

use super::names::Names;
use super::{Frames, is_whole};
use crate::failure::{Failure, Outcome};
use crate::terminal;
use crate::values::{self, FrameRate};

const USUAL_RATE: FrameRate = FrameRate::whole(60);
/// Browsers show a frame of less than two hundredths of a second for ten.
const FASTEST_GIF: FrameRate = FrameRate::whole(50);
/// A GIF's delays and a WebM's times hold no other.
const ANIMATION_RATES: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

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
    /// Write the frames at the times k / N from A up to, but not at, B [default: one loop on]
    #[arg(long, value_name = "B", value_parser = values::time, conflicts_with = "time")]
    to: Option<Time>,
    /// Frames a second, such as 24 or 24000/1001 [default: 60, and 50 for a GIF]
    #[arg(long, value_name = "N", value_parser = values::frame_rate)]
    fps: Option<FrameRate>,
    /// Leave the files that exist as they are, and spend no time on them
    #[arg(long)]
    skip_existing: bool,
}

/// How frames go into files.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Each into its own.
    Files,
    Gif,
    Video,
    /// Into a picture of so many cells.
    Sheet(u32),
}

impl TimeArgs {
    pub fn frames(self, scene: &Scene, output: &Path, layout: Layout) -> Outcome<Frames> {
        let names = Names::new(output);
        let is_numbered = names.as_ref().is_some_and(Names::is_unmistakable);
        let asks_for_one = self.time.is_some() || self.play.is_some();
        let refuse = |problem: &str, cure: &str| {
            Err(Failure::input(format!("{} {problem}", output.display()), cure))
        };
        match layout {
            Layout::Files if self.to.is_some() && names.is_none() => {
                refuse("has no place for a frame number", "put #### or %04d in the name")
            }
            Layout::Files if is_numbered && asks_for_one => refuse(
                "has a place for a frame number, and there is no sequence",
                "use --from and --to, or a plain name",
            ),
            Layout::Files if is_numbered || self.to.is_some() => {
                Ok(Frames { names, ..self.range(scene, output, layout)? })
            }
            Layout::Files => self.one(scene, output),
            _ if is_numbered => refuse(
                "has a place for a frame number, and is one file for all frames",
                "use a plain name",
            ),
            Layout::Gif if asks_for_one => self.one(scene, output),
            _ if asks_for_one => {
                refuse("takes a range of time", "use --from and --to in place of --time and --play")
            }
            _ => self.range(scene, output, layout),
        }
    }

    fn one(self, scene: &Scene, output: &Path) -> Outcome<Frames> {
        if self.from.is_some() && self.play.is_none() {
            return Err(Failure::input(
                "--from alone does nothing",
                "add --to for a sequence, or use --time",
            ));
        }
        let from = self.from.unwrap_or(Time::ZERO);
        let time = self.time.unwrap_or_else(|| scene.peak().picture_time);
        if from > time {
            return Err(Failure::input(
                format!("cannot play from {from} back to {time}"),
                "lower --from or raise --time",
            ));
        }
        Ok(Frames {
            origin: time,
            numbers: 0..1,
            rate: self.fps.unwrap_or(USUAL_RATE),
            play: self.play.map(|rate| (from, rate)),
            output: output.to_owned(),
            names: None,
            skips_existing: self.skip_existing,
        })
    }

    fn ends(self, scene: &Scene, output: &Path) -> Outcome<[Time; 2]> {
        let from = self.from.unwrap_or(Time::ZERO);
        let one_loop_on =
            |period| Time::from_nanos(from.nanos() + Time::from_seconds(period).nanos());
        let to = self.to.or(scene.loop_period.map(one_loop_on)).ok_or_else(|| {
            Failure::input(
                format!("{} takes a range of time, and the scene has no `loop`", output.display()),
                "add --to with the seconds at which it ends, such as --to 4",
            )
        })?;
        Ok([from, to])
    }

    /// A range of time with no frames in it.
    pub fn span(self, scene: &Scene, output: &Path) -> Outcome<Range<Time>> {
        match self.ends(scene, output)? {
            [from, to] if from < to => Ok(from..to),
            [from, to] => {
                Err(Failure::input(format!("no time passes from {from} up to {to}"), "raise --to"))
            }
        }
    }

    pub fn skips(self, path: &Path) -> bool {
        self.skip_existing && is_whole(path)
    }

    fn range(self, scene: &Scene, output: &Path, layout: Layout) -> Outcome<Frames> {
        let [from, to] = self.ends(scene, output)?;
        let no_frame = || {
            Failure::input(format!("no frame falls from {from} up to {to}"), "raise --to or --fps")
        };
        let (origin, rate, numbers) = match (layout, self.fps) {
            (Layout::Sheet(cells), None) => {
                let rate = FrameRate::spreading(cells, to.nanos() - from.nanos());
                (from, rate.ok_or_else(no_frame)?, 0..cells.into())
            }
            _ => {
                let rate = self.rate(layout)?;
                (Time::ZERO, rate, rate.first_from(from)..rate.first_from(to))
            }
        };
        if numbers.is_empty() {
            return Err(no_frame());
        }
        let most = match layout {
            Layout::Sheet(cells) => cells.into(),
            Layout::Gif => 10_000,
            Layout::Files | Layout::Video => 1_000_000,
        };
        let count = numbers.end - numbers.start;
        if count > most {
            let [count, most] = [count, most].map(terminal::count);
            let problem = format!("{} takes up to {most} frames, not {count}", output.display());
            return Err(Failure::input(problem, "lower --to or --fps"));
        }
        let (output, skips_existing) = (output.to_owned(), self.skip_existing);
        let frames =
            Frames { origin, numbers, rate, play: None, output, names: None, skips_existing };
        if self.to.is_none() && !frames.are_seamless(scene) {
            terminal::note(
                "note: the loop is not a whole number of frames, so its last step is shorter; \
                 another --fps makes it seamless",
            );
        }
        Ok(frames)
    }

    fn rate(self, layout: Layout) -> Outcome<FrameRate> {
        let rate = self.fps.unwrap_or(USUAL_RATE);
        match layout {
            Layout::Gif if rate.per_second() > FASTEST_GIF.per_second() => {
                if self.fps.is_some() {
                    terminal::note("note: using 50 frames a second, the most that a GIF plays at");
                }
                Ok(FASTEST_GIF)
            }
            Layout::Gif | Layout::Video if !ANIMATION_RATES.contains(&rate.per_second()) => {
                let problem = format!("an animation cannot have {rate} frames a second");
                Err(Failure::input(problem, "use an --fps from 0.01 to 1000"))
            }
            _ => Ok(rate),
        }
    }
}
