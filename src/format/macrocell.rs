//! Reads Golly's macrocell format: a quadtree, one node a line, children first.
//!
//! The file's tree goes down to 8x8 blocks, or to single cells if it is multi-state. Nodes
//! smaller than our leaves are held until they make one up: as bits, or if they have a state
//! above 1 as the four numbers of their line.

use super::detect::{Preview, begins, has_only};
use super::header::{Header, tag};
use super::macrocell_writer::FIRST_WORDS;
use super::notes;
use super::text::{Line, Text, error_at};
use crate::base::budget::Lease;
use crate::base::error::{Fault, Halt};
use crate::base::geometry::Coord;
use crate::base::limits;
use crate::engine::kernel::{Leaf, Patch};
use crate::engine::store::{Id, Keep, Pins, Store};
use crate::engine::tree::{self, Canvas, Tree};
use std::array::from_fn;

/// It starts with `[M2]`, or else with a leaf.
pub(super) fn is_own(preview: Preview) -> bool {
    let row = preview.first_row();
    begins(row, "[M") || (has_only(row, ".*$") && row.contains('*') && row.ends_with('$'))
}

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<Tree, Fault> {
    let first_line = Preview(text.preview()?).first_line();
    let is_ours = first_line.starts_with(FIRST_WORDS);
    if !is_ours {
        // Another program that saves one of our files again keeps only the comments at its top.
        header.seal.vouch_for_cells();
    }
    let mut nodes = Nodes::new(store);
    let mut timeline = Timeline::default();
    let (mut last_line, mut has_end) = (0, true);
    while let Some(line) = text.next_line()? {
        (last_line, has_end) = (line.number, line.has_end);
        read_line(store, &line, &mut nodes, &mut timeline, header)?;
    }
    let is_empty = nodes.entries.len() == 1;
    let missing = match timeline.frames_promised {
        Some(promised) if timeline.frames < promised => format!("it has {} of its {promised} frames", timeline.frames),
        None if timeline.frames == 0 && nodes.has_unused() => "some nodes are not part of the last one".into(),
        _ if is_empty && header.ruling.written().is_none() && (is_ours || !has_end) => "it has no nodes".into(),
        _ => return Ok(nodes.root(store)?),
    };
    Err(error_at(last_line, format!("the macrocell file is cut short: {missing}")))
}

/// Golly's record of several generations, of which the last is read. Each has its own root.
#[derive(Default)]
struct Timeline {
    frames_promised: Option<u64>,
    frames: u64,
}

#[inline]
fn read_line(
    store: &mut Store,
    line: &Line,
    nodes: &mut Nodes,
    timeline: &mut Timeline,
    header: &mut Header,
) -> Result<(), Fault> {
    let text = line.whole()?;
    match text.as_bytes() {
        [] => {}
        [b'.' | b'*' | b'$', ..] => {
            let block = parse_block(text, line)?;
            nodes.add(store, |nodes, _| nodes.add_block(3, block))?;
        }
        [b'0'..=b'9', ..] => nodes.read_node(store, text, line, header)?,
        [b'#', ..] if begins(text, "#FRAMES") => {
            let count = text.split_ascii_whitespace().nth(1).and_then(|count| count.parse().ok());
            timeline.frames_promised = Some(count.unwrap_or(0));
        }
        [b'#', ..] if begins(text, "#FRAME") => timeline.frames += 1,
        [b'#', ..] if notes::read_rule_in_comment(line, &mut header.ruling)? => {}
        [b'#', ..] if header.read_rule_line(text, line)? => {}
        [b'#', ..] => match tag(text) {
            ('R', "") => return Err(line.error("a rule is missing after #R")),
            ('G', generation) => header.set_generation(generation.trim_ascii(), line)?,
            _ => header.add_hash_comment(text)?,
        },
        _ if nodes.entries.len() == 1 && begins(text, "[M2]") => {}
        [b'[', ..] => return Err(line.error("only one [M2] line may start a macrocell file")),
        _ => {
            return Err(line.error("a macrocell line must be a leaf of . * $, a node of five numbers, or start with #"));
        }
    }
    Ok(())
}

/// An 8x8 block: row y is byte y, and its leftmost cell bit 0.
fn parse_block(text: &str, line: &Line) -> Result<u64, Fault> {
    // Branch-free, as which of the three characters comes next cannot be predicted.
    let (mut block, mut x, mut y, mut outside, mut stray) = (0u64, 0u32, 0u32, 0, false);
    for byte in text.bytes() {
        let (live, row_end) = (u32::from(byte == b'*'), u32::from(byte == b'$'));
        stray |= (live | row_end == 0) & (byte != b'.');
        outside |= (x | y) & live.wrapping_neg();
        block |= u64::from(live).wrapping_shl(8 * y + x);
        (x, y) = ((x + 1) & row_end.wrapping_sub(1), y + row_end);
    }
    match (stray, outside >= 8) {
        (true, _) => Err(line.error("a leaf may hold only the characters . * $")),
        (_, true) => Err(line.error("a live cell lies outside its 8x8 leaf")),
        _ => Ok(block),
    }
}

