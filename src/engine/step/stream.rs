//! The passes that StreamLife (Adam P. Goucher's algorithm) adds to the recursion.
//!
//! Two streams of gliders that pass each other cost Hashlife a node for every relative offset.
//! StreamLife keeps the universe as two disjoint layers, the second for what travels backwards
//! (see [`Motion`]). Where the layers cannot meet, each takes a plain step on its own. Other
//! pairs recurse as pairs, and at the lowest level are merged and stepped as one.
//!
//! Which layer a cell is in affects only the speed: the union is always exact.

use super::pass::{Scratch, TASKS, Worker, nines};
use super::questions::{Questions, Wait};
use super::stack::SLOTS;
use crate::engine::kernel::{Lattice, Leaf, Motion, Window};
use crate::engine::store::{Id, Key, Memo};
use crate::engine::tree::Tree;
use std::array::from_fn;

/// The largest level at which a square with no backward stream in it takes a plain step.
const SMALL: u32 = 13;

/// The pairs of squares in a group that must be stepped together.
pub(super) struct Pairs {
    memos: [Memo; Self::MOST],
    /// The slot of each layer.
    slots: [[usize; 2]; Self::MOST],
}

impl Pairs {
    const MOST: usize = SLOTS * TASKS / 2;
    pub const EMPTY: Self = Self { memos: [Memo::BLANK; _], slots: [[0; 2]; _] };
}

impl<'a> Worker<'a> {
    #[inline]
    fn motion(&self, node: Id) -> &Motion {
        &self.store.motions.get(self.store.nodes.get(node).value.motion()).key
    }

    /// Claims the squares whose motions nobody has asked for.
    pub fn ask_motions(&self, squares: &[Id], questions: &mut Questions) {
        let nodes = self.store.nodes.records();
        for &square in squares {
            let notes = &nodes.get(square).value;
            if notes.motion() == Id::UNKNOWN {
                notes.set_motion(Id::PENDING);
                questions.claims.push(square);
            }
        }
    }

    #[inline(never)]
    pub fn observe(&mut self, tickets: &[Id], scratch: &mut Scratch) {
        let squares = self.open_leaves(tickets, scratch);
        self.find_motions(&squares[..tickets.len()], scratch, |start, later| {
            Motion::directions(start, later).with_lanes(&self.pass.base.kernel, start)
        });
        self.record_motions(tickets, scratch);
    }

