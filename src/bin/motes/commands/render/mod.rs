//! `motes render`

mod camera;
mod clipping;
mod gif;
mod motion;
mod overlap;
mod palette;
mod reel;
mod sequence;
mod sheet;
mod still;
mod video;

use std::path::PathBuf;

use clap::Args;
use motes::{Canvas, LinearPicture, Picture, Shot, Simulation};

use self::camera::CameraArgs;
use self::reel::Reel;
use self::video::Container;
use crate::args::{IntegratorArgs, ModeArgs, PictureArgs, SceneArgs};
use crate::failure::{Failure, Outcome};
use crate::footprint::{self, Pictures};
use crate::frames::{Frames, Layout, TimeArgs};
use crate::gpu::GpuArgs;
use crate::supervision::SupervisionArgs;
use crate::{output, terminal, values};

/// Of a picture, and of a whole sheet.
const LONGEST_SIDE: u64 = 16_384;
const MOST_PIXELS: u64 = 1 << 27;

#[derive(Args)]
pub struct RenderArgs {
    /// A preset's name, a scene file or a Particle Designer effect
    scene: PathBuf,
    /// The .png, .exr, .gif, .mp4 or .webm to write; for a sequence of pictures, #### or %04d in
    /// it is the frame number
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureArgs,
    /// Leave out the background; an MP4 cannot
    #[arg(long)]
    transparent: bool,
    /// Multiply a transparent PNG's colours by their alpha, so that added light stays added
    #[arg(long, requires = "transparent")]
    premultiplied: bool,
    /// Take N × N samples in each pixel
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::up_to::<{ Shot::MOST_SUPERSAMPLE }>)]
    supersample: u32,
    /// Blur motion, with at least N instants in each frame
    #[arg(long, value_name = "N", value_parser = values::up_to::<{ Shot::MOST_INSTANTS }>)]
    motion_blur: Option<u32>,
    /// The share of a frame for which the shutter is open, from the frame's time on
    #[arg(long, value_name = "SHARE", default_value = "0.5", value_parser = values::shutter, requires = "motion_blur")]
    shutter: f64,
    /// Write one sheet of frames, each of --size, and a .json beside it; without --fps they are
    /// spread evenly over the range
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = values::grid)]
    flipbook: Option<[u32; 2]>,
    /// Write NAME-motion.png beside the flipbook, with which a shader blends smoothly between few frames
    #[arg(long, requires = "flipbook")]
    motion_vectors: bool,
    #[command(flatten)]
    changes: SceneArgs,
    #[command(flatten)]
    mode: ModeArgs,
    #[command(flatten)]
    integrator: IntegratorArgs,
    #[command(flatten)]
    time: TimeArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    gpu: GpuArgs,
    #[command(flatten)]
    supervision: SupervisionArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Exr,
    Gif,
    Video(Container),
}