/// A line of the file.
#[derive(Clone, Copy)]
struct Entry {
    /// With the flags below in its top bits.
    level: u32,
    /// From level 5 up, the square; below that, `place` is a position in `blocks`.
    id: Id,
    place: u32,
}

impl Entry {
    /// A later line has used it.
    const USED: u32 = 1 << 31;
    /// It is smaller than a leaf, and has a state above 1.
    const STATES: u32 = 1 << 30;

    fn level(self) -> u32 {
        self.level & !(Self::USED | Self::STATES)
    }

    fn has_states(self) -> bool {
        self.level & Self::STATES != 0
    }
}

struct Nodes {
    /// By their number in the file; number 0 is empty at every level.
    entries: Vec<Entry>,
    /// One block for a node of up to 8x8 cells, and four for one of 16x16. A node with states
    /// has four as well, which are its children or its cells.
    blocks: Vec<u64>,
    leases: [Lease; 2],
}

impl Pins for Nodes {
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Id)) {
        self.entries.iter_mut().for_each(|entry| visitor(&mut entry.id));
    }
}

impl Nodes {
    fn new(store: &Store) -> Self {
        let entries = vec![Entry { level: 0, id: Id::EMPTY, place: 0 }];
        Self { entries, blocks: vec![0; 4], leases: [store.monitor.lease(), store.monitor.lease()] }
    }

    /// Whether a node other than the last, which is the root, is part of no other.
    fn has_unused(&self) -> bool {
        self.entries.iter().skip(1).rev().skip(1).any(|entry| entry.level & Entry::USED == 0)
    }

    #[inline]
    fn read_node(&mut self, store: &mut Store, text: &str, line: &Line, header: &mut Header) -> Result<(), Fault> {
        let hint = if line.has_end { "" } else { "; the file seems to be cut short" };
        let [level, parts @ ..] = five_numbers(text)
            .ok_or_else(|| line.error(format!("a node line needs a level and four children{hint}")))?;
        if !(1..=limits::LEVEL).contains(&level) {
            return Err(line.error(format!("a node's level must be from 1 to {}", limits::LEVEL)));
        }
        if level == 1 {
            let mut states = [0; 4];
            for (state, written) in states.iter_mut().zip(parts) {
                *state = u32::from(header.ruling.state(written, line)?);
            }
            if states.iter().any(|&state| state > 1) {
                return Ok(self.add(store, |nodes, _| nodes.add_parts(1, states))?);
            }
            let [nw, ne, sw, se] = states.map(u64::from);
            return Ok(self.add(store, |nodes, _| nodes.add_block(1, nw | ne << 1 | sw << 8 | se << 9))?);
        }
        for number in parts.map(|number| number as usize) {
            let own = self.entries.len();
            let Some(child) = self.entries.get_mut(number) else {
                let cause = if number == own { "refers to itself" } else { "is used before it is defined" };
                return Err(error_at(line.number, format!("node {number} {cause}")));
            };
            let found = child.level();
            if found != level - 1 && number != 0 {
                return Err(line.error(format!(
                    "child node {number} has level {found} where level {} is needed{hint}",
                    level - 1
                )));
            }
            child.level |= Entry::USED;
        }
        Ok(self.add(store, |nodes, store| nodes.join(store, level, parts))?)
    }

    /// Adds the entry that `make` gives, collecting if there is no room.
    #[inline]
    fn add(
        &mut self,
        store: &mut Store,
        make: impl Fn(&mut Self, &mut Store) -> Result<Entry, Halt>,
    ) -> Result<(), Halt> {
        let attempt = |nodes: &mut Self, store: &mut Store| {
            nodes.leases[0].reserve(&mut nodes.entries, 1)?;
            nodes.leases[1].reserve(&mut nodes.blocks, 4)?;
            make(nodes, store)
        };
        let entry = match attempt(self, store) {
            Err(Halt::Full) => store.collect(Keep::Nothing, self).and_then(|()| attempt(self, store)),
            other => other,
        }?;
        self.entries.push(entry);
        Ok(())
    }

    #[inline]
    fn add_block(&mut self, level: u32, block: u64) -> Result<Entry, Halt> {
        let place = u32::try_from(self.blocks.len()).map_err(|_| Halt::Full)?;
        self.blocks.push(block);
        Ok(Entry { level, id: Id::EMPTY, place })
    }

