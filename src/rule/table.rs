//! A rule's truth table.
//!
//! A neighbourhood is nine bits, in reading order from the highest:
//!
//! ```text
//! 256 128  64
//!  32  16   8
//!   4   2   1
//! ```

use crate::base::geometry::Transform;

/// The bit of the cell itself.
pub(super) const CENTRE: u16 = 16;
/// The eight neighbours.
pub(super) const MOORE: u16 = 511 - CENTRE;
/// All neighbours but north-east and south-west.
pub(super) const HEXAGONAL: u16 = MOORE - 64 - 4;
/// North, west, east and south.
pub(super) const VON_NEUMANN: u16 = 128 + 32 + 8 + 2;
/// North, west and south-east.
pub(super) const TRIPOD: u16 = 128 + 32 + 1;

/// The next state of a cell for each of the 512 neighbourhoods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub const LIFE: Self = {
        let mut words = [0; 8];
        let mut cells: u16 = 0;
        while cells < 512 {
            let neighbours = (cells & MOORE).count_ones();
            if neighbours == 3 || (neighbours == 2 && cells & CENTRE != 0) {
                words[cells as usize / 64] |= 1 << (cells % 64);
            }
            cells += 1;
        }
        Self(words)
    };

    pub fn from_fn(next: impl Fn(u16) -> bool) -> Self {
        let mut words = [0; 8];
        for cells in (0..512).filter(|&cells| next(cells)) {
            words[usize::from(cells / 64)] |= 1 << (cells % 64);
        }
        Self(words)
    }

    pub fn next(&self, cells: u16) -> bool {
        self.0[usize::from(cells / 64)] >> (cells % 64) & 1 == 1
    }

    /// Whether empty space comes alive and full space dies.
    pub(super) fn strobes(&self) -> bool {
        self.next(0) && !self.next(511)
    }

    /// The tables that step the cells *differing from the background*, from even and from odd
    /// generations. Under B0 the background is always live (with S8) or live in odd generations
    /// (without); either way the differences stay finite. This is how Golly stores them.
    pub(super) fn without_b0(self) -> [Self; 2] {
        match (self.next(0), self.next(511)) {
            (false, _) => [self; 2],
            (true, true) => [Self::from_fn(|cells| !self.next(511 - cells)); 2],
            (true, false) => [Self::from_fn(|cells| !self.next(cells)), Self::from_fn(|cells| self.next(511 - cells))],
        }
    }

    pub(crate) fn is_symmetric(&self, transform: Transform) -> bool {
        (0..512).all(|cells| self.next(cells) == self.next(transformed(cells, transform)))
    }
}

/// A neighbourhood, rotated or reflected about its centre.
pub(super) fn transformed(cells: u16, transform: Transform) -> u16 {
    let moved = |bit: i64| {
        let (x, y) = transform.apply((1 - bit % 3, 1 - bit / 3));
        1 << ((1 - y) * 3 + (1 - x))
    };
    (0..9).filter(|bit| cells >> bit & 1 == 1).map(moved).sum()
}
