//! What the bits of a leaf stand for.

use crate::base::error::Halt;
use crate::engine::kernel::{Lattice, Leaf};
use std::sync::Weak;

#[derive(Clone)]
pub(crate) enum Scale {
    /// A bit is a cell. Only a rule of two states, the same in every generation, can leave the plain lattice.
    Cells(Lattice),
    /// Each 8x8 bits hold the number of a large tile. A generation is then a whole period of the tiles.
    Tiles { rule: Weak<dyn TileRule>, full_step: u32 },
}

/// How numbered tiles evolve.
pub(crate) trait TileRule: Send + Sync {
    /// Finds the centre of each square of four leaves, so many periods on. False if it has to learn first.
    fn advance(&self, squares: &[[&Leaf; 4]], centres: &mut [Leaf], periods: u32) -> bool;

    /// Learns to advance the squares that it could not. It must have been shown every square of that moment
    /// whose result is not known. It halts as [`Halt::Spent`] if it never will.
    fn learn(&self, periods: u32) -> Result<(), Halt>;
}

impl Scale {
    pub const PLAIN: Self = Self::Cells(Lattice::Plain);

    /// The generations that four leaves of two states can be stepped by.
    #[inline]
    pub fn full_step(&self) -> u32 {
        match *self {
            Self::Cells(lattice) => lattice.unit(),
            Self::Tiles { full_step, .. } => full_step,
        }
    }

    #[inline]
    pub fn lattice(&self) -> Lattice {
        if let Self::Cells(lattice) = *self { lattice } else { Lattice::Plain }
    }
}

impl PartialEq for Scale {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Cells(lattice), Self::Cells(other)) => lattice == other,
            (Self::Tiles { rule, .. }, Self::Tiles { rule: other, .. }) => rule.ptr_eq(other),
            _ => false,
        }
    }
}
