//! Instances as the host sees them: starting them, and controlling them while they run.

use std::time::Duration;

use glam::{Vec3, Vec4};

use super::clock::Clock;
use super::pool::Pool;
use super::sight::Sight;
use super::state::InstanceState;
use super::{Counts, Simulation};
use crate::bounds::{Bounds, check_color, check_vector};
use crate::error::{Error, InputError, Result};
use crate::instance_id::InstanceId;
use crate::scene::{Amount, Coupling, LONGEST_FAMILY_LIFE, Region};
use crate::schedule::{Burst, Conditions, Feed, Leg, Particle, Seed, Steering, Transform};
use crate::spelling::suggest;
use crate::time::Time;

/// How an instance starts; see [`Simulation::spawn`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spawn {
    transform: Option<Transform>,
    seed: Option<u64>,
    prewarm: Duration,
    is_one_shot: bool,
}

impl Spawn {
    /// At a position, or with a whole [`Transform`].
    pub fn at(transform: impl Into<Transform>) -> Self {
        Self { transform: Some(transform.into()), ..Self::default() }
    }

    /// With the random values that the scene has under `seed`. Otherwise the first instance takes
    /// the scene's own, and each later one is unlike all others.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// As if it had run for `time` already.
    #[must_use]
    pub fn prewarm(self, time: Duration) -> Self {
        Self { prewarm: time, ..self }
    }

    /// It frees itself when it [has finished](Simulation::is_finished).
    #[must_use]
    pub fn one_shot(self) -> Self {
        Self { is_one_shot: true, ..self }
    }
}

impl Simulation {
    /// Starts another instance of the scene, with its clock at zero. It compiles nothing.
    ///
    /// ```no_run
    /// # fn game(torches: &mut motes::Simulation, place: motes::glam::Vec3) -> motes::Result<()> {
    /// let torch = torches.spawn(motes::Spawn::at(place).prewarm(std::time::Duration::from_secs(2)))?;
    /// // Later: no more births, and gone when the last particle is.
    /// torches.instance(torch)?.drain();
    /// # Ok(())
    /// # }
    /// ```
    pub fn spawn(&mut self, spawn: Spawn) -> Result<InstanceId> {
        let place = spawn.transform.map(Transform::checked).transpose()?;
        self.check_matter_stays(place.is_none_or(|own| own == Transform::default()))?;
        let instances = self.instances.len() as u64 + 1;
        self.memory.check(self.pools.iter().map(|pool| pool.bytes_lacking(instances)).sum())?;
        self.pools.iter_mut().try_for_each(|pool| pool.hold(instances, &mut self.memory))?;
        let neighbours =
            self.scene.coupled(Coupling::Neighbours).map(|index| self.pools[index].sizing.slots());
        self.recorder.hold(neighbours.sum(), &mut self.memory)?;

        let id = match self.spawned {
            0 => InstanceId::FIRST,
            number => InstanceId { restarts: self.restarts, number },
        };
        self.spawned += 1;
        let own_seed = Seed { seed: self.scene.seed, instance: id.number as u32 };
        let seed = spawn.seed.map_or(own_seed, Seed::of);
        let conditions = Conditions { gravity: self.gravity, scale: 1.0, steering: None };
        let mut state = InstanceState::new(id, seed, Clock::new(self.time), conditions);
        (state.place, state.destination) = (place, place.unwrap_or_default());
        state.is_one_shot = spawn.is_one_shot;
        state.begin(&self.scene, &mut self.pools, self.time);
        self.instances.push(state);
        if !spawn.prewarm.is_zero() {
            self.instance(id)?.prewarm(spawn.prewarm);
        }
        Ok(id)
    }

    /// The controls of an instance, or [`Error::NoInstance`] if it is gone.
    pub fn instance(&mut self, id: InstanceId) -> Result<Instance<'_>> {
        Ok(Instance { index: self.index_of(id).ok_or(Error::NoInstance(id))?, simulation: self })
    }

    /// The controls of [`InstanceId::FIRST`], for a simulation of one.
    pub fn first(&mut self) -> Result<Instance<'_>> {
        self.instance(InstanceId::FIRST)
    }

    /// The instances, in paint order, which is the order of their starts.
    pub fn instances(&self) -> impl ExactSizeIterator<Item = InstanceId> {
        self.instances.iter().map(|state| state.id)
    }

    /// Whether an instance is gone, or has nothing alive and no birth to come unless the host asks
    /// for one. The schedule knows this, so the GPU is not asked. With random lives it is true once
    /// the longest would have ended.
    pub fn is_finished(&self, id: InstanceId) -> bool {
        self.index_of(id).is_none_or(|index| self.instances[index].is_finished(&self.scene))
    }

    /// Refuses to move, turn or scale an instance whose matter is in the world, unless that `changes_nothing`.
    fn check_matter_stays(&self, changes_nothing: bool) -> Result<()> {
        let is_in_world =
            |pool: &Pool| pool.ancestry.coupling == Some(Coupling::Matter) && !pool.is_local;
        if changes_nothing || !self.pools.iter().any(is_in_world) {
            return Ok(());
        }
        let problem = "this instance cannot be moved, turned or scaled, because its matter would be born outside the domain";
        Err(InputError::new(problem, "give the emitters of matter `space = \"local\"`, and the domain goes with the instance").into())
    }

    fn index_of(&self, id: InstanceId) -> Option<usize> {
        self.instances.binary_search_by_key(&id, |state| state.id).ok()
    }
}

