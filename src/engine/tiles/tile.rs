//! The middle of a [`Window`], for stepping a plane without a tree.

use crate::base::cell::{Area, Cell};
use crate::engine::kernel::{Portable, Vector, Window, bits};
use std::ops::{BitOr, Range};

/// A square of 2 * `HALF` rows, folded and placed as they are in a window. The rest of the window is
/// a margin that comes from eight neighbours, and lasts for [`Tile::STRIDE`] generations.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Tile<const HALF: usize>([[u64; 2]; HALF]);

/// The columns in which a tile has changed: anywhere, and near its top and its bottom.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    anywhere: u64,
    edges: [u64; 2],
}

impl<const HALF: usize> Tile<HALF> {
    const MARGIN: usize = 32 - HALF;
    pub const SIDE: i64 = 2 * HALF as i64;
    pub const STRIDE: u64 = Self::MARGIN as u64;
    /// The bits of a window's row that are the tile's own, and those that its neighbours see.
    const OWN: u64 = ((1 << Self::SIDE) - 1) << Self::MARGIN;
    const WEST_EDGE: u64 = ((1 << Self::MARGIN) - 1) << Self::MARGIN;
    const EAST_EDGE: u64 = ((1 << Self::MARGIN) - 1) << Self::SIDE;
    pub const EMPTY: Self = Self([[0; 2]; HALF]);

    /// The rows that come in whole vectors. The rest, and a margin that is no whole vectors, go one at a time.
    const fn whole_rows<V: Vector>() -> usize {
        if Self::MARGIN.is_multiple_of(V::WINDOWS) { HALF } else { (HALF - Self::MARGIN) / V::WINDOWS * V::WINDOWS }
    }

    /// Fills the window of the middle one of nine tiles, which are in reading order.
    #[inline(always)]
    pub fn surround<V: Vector>(zero: V, around: [&Self; 9], window: &mut Window) {
        Self::surround_rows(zero, around, window, 0..Self::whole_rows::<V>());
        Self::surround_rows(Portable::default(), around, window, Self::whole_rows::<V>()..HALF);
    }

    #[inline(always)]
    fn surround_rows<V: Vector>(zero: V, around: [&Self; 9], window: &mut Window, rows: Range<usize>) {
        let [nw, north, ne, west, own, east, sw, south, se] = around;
        for r in rows.clone().step_by(V::WINDOWS) {
            Self::joined(zero, [west, own, east], r).store_run(&mut window.0[r..]);
        }
        // The margin is the upper rows of the south and the lower rows of the north, folded the other way.
        for r in (rows.start.max(HALF - Self::MARGIN)..rows.end).step_by(V::WINDOWS) {
            let edges = Self::joined(zero, [sw, south, se], r).with_lower(Self::joined(zero, [nw, north, ne], r));
            edges.reversed().store_run(&mut window.0[2 * HALF - V::WINDOWS - r..]);
        }
    }

    /// A run of rows of the middle one of three tiles, with what it sees of the others.
    #[inline(always)]
    fn joined<V: Vector>(zero: V, [west, own, east]: [&Self; 3], r: usize) -> V {
        let (west, east) = (zero.load_run(&west.0[r..]), zero.load_run(&east.0[r..]));
        west.shifted_right(Self::SIDE as u32) | zero.load_run(&own.0[r..]) | east.shifted_left(Self::SIDE as u32)
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self.0.as_flattened()
    }

    /// Becomes the middle of `window`, and leaves there the cells that have changed.
    #[inline(always)]
    pub fn take_from<V: Vector>(&mut self, zero: V, window: &mut Window) -> Change {
        self.take_rows(zero, window, 0..Self::whole_rows::<V>())
            | self.take_rows(Portable::default(), window, Self::whole_rows::<V>()..HALF)
    }

    #[inline(always)]
    fn take_rows<V: Vector>(&mut self, zero: V, window: &mut Window, rows: Range<usize>) -> Change {
        let (mut anywhere, mut edges) = (zero, zero);
        for r in rows.step_by(V::WINDOWS) {
            let new = zero.load_run(&window.0[r..]) & zero.filled(Self::OWN);
            let changed = new ^ zero.load_run(&self.0[r..]);
            new.store_run(&mut self.0[r..]);
            changed.store_run(&mut window.0[r..]);
            anywhere = anywhere | changed;
            if r >= HALF - Self::MARGIN {
                edges = edges | changed;
            }
        }
        let [upper, lower] = anywhere.union();
        Change { anywhere: upper | lower, edges: edges.union() }
    }

