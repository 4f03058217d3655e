//! Choosing an object's apgcode among those of its phases and orientations.
//!
//! As in Catagolue, a phase may give the code only if its box and its spelling are small enough.
//! An object with no such phase is *oversized*, and its code is just `ov_` and its kind.

use super::cells::{Area, Cell};
use crate::format::apgcode::wechsler;
use crate::rule::Rule;
use num_bigint::BigUint;
use num_traits::Zero;
use std::ops::Range;

/// The most cells in the box of a phase that gives a code, with a border of one cell.
const LARGEST_BOX: u64 = 40_000;
/// The most characters in a code, after its prefix.
const LONGEST_SPELLING: usize = 1280;

/// The shortest of the codes of the phases shown to it, and then the lowest.
pub(crate) struct LeastCode<'a> {
    rule: &'a Rule,
    least: Option<String>,
}

impl<'a> LeastCode<'a> {
    /// The most cells of a phase that gives a code, as a character spells at most five.
    pub const MOST_CELLS: u64 = 5 * LONGEST_SPELLING as u64;

    pub fn new(rule: &'a Rule) -> Self {
        Self { rule, least: None }
    }

    /// Whether a phase whose box has this size may give a code.
    pub fn admits(width: u64, height: u64) -> bool {
        width.saturating_add(2).saturating_mul(height.saturating_add(2)) <= LARGEST_BOX
    }

    /// A code gives the cells of an even generation, so an `odd` one counts only if it can stand for one.
    pub fn consider(&mut self, phase: &[Cell], odd: bool) {
        let size = Area::of(phase).size();
        let Some(shift) = (if odd { self.rule.shift_for_a_generation() } else { Some(Cell::ZERO) }) else { return };
        if phase.len() as u64 > Self::MOST_CELLS || !Self::admits(size.x.unsigned_abs(), size.y.unsigned_abs()) {
            return;
        }
        let phase: Vec<Cell> = phase.iter().map(|&cell| cell + shift).collect();
        for symmetry in self.rule.symmetries_of_codes() {
            let turned = symmetry.oriented(&phase);
            if self.least_length(&turned) > self.least.as_ref().map_or(LONGEST_SPELLING, String::len) {
                continue;
            }
            let code = self.spelling(&turned);
            let is_least = self.least.as_ref().is_none_or(|least| (code.len(), &code) < (least.len(), least));
            if is_least && code.len() <= LONGEST_SPELLING {
                self.least = Some(code);
            }
        }
    }

    /// The cells of each bit layer in turn, up to the last that has any.
    fn layers(&self, cells: &[Cell]) -> impl Iterator<Item = impl Iterator<Item = Cell> + Clone> {
        let layers = |cell: &Cell| self.rule.layers_of(cell.state);
        let layer = move |bit| cells.iter().copied().filter(move |cell| layers(cell) >> bit & 1 == 1);
        (0..=cells.iter().map(layers).fold(1, u32::max).ilog2()).map(layer)
    }

    fn spelling(&self, cells: &[Cell]) -> String {
        Vec::from_iter(self.layers(cells).map(|layer| wechsler(layer.map(Cell::pair)))).join("_")
    }

    fn least_length(&self, cells: &[Cell]) -> usize {
        self.layers(cells).map(|layer| least_length(layer) + 1).sum::<usize>() - 1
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

/// No spelling of these cells, which are counted from (0, 0), is shorter than this. It needs no sorting,
/// and rules out nearly every phase of a long period.
fn least_length(cells: impl Iterator<Item = Cell> + Clone) -> usize {
    let size =
        cells.clone().fold(Cell::new(1, 1), |size, cell| Cell::new(size.x.max(cell.x + 1), size.y.max(cell.y + 1)));
    let (width, strips) = (size.x as usize, (size.y as usize).div_ceil(5));
    // A shear can make a thin box vast.
    if width * strips > LARGEST_BOX as usize {
        return 0;
    }
    let mut is_occupied = vec![false; width * strips];
    let mut columns = Vec::with_capacity(width * strips);
    for cell in cells {
        let strip_start = cell.y as usize / 5 * width;
        let column = strip_start + cell.x as usize;
        if !std::mem::replace(&mut is_occupied[column], true) {
            columns.push(strip_start..column);
        }
    }
    // A column is one character. A gap before it is another, or at least two if it is four wide.
    let characters = |before: Range<usize>| match is_occupied[before] {
        [] | [.., true] => 1,
        [.., false, false, false, false] => 3,
        _ => 2,
    };
    columns.into_iter().map(characters).sum::<usize>() + strips - 1
}
