//! The passes of the recursion, each on a small group of tasks from one batch.
//!
//! A square's result is its centre, some generations on. It comes from nine overlapping
//! sub-squares of half its size, whose results form four squares, whose results form its own:
//!
//! ```text
//! 0 1 2
//! 3 4 5   ->   0 1   ->   result
//! 6 7 8        2 3
//! ```
//!
//! Hashlife waits for memory, so each pass goes over its group several times, fetching ahead
//! in one loop what the next one reads.

use super::span::Span;
use super::stack::{Job, Stage, Task};
use crate::leaf::{Kernel, Leaf, Window, bits};
use crate::store::{Access, GROUP, Id, Interner, Key, Lookups, Memo, Quad, Results, Store, Table};
use crate::tree::Tree;

/// The most tasks in a group: five keys each.
pub(super) const TASKS: usize = GROUP / 5;

/// The slots of the nine that make each of the four.
const FOURS: [[usize; 4]; 4] = [[0, 1, 3, 4], [1, 2, 4, 5], [3, 4, 6, 7], [4, 5, 7, 8]];

/// One pass over one batch.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub level: u32,
    pub job: Job,
    pub stage: Stage,
    /// The generations that this pass runs, or asks of the level below.
    pub span: Span,
    /// For the results that it asks for.
    pub stamp: u8,
}

/// The working space of one thread.
pub(super) struct Scratch {
    pub quads: [Quad; GROUP],
    pub memos: [Memo; GROUP],
    pub ids: [Id; GROUP],
    pub lookups: Lookups,
    pub windows: [Window; TASKS],
    pub leaves: [Leaf; TASKS],
}

impl Scratch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            quads: [Quad::BLANK; GROUP],
            memos: [Memo::BLANK; GROUP],
            ids: [Id::EMPTY; GROUP],
            lookups: Lookups::new(crate::leaf::Simd::detect()),
            windows: [Window::EMPTY; TASKS],
            leaves: [Leaf::EMPTY; TASKS],
        })
    }
}

/// One thread's share of a pass.
pub(super) struct Worker<'a> {
    pub pass: Pass<'a>,
    pub access: Access<'a>,
    pub store: &'a Store,
    pub nodes: Interner<'a, Quad>,
    pub leaves: Interner<'a, Leaf>,
    pub memos: Interner<'a, Memo>,
}

impl Pass<'_> {
    /// Makes room for all that this pass can intern for `tasks` tasks.
    #[inline]
    pub fn reserve(&self, store: &mut Store, tasks: usize) -> Result<(), crate::error::Halt> {
        if self.job == Job::Observe {
            store.motions.reserve(tasks)?;
        } else if self.span != Span::FULL || self.job == Job::Paired {
            store.memos.reserve(9 * tasks)?;
        }
        match self.stage {
            Stage::Base => store.leaves.reserve(tasks),
            Stage::Join if self.span == Span::ZERO && self.level == Tree::LOWEST + 1 => store.leaves.reserve(4 * tasks),
            _ => store.nodes.reserve(5 * tasks),
        }
    }

    /// The stage after this one, and the job of the plain claims that this one makes.
    #[inline]
    pub fn outcome(&self) -> (Stage, Job) {
        match (self.stage, self.job) {
            (Stage::Split, Job::Plain) | (Stage::AskPairs(9), _) => (Stage::Join, Job::Plain),
            (Stage::Split, Job::Paired) => (Stage::AskPairs(9), Job::Observe),
            (Stage::Split, Job::Observe) => (Stage::Finish, Job::Observe),
            (Stage::Join, Job::Paired) if self.span != Span::ZERO => (Stage::AskPairs(4), Job::Observe),
            (Stage::Join | Stage::AskPairs(_), _) => (Stage::Finish, Job::Plain),
            (Stage::Base | Stage::Finish | Stage::Done, _) => (Stage::Done, Job::Plain),
        }
    }
}

