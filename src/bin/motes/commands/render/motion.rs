//! Motion vectors: for each pixel of a flipbook, where what it shows is in the next frame.
//!
//! They come from the particles' own places in both frames, and not from optical flow, which loses
//! what is faint or fast. A pixel takes the mean of the particles that cover it, by how much each shows.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::ControlFlow;

use image::{ExtendedColorType, ImageEncoder};
use motes::glam::{UVec2, Vec2, Vec3};
use motes::{Simulation, Time};

use super::reel::Reel;
use crate::failure::Outcome;
use crate::lens::{Footprint, Lens};
use crate::terminal::Bar;

/// A sheet's vectors, row by row, in widths and heights of a cell, with y up.
pub struct MotionVectors {
    size: [u32; 2],
    vectors: Vec<Vec2>,
}

struct Seen {
    /// Its emitter and id, by which they are sorted.
    identity: (u32, u64),
    footprint: Footprint,
    /// Where its velocity leads by the next frame, for one that is dead by then.
    heading: Vec2,
}

impl MotionVectors {
    pub fn of(reel: &mut Reel<'_>, grid: [u32; 2]) -> Outcome<Self> {
        let (cell, bar) = (UVec2::from(reel.size), Bar::new("tracking"));
        let size = cell * UVec2::from(grid);
        let mut vectors = vec![Vec2::ZERO; size.element_product() as usize];
        let mut previous: Option<Vec<Seen>> = None;
        for (index, time) in (0..).zip(reel.frames.times()) {
            let next = look(&mut reel.simulation, time, reel.frames.rate.time_of(1), cell)?;
            if let Some(previous) = &previous {
                let corner = UVec2::new((index - 1) % grid[0], (index - 1) / grid[0]) * cell;
                let lines = vectors.chunks_mut(size.x as usize).skip(corner.y as usize);
                for (line, row) in lines.zip(flow(previous, &next, cell).chunks(cell.x as usize)) {
                    line[corner.x as usize..][..row.len()].copy_from_slice(row);
                }
            }
            previous = Some(next);
            bar.set(index as f32 / reel.frames.count() as f32);
        }
        Ok(Self { size: size.into(), vectors })
    }

    /// The longest of their components, for which a channel of 0 or 1 stands.
    pub fn scale(&self) -> f32 {
        self.vectors.iter().map(|own| own.abs().max_element()).fold(0.0, f32::max)
    }

    /// As a PNG of 16 bits, since 8 have no value for standing still.
    pub fn encode(&self, writer: impl Write) -> io::Result<()> {
        let scale = self.scale().max(f32::MIN_POSITIVE);
        let channel = |share: f32| (f32::from(u16::MAX) * (0.5 + 0.5 * share)).round() as u16;
        let rgb: Vec<[u16; 3]> = self
            .vectors
            .iter()
            .map(|own| [channel(own.x / scale), channel(own.y / scale), 0])
            .collect();
        let [width, height] = self.size;
        image::codecs::png::PngEncoder::new(writer)
            .write_image(bytemuck::cast_slice(&rgb), width, height, ExtendedColorType::Rgb16)
            .map_err(io::Error::other)
    }
}

/// The particles at `time`, in a picture of `size` that lasts for a `frame`.
fn look(simulation: &mut Simulation, time: Time, frame: Time, size: UVec2) -> Outcome<Vec<Seen>> {
    simulation.seek_and_wait(time, |_| ())?;
    let (scene, later) = (simulation.scene(), Time::from_nanos(time.nanos() + frame.nanos()));
    let [now, then] = [time, later].map(|time| Lens::new(&scene.camera_at(time), size.as_vec2()));
    let mut all = Vec::new();
    simulation.read_particles(|batch| {
        all.extend(batch.iter().filter_map(|sample| {
            let footprint = now.footprint(sample, &scene.emitters[sample.emitter as usize])?;
            let heading = then.project(sample.position + sample.velocity * frame.seconds() as f32);
            let heading = heading.unwrap_or(footprint.center);
            Some(Seen { identity: (sample.emitter, sample.id), footprint, heading })
        }));
        ControlFlow::Continue(())
    })?;
    Ok(all)
}

fn flow(now: &[Seen], next: &[Seen], size: UVec2) -> Vec<Vec2> {
    // Each pixel's weighted motion, and its weight.
    let mut sums = vec![Vec3::ZERO; size.element_product() as usize];
    for Seen { identity, footprint, heading } in now {
        let Footprint { center, radius, .. } = *footprint;
        let found = next.binary_search_by_key(identity, |own| own.identity).ok();
        // One that has jumped across the picture has wrapped round.
        let later = found
            .map(|place| next[place].footprint)
            .filter(|later| later.center.distance(*heading) < 0.25 * size.max_element() as f32);
        let (to, growth) = later
            .map_or((*heading, 1.0), |own| (own.center, own.radius.max(1.0) / radius.max(1.0)));
        let first = (center - radius.max(1.0)).as_uvec2();
        let end = (center + radius.max(1.0)).ceil().as_uvec2().min(size);
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let pixel = UVec2::new(x, y).as_vec2() + 0.5;
            let motion = to + (pixel - center) * growth - pixel;
            sums[(y * size.x + x) as usize] += motion.extend(1.0) * footprint.weight_at(pixel);
        }
    }
    let in_cells = Vec2::new(1.0, -1.0) / size.as_vec2();
    let mean = |sum: &Vec3| (sum.z > 0.0).then(|| sum.truncate() / sum.z * in_cells);
    spread(sums.iter().map(mean).collect(), size.x as usize)
}

/// Gives each empty pixel the vector of the nearest one that has any, since a shader also looks
/// them up where a particle has yet to come.
fn spread(mut vectors: Vec<Option<Vec2>>, width: usize) -> Vec<Vec2> {
    let mut front: VecDeque<usize> =
        (0..vectors.len()).filter(|&at| vectors[at].is_some()).collect();
    while let Some(at) = front.pop_front() {
        let beside = [(at % width > 0).then(|| at - 1), (at % width + 1 < width).then_some(at + 1)];
        for other in beside.into_iter().chain([at.checked_sub(width), Some(at + width)]).flatten() {
            if vectors.get(other) == Some(&None) {
                vectors[other] = vectors[at];
                front.push_back(other);
            }
        }
    }
    vectors.into_iter().map(Option::unwrap_or_default).collect()
}
