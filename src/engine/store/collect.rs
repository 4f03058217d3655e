//! Collection: keep what the roots reach, then as many recently useful results as fit.
//!
//! Asking for a result stamps it with the store's clock. A collection gives each record the
//! highest stamp of anything that needs it, picks the lowest stamp whose records fit in part of
//! the memory, and slides the survivors together. Children precede their parents, so one sweep
//! from the end passes every stamp down, with no stack.

use super::records::Record;
use super::region::Region;
use super::{Id, Key, Quad, Results, Store, Table};
use crate::base::error::Halt;
use crate::engine::kernel::{Block, Leaf, prefetch};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

/// The priority of what must survive.
const PINNED: u32 = 255;
/// The clock right after a collection, which ages all stamps so that it can restart here.
const EPOCH: usize = 128;
/// The clock ticks this often while the memory fills.
const TICKS: usize = 64;
/// Results may keep this share, in percent, of the memory that is not pinned. More means
/// frequent collections, and less means finding results again.
const KEPT: usize = 50;

/// What a collection keeps beyond the roots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The most useful results, up to a share of the memory, and room for the tables to refill.
    Results,
    /// As many results, but the rest of the memory goes back to the budget.
    ResultsOnly,
    /// Nothing at all.
    Nothing,
}

/// Ids outside any [`Root`](super::Root) that must survive a collection, with their results.
pub(crate) trait Pins {
    /// Visits each id, to read it or to rewrite it.
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Id));
}

impl Pins for () {
    fn visit(&mut self, _: &mut dyn FnMut(&mut Id)) {}
}

/// A word for each record: first its priority, then its new id (0 if it goes).
struct Marks {
    words: Region<u32>,
    /// For each value of an id's top four bits, the word of the first such id.
    starts: [usize; 16],
}

impl Marks {
    #[inline]
    fn slot(&self, id: Id) -> usize {
        self.starts[(id.0 >> 28) as usize] + (id.0 & u32::MAX >> 4) as usize
    }

    /// Gives a table its words, after the `taken` ones.
    fn allot<K: Key>(&mut self, table: &Table<K>, taken: &mut usize) {
        let tops = (K::TAG >> 28) as usize..=((K::TAG | K::POSITION) >> 28) as usize;
        for (number, start) in self.starts[tops].iter_mut().enumerate() {
            *start = *taken + (number << 28);
        }
        *taken += table.len();
    }

    #[inline]
    fn of<K: Key>(&self, position: usize) -> u32 {
        self.words[self.slot(Id(K::TAG)) + position]
    }

    /// Adds the cost of each record to the `bytes` at its priority, and passes that down to the
    /// records that it `names` in other tables.
    fn weigh<K: Key, const N: usize>(&mut self, table: &Table<K>, bytes: &mut [usize; 256], names: fn(&K) -> [Id; N]) {
        for position in 1..table.len() {
            let priority = self.of::<K>(position);
            bytes[priority as usize] += Table::<K>::COST;
            names(&table.at(position).key).into_iter().for_each(|id| self.raise(id, priority));
        }
    }

    /// Keeps the survivors of a table, and lets `mend` rewrite the ids in each.
    fn sweep<K: Key>(&self, table: &mut Table<K>, growth: f64, mend: impl Fn(&mut Record<K>)) {
        table.compact((table.len() as f64 * growth) as usize, |position, record| {
            let survives = self.of::<K>(position) != 0;
            if survives {
                mend(record);
            }
            survives
        });
    }

    #[inline]
    fn raise(&mut self, id: Id, priority: u32) {
        let slot = self.slot(id);
        self.words[slot] = self.words[slot].max(priority);
    }

    fn raise_results<const N: usize>(&mut self, results: &Results<N>, priority: u32) {
        for result in (0..N).map(|layer| results.result(layer)).filter(|result| result.is_known()) {
            self.raise(result, priority);
        }
    }

