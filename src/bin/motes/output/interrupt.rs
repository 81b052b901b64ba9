//! Leaving nothing behind when a signal ends the program, which runs no destructor.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

/// What a shell reports after Ctrl-C.
pub const INTERRUPTED: i32 = 130;

enum Leftover {
    File(PathBuf),
    Process(Arc<Mutex<Child>>),
}

/// From the oldest.
static LEFTOVERS: Mutex<BTreeMap<u64, Leftover>> = Mutex::new(BTreeMap::new());

/// While it lives, an interrupt clears its file or process away.
pub struct Watch(u64);

impl Drop for Watch {
    fn drop(&mut self) {
        lock(&LEFTOVERS).remove(&self.0);
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn watch_file<T>(
    create: impl FnOnce() -> io::Result<T>,
    path: fn(&T) -> &Path,
) -> io::Result<(T, Watch)> {
    watch(create, |file| Leftover::File(path(file).to_owned()))
}

pub fn watch_process(command: &mut Command) -> io::Result<(Arc<Mutex<Child>>, Watch)> {
    let spawn = || Ok(Arc::new(Mutex::new(command.spawn()?)));
    watch(spawn, |child| Leftover::Process(Arc::clone(child)))
}

fn watch<T>(
    create: impl FnOnce() -> io::Result<T>,
    leftover: impl FnOnce(&T) -> Leftover,
) -> io::Result<(T, Watch)> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(handle_signals);
    // Held meanwhile, so that nothing exists which the handler does not know of.
    let mut all = lock(&LEFTOVERS);
    let created = create()?;
    let key = all.last_key_value().map_or(0, |(last, _)| last + 1);
    all.insert(key, leftover(&created));
    Ok((created, Watch(key)))
}

/// Ends the program at once from any thread, without its unfinished files.
pub fn exit(status: i32) -> ! {
    // The allocator may call this while its own thread holds the lock.
    let all = (0..100).find_map(|_| {
        LEFTOVERS.try_lock().inspect_err(|_| std::thread::sleep(Duration::from_millis(10))).ok()
    });
    // Newest first: a process could make its file again.
    for leftover in all.iter().flat_map(|all| all.values().rev()) {
        match leftover {
            Leftover::File(path) => drop(std::fs::remove_file(path)),
            Leftover::Process(child) => end(&mut lock(child)),
        }
    }
    // A driver's exit handlers can crash while its threads are at work.
    #[cfg(unix)]
    // SAFETY: it takes no pointer, and does not return.
    unsafe {
        libc::_exit(status)
    };
    #[cfg(not(unix))]
    std::process::exit(status);
}

pub fn end(child: &mut Child) {
    child.kill().and_then(|()| child.wait()).ok();
}

/// Makes a write past the limit on a file's size fail like any other, and not end the program.
pub fn outlive_size_limit() {
    #[cfg(unix)]
    ignore(libc::SIGXFSZ);
}

fn handle_signals() {
    #[cfg(unix)]
    let outlives_terminal = ignore(libc::SIGHUP);
    // Without a handler, files are still whole or absent.
    ctrlc::set_handler(|| exit(INTERRUPTED)).ok();
    // The handler takes the hangup too, which would undo `nohup`.
    #[cfg(unix)]
    if outlives_terminal {
        ignore(libc::SIGHUP);
    }
}

/// Returns whether it was ignored already.
#[cfg(unix)]
fn ignore(signal: libc::c_int) -> bool {
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
}
