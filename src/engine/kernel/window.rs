//! The 64x64 bitmap that the kernel steps.

use super::{Lattice, Leaf};
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// 64 rows of 64 cells, folded along the middle: entry `r` holds the two rows that lie `r`
/// away from it, upper one first.
///
/// Each generation spoils one more ring of cells at the border. Folded, the rows still worth
/// computing are always a prefix, which saves a quarter of the work over 16 generations, and
/// vertical neighbours are whole vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Window(pub [[u64; 2]; 32]);

impl Window {
    pub const EMPTY: Self = Self([[0; 2]; 32]);

    #[inline]
    pub fn from_leaves(quadrants: [&Leaf; 4]) -> Self {
        let mut window = Self::EMPTY;
        window.set_leaves(quadrants, Lattice::Plain);
        window
    }

    /// The four leaves meet in the middle. Those of a scaled lattice leave a border with no meaning.
    #[inline(always)]
    pub fn set_leaves(&mut self, [nw, ne, sw, se]: [&Leaf; 4], lattice: Lattice) {
        let side = lattice.side();
        let join = |west: u32, east: u32| u64::from(west << (32 - side)) | u64::from(east) << 32;
        for r in 0..side {
            self.0[r] = [join(nw.0[side - 1 - r], ne.0[side - 1 - r]), join(sw.0[r], se.0[r])];
        }
    }

    #[inline(always)]
    pub fn centre(&self, lattice: Lattice) -> Leaf {
        let (mut leaf, unit) = (Leaf::EMPTY, lattice.unit() as usize);
        let middle = |row: u64| (row >> (32 - unit)) as u32 & lattice.columns();
        for r in 0..unit {
            leaf.0[unit - 1 - r] = middle(self.0[r][0]);
            leaf.0[unit + r] = middle(self.0[r][1]);
        }
        leaf
    }

    /// Row `y` from the top; bit 0 is its leftmost cell.
    #[inline]
    pub fn row(&self, y: usize) -> u64 {
        if y < 32 { self.0[31 - y][0] } else { self.0[y - 32][1] }
    }

    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut u64 {
        if y < 32 { &mut self.0[31 - y][0] } else { &mut self.0[y - 32][1] }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |all, word| all | word) == 0
    }

    /// The cells that have a live one among these `neighbours`, which are bits of a rule's table.
    #[inline]
    pub fn surroundings(&self, neighbours: u16) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let seen = |row: u64, which: u16| {
            let all_if = |bit: u16| 0u64.wrapping_sub((which >> bit & 1).into());
            (row << 1 & all_if(2)) | (row & all_if(1)) | (row >> 1 & all_if(0))
        };
        let mut near = Self::EMPTY;
        for y in 1..63 {
            let (above, beside, below) = (self.row(y - 1), self.row(y), self.row(y + 1));
            *near.row_mut(y) =
                seen(above, neighbours >> 6) | seen(beside, neighbours >> 3 & 0b101) | seen(below, neighbours);
        }
        near
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        self.words_mut().iter_mut().zip(other.words()).for_each(|(word, &other)| *word = combine(*word, other));
        self
    }

    /// All rows, in an order that is the same for every window.
    #[inline]
    pub fn words(&self) -> &[u64] {
        self.0.as_flattened()
    }

    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.0.as_flattened_mut()
    }
}

impl BitAnd for Window {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Window {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitXor for Window {
    type Output = Self;
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }
}

impl Not for Window {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |a, _| !a)
    }
}
