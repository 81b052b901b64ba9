//! A device's pipelines. Asking for one never waits: other threads compile it where there are any,
//! and whoever needs it first waits for them, or does the work itself.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::flags::DeviceFlags;
use super::guarded;
use super::lock::lock;
use super::shader::{Compiled, Recipe};
use crate::error::{Error, Result};

/// So many that nobody holds are kept, for an edit that is undone or a scene that comes back.
const MOST_SPARE: usize = 512;

type Outcome = OnceLock<Result<Compiled>>;

/// A pipeline that may still be compiling.
#[derive(Clone)]
pub struct Pipeline(Arc<Job>);

struct Job {
    recipe: Recipe,
    compiler: Arc<Compiler>,
    outcome: OnceLock<Arc<Outcome>>,
}

struct Compiler {
    device: wgpu::Device,
    flags: DeviceFlags,
    /// By specialised text and by the rest of the recipe.
    outcomes: Mutex<HashMap<(String, Recipe), Weak<Outcome>>>,
    compiled: AtomicU32,
    #[cfg(test)]
    mistake: Mutex<Option<[&'static str; 2]>>,
}

pub struct Pipelines {
    compiler: Arc<Compiler>,
    cache: Mutex<Cache>,
    #[cfg(not(target_family = "wasm"))]
    workers: super::workers::Workers,
}

#[derive(Default)]
struct Cache {
    /// Each with the number of its last use.
    jobs: HashMap<Recipe, (Pipeline, u64)>,
    uses: u64,
}

impl Compiler {
    fn compile(&self, recipe: &Recipe) -> Arc<Outcome> {
        let source = recipe.source(self.flags);
        #[cfg(test)]
        let source = lock(&self.mistake)
            .iter()
            .fold(source, |source, [right, wrong]| source.replace(right, wrong));
        let specialised = match recipe.specialise(&source) {
            Ok(specialised) => specialised,
            Err(error) => return Arc::new(Err(error).into()),
        };
        let rest = Recipe { flags: Default::default(), code: Default::default(), ..recipe.clone() };
        let outcome = {
            let mut outcomes = lock(&self.outcomes);
            outcomes.retain(|_, outcome| outcome.strong_count() > 0);
            let known = outcomes.entry((specialised.text, rest)).or_default();
            let sound = known.upgrade().filter(|outcome| !matches!(outcome.get(), Some(Err(_))));
            let outcome = sound.unwrap_or_default();
            *known = Arc::downgrade(&outcome);
            outcome
        };
        outcome.get_or_init(|| {
            self.compiled.fetch_add(1, Ordering::Relaxed);
            guarded(&self.device, || recipe.compile(&self.device, specialised.module))
        });
        outcome
    }
}

impl Pipeline {
    /// Whether waiting for it would take no time.
    pub fn is_ready(&self) -> bool {
        self.0.outcome.get().is_some()
    }

    fn has_failed(&self) -> bool {
        self.is_ready() && self.wait().is_err()
    }

    pub fn wait(&self) -> Result<&Compiled> {
        let Job { recipe, compiler, outcome } = &*self.0;
        outcome.get_or_init(|| compiler.compile(recipe)).wait().as_ref().map_err(
            |error| match error {
                Error::OutOfMemory => Error::OutOfMemory,
                Error::DeviceLost => Error::DeviceLost,
                Error::Gpu(message) => Error::Gpu(message.clone()),
                other => Error::Gpu(other.to_string()),
            },
        )
    }

    pub fn compute(&self) -> Result<&wgpu::ComputePipeline> {
        let Compiled::Compute(pipeline) = self.wait()? else { unreachable!("it has attachments") };
        Ok(pipeline)
    }

    pub fn render(&self) -> Result<&wgpu::RenderPipeline> {
        let Compiled::Render(pipeline) = self.wait()? else {
            unreachable!("it has no attachments")
        };
        Ok(pipeline)
    }
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, flags: DeviceFlags) -> Self {
        let (outcomes, compiled) = Default::default();
        Self {
            compiler: Arc::new(Compiler {
                device: device.clone(),
                flags,
                outcomes,
                compiled,
                #[cfg(test)]
                mistake: Mutex::default(),
            }),
            cache: Mutex::default(),
            #[cfg(not(target_family = "wasm"))]
            workers: Default::default(),
        }
    }

    pub fn get(&self, recipe: Recipe) -> Pipeline {
        let cache = &mut *lock(&self.cache);
        cache.uses += 1;
        if let Some((known, last_use)) = cache.jobs.get_mut(&recipe)
            && !known.has_failed()
        {
            *last_use = cache.uses;
            return known.clone();
        }
        let compiler = Arc::clone(&self.compiler);
        let job = Job { recipe: recipe.clone(), compiler, outcome: OnceLock::new() };
        let pipeline = Pipeline(Arc::new(job));
        cache.jobs.insert(recipe, (pipeline.clone(), cache.uses));
        cache.trim();
        #[cfg(not(target_family = "wasm"))]
        self.workers.start({
            let own = pipeline.clone();
            Box::new(move || _ = own.wait())
        });
        // A browser has no threads for this, and compiles in the background by itself.
        #[cfg(target_family = "wasm")]
        pipeline.wait().ok();
        pipeline
    }

    /// Replaces one text by another in the shaders that are asked for from now on. While the
    /// result is kept, those that this leaves alone are not compiled again.
    #[cfg(test)]
    pub fn plant(&self, mistake: Option<[&'static str; 2]>) -> Vec<Pipeline> {
        *lock(&self.compiler.mistake) = mistake;
        lock(&self.cache).jobs.drain().map(|(_, (pipeline, _))| pipeline).collect()
    }

    /// Ends the compiling threads. Whoever needs a pipeline that they have left compiles it.
    pub fn stop_threads(&self) {
        #[cfg(not(target_family = "wasm"))]
        self.workers.stop();
    }

    /// How many the driver has been given, once all that were asked for are done.
    pub fn compiled(&self) -> u32 {
        let asked: Vec<_> = lock(&self.cache).jobs.values().map(|(own, _)| own.clone()).collect();
        asked.iter().for_each(|pipeline| _ = pipeline.wait());
        self.compiler.compiled.load(Ordering::Relaxed)
    }
}

impl Cache {
    /// Drops the least recently used of those that nobody else holds.
    fn trim(&mut self) {
        let is_spare = |pipeline: &Pipeline| Arc::strong_count(&pipeline.0) == 1;
        let spare = self.jobs.values().filter(|(pipeline, _)| is_spare(pipeline));
        let mut last_uses: Vec<u64> = spare.map(|&(_, last_use)| last_use).collect();
        last_uses.sort_unstable();
        if let Some(&newest_dropped) = last_uses.iter().rev().nth(MOST_SPARE) {
            self.jobs.retain(|_, (own, last_use)| *last_use > newest_dropped || !is_spare(own));
        }
    }
}
