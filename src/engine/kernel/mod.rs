//! Bitmap leaves, and the kernel that steps them.
//!
//! The tree ends in squares of 32x32 cells. Four of them make a [`Window`], whose centre leaf
//! is known up to 16 generations ahead: that is the base case of the recursion.
//! Rules of more states or a longer reach have [`Layered`], [`TreeStepper`] and [`SummedAreaStepper`] for it.

mod binary;
mod circuit;
mod decision_tree;
mod gates;
mod lattice;
mod layered;
mod life;
mod marked;
mod motion;
mod patch;
mod pleated;
mod program;
mod room;
mod summed_area;
mod vector;
mod window;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use binary::Simd;
pub(crate) use binary::{Kernel, Task};
pub(crate) use decision_tree::TreeStepper;
pub(crate) use lattice::Lattice;
pub(crate) use layered::Layered;
pub(crate) use motion::Motion;
pub(crate) use patch::{Block, Patch, SLICES, depth_for, joined, sliced};
pub(crate) use summed_area::{Sheet, SummedAreaStepper};
pub(crate) use vector::{Portable, Vector};
pub(crate) use window::Window;

use crate::base::geometry::Transform;
use std::array::from_fn;
use std::ops::Range;

/// 32 rows from the top; in each, bit 0 is the leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Leaf(pub [u32; 32]);

impl Leaf {
    /// A leaf is 2^`LEVEL` cells wide.
    pub const LEVEL: u32 = 5;
    pub const EMPTY: Self = Self([0; 32]);

    pub fn rectangle(columns: Range<u32>, rows: Range<u32>) -> Self {
        let row = ((1u64 << columns.end) - (1u64 << columns.start)) as u32;
        Self(from_fn(|y| if rows.contains(&(y as u32)) { row } else { 0 }))
    }

    /// The leaf whose corner is (`x`, `y`) within a square of four, each at most 32.
    #[inline]
    pub fn straddling([nw, ne, sw, se]: [&Self; 4], x: u32, y: usize) -> Self {
        let join = |west: u32, east: u32| ((u64::from(west) | u64::from(east) << 32) >> x) as u32;
        let mut leaf = Self::EMPTY;
        let (top, bottom) = leaf.0.split_at_mut(32 - y);
        for (row, (west, east)) in top.iter_mut().zip(nw.0[y..].iter().zip(&ne.0[y..])) {
            *row = join(*west, *east);
        }
        for (row, (west, east)) in bottom.iter_mut().zip(sw.0.iter().zip(&se.0)) {
            *row = join(*west, *east);
        }
        leaf
    }

    #[inline]
    pub fn zip(&self, other: &Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        Self(from_fn(|y| combine(self.0[y], other.0[y])))
    }

    #[inline]
    pub fn population(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// A bit for each column that has a live cell.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.0.iter().fold(0, |all, row| all | row)
    }

    /// A bit for each row that has a live cell.
    pub fn rows(&self) -> u32 {
        self.0.iter().rev().fold(0, |all, &row| all << 1 | u32::from(row != 0))
    }

    /// The live cells as (x, y), in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.0).flat_map(|(y, row)| bits(row.into()).map(move |x| (x, y)))
    }

    /// The leaf rotated or reflected about its own centre.
    pub fn transformed(&self, transform: Transform) -> Self {
        let (swap, flip_x, flip_y) = transform.moves();
        let mut leaf = *self;
        if swap {
            leaf = Self::EMPTY;
            self.cells().for_each(|(x, y)| leaf.0[x as usize] |= 1 << y);
        }
        if flip_x {
            leaf.0 = leaf.0.map(u32::reverse_bits);
        }
        if flip_y {
            leaf.0.reverse();
        }
        leaf
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        position
    })
}

/// Starts fetching the cache line of `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch never faults and changes nothing; SSE is part of x86-64.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
