//! Small objects as sorted lists of cells, and their cycles.

use crate::format::apgcode::wechsler;
use crate::geometry::Transform;
use crate::rule::{Rule, Table};

pub(super) type Cell = (i64, i64);

/// How a rule acts from some generation on.
#[derive(Clone, Copy)]
pub(super) struct Law {
    /// For the first step and for the second.
    tables: [Table; 2],
}

impl Law {
    pub fn new(rule: &Rule, odd: bool) -> Self {
        let [even_table, odd_table] = *rule.tables();
        Self { tables: if odd { [odd_table, even_table] } else { [even_table, odd_table] } }
    }

    /// Whether a cell with this neighbourhood in `phase` is live in the next.
    pub fn next(&self, phase: usize, neighbourhood: u16) -> bool {
        self.tables[phase % 2].next(neighbourhood)
    }

    /// The cells that follow `phase`, given its [`neighbourhoods`].
    pub fn step(&self, phase: usize, neighbourhoods: &[(Cell, u16)]) -> Vec<Cell> {
        neighbourhoods.iter().filter(|(_, bits)| self.next(phase, *bits)).map(|(cell, _)| *cell).collect()
    }

    /// How far `cells` are from `earlier`, if they are the same shape and, being `generations`
    /// later, have the same future.
    pub fn recurrence(&self, earlier: &[Cell], cells: &[Cell], generations: usize) -> Option<Cell> {
        let shift = |(a, b): (&Cell, &Cell)| (b.0 - a.0, b.1 - a.1);
        let first = earlier.iter().zip(cells).next().map_or((0, 0), shift);
        let in_step = generations.is_multiple_of(2) || self.tables[0] == self.tables[1];
        (in_step && earlier.len() == cells.len() && earlier.iter().zip(cells).all(|pair| shift(pair) == first))
            .then_some(first)
    }

    /// The cycle of sorted `cells`, if they return before `budget` cells have been stepped.
    pub fn orbit(&self, cells: Vec<Cell>, mut budget: usize) -> Option<Orbit> {
        let mut phases = vec![cells];
        loop {
            let last = phases.len() - 1;
            budget = budget.checked_sub(phases[last].len() + 1)?;
            let next = self.step(last, &neighbourhoods(&phases[last]));
            if let Some(shift) = self.recurrence(&phases[0], &next, phases.len()) {
                return Some(Orbit { phases, shift });
            }
            phases.push(next);
        }
    }
}

/// The nine cells that have `cell` in their neighbourhood, each with the bit that it is there.
pub(super) fn influence((x, y): Cell) -> impl Iterator<Item = (Cell, u16)> {
    (0..9).map(move |bit| ((x + bit % 3 - 1, y + bit / 3 - 1), 1 << bit))
}

/// Every cell with a live one in its neighbourhood, in order, with that neighbourhood.
pub(super) fn neighbourhoods(cells: &[Cell]) -> Vec<(Cell, u16)> {
    let mut all: Vec<(Cell, u16)> = cells.iter().flat_map(|&cell| influence(cell)).collect();
    all.sort_unstable();
    all.dedup_by(|next, kept| {
        kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    all
}

/// The top-left and the bottom-right corner of the box of some cells.
pub(super) fn corners(cells: impl Iterator<Item = Cell>) -> (Cell, Cell) {
    let nothing = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
    cells.fold(nothing, |(low, high), (x, y)| ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))))
}

/// Cells transformed, moved so that their box starts at (0, 0), and sorted.
pub(super) fn normalised(cells: &[Cell], transform: Transform) -> Vec<Cell> {
    let turned = cells.iter().map(|&cell| transform.apply(cell));
    let ((left, top), _) = corners(turned.clone());
    let mut cells: Vec<Cell> = turned.map(|(x, y)| (x - left, y - top)).collect();
    cells.sort_unstable();
    cells
}

/// A still life, an oscillator or a spaceship: after its last phase comes the first, shifted.
pub(super) struct Orbit {
    pub phases: Vec<Vec<Cell>>,
    pub shift: Cell,
}

impl Orbit {
    /// The apgcode: the shortest of all phases and orientations, and then the lowest.
    pub fn apgcode(&self, symmetries: &[Transform]) -> String {
        let codes = self.phases.iter().map(|phase| least_code(phase, symmetries));
        with_prefix(least(codes), self.phases.len() as u64, self.shift != (0, 0), self.phases[0].len())
    }
}

pub(super) fn least_code(phase: &[Cell], symmetries: &[Transform]) -> String {
    least(symmetries.iter().map(|&transform| wechsler(&normalised(phase, transform))))
}

pub(super) fn least(codes: impl IntoIterator<Item = String>) -> String {
    codes.into_iter().min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

pub(super) fn with_prefix(code: String, period: u64, moves: bool, population: usize) -> String {
    match (moves, period) {
        (true, _) => format!("xq{period}_{code}"),
        (false, 1) => format!("xs{population}_{code}"),
        (false, _) => format!("xp{period}_{code}"),
    }
}

/// Disjoint sets of numbers.
#[derive(Clone)]
pub(super) struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// The number that stands for the set of `member`.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Moves the set of `other` into that of `member`.
    pub fn join(&mut self, member: usize, other: usize) {
        let (kept, moved) = (self.find(member), self.find(other));
        self.0[moved] = kept;
    }
}
