//! A round of work: at most one interval for each family of each instance. First ancestors are born, and those that act
//! on each other do so. Then for each emitter, parents first, its births and its steps go into one dispatch for each arena
//! and length of step.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::crowd::{self, Crowd};
use super::dispatch::Dispatch;
use super::grid::Grid;
use super::kernels::Simulators;
use super::pool::{Memory, Pool};
use super::surroundings::Surroundings;
use super::work::{Job, Lockstep};
use crate::error::Result;
use crate::gpu::range_table::{Listed, RangeTable};
use crate::gpu::{self, Belt, Context, Pipeline};
use crate::layout::{self, Listing, Making};
use crate::scene::Coupling;
use crate::schedule::Edition;
use crate::time::seconds;

/// Records rounds into the host's encoder.
pub struct Recorder {
    context: Arc<Context>,
    table: RangeTable,
    pub belt: Belt,
    /// The pools, with each parent before its children.
    order: Vec<usize>,
    grid: Option<Grid>,
    crowd: Option<Crowd>,
}

impl Recorder {
    pub fn new(
        context: &Arc<Context>,
        order: Vec<usize>,
        grid: Option<Grid>,
        crowd: Option<Crowd>,
    ) -> Self {
        let (table, belt) = (RangeTable::new(context), Belt::new(&context.device));
        Self { context: Arc::clone(context), table, belt, order, grid, crowd }
    }

    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.grid
            .iter()
            .map(|own| &own.resolve)
            .chain(self.crowd.iter().flat_map(|own| &own.pipelines))
    }

    /// Makes room for the grid, and for so many `neighbours` in one instance.
    pub fn hold(&mut self, neighbours: u64, memory: &mut Memory) -> Result<()> {
        if let Some(grid) = &mut self.grid {
            let lacking = grid.bytes_lacking();
            memory.check(lacking)?;
            grid.allocate(&self.context)?;
            memory.used += lacking;
        }
        if let Some(crowd) = self.crowd.as_mut().filter(|own| own.slots < neighbours) {
            let doubled = neighbours.max(2 * crowd.slots);
            let slots = crowd::bytes(&self.context, doubled).map_or(neighbours, |_| doubled);
            let lacking =
                crowd::bytes(&self.context, slots)? - crowd::bytes(&self.context, crowd.slots)?;
            memory.check(lacking)?;
            crowd.allocate(&self.context.device, slots)?;
            memory.used += lacking;
        }
        Ok(())
    }

    /// Records and forgets all that is planned on `pools`.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (pools, memory): (&mut [Pool], &mut Memory),
        world: &Surroundings,
    ) -> Result<()> {
        let (mut dispatches, mut uploaded, mut locksteps) = (Vec::new(), Ok(()), Vec::new());
        for (index, pool) in pools.iter_mut().enumerate() {
            pool.arenas.iter_mut().for_each(|arena| arena.settle(encoder));
            uploaded = uploaded.and(pool.work.uploads.drain(..).try_for_each(|upload| {
                upload.record(&mut self.belt, encoder, &pool.arenas[upload.arena])
            }));
            locksteps.append(&mut pool.work.locksteps);
            if pool.first == index {
                add_births(&mut self.table, pool, world, &mut dispatches);
            }
        }
        // Without room for their list, neighbours go on under the forces that they had.
        let mut held = Ok(());
        for lockstep in locksteps {
            held = self.add_lockstep(lockstep, (pools, memory), world, &mut dispatches).and(held);
        }
        for &index in &self.order {
            add_steps(&mut self.table, (index, pools), world, &mut dispatches);
        }
        uploaded.and(self.table.flush(&mut self.belt, encoder))?;
        if !dispatches.is_empty() {
            pools
                .iter()
                .flat_map(|pool| &pool.arenas)
                .for_each(|arena| arena.forget_events(encoder));
            let mut pass = gpu::compute_pass(encoder, "motes simulate");
            dispatches.iter().try_for_each(|own| own.record(&mut pass, &self.table))?;
        }
        for pool in pools {
            for chunk in pool.work.retired.drain(..) {
                pool.arenas[chunk.arena].give_back(encoder, &chunk);
            }
        }
        held
    }

    fn add_lockstep(
        &mut self,
        Lockstep { coupling, jobs, alive, reach }: Lockstep,
        (pools, memory): (&mut [Pool], &mut Memory),
        world: &Surroundings,
        dispatches: &mut Vec<Dispatch>,
    ) -> Result<()> {
        let (mut chunks, mut crowd) =
            (Vec::new(), layout::Crowd { cell: reach, ..Zeroable::zeroed() });
        for (index, job) in jobs {
            let Pool { kernels, arenas, edition, .. } = &mut pools[index];
            crowd.seconds = seconds(job.words.length.into()) as f32;
            let words = match coupling {
                Coupling::Matter => job.words,
                Coupling::Neighbours => bytemuck::cast(Listing {
                    first: crowd.count,
                    seconds: crowd.seconds,
                    padding: [0; 6],
                }),
            };
            crowd.count += job.range.items;
            let mut lister = Lister {
                table: &mut self.table,
                world,
                is_shared: false,
                defaults: edition.as_ref(),
            };
            for (arena, _, listed) in lister.list(&mut vec![Job { words, ..job }]) {
                let (arena, dispatch) = (&arenas[arena], Dispatch::new);
                let stages = kernels.simulators(arena.kind.is_explicit).coupled.as_ref();
                chunks.extend(stages.map(|both| {
                    both.each_ref().map(|own| dispatch(own, &arena.buffers.writer, listed))
                }));
            }
        }
        match coupling {
            Coupling::Matter => self.grid.iter().for_each(|grid| grid.plan(&chunks, dispatches)),
            Coupling::Neighbours => {
                self.hold(crowd.count.into(), memory)?;
                crowd.buckets = crowd::buckets_for(alive.min(crowd.count.into())) as u32;
                self.crowd
                    .iter()
                    .for_each(|own| own.plan((&chunks, crowd), &mut self.table, dispatches));
            }
        }
        Ok(())
    }
}

