//! How much memory this process may really use.

use std::time::{Duration, Instant};
use std::{cell::Cell, fs::read_to_string};

/// What is assumed where the system does not say.
const FALLBACK: u64 = 8 << 30;

/// How long one reading serves. A planner asks many times in a row.
const FRESH_FOR: Duration = Duration::from_millis(20);

/// Nine tenths of the least of free memory, the cgroup's limit and the address space left.
pub(crate) fn available() -> u64 {
    thread_local!(static LAST: Cell<Option<(Instant, u64)>> = const { Cell::new(None) });
    let fresh = LAST.get().filter(|(taken, _)| taken.elapsed() < FRESH_FOR);
    let reading = fresh.unwrap_or_else(|| (Instant::now(), ask_the_system()));
    LAST.set(Some(reading));
    reading.1
}

fn ask_the_system() -> u64 {
    let free = field("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10);
    let least = [free, cgroup_limit(), room_under("Max address space", "VmSize:")]
        .into_iter()
        .chain([room_under("Max data size", "VmData:")])
        .flatten()
        .min();
    least.unwrap_or(FALLBACK) / 10 * 9
}

fn room_under(limit: &str, usage: &str) -> Option<u64> {
    // The allocator reserves this much address space for each thread that allocates.
    const THREAD_ARENA: u64 = 64 << 20;
    let limit = field("/proc/self/limits", limit)?;
    let room = limit.saturating_sub(field("/proc/self/status", usage)? << 10);
    Some(room - (THREAD_ARENA * rayon::current_num_threads() as u64).min(room / 2))
}

/// The tightest limit on this cgroup or one above it.
fn cgroup_limit() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or("");
    let version_2 = std::path::Path::new(own)
        .ancestors()
        .filter_map(|group| field(&format!("/sys/fs/cgroup/{}/memory.max", group.display()), ""));
    version_2.chain(field("/sys/fs/cgroup/memory/memory.limit_in_bytes", "")).min()
}

/// The number after `name` on the first line that starts with it.
fn field(path: &str, name: &str) -> Option<u64> {
    let text = read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
