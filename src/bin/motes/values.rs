//! Reading the values of options.

use std::num::NonZeroU64;

use motes::Time;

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
    pub fn time_of(self, frame: u64) -> Time {
        Time::from_fraction(i128::from(frame) * i128::from(self.seconds.get()), self.frames)
    }

    /// The first frame at or after `time`.
    pub fn first_from(self, time: Time) -> u64 {
        let frames = time.nanos().unsigned_abs() as u128 * u128::from(self.frames.get());
        frames.div_ceil(u128::from(self.seconds.get()) * 1_000_000_000) as u64
    }
}

pub fn frame_rate(text: &str) -> Parsed<FrameRate> {
    // Reading each side as a time gives its decimal exactly, in billionths.
    let exact = |text: &str| NonZeroU64::new(time(text).ok()?.nanos() as u64);
    let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
    let rate =
        exact(frames).zip(exact(seconds)).map(|(frames, seconds)| FrameRate { frames, seconds });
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
