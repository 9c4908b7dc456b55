//! A signal removes the unfinished file, and then ends the program as it would have anyway.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fs, io};

static TO_REMOVE: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Keeps signals waiting while the guard lives. It holds the file that they are to remove.
pub fn hold() -> io::Result<MutexGuard<'static, Option<PathBuf>>> {
    static WATCHING: OnceLock<()> = OnceLock::new();
    let guard = lock();
    if WATCHING.set(()).is_ok() {
        watch()?;
    }
    Ok(guard)
}

fn lock() -> MutexGuard<'static, Option<PathBuf>> {
    TO_REMOVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the file without waiting for a lock, for a process that must end at once.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn remove_draft() {
    if let Some(path) = TO_REMOVE.try_lock().as_deref().ok().and_then(Option::as_ref) {
        fs::remove_file(path).ok();
    }
}

/// Removes the file, and calls `end` before another can be made.
fn clean_up(end: impl FnOnce()) {
    let to_remove = lock();
    if let Some(path) = &*to_remove {
        fs::remove_file(path).ok();
    }
    end();
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    use signal_hook::consts::*;
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    const FATAL: [i32; 10] =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGVTALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    // If the system does not say which signals are ignored, assume that `nohup` ignores the hangup.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let mut signals =
        Signals::new(FATAL.iter().filter(|&signal| ignored >> (signal - 1) & 1 == 0))?;
    let wait = move || {
        for signal in &mut signals {
            clean_up(|| drop(emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

/// A bit for each signal that this process was started to ignore, from signal 1 up.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
fn watch() -> io::Result<()> {
    const INTERRUPTED: i32 = 130;
    ctrlc::set_handler(|| clean_up(|| std::process::exit(INTERRUPTED))).map_err(io::Error::other)
}
