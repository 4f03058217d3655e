//! Patterns as lists of cells in reading order, and the sweep that visits their 3x3 neighbourhoods.

use super::sets::Sets;
pub(crate) use crate::base::cell::{Area, Cell};
use std::ops::Range;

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

    /// The indices of the live cells in the neighbourhood, in order.
    pub fn parents(self) -> impl Iterator<Item = usize> {
        (0..3).flat_map(move |row| {
            self.ends[row] - (self.bits >> (6 - 3 * row) & 0b111).count_ones() as usize..self.ends[row]
        })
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

/// The groups that cells form which are at most so far apart along both axes, in reading order.
pub(crate) fn linked(cells: &[Cell], distance: i64) -> Vec<Vec<Cell>> {
    let mut sets = Sets::new(cells.len());
    // For this row and each one above within that distance, the cells that are near enough to the present one.
    let mut spans = vec![0..0; distance as usize + 1];
    for (index, &cell) in cells.iter().enumerate() {
        for (up, span) in (0..).zip(&mut spans) {
            let (west, east) = ((cell.y - up, cell.x - distance), (cell.y - up, cell.x + distance));
            while (cells[span.start].y, cells[span.start].x) < west {
                span.start += 1;
            }
            while span.end < index && (cells[span.end].y, cells[span.end].x) <= east {
                span.end += 1;
            }
            // Each cell between these two is linked to one of them already.
            if span.start < span.end {
                sets.join(span.start, index);
                sets.join(span.end - 1, index);
            }
        }
    }
    sets.sort_out(cells.iter().copied())
}
