//! Collection: keep what the roots reach, then as many recently useful results as fit.
//!
//! Asking for a result stamps it with the store's clock. A collection gives each record the
//! highest stamp of anything that needs it, picks the lowest stamp whose records fit in part of
//! the memory, and slides the survivors together. Children precede their parents, so one sweep
//! from the end passes every stamp down, with no stack.

use super::region::Region;
use super::{Id, Key, Memo, Quad, Results, Store, Table};
use crate::error::Halt;
use crate::leaf::{Leaf, prefetch};
use std::sync::Weak;
use std::sync::atomic::Ordering::Relaxed;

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
    /// Where the nodes (twice, as they have two tags), the leaves and the memos start.
    starts: [usize; 4],
}

impl Marks {
    #[inline]
    fn slot(&self, id: Id) -> usize {
        self.starts[(id.0 >> 30) as usize] + (id.0 & u32::MAX >> 2) as usize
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
        self.memos.drop_index();
        let arenas = self.nodes.leased() + self.leaves.leased() + self.memos.leased();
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
        marks.renumber(&self.memos, cutoff);

        // The tables are expected to fill the memory again in the same proportions.
        let growth = if keep == Keep::Results { (available as f64 / self.bytes() as f64).min(2.0) } else { 0.0 };
        self.slide(&marks, growth);
        pins.visit(&mut |id| *id = marks.moved(*id));
        for root in self.roots.iter().filter_map(Weak::upgrade) {
            root.store(marks.moved(Id(root.load(Relaxed))).0, Relaxed);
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
        let (nodes, leaves) = (self.nodes.len(), self.leaves.len());
        let records = nodes + leaves + self.memos.len();
        let mut words = Region::empty(records);
        words.resize(records).map_err(|_| self.monitor.refusal())?;
        let mut marks = Marks { words, starts: [0, 1 << 30, nodes, nodes + leaves] };
        for root in self.roots.iter().filter_map(Weak::upgrade) {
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
        for position in 1..self.memos.len() {
            let priority = marks.words[marks.starts[3] + position];
            bytes[priority as usize] += Table::<Memo>::COST;
            self.memos.at(position).key.layers.into_iter().for_each(|node| marks.raise(node, priority));
        }
        for position in (1..self.nodes.len()).rev() {
            self.monitor.check()?;
            for child in self.nodes.at(position.saturating_sub(12)).key {
                prefetch(marks.words.as_ptr().wrapping_add(marks.slot(child)));
            }
            let priority = marks.words[position];
            bytes[priority as usize] += Table::<Quad>::COST;
            self.nodes.at(position).key.into_iter().for_each(|child| marks.raise(child, priority));
        }
        for &priority in &marks.words[marks.starts[2] + 1..marks.starts[3]] {
            bytes[priority as usize] += Table::<Leaf>::COST;
        }
        Ok(bytes)
    }

    fn slide(&mut self, marks: &Marks, growth: f64) {
        let age = self.clock() - EPOCH as u8;
        let expected = |len: usize| (len as f64 * growth) as usize;
        let survives = |start: usize, position: usize| marks.words[start + position] != 0;
        self.leaves.compact(expected(self.leaves.len()), |position, _| survives(marks.starts[2], position));
        self.nodes.compact(expected(self.nodes.len()), |position, node| {
            survives(0, position) && {
                node.key = node.key.map(|child| marks.moved(child));
                marks.move_results(&node.value, age);
                true
            }
        });
        self.memos.compact(expected(self.memos.len()), |position, memo| {
            survives(marks.starts[3], position) && {
                memo.key.layers = memo.key.layers.map(|node| marks.moved(node));
                marks.move_results(&memo.value, age);
                true
            }
        });
    }
}
