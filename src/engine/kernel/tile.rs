//! The middle of a [`Window`], for stepping a plane without a tree.

use super::Window;
use std::ops::BitOr;

const SIDE: usize = 48;
const MARGIN: usize = (64 - SIDE) / 2;
const HALF: usize = SIDE / 2;
/// The bits of a window's row that are the tile's own, and those that its neighbours see.
const OWN: u64 = ((1 << SIDE) - 1) << MARGIN;
const WEST_EDGE: u64 = ((1 << MARGIN) - 1) << MARGIN;
const EAST_EDGE: u64 = ((1 << MARGIN) - 1) << SIDE;

/// 48 rows of 48 cells, folded and placed as they are in a window. The margin around them comes
/// from eight neighbours, and lasts for [`Tile::STRIDE`] generations.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Tile([[u64; 2]; HALF]);

/// The columns in which a tile has changed: anywhere, and near its top and its bottom.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    anywhere: u64,
    edges: [u64; 2],
}

impl Tile {
    pub const SIDE: i64 = SIDE as i64;
    pub const STRIDE: u64 = MARGIN as u64;
    pub const EMPTY: Self = Self([[0; 2]; HALF]);

    /// Fills the window of the middle one of nine tiles, which are in reading order.
    #[inline]
    pub fn surround([nw, north, ne, west, own, east, sw, south, se]: [&Self; 9], window: &mut Window) {
        let join = |[west, own, east]: [&Self; 3], r: usize, half: usize| {
            west.0[r][half] >> SIDE | own.0[r][half] | east.0[r][half] << SIDE
        };
        for r in 0..HALF {
            window.0[r] = [join([west, own, east], r, 0), join([west, own, east], r, 1)];
        }
        for beyond in 0..MARGIN {
            let within = HALF - 1 - beyond;
            window.0[HALF + beyond] = [join([nw, north, ne], within, 1), join([sw, south, se], within, 0)];
        }
    }

    /// Becomes the middle of `window`.
    #[inline]
    pub fn take_from(&mut self, window: &Window) -> Change {
        let mut take = |rows: std::ops::Range<usize>| {
            let mut changed = [0; 2];
            for r in rows {
                let new = [window.0[r][0] & OWN, window.0[r][1] & OWN];
                changed = [changed[0] | (new[0] ^ self.0[r][0]), changed[1] | (new[1] ^ self.0[r][1])];
                self.0[r] = new;
            }
            changed
        };
        let (inner, edges) = (take(0..HALF - MARGIN), take(HALF - MARGIN..HALF));
        Change { anywhere: inner[0] | inner[1] | edges[0] | edges[1], edges }
    }

    pub fn flip(&mut self, x: usize, y: usize) -> Change {
        let ((r, half), bit) = (Self::fold(y), 1 << (MARGIN + x));
        self.0[r][half] ^= bit;
        let mut change = Change { anywhere: bit, edges: [0; 2] };
        if r >= HALF - MARGIN {
            change.edges[half] = bit;
        }
        change
    }

    /// Row `y` from the top; bit 0 is its leftmost cell.
    #[inline]
    pub fn row(&self, y: usize) -> u64 {
        let (r, half) = Self::fold(y);
        self.0[r][half] >> MARGIN
    }

    pub fn population(&self) -> u32 {
        self.0.as_flattened().iter().map(|row| row.count_ones()).sum()
    }

    #[inline]
    fn fold(y: usize) -> (usize, usize) {
        if y < HALF { (HALF - 1 - y, 0) } else { (y - HALF, 1) }
    }
}

impl Change {
    /// A bit for each column that has changed.
    pub fn columns(self) -> u64 {
        self.anywhere >> MARGIN
    }

    /// A bit for each of the nine tiles around, in reading order, whose window has changed.
    #[inline]
    pub fn seen_by(self) -> u64 {
        let in_a_row = |columns: u64| {
            u64::from(columns & WEST_EDGE != 0)
                | u64::from(columns != 0) << 1
                | u64::from(columns & EAST_EDGE != 0) << 2
        };
        in_a_row(self.edges[0]) | in_a_row(self.anywhere) << 3 | in_a_row(self.edges[1]) << 6
    }
}

impl BitOr for Change {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        let edges = [self.edges[0] | other.edges[0], self.edges[1] | other.edges[1]];
        Self { anywhere: self.anywhere | other.anywhere, edges }
    }
}
