//! What each emitter costs. Emitters share passes, so each is timed alone, in the background.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::JoinHandle;
use std::time::Duration;

use motes::measure::{Bench, Workload};
use motes::{Options, Result, Scene, wgpu};

use crate::gpu::Gpu;
use crate::studio::request::{Cost, Request};

const RUNS: u32 = 3;
const REPEATS: u32 = 2;

#[derive(Default)]
pub struct Timing {
    /// The worker stops when nobody listens.
    costs: Option<Receiver<Result<Cost>>>,
    worker: Option<JoinHandle<()>>,
}

struct Trial {
    device: wgpu::Device,
    queue: wgpu::Queue,
    options: Options,
    request: Request,
}

impl Timing {
    /// `wake` is called after each emitter.
    pub fn start(
        &mut self,
        gpu: &Gpu,
        mut scene: Scene,
        request: Request,
        wake: impl Fn() + Send + 'static,
    ) {
        self.finish();
        (scene.camera, scene.camera_keys) = (request.look.camera, Default::default());
        let options = gpu.options().integrator(request.setup.integrator);
        let trial =
            Trial { device: gpu.device.clone(), queue: gpu.queue.clone(), options, request };
        let (sender, receiver) = mpsc::channel();
        self.costs = Some(receiver);
        self.worker = Some(std::thread::spawn(move || {
            if let Err(error) = trial.each_emitter(&scene, &sender, &wake) {
                sender.send(Err(error)).ok();
            }
            drop(sender);
            wake();
        }));
    }

    pub fn cancel(&mut self) {
        self.costs = None;
    }

    /// Adds what is new to `costs`, and returns whether more will come.
    pub fn collect(&mut self, costs: &mut Vec<Cost>) -> Result<bool> {
        while let Some(receiver) = &self.costs {
            match receiver.try_recv() {
                Ok(cost) => costs.push(cost?),
                Err(TryRecvError::Empty) => return Ok(true),
                Err(TryRecvError::Disconnected) => self.cancel(),
            }
        }
        Ok(false)
    }

    fn finish(&mut self) {
        self.cancel();
        self.worker.take().map(JoinHandle::join);
    }
}

impl Drop for Timing {
    /// A process that ends while a thread is inside the driver may crash.
    fn drop(&mut self) {
        self.finish();
    }
}

impl Trial {
    fn each_emitter(
        &self,
        scene: &Scene,
        costs: &Sender<Result<Cost>>,
        wake: &impl Fn(),
    ) -> Result<()> {
        let mut alone = vec![None; scene.emitters.len()];
        let mut time = |index: usize| -> Result<Cost> {
            let cost = alone[index].map_or_else(|| self.time(scene, Some(index)), Ok)?;
            Ok(*alone[index].insert(cost))
        };
        let empty = self.time(scene, None)?;
        for (index, emitter) in scene.emitters.iter().enumerate() {
            let mut cost = Cost::default();
            if !emitter.mute {
                // A child's step has its parent's in it.
                let parent = scene.lineage(index).into_iter().rev().nth(1);
                let (own, before) = (time(index)?, parent.map_or(Ok(empty), &mut time)?);
                cost = Cost {
                    step: own.step.saturating_sub(before.step),
                    draw: own.draw.saturating_sub(empty.draw),
                };
            }
            if costs.send(Ok(cost)).is_err() {
                break;
            }
            wake();
        }
        Ok(())
    }

    /// With every emitter muted but the one that is `shown`.
    fn time(&self, scene: &Scene, shown: Option<usize>) -> Result<Cost> {
        let (mut scene, look) = (scene.clone(), self.request.look);
        scene
            .emitters
            .iter_mut()
            .enumerate()
            .for_each(|(index, own)| own.mute = Some(index) != shown);
        let mut bench = Bench::new(&self.device, &self.queue, &scene, self.options, look.size)?;
        bench.set_renderer(look.renderer);
        bench.start_at(self.request.time);
        let mut least = |workload| {
            (0..RUNS).try_fold(Duration::MAX, |least, _| {
                bench
                    .time(workload, REPEATS)
                    .map(|own| least.min(own.gpu.unwrap_or(own.wall) / REPEATS))
            })
        };
        Ok(Cost { draw: least(Workload::Draw)?, step: least(Workload::Step)? })
    }
}
