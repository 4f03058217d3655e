//! The sweep for any rule. A *site* is a place with some cells within reach, and those are its *parents*.

use super::cells::Cell;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub place: Cell,
    /// The indices of its parents, a row at a time.
    rows: &'a [Range<usize>],
}

impl<'a> Site<'a> {
    #[inline]
    pub fn parents(self) -> impl Iterator<Item = usize> + Clone + 'a {
        self.rows.iter().cloned().flatten()
    }

    /// The items of its parents, a row at a time, in a list that has one for each cell.
    #[inline]
    pub fn rows_of<T>(self, items: &'a [T]) -> impl Iterator<Item = &'a [T]> {
        self.rows.iter().map(|row| &items[row.clone()])
    }
}

/// Visits the sites of some cells, in reading order.
#[inline]
pub(crate) fn for_each_site(cells: &[Cell], reach: i64, mut visit: impl FnMut(Site)) {
    let (mut near, mut spans): (Vec<Range<usize>>, _) = (Vec::new(), Vec::new());
    let (mut unread, mut y) = (0, 0);
    loop {
        near.retain(|row| cells[row.start].y >= y - reach);
        if near.is_empty() {
            let Some(next) = cells.get(unread) else { return };
            y = next.y - reach;
        }
        let arriving = cells[unread..].iter().take_while(|cell| cell.y == y + reach).count();
        near.extend((arriving > 0).then_some(unread..unread + arriving));
        unread += arriving;
        spans.clear();
        spans.extend(near.iter().map(|row| row.start..row.start));
        sweep_row(cells, (y, reach), &near, &mut spans, &mut visit);
        y += 1;
    }
}

/// Slides a window along a row, leaping over empty stretches. It has a span of each row that is `near`.
#[inline]
fn sweep_row(
    cells: &[Cell],
    (y, reach): (i64, i64),
    near: &[Range<usize>],
    spans: &mut [Range<usize>],
    visit: &mut impl FnMut(Site),
) {
    let mut x = i64::MIN / 2;
    loop {
        let (mut has_parents, mut next) = (false, i64::MAX);
        for (span, row) in spans.iter_mut().zip(near) {
            while span.end < row.end && cells[span.end].x <= x + reach {
                span.end += 1;
            }
            while span.start < span.end && cells[span.start].x < x - reach {
                span.start += 1;
            }
            has_parents |= span.start < span.end;
            next = next.min(if span.end < row.end { cells[span.end].x } else { i64::MAX });
        }
        if has_parents {
            visit(Site { place: Cell::new(x, y), rows: spans });
            x += 1;
        } else if next < i64::MAX {
            x = next - reach;
        } else {
            return;
        }
    }
}
