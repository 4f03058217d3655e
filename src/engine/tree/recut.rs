//! The same cells in a tree of another [`Lattice`]. Both trees have their centre in the same place.
//!
//! A square of the new tree lies within 2x2 squares of the old one, if those are at least as large.
//! Measured in a unit that halves with each level, the sides are the same small numbers at every
//! level, and so the square can lie at only a few offsets.

use super::rebuild::{Recipe, rebuild_with};
use super::{Tree, among_sixteen, corners, expand, trim};
use crate::base::budget::Monitor;
use crate::base::error::Halt;
use crate::engine::kernel::{Lattice, Leaf};
use crate::engine::store::{Cache, Id, Quad, Store};
use std::array::from_fn;
use std::cell::Cell;

/// What a leaf costs, with its share of the nodes above it, in the units of a step's work.
const LEAF_WORK: u64 = 7;

/// Four old squares, and the offset of a new square in the first of them. Those that the new square
/// does not touch are given as empty, so that it is found again whatever lies there.
type Place = (Quad, [u8; 2]);

/// Cuts one tree after another, and makes only the squares that are new to it.
pub(crate) struct Recutter {
    from: Lattice,
    to: Lattice,
    made: Cache<Place, Id>,
}

impl Recutter {
    pub fn new(monitor: &Monitor, from: Lattice, to: Lattice) -> Self {
        Self { from, to, made: Cache::new(monitor) }
    }

    /// It adds its cost to `work`, and gives up as [`Halt::Spent`] once that passes `work_limit`.
    pub fn recut(&mut self, store: &mut Store, tree: Tree, work: &mut u64, work_limit: u64) -> Result<Tree, Halt> {
        if self.from == self.to {
            return Ok(tree);
        }
        let lag = u32::from(self.from.unit() < self.to.unit());
        let (old_side, new_side) = (self.from.unit() << lag, self.to.unit());
        let cut = Cut { from: self.from, to: self.to, lag, old_side, new_side, work: Cell::new(*work), work_limit };
        // The new tree is at least half as wide as this, so it holds every cell.
        let old = expand(store, tree, tree.level + 1)?;
        let (quadrants, level) = (store.children(old.id), old.level - lag);
        let places: [Place; 4] = from_fn(|index| {
            let offset = [index % 2, index / 2].map(|half| if half == 0 { (old_side - new_side) as u8 } else { 0 });
            ([quadrants[index], Id::EMPTY, Id::EMPTY, Id::EMPTY], offset)
        });
        let quadrants = rebuild_with(store, &cut, &mut self.made, places, level - 1);
        *work = cut.work.get();
        let id = store.node(quadrants?)?;
        trim(store, Tree { id, level })
    }
}

struct Cut {
    from: Lattice,
    to: Lattice,
    /// The old squares are this many levels above the new ones.
    lag: u32,
    /// At the level of the new leaves, the unit of these is two cells.
    old_side: u32,
    new_side: u32,
    work: Cell<u64>,
    work_limit: u64,
}

impl Recipe for Cut {
    type Key = Place;

    fn shortcut(&self, (four, _): Place, _: u32) -> Option<Id> {
        (four == [Id::EMPTY; 4]).then_some(Id::EMPTY)
    }

    fn leaf(&self, store: &mut Store, (four, offset): Place) -> Result<Id, Halt> {
        self.work.set(self.work.get() + LEAF_WORK);
        if self.work.get() > self.work_limit {
            return Err(Halt::Spent);
        }
        let origin = offset.map(|offset| 2 * usize::from(offset));
        let mut leaf = Leaf::EMPTY;
        for (square, corner) in four.into_iter().zip(corners((0, 0), 2 * self.old_side as usize)) {
            if self.lag == 0 {
                self.copy(store, square, corner, &mut leaf, origin);
            } else if !square.is_empty() {
                for (old, corner) in store.children(square).into_iter().zip(corners(corner, self.from.side())) {
                    self.copy(store, old, corner, &mut leaf, origin);
                }
            }
        }
        store.leaf(&leaf)
    }

    fn quadrants(&self, store: &Store, (four, offset): Place, _: u32) -> [Place; 4] {
        let child = among_sixteen(four.map(|node| store.children(node)));
        let [across, down] = offset.map(|offset| [0, 1].map(|half| self.lie_of_half(offset, half)));
        from_fn(|quadrant| {
            let (x, y) = (&across[quadrant % 2], &down[quadrant / 2]);
            let touched = |part: usize| {
                let (right, below) = (part % 2, part / 2);
                if right < x.squares && below < y.squares { child(x.first + right, y.first + below) } else { Id::EMPTY }
            };
            (from_fn(touched), [x.offset, y.offset])
        })
    }
}

/// How half of a new square lies along one axis, among the four children of two old squares.
struct Lie {
    /// The first child that it touches, and how many.
    first: usize,
    squares: usize,
    /// Its offset in the first.
    offset: u8,
}

impl Cut {
    fn lie_of_half(&self, offset_of_whole: u8, half: u32) -> Lie {
        let start = 2 * u32::from(offset_of_whole) + half * self.new_side;
        let (first, offset) = (start / self.old_side, start % self.old_side);
        let squares = 1 + usize::from(offset + self.new_side > self.old_side);
        Lie { first: first as usize, squares, offset: offset as u8 }
    }

    /// Copies what an `old` leaf at (`x`, `y`) shares with the `new` one at (`left`, `top`).
    #[inline]
    fn copy(&self, store: &Store, old: Id, (x, y): (usize, usize), new: &mut Leaf, [left, top]: [usize; 2]) {
        let shared = |old: usize, new: usize| old.max(new)..(old + self.from.side()).min(new + self.to.side());
        let rows = shared(y, top);
        if old.is_empty() || rows.is_empty() || shared(x, left).is_empty() {
            return;
        }
        let old_rows = &store.bitmap(old).0[rows.start - y..rows.end - y];
        for (new_row, &old_row) in new.0[rows.start - top..].iter_mut().zip(old_rows) {
            *new_row |= (u64::from(old_row) << 32 >> (32 + left - x)) as u32 & self.to.columns();
        }
    }
}
