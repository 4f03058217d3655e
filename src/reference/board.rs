//! The board stepper: a finite matrix with dead borders, updated in place.

use super::set::{AROUND, CellSet};
use crate::rule::Rule;

/// A finite board. Everything beyond its edges is dead, whatever grid a rule names.
///
/// ```
/// use hashlife::{Rule, reference::Board};
///
/// let mut board = Board::new(vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]]).unwrap();
/// board.step(&Rule::default(), 0);
/// assert_eq!(board.rows(), [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    rows: Vec<Vec<u8>>,
}

impl Board {
    /// A board from its rows, top first; `None` if they are ragged or hold more than 0 and 1.
    pub fn new(rows: Vec<Vec<u8>>) -> Option<Self> {
        let valid = |row: &Vec<u8>| row.len() == rows[0].len() && row.iter().all(|&cell| cell <= 1);
        rows.iter().all(valid).then_some(Self { rows })
    }

    /// The rows, top first.
    pub fn rows(&self) -> &[Vec<u8>] {
        &self.rows
    }

    /// Steps from `generation` to the next, with O(1) extra memory: while the board is swept,
    /// a cell's low bit is its state now and the next bit its next state.
    ///
    /// A rule of more states or a wider neighbourhood goes [through the set](Self::step_through_set),
    /// which keeps state 1 alone.
    pub fn step(&mut self, rule: &Rule, generation: u64) {
        if !rule.is_binary() {
            return self.step_through_set(rule, generation);
        }
        let table = &rule.tables()[(generation % 2) as usize];
        for y in 0..self.rows.len() {
            for x in 0..self.rows[y].len() {
                let now = AROUND.map(|(dx, dy)| self.cell(x as i64 + dx, y as i64 + dy).map_or(0, |cell| *cell & 1));
                let neighbourhood = now.iter().fold(0, |bits, &cell| bits << 1 | u16::from(cell));
                self.rows[y][x] |= u8::from(table.next(neighbourhood)) << 1;
            }
        }
        self.rows.iter_mut().flatten().for_each(|cell| *cell >>= 1);
    }

    /// The same step, taken by the set stepper on the unbounded plane and clipped to the board.
    pub fn step_through_set(&mut self, rule: &Rule, generation: u64) {
        let mut live = Vec::new();
        for (y, row) in (0..).zip(&mut self.rows) {
            live.extend((0..).zip(row.iter()).filter(|(_, cell)| **cell == 1).map(|(x, _)| (x, y)));
            row.fill(0);
        }
        let mut set: CellSet = live.into_iter().collect();
        set.step(&rule.with_grid(None), generation);
        for (x, y) in set.cells() {
            if let Some(cell) = self.cell(x, y) {
                *cell = 1;
            }
        }
    }

    fn cell(&mut self, x: i64, y: i64) -> Option<&mut u8> {
        self.rows.get_mut(usize::try_from(y).ok()?)?.get_mut(usize::try_from(x).ok()?)
    }
}
