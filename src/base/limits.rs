//! The stated limits. Past one of them an operation refuses at once.

use super::error::Limit;

/// Generations and coordinates have at most this many bits.
pub const BITS: u64 = 1 << 20;

/// The most cells listed one by one: runs of live cells for RLE; live cells for Life 1.06 and
/// [`Space::for_each_state`](crate::Space::for_each_state); all cells of the box for
/// plaintext, boards and soups.
pub const LISTED_CELLS: u64 = 1 << 32;

/// The most live cells that [`Space::verify`](crate::Space::verify) takes on.
pub const VERIFIED_CELLS: u64 = 2_000_000;

/// The most live cells that are taken apart into objects, or given an apgcode. A larger pattern
/// is undecided, and `apgcode` refuses it.
pub const ANALYSED_CELLS: u64 = 4_000_000;

/// The most live cells in an object that [`Space::find`](crate::Space::find) looks for.
pub const SOUGHT_CELLS: u64 = 100_000;

/// [`Space::find`](crate::Space::find) looks this far for any object's period, and further
/// for one that keeps its size.
pub const SOUGHT_PERIOD: u64 = 1024;

/// The longest period of a ship, a target or a circuit that is collided, streamed or timed.
pub const BENCH_PERIOD: u64 = 1 << 14;

/// The most live cells in a pattern that a search takes as a soup.
pub const SOUP_CELLS: u64 = 1_000_000;

/// The most bytes in a pattern file, after decompression.
pub const FILE_BYTES: u64 = 1 << 36;

/// The most bytes in a zip archive, which is held in memory, and in the pattern unpacked from it.
pub const ARCHIVE_BYTES: u64 = 1 << 29;

/// The most bytes in the rule files of one archive, or in a rule file embedded in a pattern.
pub const PACKED_RULE_BYTES: usize = 1 << 26;

/// The most bytes in a rule file.
pub const RULE_FILE_BYTES: u64 = 64 << 20;

/// The most steps in turning a rule table into a decision tree. One is about a transition, in one
/// of its orders, meeting one class of states at one node.
pub const TABLE_STEPS: u64 = 1 << 26;

/// The most memory that the comments of one file may take. A line takes about 100 bytes besides its text.
pub const COMMENT_BYTES: usize = 1 << 26;

/// The generations after which the front ends call a question undecided, unless told otherwise.
pub const DEFAULT_LIMIT: u64 = 1_000_000;

/// The most changes that can be undone.
pub const UNDO_DEPTH: usize = 1000;

/// The deepest quadtree: room for the largest coordinates, and for the padding of a step.
pub(crate) const LEVEL: u32 = BITS as u32 + 8;

pub(crate) fn check_bits(bits: u64) -> Result<(), Limit> {
    if bits > BITS { Err(Limit::Bits) } else { Ok(()) }
}
