//! How much memory this process may really use.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// How long one reading serves. A planner asks many times in a row.
const FRESH_FOR: Duration = Duration::from_millis(20);

/// Nine tenths of the least of free memory, the room in the cgroup and the address space left.
pub(crate) fn available() -> u64 {
    thread_local!(static LAST: Cell<Option<(Instant, u64)>> = const { Cell::new(None) });
    let fresh = LAST.get().filter(|(taken, _)| taken.elapsed() < FRESH_FOR);
    let reading = fresh.unwrap_or_else(|| (Instant::now(), system::room() / 10 * 9));
    LAST.set(Some(reading));
    reading.1
}

#[cfg(not(target_os = "linux"))]
mod system {
    use sysinfo::{MemoryRefreshKind, System};

    /// A system that does not say sets no limit.
    pub(super) fn room() -> u64 {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        // Where caches are not reported as free, half of all memory can still be had.
        let room = system.available_memory().max(system.total_memory() / 2);
        if room == 0 { u64::MAX } else { room }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::cell::LazyCell;
    use std::fs::read_to_string;
    use std::path::Path;

    /// The files of one version of cgroups.
    struct Hierarchy {
        folder: &'static str,
        /// The files that hold a limit.
        limits: &'static [&'static str],
        /// The line of memory.stat with the limit of the groups above, which a container cannot see.
        inherited: Option<&'static str>,
        usage: &'static str,
        /// The lines of memory.stat that count file caches, which the kernel can take back.
        caches: [&'static str; 2],
    }

    const VERSION_1: Hierarchy = Hierarchy {
        folder: "memory",
        limits: &["memory.limit_in_bytes"],
        inherited: Some("hierarchical_memory_limit "),
        usage: "memory.usage_in_bytes",
        caches: ["total_inactive_file ", "total_active_file "],
    };
    const VERSION_2: Hierarchy = Hierarchy {
        folder: "",
        limits: &["memory.max", "memory.high"],
        inherited: None,
        usage: "memory.current",
        caches: ["inactive_file ", "active_file "],
    };

    /// A system that does not say sets no limit.
    pub(super) fn room() -> u64 {
        let free = field("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10);
        let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
        let rooms = [
            free,
            room_in_cgroups(Path::new("/sys/fs/cgroup"), &groups),
            room_under("Max address space", "VmSize:"),
            room_under("Max data size", "VmData:"),
        ];
        rooms.into_iter().flatten().min().unwrap_or(u64::MAX)
    }

    fn room_under(limit: &str, usage: &str) -> Option<u64> {
        // The allocator reserves this much address space for each thread that allocates.
        const THREAD_ARENA: u64 = 64 << 20;
        let limit = field("/proc/self/limits", limit)?;
        let room = limit.saturating_sub(field("/proc/self/status", usage)? << 10);
        Some(room - (THREAD_ARENA * rayon::current_num_threads() as u64).min(room / 2))
    }

    /// The least room in any of the process's cgroups, or in one above it. `groups` lists them.
    fn room_in_cgroups(root: &Path, groups: &str) -> Option<u64> {
        let room_for = |line: &str| {
            let (controllers, own) = line.split_once(':')?.1.split_once(":/")?;
            let hierarchy = match controllers {
                "" => VERSION_2,
                _ => controllers.split(',').any(|name| name == "memory").then_some(VERSION_1)?,
            };
            let room_in = |group: &Path| {
                hierarchy
                    .room_in(&root.join(hierarchy.folder).join(group), group.parent().is_none())
            };
            Path::new(own).ancestors().filter_map(room_in).min()
        };
        groups.lines().filter_map(room_for).min()
    }

    impl Hierarchy {
        /// The kernel is slow to make memory.stat, so that is read only where it matters.
        fn room_in(&self, folder: &Path, is_top: bool) -> Option<u64> {
            /// Version 1 writes a number over this where there is no limit.
            const UNLIMITED: u64 = 1 << 62;

            let statistics =
                LazyCell::new(|| read_to_string(folder.join("memory.stat")).unwrap_or_default());
            let inherited =
                self.inherited.filter(|_| is_top).and_then(|line| number_after(&statistics, line));
            let limits = self.limits.iter().filter_map(|file| field(folder.join(file), ""));
            let limit = limits.chain(inherited).min().filter(|limit| *limit < UNLIMITED)?;
            let usage = field(folder.join(self.usage), "").unwrap_or(0);
            let caches = self.caches.iter().filter_map(|line| number_after(&statistics, line));
            Some(limit.saturating_sub(usage.saturating_sub(caches.sum())))
        }
    }

    fn field(path: impl AsRef<Path>, name: &str) -> Option<u64> {
        number_after(&read_to_string(path).ok()?, name)
    }

    /// The number after `name` on the first line that starts with it.
    fn number_after(text: &str, name: &str) -> Option<u64> {
        let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
        rest.split_whitespace().next()?.parse().ok()
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        fn room(groups: &str, files: &[(&str, &str)]) -> Option<u64> {
            let root = tempfile::tempdir().unwrap();
            for (name, text) in files {
                let path = root.path().join(name);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, text).unwrap();
            }
            room_in_cgroups(root.path(), groups)
        }

        #[test]
        fn version_1_honours_the_process_s_own_group() {
            let files = [
                ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
                ("memory/jobs/7/memory.limit_in_bytes", "5000\n"),
                ("memory/jobs/7/memory.usage_in_bytes", "1500\n"),
                ("memory/jobs/7/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n"),
            ];
            assert_eq!(room("5:cpu,cpuacct:/other\n4:memory:/jobs/7\n", &files), Some(4000));
        }

        #[test]
        fn version_1_honours_the_limit_of_a_group_that_is_out_of_sight() {
            let files = [
                ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
                ("memory/memory.usage_in_bytes", "1000\n"),
                ("memory/memory.stat", "hierarchical_memory_limit 3000\n"),
            ];
            assert_eq!(room("4:memory:/\n", &files), Some(2000));
        }

        #[test]
        fn version_2_honours_the_soft_limit_and_what_is_in_use_above() {
            let mut files = vec![("a/b/memory.max", "max\n"), ("a/b/memory.high", "max\n")];
            assert_eq!(room("0::/a/b\n", &files), None);
            files.extend([("a/b/memory.high", "7000\n"), ("a/b/memory.current", "1000\n")]);
            assert_eq!(room("0::/a/b\n", &files), Some(6000));
            files.extend([("a/memory.max", "9000\n"), ("a/memory.current", "8000\n")]);
            files.push(("a/memory.stat", "anon 5000\ninactive_file 2000\nactive_file 1000\n"));
            assert_eq!(room("0::/a/b\n", &files), Some(4000));
        }
    }
}
