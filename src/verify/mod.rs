//! Shows that the compute route is right, by comparing it with the closed form.
//!
//! A scene is played through over two lives, so that slots are reused. At many instants every
//! particle is compared between compute and the closed-form shader, and between that shader and an
//! f64 reference, and the pool is audited. At some of them the two pictures are compared too.
//!
//! Of an emitter without a closed form, a sample is compared with an f64 reference that follows
//! fields, colliders and children. All of it is checked for finite values and for seeking against
//! playing, and its error is measured against finer ticks.
//!
//! Particles that act on each other have no such reference. `motes verify --experiments` holds them against measurements.

mod control;
mod convergence;
mod experiments;
mod instants;
mod look;
mod motion;
mod pictures;
mod reference;
mod report;
mod rounding;
mod settings;
#[cfg(test)]
mod tests;
mod trace;
mod tracking;

use std::hash::{DefaultHasher, Hash, Hasher};

#[doc(hidden)]
pub use experiments::{Check, Curve, Experiment, Finding};
pub use pictures::PictureMatch;
#[doc(hidden)]
pub use pictures::difference;
pub use report::{Agreement, Convergence, Lack, Report};
pub use settings::Settings;
pub use tracking::Tracking;

use self::pictures::Slip;
use self::reference::{Reference, State};
use self::trace::stand_in;
use crate::draw::{Canvas, Picture};
use crate::error::Result;
use crate::gpu::wait;
use crate::inspect::Sampler;
use crate::mode::Mode;
use crate::scene::Scene;
use crate::schedule::Ticks;
use crate::simulation::{SPARE_TICKS, Simulation};
use crate::time::Time;

/// Pictures are compared at about this many of the instants.
const PICTURES: usize = 3;

/// Verifies `scene`, waiting for the GPU. `report_share` hears how much is done, from 0 to 1.
///
/// A mismatch is no error: see [`Report::passed`].
pub fn verify(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    scene: &Scene,
    settings: Settings,
    report_share: impl FnMut(f32),
) -> Result<Report> {
    wait::block_on(verify_async(device, queue, scene, settings, report_share))
}

/// [`verify`] for a browser, which cannot block. Elsewhere the future blocks when it is polled.
pub async fn verify_async(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    scene: &Scene,
    settings: Settings,
    mut report_share: impl FnMut(f32),
) -> Result<Report> {
    let mut verifier = Verifier::new(device, queue, scene, settings)?;
    let plan = instants::plan(&verifier.compute, settings);
    verifier.report.cut_short = plan.cut_short;
    let picture_interval = plan.stops.len().div_ceil(PICTURES);
    let mut spare_pictures = 0..PICTURES;
    for (index, stop) in plan.stops.iter().enumerate() {
        let share = |part: f32| (index as f32 + part) / plan.stops.len() as f32;
        verifier.reach(stop, |part| report_share(share(0.5 * part))).await?;
        verifier.compare_particles(|part| report_share(share(0.5 + 0.5 * part))).await?;
        verifier.track(plan.stops.len()).await?;
        // Short lives may all have fallen between the pictures so far.
        let is_blank = verifier.report.pictures.lit() == 0
            && verifier.witness.as_ref().is_none_or(|(own, _)| own.alive == 0);
        let is_overdue = index > picture_interval / 2
            && is_blank
            && verifier.alive > 0
            && spare_pictures.next().is_some();
        if index % picture_interval == picture_interval / 2 || is_overdue {
            verifier.compare_pictures().await?;
        }
    }
    verifier.check_without_closed_form(plan.stops[0].play_from).await?;
    if control::accelerates(scene) {
        verifier.report.control_strays =
            control::strays(&verifier.compute, &mut verifier.sampler).await?;
    }
    Ok(verifier.report)
}

/// The emitters without a closed form at one instant.
#[derive(Clone, Copy, Default, PartialEq)]
struct Summary {
    time: Time,
    alive: u64,
    /// Of all their bits.
    hash: u64,
}

struct Verifier {
    compute: Simulation,
    closed_form: Simulation,
    /// The emitters that feel a user's force, under a known one.
    stand_in: Option<Simulation>,
    sampler: Sampler,
    canvas: Canvas,
    size: [u32; 2],
    /// At the present instant.
    slip: Slip,
    alive: u64,
    /// The present instant, and the fullest at which a picture was taken.
    present: Summary,
    witness: Option<(Summary, Picture)>,
    report: Report,
}

