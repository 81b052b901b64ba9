//! An animated GIF. Its palette needs all frames, so they wait as PNGs in a nameless file.

use std::io::{self, Read, Seek, Write};
use std::path::Path;

use motes::Picture;

use super::overlap::overlap;
use super::palette::{self, CLEAR, Census};
use super::reel::Reel;
use crate::failure::Outcome;
use crate::output::{self, Draft};
use crate::terminal::Bar;
use crate::values::FrameRate;

pub fn write(reel: &mut Reel<'_>, path: &Path) -> Outcome<u64> {
    let (size, rate, is_transparent) = (reel.size, reel.frames.rate, reel.is_transparent);
    let failed = |error: io::Error| output::failure(path, &error);
    let not_encoded = |error: gif::EncodingError| failed(io::Error::other(error));
    let mut draft = Draft::new(path)?;
    let mut spool =
        tempfile::tempfile_in(output::folder_of(draft.temporary_path())).map_err(failed)?;
    let (mut census, mut lengths) = (Census::new(), Vec::new());
    let count = reel.run::<Picture, _>(
        |mut rgba, _| {
            palette::dither_alpha(&mut rgba, size[0] as usize);
            let mut png = Vec::new();
            output::encode_png(&mut png, size, &rgba, true).map_err(failed)?;
            Ok((rgba, png))
        },
        |(rgba, png)| {
            census.add(&rgba);
            lengths.push(png.len());
            spool.write_all(&png).map_err(failed)
        },
    )?;

    let bar = Bar::new("encoding");
    let (palette, [width, height]) = (census.into_palette(), size.map(|side| side as u16));
    let mut encoder =
        gif::Encoder::new(draft.writer(), width, height, &palette.bytes()).map_err(not_encoded)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(not_encoded)?;
    spool.rewind().map_err(failed)?;
    overlap(
        reel.frame_bytes::<Picture>(),
        |start| {
            (0..).zip(lengths).try_for_each(|(index, length)| {
                let mut png = vec![0; length];
                spool.read_exact(&mut png).map_err(failed)?;
                bar.set(index as f32 / count as f32);
                start((index, png))
            })
        },
        |(index, png): (u64, Vec<u8>)| {
            let picture = image::load_from_memory_with_format(&png, image::ImageFormat::Png)
                .map_err(|error| failed(io::Error::other(error)))?;
            let mut frame = gif::Frame {
                width,
                height,
                delay: delay(rate, index),
                buffer: palette.indices(picture.as_bytes(), width.into()).into(),
                ..Default::default()
            };
            if is_transparent {
                (frame.transparent, frame.dispose) = (Some(CLEAR), gif::DisposalMethod::Background);
            }
            frame.make_lzw_pre_encoded();
            Ok(frame)
        },
        |frame| encoder.write_lzw_pre_encoded_frame(&frame).map_err(not_encoded),
    )?;
    encoder.into_inner().map_err(not_encoded)?;
    draft.finish(Ok(())).map(|()| count)
}

/// In hundredths of a second. The times are rounded and not the delays, so that errors do not add.
fn delay(rate: FrameRate, index: u64) -> u16 {
    let hundredths = |index| (rate.time_of(index).nanos() + 5_000_000) / 10_000_000;
    (hundredths(index + 1) - hundredths(index)) as u16
}
