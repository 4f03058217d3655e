//! The passes that make leaves: for each kind of [`Stepper`], the future of a square of the lowest
//! level, and the centre of four leaves.

use super::base::Stepper;
use super::pass::{Scratch, TASKS, Worker};
use super::scale::Scale;
use super::span::Span;
use crate::engine::kernel::{Block, Layered, Leaf, SLICES, Sheet, SummedAreaStepper, TreeStepper, Window, sliced};
use crate::engine::store::{GROUP, Id, Key, Lookups, Quad, Sliced};
use crate::engine::tree::corners;
use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;

impl<'a> Worker<'a> {
    #[inline(never)]
    pub fn evolve(&mut self, tickets: &[Id], scratch: &mut Scratch) {
        let mut squares = [Quad::BLANK; TASKS];
        let squares = &mut squares[..tickets.len()];
        self.open(tickets, squares);
        match &self.pass.base.stepper {
            Stepper::Bitmap if matches!(self.pass.base.scale, Scale::Cells(_)) => {
                self.evolve_bitmaps(&self.bitmaps(squares)[..squares.len()], scratch);
            }
            Stepper::Bitmap => {
                if !self.evolve_tiles(&self.bitmaps(squares)[..squares.len()], scratch) {
                    return self.pass.base.was_cut_short.store(true, Relaxed);
                }
            }
            Stepper::Slices(rule) => self.evolve_slices(*rule, squares, scratch),
            Stepper::Blocks(decider) => {
                let (generations, odd) = (self.generations(), self.pass.span == Span::ODD);
                self.make_blocks(
                    squares,
                    |quadrants| decider.advance(quadrants, generations, odd),
                    &mut scratch.ids,
                    &mut scratch.lookups,
                );
            }
            Stepper::Sheet(summer) => {
                if !self.evolve_sheets(summer, squares, scratch) {
                    return self.pass.base.was_cut_short.store(true, Relaxed);
                }
            }
        }
        self.record(tickets, &scratch.ids);
    }

    /// Finds the centres of at most [`TASKS`] squares of four leaves.
    pub fn centres(&mut self, squares: &[Quad], ids: &mut [Id], scratch: &mut Scratch) {
        let (store, depth, lattice) = (self.store, self.pass.base.depth, self.pass.base.scale.lattice());
        let centre = |square: &Quad, number| lattice.centre(square.map(|leaf| store.slice(leaf, number)));
        match self.pass.base.stepper {
            Stepper::Bitmap => {
                let leaves = scratch.leaves.iter_mut().zip(squares);
                leaves.for_each(|(leaf, &square)| *leaf = lattice.centre(store.bitmaps(square)));
                self.leaves.intern_all(&scratch.leaves[..squares.len()], ids, &mut scratch.lookups);
            }
            Stepper::Blocks(_) => self.make_blocks(squares, TreeStepper::centre, ids, &mut scratch.lookups),
            Stepper::Slices(_) | Stepper::Sheet(_) => {
                let slices = squares.iter().flat_map(|square| (0..depth).map(move |number| centre(square, number)));
                self.intern_slices(&slices.collect::<Vec<Leaf>>(), ids, &mut scratch.lookups);
            }
        }
    }

    #[inline]
    fn generations(&self) -> u32 {
        self.pass.span.generations(self.pass.base.full_step())
    }