    /// The box of the cells that [`Self::take_from`] has left in a window, if it is at most so wide and tall,
    /// and touches no edge.
    #[inline(always)]
    pub fn small_change(window: &Window, change: Change, most: i64) -> Option<Area> {
        let ends = |lines: u64| {
            let (first, last) = (i64::from(lines.trailing_zeros()), i64::from(lines.checked_ilog2()?));
            (last - first < most && first > 0 && last < Self::SIDE - 1).then_some((first, last))
        };
        let (left, right) = ends(Self::changed_columns(change))?;
        let (top, bottom) = ends((0..2 * HALF).map(|y| u64::from(window.row(Self::MARGIN + y) != 0) << y).sum())?;
        Some(Area { low: Cell::new(left, top), high: Cell::new(right, bottom) })
    }

    /// Inverts some columns of row `y`; bit 0 is the leftmost.
    #[inline]
    pub fn flip(&mut self, columns: u64, y: usize) -> Change {
        let ((r, half), flipped) = (Self::fold(y), columns << Self::MARGIN);
        self.0[r][half] ^= flipped;
        let mut change = Change { anywhere: flipped, edges: [0; 2] };
        if r >= HALF - Self::MARGIN {
            change.edges[half] = flipped;
        }
        change
    }

    /// Row `y` from the top; bit 0 is its leftmost cell.
    #[inline]
    pub fn row(&self, y: usize) -> u64 {
        let (r, half) = Self::fold(y);
        self.0[r][half] >> Self::MARGIN
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        self.words().iter().map(|row| row.count_ones()).sum()
    }

    /// A bit for each column that has a live cell.
    #[inline]
    pub fn columns(&self) -> u64 {
        self.words().iter().fold(0, |all, row| all | row) >> Self::MARGIN
    }

    #[inline]
    fn fold(y: usize) -> (usize, usize) {
        if y < HALF { (HALF - 1 - y, 0) } else { (y - HALF, 1) }
    }

    /// Its live cells in reading order, if its first is at `corner`.
    #[inline]
    pub fn cells(&self, corner: Cell) -> impl Iterator<Item = Cell> {
        (0..Self::SIDE).flat_map(move |y| bits(self.row(y as usize)).map(move |x| corner + Cell::new(x.into(), y)))
    }

    /// Gains the live cells of another.
    pub fn add(&mut self, other: &Self) {
        self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(row, more)| *row |= more);
    }

    /// Kills the cells outside an area, which is counted from its first cell.
    pub fn crop(&mut self, Area { low, high }: Area) -> Change {
        let (columns, rows) = (Self::lines(low.x, high.x) << Self::MARGIN, Self::lines(low.y, high.y));
        let mut change = Change::default();
        for y in bits(!rows & Self::lines(0, Self::SIDE)) {
            change = change | self.flip(self.row(y as usize), y as usize);
        }
        let mut killed = 0;
        for word in self.0.as_flattened_mut() {
            (killed, *word) = (killed | *word & !columns, *word & columns);
        }
        // It is harmless to wake a neighbour too many.
        change | Change { anywhere: killed, edges: [killed; 2] }
    }

    /// A bit for each of its columns, or rows, from `first` to `last`.
    #[inline]
    pub fn lines(first: i64, last: i64) -> u64 {
        let before = |line: i64| (1 << line.clamp(0, Self::SIDE)) - 1;
        before(last + 1) & !before(first)
    }

    /// A bit for each column that has changed.
    pub fn changed_columns(change: Change) -> u64 {
        change.anywhere >> Self::MARGIN
    }

    /// A bit for each of the nine tiles around, in reading order, whose window has changed.
    #[inline]
    pub fn seen_by(change: Change) -> u64 {
        let in_a_row = |columns: u64| {
            u64::from(columns & Self::WEST_EDGE != 0)
                | u64::from(columns != 0) << 1
                | u64::from(columns & Self::EAST_EDGE != 0) << 2
        };
        in_a_row(change.edges[0]) | in_a_row(change.anywhere) << 3 | in_a_row(change.edges[1]) << 6
    }
}

impl BitOr for Change {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        let edges = [self.edges[0] | other.edges[0], self.edges[1] | other.edges[1]];
        Self { anywhere: self.anywhere | other.anywhere, edges }
    }
}
