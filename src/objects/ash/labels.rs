//! Whether all the live cells of a neighbourhood carry one label, at a cost of three cells for each
//! move of a [`sweep`](super::sweep).

use super::cells::Around;
use std::hint::select_unpredictable;

/// The lowest and the highest label among some cells.
#[derive(Clone, Copy)]
struct LabelRange(u32, u32);

impl Default for LabelRange {
    /// Among no cells.
    fn default() -> Self {
        Self(u32::MAX, 0)
    }
}

impl LabelRange {
    fn and(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

/// The labels in the two columns that the next neighbourhood shares with the last.
#[derive(Clone, Copy, Default)]
pub(super) struct LabelWindow {
    west: LabelRange,
    middle: LabelRange,
}

impl LabelWindow {
    /// Moves on to the sweep's next neighbourhood, and gives its label if it has just one.
    #[inline]
    pub fn slide_to(&mut self, around: Around, labels: &[u32]) -> Option<u32> {
        let [above, level, below] = around.newest().map(|(index, is_new)| {
            select_unpredictable(is_new, LabelRange(labels[index], labels[index]), LabelRange::default())
        });
        let east = above.and(level).and(below);
        let Self { west, middle } = select_unpredictable(around.is_fresh(), Self::default(), *self);
        *self = Self { west: middle, middle: east };
        let LabelRange(lowest, highest) = west.and(middle).and(east);
        (lowest == highest).then_some(lowest)
    }
}
