//! The errors of the library.

use super::rule_error::RuleError;

/// What went wrong. Whatever the error, the universe's cells and generation still match: a
/// step keeps the generations it finished, and any other operation changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The universe's [`Monitor`](crate::Monitor) asked for a stop.
    #[error("stopped")]
    Stopped,
    /// The work does not fit in the memory limit, or in the 32-bit ids of nodes.
    #[error("this needs more than the {} MiB of memory allowed", .limit.div_ceil(1 << 20))]
    OutOfMemory {
        /// The limit, in bytes.
        limit: usize,
    },
    /// The request is past one of the stated [`limits`](crate::limits).
    #[error(transparent)]
    Limit(#[from] Limit),
    /// A pattern file is malformed.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A rule string is malformed or names an unsupported rule.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Live cells would lie outside the rule's bounded grid.
    #[error("{0}")]
    OutsideGrid(String),
    /// The generation asked for is earlier than the last load or edit.
    #[error("cannot go back before generation {earliest}, the earliest still known")]
    TooEarly {
        /// The earliest generation that can be reached.
        earliest: num_bigint::BigUint,
    },
    /// The request has no meaning for this pattern or rule.
    #[error("{0}")]
    Invalid(String),
    /// A [`Checkpoint`](crate::Checkpoint)'s file cannot serve this run.
    #[error("{0}")]
    Checkpoint(String),
    /// The system will not give the memory that the work needs, so a higher
    /// [`Options::memory`](crate::Options::memory) would not help.
    #[error("the system refuses the memory that this needs")]
    MemoryRefused,
}

impl Error {
    /// Whether memory ran short, under the limit or the system's.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::OutOfMemory { .. } | Self::MemoryRefused)
    }
}

/// A malformed pattern file: the cause, and the place if there is one.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", .line.map(|line| format!("line {line}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct ReadError {
    /// The line of the fault, counted from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
}

/// The stated limit that a request went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// See [`limits::BITS`](crate::limits::BITS).
    #[error("generations and coordinates must stay below 2^{}", crate::base::limits::BITS)]
    Bits,
    /// See [`limits::LISTED_CELLS`](crate::limits::LISTED_CELLS).
    #[error(
        "more than {} cells cannot be listed one by one; a .mc file holds any pattern",
        crate::base::limits::LISTED_CELLS
    )]
    ListedCells,
    /// A run in RLE must be shorter than 2^128.
    #[error("RLE cannot hold a run of 2^128 cells or more; a .mc file holds any pattern")]
    RunLength,
    /// See [`limits::VERIFIED_CELLS`](crate::limits::VERIFIED_CELLS).
    #[error(
        "the set stepper takes at most {} cells, less than 2^60 apart, for at most 10^9 generations",
        crate::base::limits::VERIFIED_CELLS
    )]
    Verify,
}

/// Why an operation on the store gave up. Small and `Copy`, as it travels the hot paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The memory budget, the system's memory or the ids ran out.
    Full,
    /// A stop was asked for.
    Stopped,
    /// A step used up the work it was allowed.
    Spent,
}

/// Either a [`Halt`], which making room may cure, or a final error.
#[derive(Debug)]
pub(crate) enum Fault {
    Halt(Halt),
    Error(Error),
}

impl From<Halt> for Fault {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl<E: Into<Error>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}
