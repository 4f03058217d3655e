//! Choosing an object's apgcode among those of its phases and orientations.

use super::cells::{Area, Cell};
use crate::format::apgcode::wechsler;
use crate::rule::Symmetry;

/// The shortest of the codes of the phases shown to it, and then the lowest.
pub(crate) struct LeastCode<'a> {
    symmetries: &'a [Symmetry],
    least: Option<String>,
    population: usize,
}

impl<'a> LeastCode<'a> {
    pub fn new(symmetries: &'a [Symmetry]) -> Self {
        Self { symmetries, least: None, population: 0 }
    }

    pub fn consider(&mut self, phase: &[Cell]) {
        self.population = phase.len();
        for symmetry in self.symmetries {
            let turned: Vec<Cell> = phase.iter().map(|cell| symmetry.apply(cell.pair()).into()).collect();
            let corner = Area::of(&turned).low;
            let code = wechsler(turned.into_iter().map(|cell| (cell - corner).pair()));
            if self.least.as_ref().is_none_or(|least| (code.len(), &code) < (least.len(), least)) {
                self.least = Some(code);
            }
        }
    }

    pub fn finish(self, period: u64, moves: bool) -> String {
        // Empty space has one code, even where it strobes.
        let period = if self.population == 0 { 1 } else { period };
        format!("x{}_{}", kind(period, moves, self.population), self.least.unwrap_or_default())
    }
}

/// Catagolue's code for an object that is too large to spell out.
pub(crate) fn oversized_code(period: u64, moves: bool, population: impl std::fmt::Display) -> String {
    format!("ov_{}", kind(period, moves, population))
}

fn kind(period: u64, moves: bool, population: impl std::fmt::Display) -> String {
    match (moves, period) {
        (true, _) => format!("q{period}"),
        (false, 1) => format!("s{population}"),
        (false, _) => format!("p{period}"),
    }
}
