//! Steps squares by a rule of Larger than Life, with running sums.
//!
//! A summed-area table gives the total of any rectangle from its four corners. Any weighted
//! neighbourhood is a sum of rectangles, whose corners mostly cancel: a square leaves four, and a
//! disc a few for each row. The count of a row of cells is then a few rows of the table, added up.

use super::{Leaf, Patch};
use crate::rule::{Conditions, Larger};
use std::ops::{Range, RangeInclusive};

/// A corner's column and row from the top-left of the neighbourhood, and its factor.
type Corner = (usize, usize, i32);

pub(crate) struct SummedAreaStepper {
    reach: usize,
    /// For all cells, or if the neighbourhood flips, for those of even and of odd coordinates.
    corners: Vec<Vec<Corner>>,
    /// One for all cells, or in a cyclic rule, one for those of each state.
    scales: Vec<Scales>,
    conditions: [Conditions; 2],
    /// No cell is born unless the states around it weigh this much, whatever their places.
    least_for_birth: i32,
    /// The number of states, modulo 256.
    states: u8,
    /// Whether state 2 marks where a cell has died, and is otherwise as 0.
    traces: bool,
}

/// The count in empty space, and what each state weighs beyond state 0.
struct Scales {
    background: i32,
    state_weights: [i32; 256],
}

/// Where the summed-area table of a sheet lies.
struct Table {
    first_column: usize,
    /// The rows summed. The table's own are all alike above those, and below them.
    rows: Range<usize>,
    /// The length of each of its own.
    pitch: usize,
}

impl Table {
    #[inline(always)]
    fn above<'a>(&self, y: usize, sums: &'a [i32]) -> &'a [i32] {
        &sums[(y.clamp(self.rows.start, self.rows.end) - self.rows.start) * self.pitch..][..self.pitch]
    }
}

/// A square of cells, a byte each.
pub(crate) struct Sheet {
    side: usize,
    cells: Vec<u8>,
    /// The columns and rows outside which all cells are 0, or have no meaning.
    columns: Range<usize>,
    rows: Range<usize>,
    /// The rows that have ever had cells.
    touched: Range<usize>,
    /// Cells this near to the border have no meaning.
    spoilt: usize,
    sums: Vec<i32>,
}

impl Sheet {
    pub fn new(side: usize) -> Self {
        Self {
            side,
            cells: vec![0; side * side],
            columns: 0..0,
            rows: 0..0,
            touched: 0..0,
            spoilt: 0,
            sums: Vec::with_capacity((side + 1).pow(2)),
        }
    }

    /// The most memory that a sheet takes, with its table of sums.
    pub fn bytes(side: usize) -> usize {
        (side + 1).pow(2) * (2 + size_of::<i32>())
    }

    pub fn clear(&mut self) {
        self.cells[self.touched.start * self.side..self.touched.end * self.side].fill(0);
        self.touched = 0..0;
        (self.columns, self.rows, self.spoilt) = (0..0, 0..0, 0);
    }

    /// Writes a patch, whose `occupied` cells are not none, with its corner at (`x`, `y`).
    pub fn write(&mut self, x: usize, y: usize, patch: &Patch, occupied: &Leaf) {
        for (row, states) in self.cells[y * self.side + x..].chunks_mut(self.side).zip(patch) {
            row[..32].copy_from_slice(states);
        }
        let widen = |range: &mut Range<usize>, start: usize, lines: u32| {
            let own = start + lines.trailing_zeros() as usize..start + lines.ilog2() as usize + 1;
            *range = if range.start == range.end { own } else { range.start.min(own.start)..range.end.max(own.end) };
        };
        widen(&mut self.columns, x, occupied.columns());
        widen(&mut self.rows, y, occupied.rows());
        self.touched = self.rows.clone();
    }

    /// False only if the square from a corner is empty.
    pub fn has_cells_in(&self, (x, y): (usize, usize), side: usize) -> bool {
        let meets = |lines: &Range<usize>, start: usize| lines.start < start + side && start < lines.end;
        meets(&self.columns, x) && meets(&self.rows, y)
    }