impl<'a> Worker<'a> {
    #[inline]
    pub fn new(pass: Pass<'a>, access: Access<'a>) -> Self {
        Self {
            pass,
            access,
            store: access.store,
            nodes: access.nodes(),
            leaves: access.leaves(),
            memos: access.memos(),
        }
    }

    /// Takes up to [`TASKS`] tasks through the pass.
    pub fn run(&mut self, tasks: &mut [Task], scratch: &mut Scratch) {
        match (self.pass.stage, self.pass.job) {
            (Stage::Base, Job::Plain) => self.evolve(tasks, scratch),
            (Stage::Base, Job::Paired) => self.evolve_pairs(tasks, scratch),
            (Stage::Base, Job::Observe) => self.observe(tasks, scratch),
            (Stage::Split, _) => {
                self.split(tasks, scratch);
                self.ask::<9>(tasks, scratch);
            }
            (Stage::AskPairs(count), _) => self.ask_pairs(tasks, count, scratch),
            (Stage::Join, _) => {
                self.gather(tasks);
                if self.pass.span == Span::ZERO {
                    self.recentre(tasks, scratch);
                } else {
                    self.join(tasks, scratch, |quad| quad);
                    self.ask::<4>(tasks, scratch);
                }
            }
            (Stage::Finish, Job::Observe) => self.meet_motions(tasks, scratch),
            (Stage::Finish, _) => {
                self.gather(tasks);
                self.finish(tasks, scratch);
            }
            (Stage::Done, _) => {}
        }
    }

    /// The layer of the task at `index` in its group.
    #[inline]
    fn layer(&self, index: usize) -> usize {
        index & usize::from(self.pass.job == Job::Paired)
    }

    /// Puts the children of each task's square in `scratch.quads`, and starts fetching them.
    #[inline]
    pub fn open(&self, tasks: &[Task], scratch: &mut Scratch) {
        let store = self.store;
        if self.pass.job != Job::Observe && tasks[0].ticket.is_memo() {
            tasks.iter().for_each(|task| store.memos.records().prefetch(task.ticket));
        }
        for (index, (task, node)) in tasks.iter().zip(&mut scratch.ids).enumerate() {
            *node = if task.ticket.is_memo() {
                store.memos.get(task.ticket).key.layers[self.layer(index)]
            } else {
                task.ticket
            };
            store.nodes.records().prefetch(*node);
        }
        for (&node, children) in scratch.ids[..tasks.len()].iter().zip(&mut scratch.quads) {
            *children = store.children(node);
            if self.pass.stage == Stage::Base {
                children.iter().for_each(|&leaf| store.leaves.records().prefetch(leaf));
            } else {
                children.iter().for_each(|&child| store.nodes.records().prefetch(child));
            }
        }
    }

    /// Puts each task's square in `scratch.windows`.
    #[inline]
    pub fn open_windows(&self, tasks: &[Task], scratch: &mut Scratch) {
        self.open(tasks, scratch);
        for (window, &leaves) in scratch.windows.iter_mut().zip(&scratch.quads[..tasks.len()]) {
            *window = Window::from_leaves(self.store.bitmaps(leaves));
        }
    }

    /// Steps the first `count` windows, and puts the ids of their centres in `scratch.ids`.
    #[inline]
    pub fn advance_windows(&mut self, count: usize, scratch: &mut Scratch) {
        let Pass { kernel, span, .. } = self.pass;
        kernel.advance(&mut scratch.windows[..count], span.generations(), span == Span::ODD);
        for (leaf, window) in scratch.leaves.iter_mut().zip(&scratch.windows[..count]) {
            *leaf = window.centre();
        }
        self.leaves.intern_all(&scratch.leaves[..count], &mut scratch.ids, &mut scratch.lookups);
    }