/// The controls of one instance. A call acts at the instance's present [`time`](Self::time), resets
/// nothing, and shows after the next [`advance`](Simulation::advance). One that fails changes
/// nothing.
///
/// ```no_run
/// # fn game(sparks: &mut motes::Simulation, hand: motes::glam::Vec3) -> motes::Result<()> {
/// let mut wand = sparks.first()?;
/// wand.move_to(hand)?;
/// wand.set_rate("trail", 400.0)?;
/// wand.fire("flash", motes::Burst::of(100))?;
/// # Ok(())
/// # }
/// ```
pub struct Instance<'a> {
    simulation: &'a mut Simulation,
    index: usize,
}

impl Instance<'_> {
    fn state(&self) -> &InstanceState {
        &self.simulation.instances[self.index]
    }

    fn state_mut(&mut self) -> &mut InstanceState {
        &mut self.simulation.instances[self.index]
    }

    /// The time on its own clock.
    pub fn time(&self) -> Time {
        Time::from_nanos(self.state().now)
    }

    /// Where it was last put.
    pub fn transform(&self) -> Transform {
        self.state().destination
    }

    /// Its share of [`Simulation::counts`]: the slots and bytes are those that it has now.
    pub fn counts(&self) -> Counts {
        self.simulation.counts_of(self.state())
    }

    /// Moves it steadily during the next advance, so that births spread along the way. A first
    /// instance that has not run yet has nowhere to come from, and is teleported.
    pub fn move_to(&mut self, transform: impl Into<Transform>) -> Result<()> {
        let destination = transform.into().checked()?;
        self.simulation.check_matter_stays(destination == Transform::default())?;
        let state = self.state_mut();
        state.edits +=
            u64::from(std::mem::replace(&mut state.destination, destination) != destination);
        Ok(())
    }

    /// Moves it at once, with no births on the way and no velocity to inherit.
    pub fn teleport(&mut self, transform: impl Into<Transform>) -> Result<()> {
        self.move_to(transform)?;
        let state = self.state_mut();
        (state.place, state.velocity) = (Some(state.destination), Vec3::ZERO);
        state.sight = Sight::Anywhere;
        Ok(())
    }

    /// Sets the particles a second of the emitter called `emitter`. Bursts keep their count, and
    /// come as often as gives that rate.
    pub fn set_rate(&mut self, emitter: &str, rate: f64) -> Result<()> {
        let index = self.emitter(emitter)?;
        let Simulation { scene, pools, memory, instances, .. } = &mut *self.simulation;
        let (emitter, sizing) = (&scene.emitters[index], pools[index].sizing);
        Feed::check_rate(emitter, rate)?;
        let alive = ((rate * emitter.life.max) as u64).min(emitter.capacity.unwrap_or(u64::MAX));
        let held = pools[index].slots();
        if !emitter.mute {
            memory.check(alive.saturating_sub(held) * sizing.kind().bytes_per_slot())?;
        }
        instances[self.index].family(index).for_each(|feed| feed.set_rate(rate));
        Ok(())
    }

    /// Sets its gravity. No particle jumps.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        check_vector("gravity", gravity)?;
        self.simulation.forces_were_set = true;
        self.state_mut().change(false, |conditions| conditions.gravity = gravity);
        Ok(())
    }

    /// Gives one of the scene's parameters a value of its own. It compiles nothing, and instances with different
    /// values still share their dispatches and draws.
    ///
    /// Keys that a particle takes at its birth change for the births from now on, and the others for the living
    /// too; `docs/control.md` lists them. Before its first advance, it is as if the scene had been written so.
    /// The camera, lights and props keep the scene's value.
    pub fn set_parameter(&mut self, name: &str, value: impl Into<Amount>) -> Result<()> {
        let Simulation { scene: written, pools, bearings, instances, forces_were_set, .. } =
            &mut *self.simulation;
        let (state, value) = (&mut instances[self.index], value.into());
        if state.scene(written).value_of(name)? == value {
            return Ok(());
        }
        if let Some((section, key, reason)) = written.fixed_key(name) {
            let owner = section.1.map_or("the scene".into(), |index| written.label(index));
            let problem =
                format!("the parameter \"{name}\" drives `{key}` of {owner}, which {reason}");
            let cure = "set it on the scene with `Scene::set_parameter`, or give that key a parameter of its own";
            return Err(InputError::new(problem, cure).into());
        }
        let mut scene = state.scene(written).with_values(&[(name, value)])?;
        scene.scatter_matter();
        *forces_were_set |= scene.gravity != written.gravity;
        let edition = |(index, pool): (usize, &Pool)| {
            pool.driving.edition(&scene, index, state.seed, bearings)
        };
        let editions = pools.iter().enumerate().map(edition).collect();
        state.steer(written, Steering { scene, editions });
        Ok(())
    }

    /// The value that a parameter has for it.
    pub fn parameter(&self, name: &str) -> Result<Amount> {
        Ok(self.state().scene(&self.simulation.scene).value_of(name)?)
    }

    /// Multiplies the colours of all its particles, the living too: sRGB and alpha, from 0 to 1.
    pub fn set_tint(&mut self, tint: Vec4) -> Result<()> {
        check_color("tint", tint)?;
        self.state_mut().tint = tint;
        Ok(())
    }

    /// Sets the layers that it is on, as bits. It starts on the lowest, and a view [draws](crate::View::set_layers) it
    /// if they share one. On none it is hidden, and still simulated.
    pub fn set_layers(&mut self, layers: u64) {
        self.state_mut().layers = layers;
    }

    /// The [scale](Self::set_scale) that it has.
    pub fn scale(&self) -> f32 {
        self.state().timeline.latest().scale
    }

    /// Makes the whole effect so many times as large, at the same pace. In world space the living change their
    /// size, and feel force and gravity scaled, but stay where they are; fields and colliders keep their size.
    pub fn set_scale(&mut self, scale: f32) -> Result<()> {
        Bounds(0.0, 1e6, "a number from 0 to 1e6").check("scale", scale)?;
        self.simulation.check_matter_stays(scale == 1.0)?;
        self.simulation.forces_were_set |= scale != 1.0;
        let state = self.state_mut();
        state.change(true, |conditions| conditions.scale = scale);
        state.sight = Sight::Anywhere;
        Ok(())
    }

    /// A box in the world that holds all its particles as of the last advance, with their sprites unless those
    /// are sized in pixels. It has none if no bound is known, or if it has no particles.
    pub fn bounds(&self) -> Option<Region> {
        if let Sight::Within(region, _) = self.state().sight { Some(region) } else { None }
    }

    /// Ends its scheduled births. Those alive live on, and it can still be fired.
    pub fn stop(&mut self) {
        let state = self.state_mut();
        (state.is_stopped, state.edits) = (true, state.edits + 1);
    }

    /// Undoes [`stop`](Self::stop) and [`drain`](Self::drain). The births that it missed are not made up for.
    pub fn start(&mut self) {
        let state = self.state_mut();
        state.edits += u64::from(state.is_stopped);
        (state.is_stopped, state.is_draining) = (false, false);
    }

    /// Stops it, and frees it when its last particle has died.
    pub fn drain(&mut self) {
        self.stop();
        self.state_mut().is_draining = true;
    }

    /// Fires a burst from the emitter called `emitter`, beside any births of its own. The pool
    /// grows as needed; beyond the emitter's `capacity`, births are dropped and counted.
    pub fn fire(&mut self, emitter: &str, burst: Burst) -> Result<()> {
        burst.check()?;
        let index = self.make_room(emitter, burst.count)?;
        let Simulation { scene, instances, .. } = &mut *self.simulation;
        let state = &mut instances[self.index];
        let Conditions { scale, steering, .. } = state.timeline.latest().clone();
        let emitter = &steering.as_ref().map_or(&*scene, |own| &own.scene).emitters[index];
        let (from, now) =
            ((Leg::still(state.destination).scaled(scale), state.velocity), state.now);
        state.family(index).for_each(|feed| feed.fire(emitter, &burst, from, now));
        Ok(())
    }

    /// Adds particles to the emitter called `emitter`, in its space. Each has its own birth
    /// values and colour, and the emitter gives the rest: sprite, blend, size unit, curves, drag,
    /// fields and colliders. The pool grows as it does for [`fire`](Self::fire).
    pub fn add_particles(&mut self, emitter: &str, particles: &[Particle]) -> Result<()> {
        particles.iter().try_for_each(Particle::check)?;
        let (index, now) = (self.emitter(emitter)?, self.state().now);
        let mut pools = self.simulation.pools.iter().enumerate();
        if pools.any(|(own, pool)| own != index && pool.first == index && pool.ancestry.is_child) {
            let lives =
                Bounds(0.0, LONGEST_FAMILY_LIFE, "up to 1000 s, since this emitter has children");
            particles.iter().try_for_each(|particle| lives.check("life", particle.life))?;
        }
        self.make_room(emitter, particles.len() as u64)?;
        self.state_mut().family(index).for_each(|feed| feed.add(particles, now));
        Ok(())
    }

    /// Halts its clock, or lets it go on. It is still drawn.
    pub fn set_paused(&mut self, paused: bool) {
        self.clock().is_paused = paused;
    }

    /// Sets how fast its clock runs, where 1 is the simulation's pace.
    pub fn set_speed(&mut self, speed: f64) -> Result<()> {
        Bounds::NOT_NEGATIVE.check("speed", speed)?;
        self.clock().speed = speed;
        Ok(())
    }

    /// Puts its clock forward by `time`, where it stands. That costs at most the ticks of one life.
    pub fn prewarm(&mut self, time: Duration) {
        let until = (self.time() + time).nanos();
        let Simulation { scene, instances, time, .. } = &mut *self.simulation;
        instances[self.index].stay(scene, until);
        instances[self.index].clock.set(*time, until);
        instances[self.index].reports_from = until;
    }

    /// Ends all its particles at once. Births go on.
    pub fn clear(&mut self) {
        let state = &mut self.simulation.instances[self.index];
        state.vacate(&mut self.simulation.pools);
        state.edits += 1;
        state.sources.iter_mut().for_each(|source| source.feed.clear());
    }

    /// Clears it and sets its clock to zero, to play the scene as it is written again. Its counts
    /// start again too.
    pub fn restart(&mut self) {
        self.start();
        let Simulation { scene, pools, instances, time, .. } = &mut *self.simulation;
        instances[self.index].begin(scene, pools, *time);
    }

    /// Frees it at once, with its particles.
    pub fn remove(self) {
        let mut state = self.simulation.instances.remove(self.index);
        state.vacate(&mut self.simulation.pools);
        self.simulation.departed.add_births(&self.simulation.scene, &state);
    }

    /// Its clock, ready for a change of pace.
    fn clock(&mut self) -> &mut Clock {
        let state = &mut self.simulation.instances[self.index];
        state.clock.set(self.simulation.time, state.now);
        &mut state.clock
    }

    /// The index of the emitter called `name`, which has no parent.
    fn emitter(&self, name: &str) -> Result<usize> {
        let emitters = &self.simulation.scene.emitters;
        let index = find("emitter", name, emitters.iter().map(|emitter| &emitter.name))?;
        let Some(parent) = &emitters[index].parent else { return Ok(index) };
        let problem = format!("the emitter \"{name}\" is born from \"{}\"", parent.name);
        Err(InputError::new(problem, "fire or change its first ancestor, and it follows").into())
    }

    /// Gets an emitter and its descendants ready for `births` that the host asks for now, and
    /// returns its index.
    fn make_room(&mut self, emitter: &str, births: u64) -> Result<usize> {
        let index = self.emitter(emitter)?;
        let Simulation { scene, pools, memory, instances, .. } = &mut *self.simulation;
        let state = &mut instances[self.index];
        let births = births.min(scene.emitters[index].capacity.unwrap_or(births));
        let is_fed = |pool: &&mut Pool| pool.first == index && pool.ancestry.children_per_root > 0;
        for (source, pool) in state.sources.iter().zip(pools).filter(|(_, pool)| is_fed(pool)) {
            let last = source.chunks.last().filter(|chunk| chunk.is_explicit);
            let room = last.map_or(0, |chunk| chunk.room());
            pool.reserve(
                true,
                (source.feed.asked_for() + births * pool.ancestry.children_per_root)
                    .saturating_sub(room),
                memory,
            )?;
        }
        state.stay(scene, state.now);
        Ok(index)
    }
}

/// The place of `name` among the `names` of a scene's parts of one `kind`.
pub(super) fn find<'a>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Result<usize> {
    names.clone().position(|other| other == name).ok_or_else(|| {
        let names: Vec<&str> = names.map(String::as_str).filter(|name| !name.is_empty()).collect();
        let cure = if names.is_empty() {
            format!("give the {kind} a `name` in the scene")
        } else {
            suggest(name, &names)
        };
        InputError::new(format!("no {kind} is called \"{name}\""), cure).into()
    })
}
