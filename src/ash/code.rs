//! Choosing an object's apgcode among those of its phases and orientations.
//!
//! As in Catagolue, a phase may give the code only if its box and its spelling are small enough.
//! An object with no such phase is *oversized*, and its code is just `ov_` and its kind.

use super::cells::{Area, Cell, oriented};
use crate::format::apgcode::wechsler;
use crate::rule::Symmetry;
use num_bigint::BigUint;
use num_traits::Zero;

/// The most cells in the box of a phase that gives a code, with a border of one cell.
const LARGEST_BOX: u64 = 40_000;
/// The most characters in a code, after its prefix.
const LONGEST_SPELLING: usize = 1280;

/// The shortest of the codes of the phases shown to it, and then the lowest.
pub(crate) struct LeastCode<'a> {
    symmetries: &'a [Symmetry],
    least: Option<String>,
}

impl<'a> LeastCode<'a> {
    /// The most cells of a phase that gives a code, as a character spells at most five.
    pub const MOST_CELLS: u64 = 5 * LONGEST_SPELLING as u64;

    pub fn new(symmetries: &'a [Symmetry]) -> Self {
        Self { symmetries, least: None }
    }

    /// Whether a phase whose box has this size may give a code.
    pub fn admits(width: u64, height: u64) -> bool {
        width.saturating_add(2).saturating_mul(height.saturating_add(2)) <= LARGEST_BOX
    }

    pub fn consider(&mut self, phase: &[Cell]) {
        let size = Area::of(phase).size();
        if phase.len() as u64 > Self::MOST_CELLS || !Self::admits(size.x.unsigned_abs(), size.y.unsigned_abs()) {
            return;
        }
        for &symmetry in self.symmetries {
            let code = wechsler(oriented(phase, symmetry).into_iter().map(Cell::pair));
            let is_least = self.least.as_ref().is_none_or(|least| (code.len(), &code) < (least.len(), least));
            if is_least && code.len() <= LONGEST_SPELLING {
                self.least = Some(code);
            }
        }
    }

    /// The code of an object that has `population` cells in some phase.
    pub fn finish(self, period: u64, moves: bool, population: &BigUint) -> String {
        let kind = match (moves, period) {
            (true, _) => format!("q{period}"),
            // Empty space has one code, even where it strobes.
            _ if period == 1 || population.is_zero() => format!("s{population}"),
            _ => format!("p{period}"),
        };
        self.least.map_or_else(|| format!("ov_{kind}"), |spelling| format!("x{kind}_{spelling}"))
    }
}
