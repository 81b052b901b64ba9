//! The frames of one run, from the GPU to whatever encodes them.

use std::path::PathBuf;

use motes::{Canvas, Pending, Shot, Simulation};

use super::overlap::overlap;
use super::still::Still;
use crate::failure::Outcome;
use crate::frames::Frames;

pub struct Reel<'a> {
    pub frames: &'a Frames,
    pub size: [u32; 2],
    pub is_transparent: bool,
    pub is_premultiplied: bool,
    pub shot: Shot,
    pub canvas: Canvas,
    pub simulation: Simulation,
}

impl Reel<'_> {
    pub fn frame_bytes<S: Still>(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * size_of::<[S::Channel; 4]>() as u64
    }

    /// Takes each frame. While the GPU goes on, `encode` gets it in another thread, and then
    /// `collect` gets the results in order. Returns the number of frames.
    pub fn run<S: Still, R: Send>(
        &mut self,
        encode: impl Fn(Vec<S::Channel>, PathBuf) -> Outcome<R> + Sync,
        collect: impl FnMut(R) -> Outcome,
    ) -> Outcome<u64> {
        let frame_bytes = self.frame_bytes::<S>();
        let Self { frames, shot, canvas, simulation, .. } = self;
        overlap(
            frame_bytes,
            |start| {
                frames.visit(simulation, |simulation, time, path, _| {
                    start((S::shoot(canvas, simulation, time, *shot)?, path))
                })
            },
            |(pending, path): (Pending<S>, PathBuf)| encode(pending.wait()?.into_rgba(), path),
            collect,
        )
    }
}
