//! The threads that compile a device's pipelines: one a core at most, and none when there is no work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::lock::lock;

pub type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub struct Workers {
    backlog: Arc<Mutex<Backlog>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Default)]
struct Backlog {
    jobs: VecDeque<Job>,
    busy_threads: usize,
}

impl Workers {
    pub fn start(&self, job: Job) {
        let mut backlog = lock(&self.backlog);
        backlog.jobs.push_back(job);
        if backlog.busy_threads >= std::thread::available_parallelism().map_or(1, usize::from) {
            return;
        }
        let shared = Arc::clone(&self.backlog);
        let next = move || {
            let mut backlog = lock(&shared);
            backlog.busy_threads -= usize::from(backlog.jobs.is_empty());
            backlog.jobs.pop_front()
        };
        let work = || std::iter::from_fn(next).for_each(|job| job());
        // Compilers recurse, so they get the stack that a main thread has.
        let builder = std::thread::Builder::new().name("motes compiler".into()).stack_size(8 << 20);
        match builder.spawn(work) {
            Ok(thread) => {
                backlog.busy_threads += 1;
                let mut threads = lock(&self.threads);
                threads.retain(|thread| !thread.is_finished());
                threads.push(thread);
            }
            Err(_) => _ = backlog.jobs.pop_back().map(|job| job()),
        }
    }

    /// Drops the jobs that have not begun, and waits for the others.
    pub fn stop(&self) {
        lock(&self.backlog).jobs.clear();
        let threads = std::mem::take(&mut *lock(&self.threads));
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

/// A process that ends while a thread is inside the driver may crash.
impl Drop for Workers {
    fn drop(&mut self) {
        self.stop();
    }
}