    pub fn read(&self, x: usize, y: usize) -> Patch {
        std::array::from_fn(|row| *self.cells[(y + row) * self.side + x..].first_chunk().expect("it is on the sheet"))
    }

    /// From now on, these lines hold all its cells.
    fn occupy(&mut self, columns: Range<usize>, rows: Range<usize>) {
        self.touched = self.touched.start.min(rows.start)..self.touched.end.max(rows.end);
        (self.columns, self.rows) = (columns, rows);
    }

    /// The lines that a generation can change, given those that are occupied.
    fn spread(&self, lines: &Range<usize>, reach: usize) -> Range<usize> {
        lines.start.saturating_sub(reach).max(self.spoilt)..(lines.end + reach).min(self.side - self.spoilt)
    }
}

impl SummedAreaStepper {
    /// One more state than the rule has weights for is a trace.
    pub fn new(rule: &Larger, states: u32) -> Self {
        let scales = |own: u32| {
            let weight = |state: usize| {
                rule.state_weight(own as u8, if state < rule.state_weights.len() { state as u8 } else { 0 })
            };
            let state_weights = std::array::from_fn(|state| weight(state) - weight(0));
            Scales { background: weight(0) * rule.weights.iter().sum::<i32>(), state_weights }
        };
        Self {
            reach: rule.reach as usize,
            corners: orientations(rule).map(|upside_down| corners_of(rule, upside_down).collect()).collect(),
            scales: (0..if rule.is_cyclic { states } else { 1 }).map(scales).collect(),
            conditions: rule.conditions.clone(),
            least_for_birth: least_for_birth(rule),
            states: states as u8,
            traces: states as usize > rule.state_weights.len(),
        }
    }

    /// The most memory that one for this rule takes, allowing for the growth of its lists.
    pub fn bytes(rule: &Larger) -> usize {
        let corners: usize = orientations(rule).map(|upside_down| corners_of(rule, upside_down).count()).sum();
        2 * corners * size_of::<Corner>() + size_of_val(rule.weights.as_slice())
    }

    /// Steps a sheet, whose corner has an odd sum of coordinates as a tree's squares do, by one
    /// generation. It gives up, with false, once it is no longer `wanted`.
    #[inline(always)]
    pub fn generation(&self, sheet: &mut Sheet, odd: bool, wanted: impl Fn() -> bool) -> bool {
        sheet.spoilt += self.reach;
        let (columns, rows) = (sheet.spread(&sheet.columns, self.reach), sheet.spread(&sheet.rows, self.reach));
        if sheet.rows.is_empty() || columns.is_empty() || rows.is_empty() {
            return true;
        }
        if self.scales.len() > 1 {
            return self.cycle(sheet, (columns, rows), odd, wanted);
        }
        let table = self.sum(sheet, &self.scales[0], &columns, &rows);
        let totals = table.above(usize::MAX, &sheet.sums);
        let rows = self.narrowed(rows, &sheet.rows, |y| table.above(y, &sheet.sums)[table.pitch - 1]);
        let columns = self.narrowed(columns, &sheet.columns, |x| totals[x + self.reach - table.first_column]);
        if rows.is_empty() || columns.is_empty() {
            return true;
        }
        let mut counts = vec![0; self.corners.len() * columns.len()];
        let mut verdicts = vec![0; columns.len()];
        for y in rows.clone() {
            if !wanted() {
                return false;
            }
            counts.fill(self.scales[0].background);
            let counts = self.count(&table, &sheet.sums, &columns, y, &mut counts);
            let cells = &mut sheet.cells[y * sheet.side..][columns.clone()];
            self.apply(&self.conditions[usize::from(odd)], counts, &mut verdicts, cells);
        }
        sheet.occupy(columns, rows);
        true
    }

