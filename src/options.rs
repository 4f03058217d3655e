//! How a universe may use the machine.

use crate::leaf::Simd;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// How a universe may use the machine. No option changes any result.
///
/// ```
/// let mut options = hashlife::Options::default();
/// options.memory = 256 << 20;
/// let universe = hashlife::Universe::new(options);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The most bytes to use, counted as at least 1 MiB. The default is half of what the
    /// machine or its cgroup allows.
    pub memory: usize,
    /// The threads that share wide batches of work. The default is the cores available.
    pub threads: usize,
    /// Which algorithm steps Conway's Life.
    pub algorithm: Algorithm,
    /// The widest vectors to use, if the CPU has them.
    pub simd: Simd,
}

/// The choice between plain Hashlife and StreamLife, which is quicker where streams of
/// spaceships pass each other. Other rules, and bounded grids, always run under Hashlife.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Try StreamLife when the run shows signs of opposing streams, and keep it while it pays.
    #[default]
    Auto,
    /// Hashlife only.
    Hashlife,
    /// StreamLife wherever it applies.
    StreamLife,
}

impl Default for Options {
    fn default() -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
        let limits = [system.ok().map(|system| system.total_memory()), cgroup_limit()];
        let allowed = limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(2 << 30);
        Self {
            memory: usize::try_from(allowed / 2).unwrap_or(usize::MAX / 2),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            algorithm: Algorithm::Auto,
            simd: Simd::detect(),
        }
    }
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

impl Options {
    /// The options as they take effect.
    pub(crate) fn settled(self) -> Self {
        Self {
            memory: self.memory.max(1 << 20),
            threads: self.threads.clamp(1, 1024),
            simd: self.simd.min(Simd::detect()),
            ..self
        }
    }
}