impl Verifier {
    fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        settings: Settings,
    ) -> Result<Self> {
        // A checkpoint would spare the seek that is checked most of its way.
        let start = |scene, mode| {
            Simulation::with_options(
                device,
                queue,
                scene,
                settings.options.mode(mode).checkpoint_memory(0),
            )
        };
        let compute = start(scene, Mode::Compute)?;
        let reason =
            |emitter| Some(Lack { emitter, reason: scene.lack_of_closed_form(emitter)?.into() });
        let without_closed_form: Vec<_> = (0..scene.emitters.len()).filter_map(reason).collect();
        let mut rest = scene.clone();
        for lack in &without_closed_form {
            rest.emitters[lack.emitter].mute = true;
        }
        let closed_form = start(&rest, Mode::ClosedForm)?;
        let track = |lack: &Lack| {
            Tracking::new(lack.emitter, stand_in::has_users_force(scene, lack.emitter))
        };
        let is_traced = |lack: &&Lack| scene.coupling_of(lack.emitter).is_none();
        let tracking: Vec<_> = without_closed_form.iter().filter(is_traced).map(track).collect();
        let known = tracking.iter().any(|own| own.has_stand_in).then(|| stand_in::scene(scene));
        let known = known.transpose()?.as_ref().map(convergence::thinned);
        let stand_in = known.as_ref().map(|known| start(known, Mode::Compute)).transpose()?;
        let mut canvas = Canvas::new(device, settings.size)?;
        canvas.view().set_renderer(settings.renderer);
        Ok(Self {
            sampler: Sampler::new(device)?,
            canvas,
            size: settings.size,
            slip: Slip::new(&compute, settings.size),
            alive: 0,
            compute,
            closed_form,
            stand_in,
            present: Summary::default(),
            witness: None,
            report: Report { without_closed_form, tracking, ..Report::default() },
        })
    }

    /// Plays in frames of several ticks, because a seek would skip the recycling of slots.
    async fn reach(
        &mut self,
        stop: &instants::Stop,
        mut report_share: impl FnMut(f32),
    ) -> Result<()> {
        let frame = Ticks { rate: self.compute.scene().tick_rate }.instant(SPARE_TICKS);
        let (from, to) = (stop.play_from.nanos(), stop.time.nanos());
        for now in (from..to).step_by(frame as usize) {
            self.compute.reach(Time::from_nanos(now), |_| ()).await?;
            report_share((now - from) as f32 / (to - from) as f32);
        }
        self.compute.reach(stop.time, |_| ()).await?;
        if let Some(stand_in) = &mut self.stand_in {
            stand_in.reach(stop.time, |_| ()).await?;
        }
        self.closed_form.reach(stop.time, |_| ()).await
    }

    /// Compares with the f64 reference the share of each sample that falls to one of so many `instants`.
    async fn track(&mut self, instants: usize) -> Result<()> {
        for tracking in &mut self.report.tracking {
            let simulation = self.stand_in.as_ref().filter(|_| tracking.has_stand_in);
            tracking
                .compare(simulation.unwrap_or(&self.compute), &mut self.sampler, instants)
                .await?;
        }
        Ok(())
    }

    async fn compare_particles(&mut self, mut report_share: impl FnMut(f32)) -> Result<()> {
        self.present = self.summarise().await?;
        let (time, mut compared) = (self.compute.time(), self.present.alive);
        let emitters = self.compute.pools.len();
        self.slip = Slip::new(&self.compute, self.size);
        for index in self.closed_form.scene().unmuted() {
            let reference = Reference::new(&self.compute, index);
            // Beyond what can be alive, this covers all that either route still holds.
            let held = [&self.compute, &self.closed_form]
                .map(|own| own.particles_of(index).chunk_ranges());
            let held = held.into_iter().flatten();
            let spawn_indices = held.fold(reference.spawn_indices(), |all, chunk_range| {
                all.start.min(chunk_range.spawn_indices.start)
                    ..all.end.max(chunk_range.spawn_indices.end)
            });
            let sampler = &mut self.sampler;
            for start in spawn_indices.clone().step_by(sampler.batch as usize) {
                let batch = start..spawn_indices.end.min(start + sampler.batch);
                let simulated = sampler.read_spawned(&self.compute, index, batch.clone()).await?;
                let closed = sampler.read_spawned(&self.closed_form, index, batch.clone()).await?;
                for ((spawn_index, simulated), closed) in batch.clone().zip(simulated).zip(closed) {
                    let expected = reference.particle(spawn_index);
                    compared += u64::from(expected.is_some());
                    let pair = [simulated, closed].map(|sample| sample.map(State::from));
                    if let ([Some(first), Some(second)], Some(expected)) = (pair, expected) {
                        self.slip.add([first, second], expected.bound.longest());
                    }
                    self.report.add_particle(time, pair, expected);
                }
                let done = (batch.end - spawn_indices.start) as f32
                    / (spawn_indices.end - spawn_indices.start) as f32;
                report_share((index as f32 + done) / emitters as f32);
            }
        }
        self.alive = compared;
        self.report.add_instant(time, compared, self.compute.read_audit().await?);
        Ok(())
    }

    async fn summarise(&mut self) -> Result<Summary> {
        let (mut alive, mut hasher) = (0, DefaultHasher::new());
        let Report { without_closed_form, not_finite, .. } = &mut self.report;
        for &Lack { emitter, .. } in &*without_closed_form {
            let visit = |batch: Vec<crate::Sample>| {
                for particle in batch {
                    let vectors = [
                        particle.position.extend(particle.size),
                        particle.velocity.extend(particle.age),
                        particle.color,
                    ];
                    // `shaders/simulation/slot_state.wesl` holds a runaway at 2⁶⁰, just above this.
                    let mut numbers = vectors.iter().flat_map(|vector| vector.to_array());
                    *not_finite += u64::from(!numbers.all(|number| number.abs() < 1.1e18));
                    (particle.id, bytemuck::bytes_of(&vectors)).hash(&mut hasher);
                    alive += 1;
                }
            };
            self.sampler.read_all(&self.compute, emitter, visit).await?;
        }
        Ok(Summary { time: self.compute.time(), alive, hash: hasher.finish() })
    }

    /// Seeks back to the witness, and measures the convergence soon after `start` and there.
    async fn check_without_closed_form(&mut self, start: Time) -> Result<()> {
        let Some((played, picture)) = self.witness.take() else { return Ok(()) };
        // Only going back empties the pool, so there must be a way back.
        if self.compute.time() == played.time {
            self.compute.reach(Time::from_nanos(played.time.nanos() + 1), |_| ()).await?;
        }
        self.compute.reach(played.time, |_| ()).await?;
        self.report.seeking_differs = self.summarise().await? != played;
        let sought = self.canvas.read(&self.compute).await?;
        self.report.add_pictures([picture, sought], self.background());

        let emitters: Vec<usize> = self.report.tracking.iter().map(|own| own.emitter).collect();
        if emitters.is_empty() {
            return Ok(());
        }
        let times = [(start + std::time::Duration::from_millis(777)).min(played.time), played.time];
        let Simulation { device, queue, options, .. } = &self.compute;
        let scene = (self.compute.scene(), *options);
        self.report.convergence =
            convergence::measure((device, queue), scene, &emitters, &times, &mut self.sampler)
                .await?;
        Ok(())
    }

    async fn compare_pictures(&mut self) -> Result<()> {
        if self.report.without_closed_form.is_empty() {
            let found = self.canvas.read(&self.compute).await?;
            let mut expected = self.canvas.read(&self.closed_form).await?;
            if !PictureMatch::new(&found.rgba, &expected.rgba, self.background()).passed() {
                expected = self
                    .slip
                    .nearest(&mut self.canvas, &self.closed_form, [&found, &expected])
                    .await?;
            }
            self.report.add_pictures([found, expected], self.background());
        } else if self
            .witness
            .as_ref()
            .is_none_or(|(fullest, _)| self.present.alive > fullest.alive)
        {
            self.witness = Some((self.present, self.canvas.read(&self.compute).await?));
        }
        Ok(())
    }

    fn background(&self) -> [u8; 3] {
        self.compute.scene().background.to_array().map(|channel| (channel * 255.0).round() as u8)
    }
}
