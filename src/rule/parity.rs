//! Rules in which it matters whether a coordinate or a generation is odd.

use super::{Family, Grid, Rule};
use crate::base::cell::Cell;
use crate::base::geometry::Transform;
use num_bigint::BigInt;

/// Which cells a rule treats alike. Places count from (0, 0), or from a grid's top-left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parity {
    Any,
    /// Those whose x + y has one parity.
    Triangles,
    /// Those in one place of a 2x2 block.
    Blocks,
}

impl Parity {
    /// The least move that does to a pattern what this one does.
    #[inline]
    pub fn residue(self, Cell { x, y, .. }: Cell) -> Cell {
        match self {
            Self::Any => Cell::ZERO,
            Self::Triangles => Cell::new((x ^ y) & 1, 0),
            Self::Blocks => Cell::new(x & 1, y & 1),
        }
    }

    pub fn far_residue(self, x: &BigInt, y: &BigInt) -> Cell {
        self.residue(Cell::new(x.bit(0).into(), y.bit(0).into()))
    }

    /// Whether a pattern that is moved so has the same future, moved.
    #[inline]
    pub fn allows(self, shift: Cell) -> bool {
        self.residue(shift) == Cell::ZERO
    }

    /// The nearest place, up or left from a cell, that cells can be counted from.
    #[inline]
    pub fn anchor(self, cell: Cell) -> Cell {
        cell.place() - self.residue(cell)
    }

    pub fn far_anchor(self, x: &BigInt, y: &BigInt) -> (BigInt, BigInt) {
        let residue = self.far_residue(x, y);
        (x - residue.x, y - residue.y)
    }

    /// The move after a transform about (0, 0) that takes blocks to blocks, and triangles to their mirror images.
    pub fn shift_after(self, transform: Transform) -> Cell {
        let (x, y) = transform.apply((1, 1));
        match self {
            Self::Blocks => Cell::new((1 - x) / 2, (1 - y) / 2),
            Self::Triangles if !transform.moves().0 => Cell::new(0, (1 - y) / 2),
            _ => Cell::ZERO,
        }
    }
}

impl Rule {
    pub(crate) fn parity(&self) -> Parity {
        match self.family() {
            Family::Larger(larger) if larger.flips => Parity::Triangles,
            Family::Decided(tree) if tree.depends_on_place() => Parity::Blocks,
            _ => Parity::Any,
        }
    }

    /// The cell that parity is counted from.
    pub(crate) fn first_cell(&self) -> Cell {
        self.grid().map_or(Cell::ZERO, |grid| Cell::new(grid.left(), grid.top()))
    }

    /// Whether its grid, if it has one, has the parities of the plane, also across its edges.
    pub(crate) fn has_parities_of_plane(&self) -> bool {
        let parity = self.parity();
        let mut moves = self.grid().and_then(Grid::lattice).into_iter().flatten().map(Cell::from);
        parity.allows(self.first_cell()) && moves.all(|shift| parity.allows(shift))
    }

    /// Where the corner of an RLE goes that would lie here. Other programs count parity from that corner, except in
    /// the notations of Golly.
    pub(crate) fn corner_of_rle(&self, x: &BigInt, y: &BigInt) -> (BigInt, BigInt) {
        let counts_from_corner = self.parity() != Parity::Any && !self.0.name.starts_with('R');
        let (parity, first) = (if counts_from_corner { Parity::Blocks } else { Parity::Any }, self.first_cell());
        let residue = parity.far_residue(&(x - first.x), &(y - first.y));
        (x - residue.x, y - residue.y)
    }

    /// Whether odd and even generations step differently.
    pub(crate) fn alternates(&self) -> bool {
        match self.family() {
            Family::Binary([even, odd]) | Family::Generations([even, odd]) => even != odd,
            Family::Marked(under) | Family::Investigator(under) => under.tables[0] != under.tables[1],
            Family::Decided(tree) => tree.roots[0] != tree.roots[1],
            Family::Larger(larger) => larger.conditions[0] != larger.conditions[1],
        }
    }

    /// Whether the rule has B0 without S8. Even so its two tables may be equal.
    pub(crate) fn strobes(&self) -> bool {
        self.0.strobes
    }

    /// Whether cells that are the same again have the same future only after an even number of generations.
    pub(crate) fn has_even_periods(&self) -> bool {
        self.strobes() || self.alternates()
    }

    /// Every period is a multiple of this.
    pub(crate) fn period_unit(&self) -> u64 {
        if self.has_even_periods() { 2 } else { 1 }
    }

    /// Whether cells may be said to return after half of an even period, if in each phase they then have this `shift`.
    pub(crate) fn may_halve_period(&self, shift: Cell) -> bool {
        self.alternates() && !self.strobes() && (self.parity() == Parity::Blocks || self.parity().allows(shift))
    }

    /// A move that gives cells, in a generation of the other parity, the future that they had. Blocks have one.
    pub(crate) fn shift_for_a_generation(&self) -> Option<Cell> {
        match self.family() {
            _ if !self.has_even_periods() => Some(Cell::ZERO),
            Family::Decided(tree) if !self.strobes() && tree.roots[0].iter().eq(tree.roots[1].iter().rev()) => {
                Some(Cell::new(1, 1))
            }
            _ => None,
        }
    }

    /// Whether cells keep their future if they are moved so, and put an odd number of generations `later` or not.
    pub(crate) fn keeps_future(&self, shift: Cell, later: bool) -> bool {
        let needed = if later { self.shift_for_a_generation() } else { Some(Cell::ZERO) };
        needed.is_some_and(|needed| self.parity().allows(shift - needed))
    }
}
