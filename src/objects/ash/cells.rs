//! Patterns as lists of cells in reading order, and the one sweep that visits their surroundings.

use super::sets::Sets;
pub(crate) use crate::base::cell::{Area, Cell};
use crate::rule::Symmetry;
use std::ops::Range;

/// Some cells, rotated or reflected, and counted from the corner of their new box. They are in no order.
pub(crate) fn oriented(cells: &[Cell], symmetry: Symmetry) -> Vec<Cell> {
    let mut turned: Vec<Cell> = cells.iter().map(|cell| symmetry.apply(cell.pair()).into()).collect();
    let corner = Area::of(&turned).low;
    turned.iter_mut().for_each(|cell| *cell = *cell - corner);
    turned
}

/// A cell with a live one in its neighbourhood.
#[derive(Clone, Copy)]
pub(crate) struct Around {
    pub cell: Cell,
    /// Its neighbourhood, as a rule's table takes it.
    pub bits: u16,
    /// For each of the three rows, the index just past its live cells in the neighbourhood.
    ends: [usize; 3],
}

impl Around {
    pub fn is_live(self) -> bool {
        self.bits & 0b000_010_000 != 0
    }

    /// For each row, the index of the last live cell that the sweep has reached, and whether that
    /// is in the east column, which is new to this neighbourhood.
    #[inline]
    pub fn newest(self) -> [(usize, bool); 3] {
        [0, 1, 2].map(|row| (self.ends[row].saturating_sub(1), self.bits >> (6 - 3 * row) & 1 == 1))
    }

    /// Whether only its east column has live cells.
    #[inline]
    pub fn is_fresh(self) -> bool {
        self.bits & 0b110_110_110 == 0
    }

    /// Calls `visit` with the index of each live cell in the neighbourhood, and its bit there.
    #[inline]
    pub fn for_each_parent(self, mut visit: impl FnMut(usize, u16)) {
        for (mut index, row) in self.ends.into_iter().zip([0b111_000_000, 0b000_111_000, 0b000_000_111]) {
            let mut rest = self.bits & row;
            while rest != 0 {
                index -= 1;
                visit(index, rest & rest.wrapping_neg());
                rest &= rest - 1;
            }
        }
    }
}

/// Visits, in reading order, every cell that has one of `cells` in its neighbourhood.
#[inline]
pub(crate) fn sweep(cells: &[Cell], mut visit: impl FnMut(Around)) {
    let mut rows: [Range<usize>; 3] = [0..0, 0..0, 0..0];
    let mut y = 0;
    loop {
        let [_, above, middle] = rows;
        let unread = &cells[middle.end..];
        y = match unread.first() {
            _ if !above.is_empty() || !middle.is_empty() => y + 1,
            Some(next) => next.y - 1,
            None => return,
        };
        let below = middle.end..middle.end + unread.iter().take_while(|cell| cell.y == y + 1).count();
        rows = [above, middle, below];
        sweep_row(cells, y, &rows, &mut visit);
    }
}

/// Slides a 3x3 window along a row, leaping over empty stretches.
#[inline]
fn sweep_row(cells: &[Cell], y: i64, rows: &[Range<usize>; 3], visit: &mut impl FnMut(Around)) {
    let mut ends = [rows[0].start, rows[1].start, rows[2].start];
    let (mut bits, mut east) = (0, 0);
    loop {
        let next_x = |row: usize| if ends[row] < rows[row].end { cells[ends[row]].x } else { i64::MAX };
        let next = [next_x(0), next_x(1), next_x(2)];
        bits = bits << 1 & 0b110_110_110;
        east = if bits == 0 { next[0].min(next[1]).min(next[2]) } else { east + 1 };
        if east == i64::MAX {
            return;
        }
        for row in 0..3 {
            let live = next[row] == east;
            bits |= u16::from(live) << (6 - 3 * row);
            ends[row] += usize::from(live);
        }
        visit(Around { cell: Cell::new(east - 1, y), bits, ends });
    }
}

/// The groups of cells that are linked by shared neighbours, in reading order.
pub(crate) fn clusters(cells: &[Cell]) -> Vec<Vec<Cell>> {
    linked(cells, 2)
}

/// The groups of cells that touch, in reading order.
pub(crate) fn islands(cells: &[Cell]) -> Vec<Vec<Cell>> {
    linked(cells, 1)
}

/// The groups that cells at most `reach` (1 or 2) apart along both axes form.
fn linked(cells: &[Cell], reach: i64) -> Vec<Vec<Cell>> {
    let mut sets = Sets::new(cells.len());
    // For this row and each one above within reach, the first cell that is not too far west.
    let mut firsts = [0; 3];
    for (index, &cell) in cells.iter().enumerate() {
        for (up, first) in (0..=reach).zip(&mut firsts) {
            let (west, east) = (cell - Cell::new(reach, up), cell - Cell::new(-reach, up));
            while cells[*first] < west {
                *first += 1;
            }
            for other in (*first..index).take_while(|&other| cells[other] <= east) {
                sets.join(other, index);
            }
        }
    }
    sets.sort_out(cells.iter().copied())
}
