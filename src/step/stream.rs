//! The passes that StreamLife (Adam P. Goucher's algorithm) adds to the recursion.
//!
//! Two streams of gliders that pass each other cost Hashlife a node for every relative offset.
//! StreamLife keeps the universe as two disjoint layers, the second for what travels backwards
//! (see [`Motion`]). Where the layers cannot meet, each takes a plain step on its own. Other
//! pairs recurse as pairs, and at the lowest level are merged and stepped as one.
//!
//! Which layer a cell is in affects only the speed: the union is always exact.

use super::pass::{Scratch, TASKS, Worker};
use super::span::Span;
use super::stack::Task;
use crate::leaf::{Motion, Window};
use crate::store::{Id, Key, Memo, Results};
use crate::tree::Tree;

/// The largest level at which a square with no backward stream in it takes a plain step.
const SMALL: u32 = 13;

impl Worker<'_> {
    #[inline]
    fn motion(&self, node: Id) -> &Motion {
        &self.store.motions.get(self.store.nodes.get(node).value.motion()).key
    }

    /// Claims the squares in the first `count` slots whose motions nobody has asked for.
    pub fn ask_motions(&self, tasks: &mut [Task], count: usize) {
        for task in tasks {
            for slot in 0..count {
                let notes = &self.store.nodes.get(task.slots[slot]).value;
                if notes.motion() == Id::UNKNOWN {
                    notes.set_motion(Id::PENDING);
                    task.claimed[0] |= 1 << slot;
                }
            }
        }
    }

    #[inline(never)]
    pub fn observe(&mut self, tasks: &[Task], scratch: &mut Scratch) {
        self.open_windows(tasks, scratch);
        let motions = self.window_motions(&scratch.windows[..tasks.len()], |start, later| {
            Motion::directions(start, later).with_lanes(self.pass.kernel, start)
        });
        self.record_motions(tasks, &motions, scratch);
    }

    /// The motions of windows, as far as `observe` finds them.
    fn window_motions(&self, windows: &[Window], observe: impl Fn(&Window, &Window) -> Motion) -> [Motion; TASKS] {
        let mut motions = [Motion::EMPTY; TASKS];
        for (windows, motions) in windows.chunks(4).zip(motions.chunks_mut(4)) {
            let mut later = [Window::EMPTY; 4];
            later[..windows.len()].copy_from_slice(windows);
            self.pass.kernel.advance(&mut later[..windows.len()], 4, false);
            for (motion, (start, later)) in motions.iter_mut().zip(windows.iter().zip(&later)) {
                *motion = observe(start, later);
            }
        }
        motions
    }

    #[inline(never)]
    pub fn meet_motions(&mut self, tasks: &[Task], scratch: &mut Scratch) {
        let mut motions = [Motion::EMPTY; TASKS];
        for (task, motion) in tasks.iter().zip(&mut motions) {
            *motion = Motion::of_parts(task.slots.map(|part| self.motion(part)), self.pass.level);
        }
        self.record_motions(tasks, &motions, scratch);
    }

    fn record_motions(&self, tasks: &[Task], motions: &[Motion], scratch: &mut Scratch) {
        self.access.motions().intern_all(&motions[..tasks.len()], &mut scratch.ids, &mut scratch.lookups);
        for (task, &motion) in tasks.iter().zip(&scratch.ids) {
            self.store.nodes.get(task.ticket).value.set_motion(motion);
        }
    }

    /// Asks for the futures of the pairs of squares in the first `count` slots.
    #[inline(never)]
    pub fn ask_pairs(&mut self, tasks: &mut [Task], count: usize, scratch: &mut Scratch) {
        for tasks in tasks.chunks_mut(TASKS / 2) {
            let pairs = tasks.as_chunks_mut::<2>().0;
            let mut questions = scratch.memos.as_chunks_mut::<2>().0.iter_mut();
            for pair in pairs.iter_mut() {
                for (slot, memos) in (0..count).zip(&mut questions) {
                    *memos = self.questions(pair, slot);
                }
            }
            let memos = &scratch.memos[..2 * count * pairs.len()];
            self.memos.intern_all(memos, &mut scratch.ids, &mut scratch.lookups);
            let mut tickets = scratch.ids.as_chunks::<2>().0.iter().zip(memos.as_chunks::<2>().0);
            for pair in pairs {
                for (slot, (&tickets, memos)) in (0..count).zip(&mut tickets) {
                    self.redeem_pair(pair, slot, tickets, Span::is_paired(memos[0].step));
                }
            }
        }
    }

    /// Moves a lone square to the layer where it belongs, and returns the memos that its pair
    /// needs: one for both layers, or one each, or none for full steps taken apart.
    #[inline]
    fn questions(&self, pair: &mut [Task; 2], slot: usize) -> [Memo; 2] {
        let mut layers = [pair[0].slots[slot], pair[1].slots[slot]];
        let apart = if let [lone, Id::EMPTY] | [Id::EMPTY, lone] = layers {
            let motion = self.motion(lone);
            layers = if motion.layer() == 0 { [lone, Id::EMPTY] } else { [Id::EMPTY, lone] };
            [pair[0].slots[slot], pair[1].slots[slot]] = layers;
            // Only a paired step moves streams to their layer, both those that are in the square
            // and those that it sends out. A small square sends out too few to matter.
            let level = self.pass.level - 1;
            motion.travels() || level == Tree::LOWEST || (level <= SMALL && !motion.holds_backward_stream())
        } else {
            self.motion(layers[0]).passes(self.motion(layers[1]))
        };
        match (apart, self.pass.span) {
            (false, span) => [Memo { layers, step: span.memo_step(true) }, Memo::BLANK],
            (true, Span::FULL) => [Memo::BLANK; 2],
            (true, _) => layers.map(|node| self.plain_memo(node)),
        }
    }

    #[inline]
    fn redeem_pair(&self, pair: &mut [Task; 2], slot: usize, tickets: [Id; 2], together: bool) {
        if !together {
            for (task, ticket) in pair.iter_mut().zip(tickets) {
                let result = if ticket.is_empty() {
                    self.redeem(task, slot, &self.store.nodes.get(task.slots[slot]).value)
                } else {
                    self.redeem(task, slot, &self.store.memos.get(ticket).value).or(Some(ticket))
                };
                task.slots[slot] = result.unwrap_or(task.slots[slot]);
            }
            return;
        }
        let results = &self.store.memos.get(tickets[0]).value;
        self.touch(results);
        let known = results.result(0).is_known();
        for (layer, task) in pair.iter_mut().enumerate() {
            task.slots[slot] = if known { results.result(layer) } else { tickets[0] };
            task.waiting |= u16::from(!known) << slot;
        }
        pair[0].claimed[1] |= u16::from(!known && results.claim()) << slot;
    }

    /// A plain result; or else none, and the task's slot now waits for it.
    #[inline(always)]
    fn redeem<const N: usize>(&self, task: &mut Task, slot: usize, results: &Results<N>) -> Option<Id> {
        self.touch(results);
        let result = Some(results.result(0)).filter(|result| result.is_known());
        if result.is_none() {
            task.waiting |= 1 << slot;
            task.claimed[0] |= u16::from(results.claim()) << slot;
        }
        result
    }

    #[inline(never)]
    pub fn evolve_pairs(&mut self, tasks: &[Task], scratch: &mut Scratch) {
        let count = tasks.len() / 2;
        self.open_windows(tasks, scratch);
        for pair in 0..count {
            let [mut merged, second] = [scratch.windows[2 * pair], scratch.windows[2 * pair + 1]];
            merged.words_mut().iter_mut().zip(second.words()).for_each(|(word, other)| *word |= other);
            scratch.windows[pair] = merged;
        }
        let motions = self.window_motions(&scratch.windows[..count], Motion::directions);
        self.advance_windows(count, scratch);
        let mut results = [Id::EMPTY; TASKS];
        for pair in 0..count {
            results[2 * pair + motions[pair].layer()] = scratch.ids[pair];
        }
        self.record(tasks, &results);
    }
}