    /// The same for a cyclic rule, in which each state has a count of its own.
    #[inline(always)]
    fn cycle(
        &self,
        sheet: &mut Sheet,
        (columns, rows): (Range<usize>, Range<usize>),
        odd: bool,
        wanted: impl Fn() -> bool,
    ) -> bool {
        let (mut counts, mut rises) = (vec![0; columns.len()], vec![0; columns.len() * rows.len()]);
        let least = *self.conditions[usize::from(odd)].birth[0].start();
        for (scales, own) in self.scales.iter().zip(0..=255) {
            let table = self.sum(sheet, scales, &columns, &rows);
            for (y, rises) in rows.clone().zip(rises.chunks_mut(columns.len())) {
                counts.fill(scales.background);
                let counts = self.count(&table, &sheet.sums, &columns, y, &mut counts);
                for ((rises, &count), &state) in
                    rises.iter_mut().zip(counts).zip(&sheet.cells[y * sheet.side..][columns.clone()])
                {
                    *rises |= u8::from((state == own) & (count >= least));
                }
            }
            if !wanted() {
                return false;
            }
        }
        for (y, rises) in rows.clone().zip(rises.chunks(columns.len())) {
            for (state, &rises) in sheet.cells[y * sheet.side..][columns.clone()].iter_mut().zip(rises) {
                *state = if state.wrapping_add(rises) == self.states { 0 } else { state.wrapping_add(rises) };
            }
        }
        sheet.occupy(columns, rows);
        true
    }

    /// The counts of a row. `counts` holds the background's, for each way up that the neighbourhood can be.
    #[inline(always)]
    fn count<'a>(
        &self,
        table: &Table,
        sums: &[i32],
        columns: &Range<usize>,
        y: usize,
        counts: &'a mut [i32],
    ) -> &'a [i32] {
        for (corners, counts) in self.corners.iter().zip(counts.chunks_mut(columns.len())) {
            for &(column, row, factor) in corners {
                let sums = table.above(y + row - self.reach, sums);
                add_multiple(counts, &sums[columns.start - table.first_column + column..], factor);
            }
        }
        let (counts, flipped) = counts.split_at_mut(columns.len());
        for x in ((columns.start + y) % 2..flipped.len()).step_by(2) {
            counts[x] = flipped[x];
        }
        counts
    }

    /// Leaves out the empty lines at either end that have too little within reach for a birth.
    /// `before` gives the total of the lines before one.
    #[inline(always)]
    fn narrowed(&self, lines: Range<usize>, occupied: &Range<usize>, before: impl Fn(usize) -> i32) -> Range<usize> {
        let may_change = |&line: &usize| {
            occupied.contains(&line)
                || before(line + self.reach + 1) - before(line - self.reach) >= self.least_for_birth
        };
        let first = lines.clone().find(may_change).unwrap_or(lines.end);
        first..(first..lines.end).rfind(may_change).map_or(first, |last| last + 1)
    }

    /// Makes the summed-area table of all that the cells in `columns` and `rows` can see.
    #[inline(always)]
    fn sum(&self, sheet: &mut Sheet, scales: &Scales, columns: &Range<usize>, rows: &Range<usize>) -> Table {
        let seen = |lines: &Range<usize>, occupied: &Range<usize>| {
            let start = (lines.start - self.reach).max(occupied.start);
            start..(lines.end + self.reach).min(occupied.end).max(start)
        };
        let (summed_columns, summed_rows) = (seen(columns, &sheet.columns), seen(rows, &sheet.rows));
        let (left, pitch) = (columns.start - self.reach, columns.len() + 2 * self.reach + 1);
        sheet.sums.resize(sheet.sums.len().max(pitch * (summed_rows.len() + 1)), 0);
        sheet.sums[..pitch].fill(0);
        for (number, y) in summed_rows.clone().enumerate() {
            let (above, own) = sheet.sums[number * pitch..][..2 * pitch].split_at_mut(pitch);
            let (before, rest) = own.split_at_mut(summed_columns.start - left + 1);
            let (along, beyond) = rest.split_at_mut(summed_columns.len());
            before.fill(0);
            let mut total = 0i32;
            for (sum, &state) in along.iter_mut().zip(&sheet.cells[y * sheet.side..][summed_columns.clone()]) {
                total = total.wrapping_add(scales.state_weights[usize::from(state)]);
                *sum = total;
            }
            beyond.fill(total);
            add_multiple(own, above, 1);
        }
        Table { first_column: columns.start, rows: summed_rows, pitch }
    }

    /// Gives a row of cells their next states.
    #[inline(always)]
    fn apply(&self, conditions: &Conditions, counts: &[i32], verdicts: &mut [u8], cells: &mut [u8]) {
        const BORN: u8 = 1;
        const SURVIVES: u8 = 2;
        verdicts.fill(0);
        for (intervals, verdict) in [(&conditions.birth, BORN), (&conditions.survival, SURVIVES)] {
            intervals.iter().for_each(|interval| note_within(interval, counts, verdict, verdicts));
        }
        // A trace is a dead cell that was once live.
        let trace = if self.traces { 2 } else { 0 };
        for (state, &verdict) in cells.iter_mut().zip(&*verdicts) {
            let is_dead = (*state == 0) | (*state == trace);
            let is_live = (is_dead & (verdict & BORN != 0)) | ((*state == 1) & (verdict & SURVIVES != 0));
            let older = if state.wrapping_add(1) == self.states { 0 } else { state.wrapping_add(1) };
            let otherwise = if is_dead { *state } else { older };
            *state = if is_live { 1 } else { otherwise };
        }
    }
}