    fn evolve(&mut self, tasks: &[Task], scratch: &mut Scratch) {
        self.open_windows(tasks, scratch);
        self.advance_windows(tasks.len(), scratch);
        self.record(tasks, &scratch.ids);
    }

    fn split(&mut self, tasks: &mut [Task], scratch: &mut Scratch) {
        self.open(tasks, scratch);
        // Backwards, as the keys overwrite the children.
        for (index, task) in tasks.iter_mut().enumerate().rev() {
            let children = scratch.quads[index];
            [task.slots[0], task.slots[2], task.slots[6], task.slots[8]] = children;
            let [nw, ne, sw, se] = children.map(|child| self.store.children(child));
            scratch.quads.as_chunks_mut().0[index] = [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ];
        }
        self.nodes.intern_all(&scratch.quads[..5 * tasks.len()], &mut scratch.ids, &mut scratch.lookups);
        for (task, &inner) in tasks.iter_mut().zip(scratch.ids.as_chunks().0) {
            [task.slots[1], task.slots[3], task.slots[4], task.slots[5], task.slots[7]] = inner;
        }
    }

    /// Replaces the nine results by the four nodes that `key` makes of their squares.
    #[inline]
    fn join(&mut self, tasks: &mut [Task], scratch: &mut Scratch, key: impl Fn(Quad) -> Quad) {
        for (task, keys) in tasks.iter().zip(scratch.quads.as_chunks_mut::<4>().0) {
            for (out, [a, b, c, d]) in keys.iter_mut().zip(FOURS) {
                *out = key([task.slots[a], task.slots[b], task.slots[c], task.slots[d]]);
            }
        }
        self.nodes.intern_all(&scratch.quads[..4 * tasks.len()], &mut scratch.ids, &mut scratch.lookups);
        for (task, ids) in tasks.iter_mut().zip(scratch.ids.as_chunks::<4>().0) {
            task.slots[..4].copy_from_slice(ids);
        }
    }

    /// A second half of no generations: the four results are the centres of the four squares.
    fn recentre(&mut self, tasks: &mut [Task], scratch: &mut Scratch) {
        let store = self.store;
        if self.pass.level > Tree::LOWEST + 1 {
            tasks.iter().flat_map(|task| task.slots).for_each(|node| store.nodes.records().prefetch(node));
            return self.join(tasks, scratch, |quad| store.inner(quad));
        }
        for tasks in tasks.chunks_mut(TASKS / 4) {
            tasks.iter().flat_map(|task| task.slots).for_each(|leaf| store.leaves.records().prefetch(leaf));
            for (task, centres) in tasks.iter().zip(scratch.leaves.as_chunks_mut::<4>().0) {
                for (centre, four) in centres.iter_mut().zip(FOURS) {
                    *centre = Leaf::straddling(store.bitmaps(four.map(|slot| task.slots[slot])), 16, 16);
                }
            }
            self.leaves.intern_all(&scratch.leaves[..4 * tasks.len()], &mut scratch.ids, &mut scratch.lookups);
            for (task, ids) in tasks.iter_mut().zip(scratch.ids.as_chunks::<4>().0) {
                task.slots[..4].copy_from_slice(ids);
            }
        }
    }

    /// Asks about the squares in the first `COUNT` slots.
    #[inline]
    fn ask<const COUNT: usize>(&mut self, tasks: &mut [Task], scratch: &mut Scratch) {
        if self.pass.job != Job::Plain {
            return self.ask_motions(tasks, COUNT);
        }
        if self.pass.span == Span::FULL {
            return self.redeem_all::<COUNT, 1, Quad>(tasks, &self.store.nodes);
        }
        for tasks in tasks.chunks_mut(GROUP / COUNT) {
            for (task, memos) in tasks.iter().zip(scratch.memos.as_chunks_mut::<COUNT>().0) {
                *memos = std::array::from_fn(|slot| self.plain_memo(task.slots[slot]));
            }
            self.memos.intern_all(&scratch.memos[..COUNT * tasks.len()], &mut scratch.ids, &mut scratch.lookups);
            for (task, tickets) in tasks.iter_mut().zip(scratch.ids.as_chunks::<COUNT>().0) {
                task.slots[..COUNT].copy_from_slice(tickets);
            }
            self.redeem_all::<COUNT, 2, Memo>(tasks, &self.store.memos);
        }
    }

