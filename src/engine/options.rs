//! How a universe may use the machine.

use crate::base::answer::choices;
use crate::base::budget::machine;
use crate::engine::kernel::Simd;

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
    /// machine or its cgroup allows. It is lowered to what fits under the process's rlimits.
    pub memory: usize,
    /// The threads that share wide batches of work. The default is the cores available, and
    /// no more than that are started.
    pub threads: usize,
    /// Which algorithm steps Conway's Life.
    pub algorithm: Algorithm,
    /// The widest vectors to use, if the CPU has them.
    pub simd: Simd,
}

choices! {
    /// The choice between plain Hashlife and StreamLife, which is quicker where streams of
    /// spaceships pass each other. Other rules, and bounded grids, always run under Hashlife.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Algorithm {
        /// Try StreamLife when the run shows signs of opposing streams, and keep it while it pays.
        #[default]
        Auto = "auto",
        /// Hashlife only.
        Hashlife = "hashlife",
        /// StreamLife wherever it applies.
        StreamLife = "streamlife",
    }
}

impl Default for Options {
    fn default() -> Self {
        let half = usize::try_from(machine::memory().unwrap_or(2 << 30) / 2).unwrap_or(usize::MAX / 2);
        Self {
            memory: within_rlimits(half),
            threads: machine::cores(),
            algorithm: Algorithm::Auto,
            simd: Simd::detect(),
        }
    }
}

impl Options {
    /// The options as they take effect.
    pub(crate) fn settled(self) -> Self {
        Self {
            memory: within_rlimits(self.memory).max(1 << 20),
            threads: self.threads.clamp(1, 1024),
            simd: self.simd.min(Simd::detect()),
            ..self
        }
    }
}

fn within_rlimits(memory: usize) -> usize {
    machine::memory_ceiling().map_or(memory, |ceiling| memory.min(ceiling))
}