/// For each way up that the neighbourhood can be, whether that is upside down.
fn orientations(rule: &Larger) -> impl Iterator<Item = bool> {
    std::iter::once(false).chain(rule.flips.then_some(true))
}

/// The corners that do not cancel.
fn corners_of(rule: &Larger, upside_down: bool) -> impl Iterator<Item = Corner> {
    let side = 2 * rule.reach as usize + 1;
    // With a border of zeros above and to the left, and another below and to the right.
    let weight = move |x: usize, y: usize| match (1..=side).contains(&x) && (1..=side).contains(&y) {
        true => rule.weights[if upside_down { side - y } else { y - 1 } * side + x - 1],
        false => 0,
    };
    let places = (0..=side).flat_map(move |y| (0..=side).map(move |x| (x, y)));
    let corners =
        places.map(move |(x, y)| (x, y, weight(x, y) - weight(x + 1, y) - weight(x, y + 1) + weight(x + 1, y + 1)));
    corners.filter(|&(.., factor)| factor != 0)
}

fn least_for_birth(rule: &Larger) -> i32 {
    if rule.state_weights[0] != 0 || rule.weights.iter().chain(&rule.state_weights).any(|&weight| weight < 0) {
        return i32::MIN;
    }
    let births = rule.conditions.iter().flat_map(|conditions| &conditions.birth);
    let heaviest = rule.weights.iter().copied().fold(1, i32::max);
    births.map(|interval| interval.start() / heaviest).min().unwrap_or(i32::MAX)
}

/// Sums may wrap round, as a count is a difference of them, and fits.
#[inline(always)]
fn add_multiple(totals: &mut [i32], terms: &[i32], factor: i32) {
    let pairs = totals.iter_mut().zip(terms);
    match factor {
        1 => pairs.for_each(|(total, &term)| *total = total.wrapping_add(term)),
        -1 => pairs.for_each(|(total, &term)| *total = total.wrapping_sub(term)),
        _ => pairs.for_each(|(total, &term)| *total = total.wrapping_add(term.wrapping_mul(factor))),
    }
}

#[inline(always)]
fn note_within(interval: &RangeInclusive<i32>, counts: &[i32], verdict: u8, verdicts: &mut [u8]) {
    let (least, most) = (*interval.start(), *interval.end());
    for (verdicts, &count) in verdicts.iter_mut().zip(counts) {
        *verdicts |= if (least <= count) & (count <= most) { verdict } else { 0 };
    }
}
