//! Reads Golly's macrocell format: a quadtree, one node a line, children first.
//!
//! The file's tree goes down to 8x8 blocks, or to single cells if it is multi-state. Nodes
//! smaller than our leaves are held as bits until they make one up.

use super::header::{Header, strip_prefix_ignoring_case, tag};
use super::text::{Line, Text, error_at};
use crate::error::{Fault, Halt};
use crate::leaf::Leaf;
use crate::limits;
use crate::monitor::Lease;
use crate::store::{Id, Keep, Pins, Store};
use crate::tree::{self, Canvas, Tree};
use crate::warning::Warning;
use std::array::from_fn;

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<Tree, Fault> {
    let mut nodes = Nodes::new(store);
    let mut is_timeline = false;
    while let Some(line) = text.next_line()? {
        let text = line.whole()?;
        match text.as_bytes() {
            [] => {}
            [b'.' | b'*' | b'$', ..] => {
                let block = parse_block(text, &line)?;
                nodes.add(store, |nodes, _| nodes.add_block(3, block))?;
            }
            [b'0'..=b'9', ..] => nodes.read_node(store, text, &line, header)?,
            [b'#', ..] if strip_prefix_ignoring_case(text, "#FRAME").is_some() => is_timeline = true,
            [b'#', ..] if header.read_rule_line(text, &line)? => {}
            [b'#', ..] => match tag(text) {
                ('R', "") => return Err(line.error("a rule is missing after #R")),
                ('G', generation) => header.set_generation(generation.trim_ascii(), &line)?,
                _ => header.add_hash_comment(text),
            },
            _ if nodes.entries.len() == 1 && strip_prefix_ignoring_case(text, "[M2]").is_some() => {}
            [b'[', ..] => return Err(line.error("only one [M2] line may start a macrocell file")),
            _ => {
                return Err(
                    line.error("a macrocell line must be a leaf of . * $, a node of five numbers, or start with #")
                );
            }
        }
    }
    if !is_timeline && nodes.entries.iter().skip(1).rev().skip(1).any(|entry| entry.level & Entry::USED == 0) {
        header.warn(Warning::UnusedNodes);
    }
    Ok(nodes.root(store)?)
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
    /// The top bit tells whether a later line has used it.
    level: u32,
    /// From level 5 up, the square; below that, `place` is a position in `blocks`.
    id: Id,
    place: u32,
}

impl Entry {
    const USED: u32 = 1 << 31;
}

struct Nodes {
    /// By their number in the file; number 0 is empty at every level.
    entries: Vec<Entry>,
    /// One block for a node of up to 8x8 cells, and four for one of 16x16.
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

    #[inline]
    fn read_node(&mut self, store: &mut Store, text: &str, line: &Line, header: &Header) -> Result<(), Fault> {
        let [level, parts @ ..] =
            five_numbers(text).ok_or_else(|| line.error("a node line needs a level and four children"))?;
        if !(1..=limits::LEVEL).contains(&level) {
            return Err(line.error(format!("a node's level must be from 1 to {}", limits::LEVEL)));
        }
        if level == 1 {
            let mut block = 0;
            for (state, bit) in parts.into_iter().zip([0, 1, 8, 9]) {
                block |= u64::from(header.is_live(state, line)?) << bit;
            }
            return Ok(self.add(store, |nodes, _| nodes.add_block(1, block))?);
        }
        for number in parts.map(|number| number as usize) {
            let own = self.entries.len();
            let Some(child) = self.entries.get_mut(number) else {
                let cause = if number == own { "refers to itself" } else { "is used before it is defined" };
                return Err(error_at(line.number, format!("node {number} {cause}")));
            };
            let found = child.level & !Entry::USED;
            if found != level - 1 && number != 0 {
                return Err(
                    line.error(format!("child node {number} has level {found} where level {} is needed", level - 1))
                );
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

    #[inline]
    fn join(&mut self, store: &mut Store, level: u32, numbers: [u32; 4]) -> Result<Entry, Halt> {
        let children = numbers.map(|number| self.entries[number as usize]);
        let id = match level {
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

    /// The last node, centred as Golly has it.
    fn root(self, store: &mut Store) -> Result<Tree, Halt> {
        let Entry { level, id, place } = self.entries[self.entries.len() - 1];
        let level = level & !Entry::USED;
        let bitmap = match level {
            0 => Leaf::EMPTY,
            1..4 => Leaf(from_fn(|y| self.blocks[place as usize].to_le_bytes().get(y).map_or(0, |&row| row.into()))),
            4 => self.leaf([place as usize, 0, 0, 0]),
            Leaf::LEVEL => *store.bitmap(id),
            _ => return tree::trim(store, Tree { id, level }),
        };
        let mut canvas = Canvas::new(store);
        let half = (1 << level) / 2;
        (1 - half..).zip(bitmap.0).try_for_each(|(y, row)| canvas.draw_bits(-half, y, row.into()))?;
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