/// Those of a first ancestor.
fn add_births(
    table: &mut RangeTable,
    pool: &mut Pool,
    world: &Surroundings,
    dispatches: &mut Vec<Dispatch>,
) {
    let Pool { work, kernels, arenas, sizing, edition, .. } = pool;
    for job in work.spawn_data.iter_mut().chain(&mut work.births) {
        job.words = Making { first_age: table.push_texels(&job.ages), ..job.words };
    }
    let mut lister =
        Lister { table, world, is_shared: sizing.is_shared, defaults: edition.as_ref() };
    for (arena, _, listed) in lister.list(&mut work.spawn_data) {
        dispatches.push(Dispatch::new(kernels.spawn_data(), &arenas[arena].buffers.writer, listed));
    }
    for (arena, _, listed) in lister.list(&mut work.births) {
        let births = kernels.simulators(arenas[arena].kind.is_explicit).births.as_ref();
        dispatches
            .extend(births.map(|own| Dispatch::new(own, &arenas[arena].buffers.writer, listed)));
    }
}

/// Those of the emitter at `index`, after the births that come of its parent's.
fn add_steps(
    table: &mut RangeTable,
    (index, pools): (usize, &mut [Pool]),
    world: &Surroundings,
    dispatches: &mut Vec<Dispatch>,
) {
    let parent_arenas = pools[index].parent.iter().flat_map(|&own| &pools[own].arenas);
    let bequeathers: Vec<_> = parent_arenas.map(|own| own.buffers.bequeather.clone()).collect();
    let Pool { work, kernels, arenas, sizing, edition, .. } = &mut pools[index];
    let mut lister =
        Lister { table, world, is_shared: sizing.is_shared, defaults: edition.as_ref() };
    let travels = kernels.extrapolates();
    let mut dispatch = |stage: fn(&Simulators) -> &Option<Pipeline>, arena: usize, listed| {
        let pipeline = stage(kernels.simulators(arenas[arena].kind.is_explicit)).as_ref()?;
        Some(Dispatch::new(pipeline, &arenas[arena].buffers.writer, listed))
    };
    for (arena, _, listed) in lister.list(&mut work.take_backs) {
        dispatches.extend(dispatch(|own| &own.take_back, arena, listed));
    }
    for (arena, parent_arena, listed) in lister.list(&mut work.child_births) {
        let births = dispatch(|own| &own.births, arena, listed)
            .zip(bequeathers[parent_arena as usize].as_ref());
        dispatches.extend(births.map(|(own, events)| own.with(events, None)));
    }
    for (arena, _, listed) in lister.list(&mut work.steps) {
        // The threads of the plain step take several items each.
        let items = if travels { listed.items } else { listed.walkers };
        dispatches.extend(dispatch(|own| &own.step, arena, Listed { items, ..listed }));
    }
}

struct Lister<'a> {
    table: &'a mut RangeTable,
    world: &'a Surroundings,
    is_shared: bool,
    defaults: Option<&'a Arc<Edition>>,
}

impl Lister<'_> {
    /// Moves `jobs` into the table, in batches that each have one arena and one sort.
    fn list<T: Pod>(&mut self, jobs: &mut Vec<Job<T>>) -> Vec<(usize, u32, Listed)> {
        let mut last = None;
        for Job { range, edition, .. } in jobs.iter_mut() {
            let Some(edition) = edition.as_ref().or(self.defaults) else { break };
            let known = last.filter(|&(own, _)| own == Arc::as_ptr(edition));
            range.edition = known.map_or_else(|| self.push(edition), |(_, texel)| texel);
            last = Some((Arc::as_ptr(edition), range.edition));
        }
        let key = |job: &Job<T>| (job.arena, job.sort);
        jobs.sort_by_cached_key(key);
        let mut batches = Vec::new();
        for alike in jobs.chunk_by(|first, second| key(first) == key(second)) {
            let ranges: Vec<_> = alike.iter().map(|job| (job.range, job.words)).collect();
            let listed = self.table.push(&ranges, self.is_shared);
            batches
                .extend(listed.into_iter().map(|listed| (alike[0].arena, alike[0].sort, listed)));
        }
        jobs.clear();
        batches
    }

    fn push(&mut self, edition: &Edition) -> u32 {
        let first = self.table.push_texels(&edition.texels) + edition.first_row;
        for (number, field) in &edition.fields {
            self.table.push_texels(&[self.world.driven_field(*number, field)]);
        }
        for (number, collider) in &edition.colliders {
            self.table.push_texels(&[self.world.driven_collider(*number, collider)]);
        }
        first
    }
}
