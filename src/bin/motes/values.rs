//! Reading the values of options.

use std::num::NonZeroU64;
use std::time::Duration;

use motes::Time;
use motes::glam::Vec3;

type Parsed<T> = Result<T, String>;

/// A number with an optional `k`, `M` or `G`.
fn magnitude(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "").to_lowercase();
    let suffixed = [("k", 1e3), ("m", 1e6), ("g", 1e9)]
        .into_iter()
        .find_map(|(suffix, factor)| Some((text.strip_suffix(suffix)?, factor)));
    let (digits, factor) = suffixed.unwrap_or((&text, 1.0));
    let number = digits.parse::<f64>().ok()? * factor;
    (1.0..=1e15).contains(&number).then(|| number.round() as u64)
}

pub fn count(text: &str) -> Parsed<u64> {
    magnitude(text)
        .ok_or_else(|| "write a count of 1 or more, such as 2000000, 2M, 500k or 2e6".into())
}

pub fn bytes(text: &str) -> Parsed<u64> {
    magnitude(text.trim_end_matches(['b', 'B']))
        .ok_or_else(|| "write a size such as 512MB or 8GB".into())
}

pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side: &u32| side > 0);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "write width and height in pixels, such as 1280x720".into())
}

pub fn vector(text: &str) -> Parsed<Vec3> {
    let parts: Option<Vec<f32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let vector = parts.and_then(|parts| parts.try_into().ok()).map(Vec3::from_array);
    vector
        .filter(|vector| vector.is_finite())
        .ok_or_else(|| "write three numbers, such as 0,1.5,-4".into())
}

pub fn grid(text: &str) -> Parsed<[u32; 2]> {
    // As many as a sprite's `flipbook` takes.
    let grid = size(text).ok().filter(|grid| grid.iter().all(|&side| side <= 32));
    grid.ok_or_else(|| "write columns and rows, each from 1 to 32, such as 8x4".into())
}

pub fn up_to<const MOST: u32>(text: &str) -> Parsed<u32> {
    let number = text.trim().parse().ok().filter(|number| (1..=MOST).contains(number));
    number.ok_or_else(|| format!("write a whole number from 1 to {MOST}"))
}

pub fn shutter(text: &str) -> Parsed<f64> {
    let share = text.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| "write a share of a frame from 0 to 1; 0.5 is a 180° shutter".into())
}

pub fn time(text: &str) -> Parsed<Time> {
    let seconds =
        text.trim().parse().ok().filter(|seconds| (0.0..=Time::MAX.seconds()).contains(seconds));
    seconds.map(Time::from_seconds).ok_or_else(|| "write seconds from 0 to 1e9, such as 2.5".into())
}

/// An exact number of frames a second: `frames` in every `seconds`.
#[derive(Debug, Clone, Copy)]
pub struct FrameRate {
    frames: NonZeroU64,
    seconds: NonZeroU64,
}

impl FrameRate {
    pub const fn whole(frames: u64) -> Self {
        Self { frames: NonZeroU64::new(frames).expect("a rate above 0"), seconds: NonZeroU64::MIN }
    }

    /// The rate that puts `frames` into `nanos`.
    pub fn spreading(frames: u32, nanos: i64) -> Option<Self> {
        Self::reduced(u64::from(frames) * 1_000_000_000, nanos.try_into().ok()?)
    }

    fn reduced(frames: u64, seconds: u64) -> Option<Self> {
        let (mut divisor, mut rest) = (frames, seconds);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let part = |whole: u64| NonZeroU64::new(whole.checked_div(divisor)?);
        Some(Self { frames: part(frames)?, seconds: part(seconds)? })
    }

    pub fn per_second(self) -> f64 {
        self.frames.get() as f64 / self.seconds.get() as f64
    }

    /// So large a `share` of one frame.
    pub fn part(self, share: f64) -> Duration {
        Duration::from_secs_f64(self.time_of(1).seconds() * share)
    }

    pub fn time_of(self, frame: u64) -> Time {
        Time::from_fraction(i128::from(frame) * i128::from(self.seconds.get()), self.frames)
    }

    /// The first frame at or after `time`.
    pub fn first_from(self, time: Time) -> u64 {
        let frames = time.nanos().unsigned_abs() as u128 * u128::from(self.frames.get());
        frames.div_ceil(u128::from(self.seconds.get()) * 1_000_000_000) as u64
    }
}

impl std::fmt::Display for FrameRate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.frames, self.seconds)
    }
}

pub fn frame_rate(text: &str) -> Parsed<FrameRate> {
    // Reading each side as a time gives its decimal exactly, in billionths.
    let exact = |text: &str| Some(time(text).ok()?.nanos() as u64);
    let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
    let rate = exact(frames)
        .zip(exact(seconds))
        .and_then(|(frames, seconds)| FrameRate::reduced(frames, seconds));
    rate.filter(|rate| rate.frames.get() / rate.seconds.get() <= 1_000_000).ok_or_else(|| {
        "write a rate above 0 and up to a million, such as 60, 29.97 or 24000/1001".into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_every_documented_spelling() {
        for text in ["2000000", "2M", "2000k", "2e6", "2m", "2_000_000"] {
            assert_eq!(count(text), Ok(2_000_000), "{text}");
        }
        for text in ["", "0", "-5", "nan", "inf", "2 million", "M"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn film_frames_fall_on_their_exact_times() {
        let rate = frame_rate("24000/1001").unwrap();
        assert_eq!(rate.time_of(24_000), Time::from_seconds(1001.0));
        assert_eq!(rate.first_from(Time::from_seconds(1001.0)), 24_000);
        assert_eq!(rate.first_from(Time::from_seconds(1.0)), 24);
        assert!(frame_rate("0").is_err() && frame_rate("24/0").is_err());
    }
}