    fn add_parts(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> Result<Entry, Halt> {
        let entry = self.add_block(level | Entry::STATES, nw.into())?;
        self.blocks.extend([ne, sw, se].map(u64::from));
        Ok(entry)
    }

    #[inline]
    fn join(&mut self, store: &mut Store, level: u32, numbers: [u32; 4]) -> Result<Entry, Halt> {
        let children = numbers.map(|number| self.entries[number as usize]);
        let has_states = || children.iter().any(|child| child.has_states());
        let id = match level {
            ..=4 if has_states() => return self.add_parts(level, numbers),
            Leaf::LEVEL if has_states() => {
                let mut patch = [[0; 32]; 32];
                self.paint_quadrants(numbers, level, (0, 0), &mut patch);
                store.leaf_of(&patch)?
            }
            ..=4 => {
                let [nw, ne, sw, se] = children.map(|child| self.blocks[child.place as usize]);
                if level == 4 {
                    let entry = self.add_block(level, nw)?;
                    self.blocks.extend([ne, sw, se]);
                    return Ok(entry);
                }
                let half = 1 << (level - 1);
                return self.add_block(level, nw | ne << half | (sw | se << half) << (8 * half));
            }
            Leaf::LEVEL => store.leaf(&self.leaf(children.map(|child| child.place as usize)))?,
            _ => store.node(children.map(|child| child.id))?,
        };
        Ok(Entry { level, id, place: 0 })
    }

    /// The leaf made of four 16x16 nodes.
    #[inline]
    fn leaf(&self, places: [usize; 4]) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        for (band, rows) in leaf.0.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let blocks: [[u8; 8]; 4] =
                from_fn(|x| self.blocks[places[band / 2 * 2 + x / 2] + band % 2 * 2 + x % 2].to_le_bytes());
            *rows = from_fn(|y| u32::from_le_bytes(from_fn(|x| blocks[x][y])));
        }
        leaf
    }

    /// Paints the children of a node of `level` whose corner is at (`x`, `y`).
    fn paint_quadrants(&self, children: [u32; 4], level: u32, (x, y): (usize, usize), patch: &mut Patch) {
        let half = 1 << (level - 1);
        for (child, corner) in children.into_iter().zip([(x, y), (x + half, y), (x, y + half), (x + half, y + half)]) {
            if level == 1 {
                patch[corner.1][corner.0] = child as u8;
            } else if child != 0 {
                self.paint(self.entries[child as usize], corner, patch);
            }
        }
    }

    /// Paints a node that is smaller than a leaf.
    fn paint(&self, node: Entry, (left, top): (usize, usize), patch: &mut Patch) {
        let blocks = &self.blocks[node.place as usize..];
        if node.has_states() {
            return self.paint_quadrants(from_fn(|part| blocks[part] as u32), node.level(), (left, top), patch);
        }
        let side = 1 << node.level();
        for (y, row) in patch[top..][..side].iter_mut().enumerate() {
            for (x, cell) in row[left..][..side].iter_mut().enumerate() {
                *cell = (blocks[y / 8 * 2 + x / 8] >> (y % 8 * 8 + x % 8) & 1) as u8;
            }
        }
    }

    /// The last node, centred as Golly has it.
    fn root(self, store: &mut Store) -> Result<Tree, Halt> {
        let root = self.entries[self.entries.len() - 1];
        let mut patch = [[0; 32]; 32];
        match root.level() {
            ..Leaf::LEVEL => self.paint(root, (0, 0), &mut patch),
            Leaf::LEVEL => patch = store.patch(root.id),
            level => return tree::trim(store, Tree { id: root.id, level }),
        }
        let mut canvas = Canvas::new(store);
        let half = (1 << root.level()) / 2;
        for (y, row) in (1 - half..).zip(patch) {
            for (x, state) in (-half..).zip(row).filter(|&(_, state)| state != 0) {
                canvas.draw_state(&Coord::Small(x), &Coord::Small(y), 1, state)?;
            }
        }
        canvas.finish()
    }
}

#[inline]
fn five_numbers(text: &str) -> Option<[u32; 5]> {
    let mut bytes = text.bytes().peekable();
    let mut numbers = [0; 5];
    for number in &mut numbers {
        while bytes.next_if(u8::is_ascii_whitespace).is_some() {}
        *number = u32::from(bytes.next_if(u8::is_ascii_digit)? - b'0');
        while let Some(digit) = bytes.next_if(u8::is_ascii_digit) {
            *number = u32::try_from(u64::from(*number) * 10 + u64::from(digit - b'0')).ok()?;
        }
    }
    bytes.next().is_none().then_some(numbers)
}