pub fn run(args: &RenderArgs) -> Outcome {
    args.supervision.start();
    let (scene, inputs) = args.changes.load(&args.scene)?;
    let scene = args.camera.apply(scene)?;
    let (path, format) = (args.output.as_path(), args.format()?);
    args.check_size()?;
    let frames = args.time.frames(&scene, path, args.layout(format)?)?;
    frames.check(&inputs)?;
    let json = args.flipbook.map(|_| sheet::json_path(path));
    let motion = args.motion_vectors.then(|| sheet::motion_path(path));
    if frames.all_exist() {
        frames.announce(0);
        for beside in json.iter().chain(&motion).filter(|beside| !frames.skips(beside)) {
            let beside = beside.display();
            terminal::note(&format!(
                "note: {beside} is missing; without --skip-existing, it is written with the sheet"
            ));
        }
        return Ok(());
    }
    for beside in json.iter().chain(&motion) {
        inputs.spare([beside.clone()])?;
        sheet::check_is_own(path, beside)?;
        output::check_writable([beside.clone()])?;
    }
    if let Format::Video(container) = format {
        container.check_ffmpeg()?;
    }

    let mut gpu = args.gpu.open()?;
    let pictures = Pictures {
        is_linear: format == Format::Exr,
        is_averaged: args.supersample > 1 || args.motion_blur.is_some(),
        held: args.flipbook.map_or(0, |[columns, rows]| columns * rows),
        has_motion_vectors: args.motion_vectors,
        ..Pictures::new(args.picture)
    };
    gpu.memory = footprint::left_for_pools(gpu.memory, &scene, Some(pictures))?;
    let mut canvas = Canvas::new(&gpu.device, args.picture.size)?;
    canvas.view().set_renderer(args.picture.renderer());
    args.picture.warn_about(&scene);
    let options = args.integrator.options(&gpu).mode(args.mode.mode());
    // What draws it compiles during the seek. An EXR is drawn in linear light, with or without HDR.
    let mut warmup = gpu.warm_up(&scene, options)?;
    if format != Format::Exr || scene.hdr.is_some() {
        warmup.include_scene_view(canvas.view())?;
    }
    let mut reel = Reel {
        frames: &frames,
        size: args.picture.size,
        is_transparent: args.transparent,
        is_premultiplied: args.premultiplied || format == Format::Exr,
        shot: args.shot(&frames),
        canvas,
        simulation: Simulation::with_options(&gpu.device, &gpu.queue, &scene, options)?,
    };
    let written = match (format, args.flipbook) {
        (Format::Png, None) => sequence::write::<Picture>(&mut reel),
        (Format::Exr, None) => sequence::write::<LinearPicture>(&mut reel),
        (Format::Png, Some(grid)) => {
            sheet::write::<Picture>(&mut reel, path, grid, args.motion_vectors)
        }
        (Format::Exr, Some(grid)) => {
            sheet::write::<LinearPicture>(&mut reel, path, grid, args.motion_vectors)
        }
        (Format::Gif, _) => gif::write(&mut reel, path),
        (Format::Video(container), _) => video::write(&mut reel, path, container),
    };
    frames.announce(written?);
    if let Some(json) = json {
        terminal::note(&format!("wrote {}, which says where each frame is", json.display()));
    }
    if let Some(motion) = motion {
        terminal::note(&format!("wrote {}, which has the motion vectors", motion.display()));
    }
    Ok(())
}

impl RenderArgs {
    fn format(&self) -> Outcome<Format> {
        Ok(match output::extension(&self.output, &["png", "exr", "gif", "mp4", "webm"])? {
            "png" => Format::Png,
            "exr" => Format::Exr,
            _ if self.premultiplied => {
                let cure = "write a sequence of .png or .exr, or leave out --premultiplied";
                return Err(Failure::input("a GIF or a video cannot be premultiplied", cure));
            }
            "gif" => Format::Gif,
            "webm" => Format::Video(Container::WebM),
            _ if self.transparent => {
                let cure = "write a .webm or a sequence of .png, or leave out --transparent";
                return Err(Failure::input("an MP4 cannot be transparent", cure));
            }
            _ => Format::Video(Container::Mp4),
        })
    }

    fn layout(&self, format: Format) -> Outcome<Layout> {
        match (format, self.flipbook) {
            (Format::Png | Format::Exr, None) => Ok(Layout::Files),
            (Format::Png | Format::Exr, Some([columns, rows])) => Ok(Layout::Sheet(columns * rows)),
            (Format::Gif, None) => Ok(Layout::Gif),
            (Format::Video(_), None) => Ok(Layout::Video),
            (_, Some(_)) => Err(Failure::input(
                format!("{} cannot hold a flipbook", self.output.display()),
                "end it in .png or .exr, or leave out --flipbook",
            )),
        }
    }

    fn check_size(&self) -> Outcome {
        let grid = self.flipbook.unwrap_or([1, 1]);
        let [width, height] =
            [0, 1].map(|axis| u64::from(self.picture.size[axis]) * u64::from(grid[axis]));
        if width.max(height) <= LONGEST_SIDE && width * height <= MOST_PIXELS {
            return Ok(());
        }
        let (what, remark) = match self.flipbook {
            Some(_) => ("sheet", "; --size is that of one frame"),
            None => ("picture", ""),
        };
        let most = terminal::count(MOST_PIXELS);
        Err(Failure::input(
            format!("a {what} cannot be {width}x{height}"),
            format!("use sides from 1 to {LONGEST_SIDE} pixels, and up to {most} in all{remark}"),
        ))
    }

    fn shot(&self, frames: &Frames) -> Shot {
        let shot = Shot::default()
            .transparent(self.transparent)
            .premultiplied(self.premultiplied)
            .supersample(self.supersample);
        let shutter = frames.rate.part(self.shutter);
        self.motion_blur.map_or(shot, |instants| shot.motion_blur(shutter, instants))
    }
}
