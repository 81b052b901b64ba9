//! Work on frames in other threads, while this one starts the next.

use std::collections::VecDeque;
use std::thread::{self, ScopedJoinHandle};

use crate::failure::{Failure, Outcome};

/// What the frames under way may take together, in each of their few copies.
const MOST_BYTES: u64 = 256 << 20;
const MOST_THREADS: usize = 16;

/// `produce` hands out jobs, `work` does each in a thread, and `collect` takes the results in
/// order. Handing out waits while too many frames of `frame_bytes` are under way.
pub fn overlap<J: Send, R: Send, T>(
    frame_bytes: u64,
    produce: impl FnOnce(&mut dyn FnMut(J) -> Outcome) -> Outcome<T>,
    work: impl Fn(J) -> Outcome<R> + Sync,
    mut collect: impl FnMut(R) -> Outcome,
) -> Outcome<T> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let depth = ((MOST_BYTES / frame_bytes) as usize).clamp(1, (cores + 1).min(MOST_THREADS));
    let mut finish = |thread: ScopedJoinHandle<'_, Outcome<R>>| {
        collect(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    };
    let work = &work;
    thread::scope(|scope| {
        let mut busy = VecDeque::new();
        let produced = produce(&mut |job| {
            if busy.len() == depth {
                busy.pop_front().map_or(Ok(()), &mut finish)?;
            }
            let thread = thread::Builder::new().spawn_scoped(scope, move || work(job));
            busy.push_back(thread.map_err(|error| {
                Failure::system(format!("cannot start a thread: {error}"), "run fewer jobs at once")
            })?);
            Ok(())
        })?;
        busy.into_iter().try_for_each(finish)?;
        Ok(produced)
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Mutex, mpsc};
    use std::time::Duration;

    use super::*;

    #[test]
    fn jobs_overlap_within_a_bound_and_end_in_order() {
        let (sender, receiver) = mpsc::channel();
        let (receiver, collected) = (Mutex::new(receiver), AtomicUsize::new(0));
        let produce = |start: &mut dyn FnMut(usize) -> Outcome| {
            (0..20).try_for_each(|job| {
                assert!(job <= collected.load(Ordering::SeqCst) + 2);
                start(job)
            })
        };
        // The first job cannot end before the second has begun.
        let work = |job| {
            match job {
                0 => receiver.lock().unwrap().recv_timeout(Duration::from_secs(60)).unwrap(),
                1 => sender.send(()).unwrap(),
                _ => {}
            }
            Ok(job)
        };
        let collect = |job| {
            assert_eq!(job, collected.fetch_add(1, Ordering::SeqCst));
            Ok(())
        };
        overlap(MOST_BYTES / 2, produce, work, collect).unwrap();
        assert_eq!(collected.into_inner(), 20);
    }
}