    /// The leaves of each task's square, which is of the lowest level.
    fn open_leaves(&self, tickets: &[Id], scratch: &mut Scratch) -> [[&'a Leaf; 4]; TASKS] {
        self.open(tickets, &mut scratch.quads);
        self.bitmaps(&scratch.quads[..tickets.len()])
    }

    /// Puts the motions of squares of four leaves, as far as `observe` finds them, in `scratch`.
    fn find_motions(
        &self,
        squares: &[[&Leaf; 4]],
        scratch: &mut Scratch,
        observe: impl Fn(&Window, &Window) -> Motion,
    ) {
        let mut starts = [Window::EMPTY; 4];
        for (squares, motions) in squares.chunks(4).zip(scratch.motions.chunks_mut(4)) {
            starts.iter_mut().zip(squares).for_each(|(start, &square)| start.set_leaves(square, Lattice::Plain));
            let mut later = starts;
            self.pass.base.kernel.advance(&mut later[..squares.len()], 4, false);
            for (index, motion) in motions[..squares.len()].iter_mut().enumerate() {
                *motion = observe(&starts[index], &later[index]);
            }
        }
    }

    #[inline(never)]
    pub fn meet_motions(&mut self, tickets: &[Id], slots: &mut [Id], scratch: &mut Scratch) {
        let (corners, crosses) = nines(slots);
        for ((&[nw, ne, sw, se], &cross), motion) in corners.iter().zip(&*crosses).zip(&mut scratch.motions) {
            let [north, west, centre, east, south] = cross;
            let parts = [nw, north, ne, west, centre, east, sw, south, se];
            *motion = Motion::of_parts(parts.map(|part| self.motion(part)), self.pass.level);
        }
        self.record_motions(tickets, scratch);
    }

    fn record_motions(&self, tickets: &[Id], scratch: &mut Scratch) {
        self.access.motions().intern_all(&scratch.motions[..tickets.len()], &mut scratch.ids, &mut scratch.lookups);
        for (&square, &motion) in tickets.iter().zip(&scratch.ids) {
            self.store.nodes.get(square).value.set_motion(motion);
        }
    }

    /// Asks for the futures of the pairs of squares in `slots`, which are those of so many `tasks`.
    #[inline(never)]
    pub fn ask_pairs(
        &mut self,
        tasks: usize,
        slots: &mut [Id],
        first_slot: u32,
        questions: &mut Questions,
        scratch: &mut Scratch,
    ) {
        let count = self.take_out_pairs(tasks, slots, &mut scratch.pairs);
        self.ask_futures(slots, first_slot, questions, scratch);
        self.memos.intern_all(&scratch.pairs.memos[..count], &mut scratch.ids, &mut scratch.lookups);
        for (&ticket, &[first, second]) in scratch.ids[..count].iter().zip(&scratch.pairs.slots) {
            let results = &self.store.memos.get(ticket).value;
            results.touch(self.pass.stamp);
            if results.result(0).is_known() {
                slots[first] = results.result(0);
                slots[second] = results.result(1);
                continue;
            }
            for (layer, slot) in [(0, first), (1, second)] {
                slots[slot] = ticket;
                questions.waits.push(Wait { first_slot: first_slot + slot as u32, slots: 1, layer });
            }
            if results.claim() {
                questions.paired_claims.extend([ticket; 2]);
            }
        }
    }

    /// Leaves in `slots` only the squares that can be stepped alone, each in the layer where it
    /// belongs. The others go to `pairs`, and their number is returned.
    #[inline]
    fn take_out_pairs(&self, tasks: usize, slots: &mut [Id], pairs: &mut Pairs) -> usize {
        let step = self.pass.span.memo_step(self.pass.rule, true);
        let mut count = 0;
        for (row, width) in [(0..4 * tasks, 4), (4 * tasks..slots.len(), 5)] {
            for first in row.step_by(2 * width).flat_map(|start| start..start + width) {
                let second = first + width;
                let (layers, are_apart) = self.sort_layers([slots[first], slots[second]]);
                [slots[first], slots[second]] = if are_apart { layers } else { [Id::EMPTY; 2] };
                pairs.memos[count] = Memo { layers, step };
                pairs.slots[count] = [first, second];
                count += usize::from(!are_apart);
            }
        }
        count
    }

    /// The two layers, with a lone square moved to where it belongs, and whether each can take a
    /// plain step.
    #[inline]
    fn sort_layers(&self, layers: [Id; 2]) -> ([Id; 2], bool) {
        let ([lone, Id::EMPTY] | [Id::EMPTY, lone]) = layers else {
            return (layers, self.motion(layers[0]).passes(self.motion(layers[1])));
        };
        let motion = self.motion(lone);
        let layers = if motion.layer() == 0 { [lone, Id::EMPTY] } else { [Id::EMPTY, lone] };
        // Only a paired step moves streams to their layer, both those that are in the square
        // and those that it sends out. A small square sends out too few to matter.
        let level = self.pass.level - 1;
        (layers, motion.travels() || level == Tree::LOWEST || (level <= SMALL && !motion.holds_backward_stream()))
    }

    #[inline(never)]
    pub fn evolve_pairs(&mut self, tickets: &[Id], scratch: &mut Scratch) {
        let count = tickets.len() / 2;
        let layers = self.open_leaves(tickets, scratch);
        let merge = |[first, second]: &[[&Leaf; 4]; 2]| from_fn(|at| first[at].zip(second[at], |a, b| a | b));
        let merged: Vec<[Leaf; 4]> = layers.as_chunks().0[..count].iter().map(merge).collect();
        let squares: Vec<[&Leaf; 4]> = merged.iter().map(|square| square.each_ref()).collect();
        self.find_motions(&squares, scratch, Motion::directions);
        self.evolve_bitmaps(&squares, scratch);
        let mut results = [Id::EMPTY; TASKS];
        for pair in 0..count {
            results[2 * pair + scratch.motions[pair].layer()] = scratch.ids[pair];
        }
        self.record(tickets, &results);
    }
}