    #[inline]
    fn moved(&self, id: Id) -> Id {
        Id(self.words[self.slot(id)])
    }

    /// Follows results to their new ids, or forgets them if one is gone, and ages their stamp.
    fn move_results<const N: usize>(&self, results: &Results<N>, age: u8) {
        let old: [Id; N] = std::array::from_fn(|layer| results.result(layer));
        if old[0].is_known() {
            let new = old.map(|id| self.moved(id));
            let lost = (0..N).any(|layer| new[layer].is_empty() && !old[layer].is_empty());
            (0..N).for_each(|layer| results.set_result(layer, if lost { Id::UNKNOWN } else { new[layer] }));
        }
        results.set_stamp(results.stamp().saturating_sub(age));
    }

    /// Turns the priorities of one table's records into their new ids.
    fn renumber<K: Key>(&mut self, table: &Table<K>, cutoff: u32) {
        let start = self.slot(Id(K::TAG));
        let mut next = 1;
        for word in &mut self.words[start + 1..start + table.len()] {
            let kept = *word >= cutoff;
            *word = if kept { K::TAG | next } else { 0 };
            next += u32::from(kept);
        }
        self.words[start] = 0;
    }
}

impl Store {
    /// The stamp for results asked for now, with a `bonus` of up to 60 for the more valuable.
    /// While memory is plentiful it is 0, which spares writing it.
    #[inline]
    pub fn stamp(&self, bonus: u8) -> u8 {
        if self.survivors == 0 && self.bytes() < self.monitor.limit() / 8 { 0 } else { self.clock() + bonus }
    }

    fn clock(&self) -> u8 {
        let tick = self.monitor.limit() / TICKS + 1;
        (EPOCH + (self.bytes().saturating_sub(self.survivors) / tick).min(TICKS)) as u8
    }

    /// Frees what neither the roots nor `pins` need, sparing what `keep` says. It is `Full` if,
    /// keeping results, the rest leaves too little room to be worth going on.
    pub fn collect(&mut self, keep: Keep, pins: &mut dyn Pins) -> Result<(), Halt> {
        // The indexes go first, which makes room for the marks.
        self.nodes.drop_index();
        self.leaves.drop_index();
        self.sliced.drop_index();
        self.blocks.drop_index();
        self.memos.drop_index();
        let leaves = self.leaves.leased() + self.sliced.leased() + self.blocks.leased();
        let arenas = self.nodes.leased() + leaves + self.memos.leased();
        let available = self.monitor.limit() - (self.monitor.memory() - arenas);

        let mut marks = self.mark(pins)?;
        let bytes = self.pass_down(&mut marks)?;
        let pinned = bytes[PINNED as usize];
        let mut cutoff = PINNED;
        if keep != Keep::Nothing {
            let mut spare = available.saturating_sub(pinned) / 100 * KEPT;
            while cutoff > 1 && bytes[cutoff as usize - 1] <= spare {
                cutoff -= 1;
                spare -= bytes[cutoff as usize];
            }
        }
        marks.renumber(&self.nodes, cutoff);
        marks.renumber(&self.leaves, cutoff);
        marks.renumber(&self.sliced, cutoff);
        marks.renumber(&self.blocks, cutoff);
        marks.renumber(&self.memos, cutoff);

        // The tables are expected to fill the memory again in the same proportions.
        let growth = if keep == Keep::Results { (available as f64 / self.bytes() as f64).min(2.0) } else { 0.0 };
        self.slide(&marks, growth);
        pins.visit(&mut |id| *id = marks.moved(*id));
        for root in std::mem::take(&mut self.roots).values().filter_map(Weak::upgrade) {
            let id = marks.moved(Id(root.load(Relaxed)));
            root.store(id.0, Relaxed);
            self.roots.insert(id, Arc::downgrade(&root));
        }
        self.survivors = self.bytes();
        self.monitor.report_collection();
        if keep == Keep::Results && pinned > available / 8 * 7 { Err(Halt::Full) } else { Ok(()) }
    }

