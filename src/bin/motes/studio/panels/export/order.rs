//! What is to be exported, and the command that does it.

use std::path::{Path, PathBuf};

use motes::Time;

use crate::frames::Names;
use crate::values::FrameRate;

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Picture,
    Sequence,
    Video,
    Flipbook,
    Points,
    PointSequence,
}

impl Product {
    /// Each with its name and its formats.
    pub const ALL: [(Self, &str, &[&str]); 6] = [
        (Self::Picture, "Picture", &["png", "exr"]),
        (Self::Sequence, "Sequence", &["png", "exr"]),
        (Self::Video, "Video", &["mp4", "webm", "gif"]),
        (Self::Flipbook, "Flipbook", &["png", "exr"]),
        (Self::Points, "Points", &["ply", "csv", "npy"]),
        (Self::PointSequence, "Point sequence", &["ply", "csv", "npy"]),
    ];

    pub fn formats(self) -> &'static [&'static str] {
        Self::ALL[self as usize].2
    }

    pub fn is_drawn(self) -> bool {
        !matches!(self, Self::Points | Self::PointSequence)
    }

    pub fn is_instant(self) -> bool {
        matches!(self, Self::Picture | Self::Points)
    }

    pub fn has_rate(self) -> bool {
        !self.is_instant() && self != Self::Flipbook
    }
}

pub struct Order {
    pub product: Product,
    pub format: &'static str,
    /// As it is typed, with no ending.
    pub name: String,
    pub size: [u32; 2],
    pub cell: [u32; 2],
    pub grid: [u32; 2],
    /// In seconds.
    pub time: f64,
    pub range: [f64; 2],
    pub fps: u32,
    pub is_transparent: bool,
    pub is_premultiplied: bool,
    pub has_motion_vectors: bool,
    pub supersample: u32,
    /// The instants of a frame, of which one is no blur.
    pub motion_blur: u32,
}

impl Order {
    pub fn new(name: String) -> Self {
        Self {
            product: Product::Picture,
            format: "png",
            name,
            size: [1920, 1080],
            cell: [256, 256],
            grid: [8, 8],
            time: 0.0,
            range: [0.0, 1.0],
            fps: 30,
            is_transparent: false,
            is_premultiplied: false,
            has_motion_vectors: false,
            supersample: 1,
            motion_blur: 1,
        }
    }

    pub fn can_be_transparent(&self) -> bool {
        self.product.is_drawn() && self.format != "mp4"
    }

    /// An EXR always is.
    pub fn can_be_premultiplied(&self) -> bool {
        self.is_transparent && self.format == "png"
    }

    pub fn ending(&self) -> String {
        let start = match self.product {
            Product::Sequence | Product::PointSequence => "-####",
            Product::Flipbook => "-sheet",
            _ => "",
        };
        format!("{start}.{}", self.format)
    }

    /// A name that is not absolute starts from `folder`.
    pub fn path(&self, folder: &Path) -> PathBuf {
        let name = self.name.trim();
        let name = name.strip_suffix(&format!(".{}", self.format)).unwrap_or(name).to_owned()
            + &self.ending();
        let home = name.strip_prefix("~/").zip(std::env::home_dir());
        home.map_or_else(|| folder.join(&name), |(rest, home)| home.join(rest))
    }

    /// The files that it writes at `path`, but for those beside a sheet, which replace only their like.
    pub fn files(&self, path: &Path) -> Vec<PathBuf> {
        /// The command refuses more.
        const MOST_FRAMES: usize = 1_000_000;
        let is_numbered = matches!(self.product, Product::Sequence | Product::PointSequence);
        let Some(names) = Names::new(path).filter(|_| is_numbered) else {
            return vec![path.into()];
        };
        let [first, end] = self
            .range
            .map(|own| FrameRate::whole(self.fps.into()).first_from(Time::from_seconds(own)));
        (first..end).take(MOST_FRAMES).map(|number| names.path(number)).collect()
    }

    pub fn command(&self) -> &'static str {
        if self.product.is_drawn() { "render" } else { "export" }
    }

    pub fn flags(&self) -> Vec<String> {
        let (product, [from, to]) = (self.product, self.range);
        let (is_sheet, is_drawn) = (product == Product::Flipbook, product.is_drawn());
        let ([width, height], [columns, rows]) =
            (if is_sheet { self.cell } else { self.size }, self.grid);
        let flags = [
            (product.is_instant(), format!("--time {}", self.time)),
            (!product.is_instant(), format!("--from {from} --to {to}")),
            (product.has_rate(), format!("--fps {}", self.fps)),
            (is_drawn, format!("--size {width}x{height} --supersample {}", self.supersample)),
            (is_drawn && self.motion_blur > 1, format!("--motion-blur {}", self.motion_blur)),
            (self.is_transparent && self.can_be_transparent(), "--transparent".into()),
            (self.is_premultiplied && self.can_be_premultiplied(), "--premultiplied".into()),
            (is_sheet, format!("--flipbook {columns}x{rows}")),
            (is_sheet && self.has_motion_vectors, "--motion-vectors".into()),
        ];
        flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)).collect()
    }
}
