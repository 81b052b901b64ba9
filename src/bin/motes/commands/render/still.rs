//! PNG and EXR.

use std::io::{self, Seek, Write};

use image::codecs::openexr::OpenExrEncoder;
use image::{ExtendedColorType, ImageEncoder};
use motes::{Canvas, LinearPicture, Pending, Picture, Shot, Simulation, Time};

use crate::output::{self};

/// A kind of picture, and the file that holds it.
pub trait Still: Sized + Send {
    type Channel: Copy + Default + PartialEq + Send;

    /// With 1 for white.
    fn share(channel: Self::Channel) -> f32;

    fn shoot(
        canvas: &mut Canvas,
        simulation: &mut Simulation,
        time: Time,
        shot: Shot,
    ) -> motes::Result<Pending<Self>>;

    fn into_rgba(self) -> Vec<Self::Channel>;

    fn encode(
        writer: impl Write + Seek,
        size: [u32; 2],
        rgba: &[Self::Channel],
        has_alpha: bool,
    ) -> io::Result<()>;
}

impl Still for Picture {
    type Channel = u8;

    fn share(channel: u8) -> f32 {
        f32::from(channel) / 255.0
    }

    fn shoot(
        canvas: &mut Canvas,
        simulation: &mut Simulation,
        time: Time,
        shot: Shot,
    ) -> motes::Result<Pending<Self>> {
        canvas.shoot(simulation, time, shot)
    }

    fn into_rgba(self) -> Vec<u8> {
        self.rgba
    }

    fn encode(
        writer: impl Write + Seek,
        size: [u32; 2],
        rgba: &[u8],
        has_alpha: bool,
    ) -> io::Result<()> {
        output::encode_png(writer, size, rgba, has_alpha)
    }
}

impl Still for LinearPicture {
    type Channel = f32;

    fn share(channel: f32) -> f32 {
        channel
    }

    fn shoot(
        canvas: &mut Canvas,
        simulation: &mut Simulation,
        time: Time,
        shot: Shot,
    ) -> motes::Result<Pending<Self>> {
        canvas.shoot_linear(simulation, time, shot)
    }

    fn into_rgba(self) -> Vec<f32> {
        self.rgba
    }

    fn encode(
        writer: impl Write + Seek,
        [width, height]: [u32; 2],
        rgba: &[f32],
        has_alpha: bool,
    ) -> io::Result<()> {
        let encode = |floats: &[f32], kind| {
            OpenExrEncoder::new(writer).write_image(
                bytemuck::cast_slice(floats),
                width,
                height,
                kind,
            )
        };
        let written = match has_alpha {
            true => encode(rgba, ExtendedColorType::Rgba32F),
            false => encode(&output::without_alpha(rgba), ExtendedColorType::Rgb32F),
        };
        written.map_err(io::Error::other)
    }
}
