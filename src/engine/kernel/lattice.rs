//! The size of the squares that the recursion works in.
//!
//! Squares recur only when a pattern's periods and spacings divide their sides. Those are powers of
//! two, but most machines have a period of 30, 60 or 120. So a leaf may use only its first 2U rows
//! and columns, and the kernel then steps four of them by U generations. Above the leaves nothing
//! changes: the recursion never asks how large a square is.

use super::Leaf;
use std::array::from_fn;

/// The unit U: half the side of a leaf, and the generations of a full step at the lowest level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    Ten = 10,
    Twelve = 12,
    Fifteen = 15,
    /// The lattice of every tree outside a step.
    Plain = 16,
}

impl Lattice {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Fifteen, Self::Twelve, Self::Ten];

    #[inline(always)]
    pub fn unit(self) -> u32 {
        self as u32
    }

    /// The rows and columns of a leaf that are in use.
    #[inline(always)]
    pub fn side(self) -> usize {
        2 * self as usize
    }

    /// A bit for each of those columns.
    #[inline(always)]
    pub fn columns(self) -> u32 {
        u32::MAX >> (32 - self.side())
    }

    /// Runs `work`, which if it is inlined is compiled for each lattice with that as a constant.
    #[inline(always)]
    pub(super) fn as_constant<T>(self, work: impl FnOnce(Self) -> T) -> T {
        match self {
            Self::Ten => work(Self::Ten),
            Self::Twelve => work(Self::Twelve),
            Self::Fifteen => work(Self::Fifteen),
            Self::Plain => work(Self::Plain),
        }
    }

    /// The leaf at the centre of four.
    #[inline]
    pub fn centre(self, [nw, ne, sw, se]: [&Leaf; 4]) -> Leaf {
        self.as_constant(
            #[inline(always)]
            |lattice| {
                let unit = lattice.unit() as usize;
                let join = |west: u32, east: u32| (west >> unit | east << unit) & lattice.columns();
                Leaf(from_fn(|y| match y / unit {
                    0 => join(nw.0[unit + y], ne.0[unit + y]),
                    1 => join(sw.0[y - unit], se.0[y - unit]),
                    _ => 0,
                }))
            },
        )
    }
}