    /// Exchanges the tickets in the first `COUNT` slots for their results, or notes that the
    /// tasks must wait for them. Which it will be cannot be predicted, so the first loop has no
    /// branch on it.
    #[inline(always)]
    fn redeem_all<const COUNT: usize, const N: usize, K: Key<Value = Results<N>>>(
        &self,
        tasks: &mut [Task],
        table: &Table<K>,
    ) {
        for task in tasks {
            let mut waiting = 0;
            for (slot, ticket) in task.slots[..COUNT].iter_mut().enumerate() {
                let results = &table.get(*ticket).value;
                self.touch(results);
                let result = results.result(0);
                *ticket = std::hint::select_unpredictable(result.is_known(), result, *ticket);
                waiting |= u16::from(!result.is_known()) << slot;
            }
            let claim = |slot: u32| u16::from(table.get(task.slots[slot as usize]).value.claim()) << slot;
            (task.claimed[0], task.waiting) = (bits(waiting.into()).map(claim).sum(), waiting);
        }
    }

    /// The question of stepping `node` by a partial span. The blank memo answers for empty space.
    #[inline]
    pub fn plain_memo(&self, node: Id) -> Memo {
        Memo { layers: [node, Id::EMPTY], step: if node.is_empty() { 0 } else { self.pass.span.memo_step(false) } }
    }

    #[inline(always)]
    pub fn touch<const N: usize>(&self, results: &Results<N>) {
        // Most stamps are current, and not writing them keeps their cache lines clean.
        if results.stamp() < self.pass.stamp {
            results.set_stamp(self.pass.stamp);
        }
    }

    /// Exchanges the tickets waited for, all answered by now, for their results.
    fn gather(&self, tasks: &mut [Task]) {
        let store = self.store;
        // Six tasks' masks fit a word, and one loop over it is mispredicted once.
        for tasks in tasks.chunks_mut(6) {
            for bit in bits(
                tasks
                    .iter_mut()
                    .rev()
                    .fold(0, |all: u64, task| all << 9 | u64::from(std::mem::take(&mut task.waiting))),
            ) {
                let index = bit as usize / 9;
                let ticket = &mut tasks[index].slots[bit as usize % 9];
                *ticket = if ticket.is_memo() {
                    let memo = store.memos.get(*ticket);
                    memo.value.result(if Span::is_paired(memo.key.step) { index % 2 } else { 0 })
                } else {
                    store.nodes.get(*ticket).value.result(0)
                };
                debug_assert!(ticket.is_known());
            }
        }
    }

    fn finish(&mut self, tasks: &[Task], scratch: &mut Scratch) {
        for (task, key) in tasks.iter().zip(&mut scratch.quads) {
            key.copy_from_slice(&task.slots[..4]);
        }
        self.nodes.intern_all(&scratch.quads[..tasks.len()], &mut scratch.ids, &mut scratch.lookups);
        self.record(tasks, &scratch.ids);
    }

    /// The one place that writes results, each of them final.
    #[inline]
    pub fn record(&self, tasks: &[Task], results: &[Id]) {
        for (index, (task, &result)) in tasks.iter().zip(results).enumerate() {
            if !task.ticket.is_memo() {
                self.store.nodes.get(task.ticket).value.set_result(0, result);
                continue;
            }
            let memo = &self.store.memos.get(task.ticket).value;
            memo.set_result(self.layer(index), result);
            if self.pass.job == Job::Plain {
                memo.set_result(1, Id::EMPTY);
            }
        }
    }
}
