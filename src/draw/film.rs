//! Taking a [`Shot`]: each sample is drawn and summed, and their mean is developed.

use std::collections::VecDeque;

use super::average::Average;
use super::full_screen::begin_pass;
use super::pending::wait_for;
use super::scene_view::background;
use super::{Post, SceneView, Shot};
use crate::error::Result;
use crate::gpu;
use crate::scene::Hdr;
use crate::simulation::Simulation;
use crate::time::Time;

/// The format of a target that takes light without tone mapping.
pub const LINEAR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
/// Enough submissions to keep the GPU busy. Each holds its uploads until it has run.
const MOST_AHEAD: usize = 8;

/// What shots into one target need, each made when it is first used.
pub struct Film {
    pub target: wgpu::TextureView,
    post: Option<Post>,
    average: Option<Average>,
    ahead: VecDeque<wgpu::SubmissionIndex>,
}

impl Film {
    pub fn new(device: &wgpu::Device, size: [u32; 2], format: wgpu::TextureFormat) -> Result<Self> {
        use wgpu::TextureUsages as Usage;
        let usage = Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC;
        let target =
            gpu::guarded(device, || gpu::texture(device, "motes canvas", size, format, usage))?;
        Ok(Self { target, post: None, average: None, ahead: VecDeque::new() })
    }

    /// Submits the work that leaves the picture in the target, with premultiplied alpha.
    pub fn expose(
        &mut self,
        view: &mut SceneView,
        simulation: &mut Simulation,
        time: Time,
        shot: Shot,
    ) -> Result<()> {
        let glimpses = shot.glimpses()?;
        let (device, queue) = (&simulation.device.clone(), &simulation.queue.clone());
        let texture = self.target.texture();
        let (size, format) = ([texture.width(), texture.height()], texture.format());
        let plain = (format == LINEAR).then(|| Hdr::default().bloom(0.0));
        let hdr = simulation.scene().hdr.clone().or(plain);
        let drawn = match hdr {
            Some(_) => {
                let post = self.post.take().map_or_else(|| Post::for_film(device, format), Ok)?;
                self.post.insert(post).texture(size)?.clone()
            }
            None => self.target.clone(),
        };
        if let Some((post, hdr)) = self.post.as_ref().zip(hdr.as_ref()) {
            // They compile while the particles are drawn.
            post.pipelines(hdr);
        }
        let count = glimpses.len() as u32;
        if count > 1 && self.average.is_none() {
            self.average = Some(Average::new(device, size)?);
        }
        let Self { target, post, average, ahead } = self;
        let mut average = average.as_mut().filter(|_| count > 1);
        let behind = match shot.is_transparent {
            true => wgpu::Color::TRANSPARENT,
            false => background(simulation.scene(), drawn.texture().format().into()),
        };

        for (earlier, glimpse) in (0..).zip(glimpses) {
            let now = time + glimpse.delay;
            while !submit(device, queue, ahead, |encoder| simulation.seek(encoder, now))?.arrived {}
            submit(device, queue, ahead, |encoder| {
                view.prepare_particles(encoder, simulation, (size, glimpse.shift), hdr.is_some())?;
                view.particles().render_into(encoder, &drawn, behind);
                average.as_mut().map_or(Ok(()), |average| average.add(encoder, &drawn, earlier))
            })?;
        }
        submit(device, queue, ahead, |encoder| {
            if let Some(average) = average {
                average.mean(encoder, &drawn, count)?;
            }
            if let Some((post, hdr)) = post.as_mut().zip(hdr) {
                post.prepare(encoder, &hdr)?;
                post.render(&mut begin_pass(encoder, "motes canvas", target, Default::default()));
            }
            Ok(())
        })
    }
}

/// Submits what `record` records, even if it fails, and waits only if the GPU is far behind.
fn submit<T>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    ahead: &mut VecDeque<wgpu::SubmissionIndex>,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T>,
) -> Result<T> {
    if ahead.len() == MOST_AHEAD {
        ahead.pop_front().map_or(Ok(()), |oldest| wait_for(device, oldest))?;
    }
    gpu::watched(device, || {
        let mut encoder = gpu::encoder(device);
        let recorded = record(&mut encoder);
        ahead.push_back(queue.submit([encoder.finish()]));
        recorded
    })?
}