    /// Runs `work`, and if it does not fit, collects and runs it once more.
    pub fn retrying<T>(&mut self, keep: Keep, mut work: impl FnMut(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        match work(self) {
            Err(Halt::Full) => self.collect(keep, &mut ()).and_then(|()| work(self)),
            other => other,
        }
    }

    /// Gives priorities to the roots, the pins, and each result with its question.
    fn mark(&self, pins: &mut dyn Pins) -> Result<Marks, Halt> {
        let records = self.nodes.len() + self.leaves.len() + self.sliced.len() + self.blocks.len() + self.memos.len();
        let (mut marks, mut taken) = (Marks { words: Region::empty(records), starts: [0; 16] }, 0);
        marks.words.resize(records).map_err(|_| self.monitor.refusal())?;
        marks.allot(&self.nodes, &mut taken);
        marks.allot(&self.leaves, &mut taken);
        marks.allot(&self.sliced, &mut taken);
        marks.allot(&self.blocks, &mut taken);
        marks.allot(&self.memos, &mut taken);
        for root in self.roots.values().filter_map(Weak::upgrade) {
            marks.raise(Id(root.load(Relaxed)), PINNED);
        }
        pins.visit(&mut |&mut id| {
            marks.raise(id, PINNED);
            if id.is_memo() {
                marks.raise_results(&self.memos.get(id).value, PINNED);
            } else if !id.is_leaf() {
                marks.raise_results(&self.nodes.get(id).value, PINNED);
            }
        });
        self.mark_stamped(&self.nodes, &mut marks)?;
        self.mark_stamped(&self.memos, &mut marks)?;
        Ok(marks)
    }

    fn mark_stamped<const N: usize, K: Key<Value = Results<N>>>(
        &self,
        table: &Table<K>,
        marks: &mut Marks,
    ) -> Result<(), Halt> {
        for position in 1..table.len() {
            self.monitor.check()?;
            let results = &table.at(position).value;
            marks.raise(Table::<K>::id(position as u32), results.stamp().into());
            marks.raise_results(results, results.stamp().into());
        }
        Ok(())
    }

    /// Passes priorities down to children, and returns the bytes at each priority.
    fn pass_down(&self, marks: &mut Marks) -> Result<[usize; 256], Halt> {
        let mut bytes = [0; 256];
        marks.weigh(&self.memos, &mut bytes, |memo| memo.layers);
        for position in (1..self.nodes.len()).rev() {
            self.monitor.check()?;
            for child in self.nodes.at(position.saturating_sub(12)).key {
                prefetch(marks.words.as_ptr().wrapping_add(marks.slot(child)));
            }
            let priority = marks.words[position];
            bytes[priority as usize] += Table::<Quad>::COST;
            self.nodes.at(position).key.into_iter().for_each(|child| marks.raise(child, priority));
        }
        marks.weigh(&self.sliced, &mut bytes, |sliced| sliced.0);
        marks.weigh::<Leaf, 0>(&self.leaves, &mut bytes, |_| []);
        marks.weigh::<Block, 0>(&self.blocks, &mut bytes, |_| []);
        Ok(bytes)
    }

    fn slide(&mut self, marks: &Marks, growth: f64) {
        let age = self.clock() - EPOCH as u8;
        marks.sweep(&mut self.leaves, growth, |_| {});
        marks.sweep(&mut self.blocks, growth, |_| {});
        marks.sweep(&mut self.sliced, growth, |leaf| leaf.key.0 = leaf.key.0.map(|slice| marks.moved(slice)));
        marks.sweep(&mut self.nodes, growth, |node| {
            node.key = node.key.map(|child| marks.moved(child));
            marks.move_results(&node.value, age);
        });
        marks.sweep(&mut self.memos, growth, |memo| {
            memo.key.layers = memo.key.layers.map(|node| marks.moved(node));
            marks.move_results(&memo.value, age);
        });
    }
}
