//! Writes macrocell. The file depends on the cells alone, not on how they were computed.

use super::header::write_comments;
use super::{Document, notes, warnings};
use crate::base::budget::Monitor;
use crate::base::error::{Fault, Halt};
use crate::base::warning::Warning;
use crate::engine::kernel::{Leaf, Patch};
use crate::engine::store::Cache;
use crate::engine::tree::{Fold, Part};
use crate::rule::Family;
use num_traits::Zero;
use std::array::from_fn;
use std::hash::Hash;
use std::io::Write;

/// How our files start.
pub(super) const FIRST_WORDS: &str = "[M2] (hashlife";

/// The bytes in a line of macrocell that Golly reads. It takes the rest for a new line.
const GOLLY_LINE: usize = 10_000;

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<Vec<Warning>, Fault> {
    writeln!(out, "{FIRST_WORDS} {})", env!("CARGO_PKG_VERSION"))?;
    // A file that is cut above the rule is refused for having neither that nor a node.
    document.open_seal(out, "#C ")?;
    writeln!(out, "#R {}", document.rule)?;
    let generation = format!("#G {}", document.generation);
    if !document.generation.is_zero() {
        writeln!(out, "{generation}")?;
    }
    write_comments(out, document.comments, ["#N ", "#O ", "#C "], GOLLY_LINE)?;
    notes::write(out, "#C ", document)?;
    super::checkpoint::write_record(out, document.record)?;
    notes::write_rule_in_comments(out, '#', document)?;

    let Document { store, tree, .. } = *document;
    let mut lines = Lines { out, count: 0 };
    let (mut blocks, mut sixteens) = (Cache::new(&store.monitor), Cache::new(&store.monitor));
    let mut small_nodes = SmallNodes { written: from_fn(|_| Cache::new(&store.monitor)), monitor: &store.monitor };
    let has_state_leaves = document.rule.has_state_leaves();
    Fold::new(&store.monitor).value(store, tree.id, tree.level, |part| match part {
        Part::Node(level, children) => lines.node(level, children),
        Part::Leaf(_, id) if has_state_leaves => small_nodes.write(&store.patch(id), Leaf::LEVEL, (0, 0), &mut lines),
        Part::Leaf(leaf, _) => {
            let mut quadrants = [0; 4];
            for (quadrant, number) in quadrants.iter_mut().enumerate() {
                let mut children = [0; 4];
                for (part, child) in children.iter_mut().enumerate() {
                    let block = block(leaf, quadrant % 2 * 2 + part % 2, quadrant / 2 * 2 + part / 2);
                    *child = once(&mut blocks, &store.monitor, block, || lines.block(block))?;
                }
                *number = once(&mut sixteens, &store.monitor, children, || lines.node(4, children))?;
            }
            lines.node(Leaf::LEVEL, quadrants)
        }
    })?;
    let is_larger = matches!(document.rule.family(), Family::Larger(_));
    Ok(warnings([
        (generation.len() > GOLLY_LINE, Warning::LongGeneration),
        (document.rule.strobes() && !is_larger, Warning::StrobingMacrocell),
        (is_larger, Warning::LargerMacrocell),
    ]))
}

/// The nodes within the leaves of a multi-state file, which go down to four states.
struct SmallNodes<'a> {
    /// For each level from 1 up, the numbers of the nodes by their children.
    written: [Cache<[u32; 4], u32>; Leaf::LEVEL as usize - 1],
    monitor: &'a Monitor,
}

impl SmallNodes<'_> {
    /// The number of the square of `level` whose corner is at (`x`, `y`). That of a cell is its state.
    fn write(&mut self, patch: &Patch, level: u32, (x, y): (usize, usize), lines: &mut Lines) -> Result<u32, Fault> {
        let half = 1 << (level - 1);
        let mut children = [0; 4];
        for (child, (x, y)) in children.iter_mut().zip([(x, y), (x + half, y), (x, y + half), (x + half, y + half)]) {
            *child = if level == 1 { patch[y][x].into() } else { self.write(patch, level - 1, (x, y), lines)? };
        }
        match self.written.get_mut(level as usize - 1) {
            Some(written) => once(written, self.monitor, children, || lines.node(level, children)),
            None => lines.node(level, children),
        }
    }
}

/// The rows of one of a leaf's sixteen 8x8 blocks.
fn block(leaf: &Leaf, column: usize, row: usize) -> [u8; 8] {
    from_fn(|y| leaf.0[8 * row + y].to_le_bytes()[column])
}

/// The number of a node smaller than a leaf, which `write` writes if it is new. Short of
/// memory, such nodes are forgotten and written again: the file is then longer, and as valid.
fn once<K: Hash + Eq + Default>(
    written: &mut Cache<K, u32>,
    monitor: &Monitor,
    key: K,
    write: impl FnOnce() -> Result<u32, Fault>,
) -> Result<u32, Fault> {
    if key == K::default() {
        return Ok(0);
    }
    if let Some(&number) = written.get(&key) {
        return Ok(number);
    }
    let number = write()?;
    if written.allocation_size() > monitor.limit() / 16 {
        *written = Cache::new(monitor);
    }
    written.insert(key, number)?;
    Ok(number)
}

struct Lines<'a> {
    out: &'a mut dyn Write,
    count: u32,
}

impl Lines<'_> {
    fn node(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> Result<u32, Fault> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.numbered()
    }

    fn block(&mut self, rows: [u8; 8]) -> Result<u32, Fault> {
        let mut text = Vec::with_capacity(73);
        for row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
            text.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
            text.push(b'$');
        }
        text.push(b'\n');
        self.out.write_all(&text)?;
        self.numbered()
    }

    fn numbered(&mut self) -> Result<u32, Fault> {
        self.count = self.count.checked_add(1).ok_or(Halt::Full)?;
        Ok(self.count)
    }
}
