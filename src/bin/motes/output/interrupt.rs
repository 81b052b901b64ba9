//! Leaving nothing behind when a signal ends the program, which runs no destructor.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use tempfile::NamedTempFile;

/// What a shell reports after Ctrl-C.
const INTERRUPTED: i32 = 130;

enum Litter {
    File(PathBuf),
    Process(Arc<Mutex<Child>>),
}

/// From the oldest.
static LITTER: Mutex<BTreeMap<u64, Litter>> = Mutex::new(BTreeMap::new());

/// While it lives, an interrupt clears its file or process away.
pub struct Watch(u64);

impl Drop for Watch {
    fn drop(&mut self) {
        lock(&LITTER).remove(&self.0);
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn watch_file(
    create: impl FnOnce() -> io::Result<NamedTempFile>,
) -> io::Result<(NamedTempFile, Watch)> {
    watch(create, |file| Litter::File(file.path().to_owned()))
}

pub fn watch_process(command: &mut Command) -> io::Result<(Arc<Mutex<Child>>, Watch)> {
    let spawn = || Ok(Arc::new(Mutex::new(command.spawn()?)));
    watch(spawn, |child| Litter::Process(Arc::clone(child)))
}

fn watch<T>(
    create: impl FnOnce() -> io::Result<T>,
    litter: impl FnOnce(&T) -> Litter,
) -> io::Result<(T, Watch)> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(handle_signals);
    // Held meanwhile, so that nothing exists which the handler does not know of.
    let mut all = lock(&LITTER);
    let created = create()?;
    let key = all.last_key_value().map_or(0, |(last, _)| last + 1);
    all.insert(key, litter(&created));
    Ok((created, Watch(key)))
}

/// Ends the program at once from any thread, without its unfinished files.
pub fn exit(status: i32) -> ! {
    let all = lock(&LITTER);
    // Newest first: a process could make its file again.
    for litter in all.values().rev() {
        match litter {
            Litter::File(path) => drop(std::fs::remove_file(path)),
            Litter::Process(child) => end(&mut lock(child)),
        }
    }
    // A driver's exit handlers can crash while its threads are at work.
    #[cfg(unix)]
    unix::_exit(status);
    #[cfg(not(unix))]
    std::process::exit(status);
}

pub fn end(child: &mut Child) {
    child.kill().and_then(|()| child.wait()).ok();
}

fn handle_signals() {
    #[cfg(unix)]
    let outlives_terminal = unix::ignore_hangup();
    // Without a handler, files are still whole or absent.
    ctrlc::set_handler(|| exit(INTERRUPTED)).ok();
    // The handler takes the hangup too, which would undo `nohup`.
    #[cfg(unix)]
    if outlives_terminal {
        unix::ignore_hangup();
    }
}

#[cfg(unix)]
mod unix {
    use std::ffi::c_int;

    unsafe extern "C" {
        pub safe fn _exit(status: c_int) -> !;
        fn signal(number: c_int, handler: usize) -> usize;
    }

    /// Returns whether it was ignored already.
    pub fn ignore_hangup() -> bool {
        const SIGHUP: c_int = 1;
        const SIG_IGN: usize = 1;
        // SAFETY: ignoring a signal runs no code, and both numbers are the same on every Unix.
        unsafe { signal(SIGHUP, SIG_IGN) == SIG_IGN }
    }
}
