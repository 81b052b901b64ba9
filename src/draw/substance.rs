//! Matter that is drawn as what it is, and not as sprites: sand as grains among the solids, and liquids as one surface.

use wgpu::ShaderStages;

use super::Target;
use super::call::{Call, Draw, Shapes};
use super::frame::Frame;
use crate::gpu::bindings::{Layout, Resource, UNFILTERED, UNIFORM};
use crate::gpu::flags::{DrawFlags, Flags};
use crate::gpu::range_table::RangeTable;
use crate::gpu::shader::{Attachments, Recipe, Stage};
use crate::layout::Balls;
use crate::particles::{BoundBatch, Output, PARTICLES, Particles, Walk};
use crate::scene::Substance;
use crate::simulation::Simulation;

/// Camera, depth, balls and lighting.
const BALLS: Layout =
    Layout(ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, UNFILTERED, UNIFORM, UNIFORM]);
/// That of a clump of grains, in cells.
const CLUMP_RADIUS: f32 = 0.42;

/// One emitter's particles in sight.
pub struct Body<'a> {
    pub particles: Particles<'a>,
    pub substance: Substance,
    pub cell: f32,
    batches: Vec<BoundBatch>,
}

/// The emitters of `simulation` that are drawn so, each with what it is.
pub fn all(simulation: &Simulation) -> impl Iterator<Item = (Particles<'_>, Substance)> {
    simulation.emitters().filter_map(|own| Some((own, own.emitter().substance_drawn()?)))
}

/// Those that have particles in the instances that are `shown`.
pub fn bodies<'a>(
    simulation: &'a Simulation,
    shown: &'a [usize],
    table: &mut RangeTable,
) -> Vec<Body<'a>> {
    let body = |(particles, substance): (Particles<'a>, _)| {
        let particles = particles.among(Some(shown));
        // Which of two at one depth shows, and how sums round, must not depend on their slots.
        let batches =
            particles.bind(&Vec::from_iter(particles.chunk_ranges()), Walk::ByBirth, table, |_| {
                Output::default()
            });
        let cell = simulation.scene().domain?.cell;
        (!batches.is_empty()).then_some(Body { particles, substance, cell, batches })
    };
    all(simulation).filter_map(body).collect()
}

/// For a `stage` that draws a ball for each of `particles`.
pub fn recipe(
    (stage, attachments): (Stage, Attachments),
    linear: bool,
    particles: Particles<'_>,
    has_spawn_data: bool,
) -> Recipe {
    let draw = DrawFlags { reads_particles: true, linear, ..DrawFlags::default() };
    let mut flags = Flags { draw, ..particles.flags(has_spawn_data) };
    flags.emitter.ignores_velocity = !flags.emitter.speed_curve;
    Recipe::render(stage, flags, &[PARTICLES[0], PARTICLES[1], BALLS], attachments)
}

pub fn grains(target: Target, particles: Particles<'_>, has_spawn_data: bool) -> Recipe {
    recipe(
        (Stage::Grains, target.solid_attachments()),
        target.is_linear(),
        particles,
        has_spawn_data,
    )
}

impl Frame<'_> {
    /// That of `body`, which a scene without any light still has.
    pub fn light_on(&mut self, body: &Body<'_>) -> Resource {
        let (scene, time) = (body.particles.scene(), body.particles.time());
        self.uniform(super::lighting::uniform_or_daylight(self.lighting, scene, time))
    }

    /// `recipe` is given whether the particles have spawn data.
    pub fn ball_draws(
        &mut self,
        body: &Body<'_>,
        balls: Balls,
        recipe: impl Fn(bool) -> Recipe,
    ) -> Vec<Draw> {
        // The finished depth may be what they are drawn into, and they do not read it.
        let resources = [
            self.camera.clone(),
            (&self.stores.depth.nearest).into(),
            self.uniform(balls),
            self.light_on(body),
        ];
        let group = self.bind(BALLS, resources);
        let draw = |batch: &BoundBatch| Call {
            particles: Some(batch.clone()),
            ..Call::new(
                self.context.pipeline(recipe(batch.has_spawn_data)),
                [group.clone()],
                Shapes::Quads(batch.listed.items),
            )
        };
        body.batches.iter().map(draw).collect()
    }

    pub fn grain_draws(&mut self, body: &Body<'_>, target: Target) -> Vec<Draw> {
        let balls = Balls {
            radius: CLUMP_RADIUS * body.cell,
            least_radius: 0.75,
            optical_depth: 0.0,
            padding: 0,
        };
        self.ball_draws(body, balls, |has_spawn_data| {
            grains(target, body.particles, has_spawn_data)
        })
    }
}
