//! Which way a soup is going that has not settled. It spares the engine questions that are costly and
//! all but hopeless.

use crate::objects::ash::Cell;
use crate::objects::trend::Trend;

/// A smaller population may triple in an epoch just because a puffer has started late.
const LARGE_POPULATION: u32 = 20_000;
/// A soup may be exploding once it has this many cells.
pub(super) const EXPLODED_CELLS: usize = 50_000;
/// It is, if it has also spread over a third of a box at least this wide and tall. Guns and puffers
/// draw lines, which cover less.
const EXPLODED_SIDE: i64 = 576;

/// The tiles of the soup have `covered` so many cells of a box of this `size`.
pub(super) fn has_exploded(population: usize, size: Cell, covered: i64) -> bool {
    population >= EXPLODED_CELLS && size.x.min(size.y) >= EXPLODED_SIDE && 3 * covered >= size.x.saturating_mul(size.y)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Course {
    /// It has not been run.
    Unknown,
    /// It may yet settle.
    Open,
    /// It spreads, and its population rises, as with a gun or a puffer.
    Rising,
    /// It explodes, or spreads while its population collapses now and then, as with a replicator.
    Wild,
}

/// A soup's history by *epochs*, each of which lasts from one power of two to the next.
#[derive(Default)]
pub(super) struct Epochs {
    /// The peak population of each whole epoch, and the girth at its end.
    trend: Trend,
    /// The peak of the present epoch, and the most that the population has since been below it.
    peak: usize,
    fall: usize,
    /// Whether the population of the last whole epoch fell by more than a third.
    has_collapsed: bool,
}

impl Epochs {
    /// Takes a sample. There must be one at each power of two.
    pub fn add_sample(&mut self, time: u64, population: usize, girth: i64) {
        self.peak = self.peak.max(population);
        self.fall = self.fall.max(self.peak - population);
        if time.is_power_of_two() {
            self.trend.add(self.peak.into(), girth.unsigned_abs().into());
            self.has_collapsed = 3 * self.fall > self.peak;
            (self.peak, self.fall) = (0, 0);
        }
    }

    pub fn course(&self) -> Course {
        let Trend { population, girth } = &self.trend;
        if !girth.has_grown_to(150, 1) || !population.has_grown_to(125, 1) {
            return Course::Open;
        }
        let outgrows_any_line = *population.now() >= LARGE_POPULATION.into() && population.has_grown_to(300, 1);
        if self.has_collapsed || outgrows_any_line { Course::Wild } else { Course::Rising }
    }
}
