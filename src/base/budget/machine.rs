//! What the machine, and the limits set on this process, allow.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The addresses that glibc's allocator reserves for each thread, and a little for its stack.
const THREAD_ADDRESSES: usize = 66 << 20;

/// The bytes of memory in the machine, or in this process's cgroup if that has fewer.
pub(crate) fn memory() -> Option<u64> {
    let only_ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let installed = System::new_with_specifics(only_ram).total_memory();
    [Some(installed), cgroup_limit()].into_iter().flatten().filter(|&bytes| bytes > 0).min()
}

/// The tightest limit on this process's own cgroup and those above it, as Slurm, systemd and
/// containers set them. (`sysinfo` would read only the root of the hierarchy.)
fn cgroup_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &std::path::Path| std::fs::read_to_string(format!("{mount}{}/{file}", group.display())).ok();
        std::path::Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse::<u64>().ok()).min()
    };
    groups.lines().filter_map(limit_of).min()
}

/// The largest memory limit that is safe under this process's rlimits, if it has any.
///
/// Rust aborts when a small allocation is refused, so the limit has to be met first. Rlimits
/// count addresses and not pages: an eighth is left for threads, and more for mappings that run
/// ahead of their use.
pub(crate) fn memory_ceiling() -> Option<usize> {
    let addresses = addresses_left()?;
    let margin = (addresses / 8 + 2 * THREAD_ADDRESSES).min(addresses / 5 * 3);
    Some(addresses - margin)
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The most threads worth starting. Every pass waits for its slowest thread, so one without a
/// core holds up all the rest.
pub(crate) fn useful_threads() -> usize {
    let affordable = addresses_left().map_or(usize::MAX, |addresses| addresses / 8 / THREAD_ADDRESSES);
    cores().min(affordable).max(1)
}

/// The bytes that can still be mapped under `ulimit -v` and `ulimit -d`, if either is set.
#[cfg(unix)]
fn addresses_left() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};
    let left = |resource: Resource, used: &str| {
        let limit = usize::try_from(getrlimit(resource).current?).ok()?;
        Some(limit.saturating_sub(bytes_in_status(used).unwrap_or(0)))
    };
    [left(Resource::As, "VmSize:"), left(Resource::Data, "VmData:")].into_iter().flatten().min()
}

#[cfg(not(unix))]
fn addresses_left() -> Option<usize> {
    None
}

/// One of the sizes that Linux reports for this process.
#[cfg(unix)]
fn bytes_in_status(key: &str) -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?;
    Some(kibibytes.parse::<usize>().ok()? << 10)
}
