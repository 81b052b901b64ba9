//! MP4 and WebM, through ffmpeg.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{ChildStderr, Command, Stdio};

use motes::Picture;

use super::reel::Reel;
use crate::failure::{Failure, Outcome};
use crate::output::{self, Draft, interrupt};
use crate::terminal;

const INSTALL_FFMPEG: &str = "install ffmpeg and put it on the PATH (on Debian and Ubuntu, \
    `apt install ffmpeg`), or write a .gif or a sequence of .png, which need no other program";
/// The pixels are sRGB. Left to itself, ffmpeg would convert them by BT.601 and tag nothing.
const CONVERSION: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+bicubic,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
const TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Mp4,
    WebM,
}

impl Container {
    /// Its encoder, and the options for both.
    fn codec(self) -> (&'static str, &'static str) {
        match self {
            Self::Mp4 => ("libx264", "-crf 16 -movflags +faststart -f mp4"),
            Self::WebM => ("libvpx-vp9", "-crf 22 -b:v 0 -row-mt 1 -cpu-used 3 -f webm"),
        }
    }

    pub fn check_ffmpeg(self) -> Outcome {
        let listed = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).output();
        let (listed, (encoder, _)) = (listed.map_err(cannot_start)?, self.codec());
        let problem = if !listed.status.success() {
            let said = String::from_utf8_lossy(&listed.stderr);
            format!("ffmpeg does not run ({})\n{}", listed.status, said.trim_end())
        } else if !String::from_utf8_lossy(&listed.stdout).contains(&format!(" {encoder} ")) {
            format!("this ffmpeg lacks the encoder {encoder}")
        } else {
            return Ok(());
        };
        Err(Failure::system(problem, INSTALL_FFMPEG))
    }
}

fn cannot_start(error: io::Error) -> Failure {
    Failure::system(
        format!("a video needs ffmpeg, which cannot be started: {error}"),
        INSTALL_FFMPEG,
    )
}

pub fn write(reel: &mut Reel<'_>, path: &Path, container: Container) -> Outcome<u64> {
    let size = reel.size;
    let stored = size.map(|side| if container == Container::Mp4 { side + side % 2 } else { side });
    if stored != size {
        let [width, height] = stored;
        terminal::note(&format!(
            "note: an MP4 has even sides, so the last pixels are repeated to make {width}x{height}"
        ));
    }
    let draft = Draft::new(path)?;
    let file = std::path::absolute(draft.temporary_path());
    let file = file.map_err(|error| output::failure(path, &error))?;
    let (child, _watch) = interrupt::watch_process(&mut command(reel, stored, container, &file))
        .map_err(cannot_start)?;
    let mut input = interrupt::lock(&child).stdin.take().expect("a pipe");
    let messages = interrupt::lock(&child).stderr.take().expect("a pipe");
    // Unread, its messages would fill their pipe and stop it.
    let listener = std::thread::spawn(move || last_lines(messages));

    let mut has_hung_up = false;
    let fed = reel.run::<Picture, _>(
        |rgba, _| Ok(padded(rgba, size, stored)),
        |rgba| {
            let written = input.write_all(&rgba).inspect_err(|_| has_hung_up = true);
            written.map_err(|error| output::failure(path, &error))
        },
    );
    drop(input);
    if fed.is_err() && !has_hung_up {
        interrupt::end(&mut interrupt::lock(&child));
        return fed;
    }
    let said = listener.join().unwrap_or_default();
    let status = interrupt::lock(&child).wait().map_err(cannot_start)?;
    if has_hung_up || !status.success() {
        return Err(Failure::system(
            format!("ffmpeg could not write {} ({status}){said}", path.display()),
            "check the disk's free space, or write a sequence of .png and encode that",
        ));
    }
    draft.finish(Ok(())).and(fed)
}

fn command(
    reel: &Reel<'_>,
    [width, height]: [u32; 2],
    container: Container,
    file: &Path,
) -> Command {
    let (rate, (encoder, codec_options)) = (reel.frames.rate, container.codec());
    let pixels = if reel.is_transparent { "yuva420p" } else { "yuv420p" };
    let options = format!(
        "-hide_banner -loglevel error -xerror -y \
         -f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {rate} -i pipe:0 \
         -vf {CONVERSION} -pix_fmt {pixels} {TAGS} -c:v {encoder} {codec_options}"
    );
    // The only text of the user's, which the prefix keeps from being an option or a protocol.
    let mut target = OsString::from("file:");
    target.push(file);
    let mut command = Command::new("ffmpeg");
    command.args(options.split(' ')).arg(target);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

/// Reads to the end, and gives the last lines, each after a line break.
fn last_lines(messages: ChildStderr) -> String {
    const KEPT: usize = 8;
    let mut lines = VecDeque::new();
    for line in BufReader::new(messages).split(b'\n').map_while(Result::ok) {
        if lines.len() == KEPT {
            lines.pop_front();
        }
        lines.push_back(format!("\n  {}", String::from_utf8_lossy(&line).trim_end()));
    }
    lines.into_iter().collect()
}

/// Repeats the last column and row to fill `stored`.
fn padded(rgba: Vec<u8>, size: [u32; 2], stored: [u32; 2]) -> Vec<u8> {
    if size == stored {
        return rgba;
    }
    let mut rows = rgba.as_chunks::<4>().0.chunks(size[0] as usize);
    let rows = rows.clone().chain(rows.next_back()).take(stored[1] as usize);
    let pixels = rows.flat_map(|row| row.iter().chain(row.last()).take(stored[0] as usize));
    pixels.flatten().copied().collect()
}