    /// The ordinary leaves of each square.
    #[inline]
    pub fn bitmaps(&self, squares: &[Quad]) -> [[&'a Leaf; 4]; TASKS] {
        let leaves = self.store.leaves.records();
        let mut bitmaps = [[&Leaf::EMPTY; 4]; TASKS];
        for (bitmaps, square) in bitmaps.iter_mut().zip(squares) {
            *bitmaps = square.map(|leaf| &leaves.get(leaf).key);
        }
        bitmaps
    }

    /// Like each `evolve_`, it puts the ids of the results in `scratch.ids`.
    #[inline]
    pub fn evolve_bitmaps(&mut self, squares: &[[&Leaf; 4]], scratch: &mut Scratch) {
        let (base, centres) = (self.pass.base, &mut scratch.leaves[..squares.len()]);
        base.kernel.advance_squares(
            squares,
            centres,
            base.scale.lattice(),
            self.generations(),
            self.pass.span == Span::ODD,
        );
        self.leaves.intern_all(centres, &mut scratch.ids, &mut scratch.lookups);
    }

    /// False if some tiles have yet to be learnt.
    fn evolve_tiles(&mut self, squares: &[[&Leaf; 4]], scratch: &mut Scratch) -> bool {
        let Scale::Tiles { rule, .. } = &self.pass.base.scale else { return false };
        let centres = &mut scratch.leaves[..squares.len()];
        let has_advanced = rule.upgrade().is_some_and(|rule| rule.advance(squares, centres, self.generations()));
        if has_advanced {
            self.leaves.intern_all(centres, &mut scratch.ids, &mut scratch.lookups);
        }
        has_advanced
    }

    fn evolve_slices(&mut self, rule: Layered, squares: &[Quad], scratch: &mut Scratch) {
        /// So many squares stay in the first cache.
        const TOGETHER: usize = 8;
        let (store, base) = (self.store, self.pass.base);
        let mut windows = Vec::with_capacity(TOGETHER * base.depth);
        for (squares, ids) in squares.chunks(TOGETHER).zip(scratch.ids.chunks_mut(TOGETHER)) {
            windows.clear();
            for square in squares {
                windows.extend(
                    (0..base.depth).map(|number| Window::from_leaves(square.map(|leaf| store.slice(leaf, number)))),
                );
            }
            rule.advance(&base.kernel, &mut windows, base.depth, self.generations(), self.pass.span == Span::ODD);
            let centres: Vec<Leaf> = windows.iter().map(|window| window.centre(base.scale.lattice())).collect();
            self.intern_slices(&centres, ids, &mut scratch.lookups);
        }
    }

    /// Makes a block of each square of four.
    #[inline]
    fn make_blocks(
        &self,
        squares: &[Quad],
        make: impl Fn([&Block; 4]) -> Block,
        ids: &mut [Id],
        lookups: &mut Lookups,
    ) {
        let records = self.store.blocks.records();
        squares.as_flattened().iter().for_each(|&block| records.prefetch(block));
        let mut blocks = [Block::BLANK; TASKS];
        for (block, square) in blocks.iter_mut().zip(squares) {
            *block = make(square.map(|quadrant| &records.get(quadrant).key));
        }
        self.access.blocks().intern_all(&blocks[..squares.len()], ids, lookups);
    }

    /// False if it heeded a stop.
    fn evolve_sheets(&mut self, summer: &SummedAreaStepper, squares: &[Quad], scratch: &mut Scratch) -> bool {
        let (base, side) = (self.pass.base, 1 << self.pass.level);
        let mut sheet = Sheet::new(side);
        for (number, &square) in squares.iter().enumerate() {
            sheet.clear();
            self.write_on(&mut sheet, square, (0, 0), side / 2);
            for done in 0..self.generations() {
                let odd = self.pass.span == Span::ODD || done % 2 == 1;
                let wanted = || !self.store.monitor.is_stopped();
                if !base.kernel.vectorised(
                    #[inline(always)]
                    || summer.generation(&mut sheet, odd, wanted),
                ) {
                    return false;
                }
            }
            scratch.ids[number] = self.read_from(&sheet, (side / 4, side / 4), side / 2, &mut scratch.lookups);
        }
        true
    }

    /// Writes four quadrants, each of one `side`, from a corner.
    fn write_on(&self, sheet: &mut Sheet, quadrants: Quad, corner: (usize, usize), side: usize) {
        for (quadrant, (x, y)) in quadrants.into_iter().zip(corners(corner, side)) {
            if quadrant.is_leaf() {
                sheet.write(x, y, &self.store.patch(quadrant), self.store.bitmap(quadrant));
            } else if !quadrant.is_empty() {
                self.write_on(sheet, self.store.children(quadrant), (x, y), side / 2);
            }
        }
    }

    /// The id of a square on the sheet.
    fn read_from(&mut self, sheet: &Sheet, corner: (usize, usize), side: usize, lookups: &mut Lookups) -> Id {
        let mut id = [Id::EMPTY];
        if !sheet.has_cells_in(corner, side) {
        } else if side == 1 << Leaf::LEVEL {
            let slices = sliced(&sheet.read(corner.0, corner.1));
            self.intern_slices(&slices[..self.pass.base.depth], &mut id, lookups);
        } else {
            let quadrants = corners(corner, side / 2).map(|corner| self.read_from(sheet, corner, side / 2, lookups));
            // A new interner, as the quadrants may be newer than the worker's own.
            self.access.nodes().intern_all(&[quadrants], &mut id, lookups);
        }
        id[0]
    }

    /// Finds the ids of leaves, each of which is the rule's number of `slices` in a row.
    fn intern_slices(&mut self, slices: &[Leaf], ids: &mut [Id], lookups: &mut Lookups) {
        let depth = self.pass.base.depth;
        let together = GROUP / SLICES;
        for (slices, ids) in slices.chunks(together * depth).zip(ids.chunks_mut(together)) {
            let mut parts = [Id::EMPTY; GROUP];
            self.leaves.intern_all(slices, &mut parts, lookups);
            let leaves = parts[..slices.len()].chunks(depth);
            let leaves = leaves.map(|parts| Sliced(from_fn(|number| parts.get(number).copied().unwrap_or_default())));
            // An ordinary leaf needs no other record.
            let keys: Vec<Sliced> = leaves.clone().map(|leaf| leaf.plain().map_or(leaf, |_| Sliced::BLANK)).collect();
            self.access.sliced().intern_all(&keys, ids, lookups);
            ids.iter_mut().zip(leaves).for_each(|(id, leaf)| *id = leaf.plain().unwrap_or(*id));
        }
    }
}
