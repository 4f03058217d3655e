//! Judges from its population and its size which way a soup is going that has not settled.
//!
//! This proves nothing. It spares the engine questions that are costly and all but hopeless.

/// A smaller population may triple in an epoch just because a puffer has started late.
const LARGE: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Course {
    /// It may yet settle.
    Open,
    /// It spreads, and its population rises, as with a gun or a puffer.
    Rising,
    /// It explodes, or spreads while its population collapses now and then, as with a replicator.
    Wild,
}

/// The generations from one power of two to the next.
#[derive(Clone, Copy, Default)]
struct Epoch {
    peak: usize,
    /// The most that the population has been below its peak so far.
    fall: usize,
    /// The width and the height together at the end.
    girth: i64,
}

#[derive(Default)]
pub(super) struct Trend {
    /// The last two whole epochs, and the present one.
    epochs: [Epoch; 3],
}

impl Trend {
    /// Takes a sample. There must be one at each power of two.
    pub fn note(&mut self, time: u64, population: usize, girth: i64) {
        let [_, last, present] = &mut self.epochs;
        present.peak = present.peak.max(population);
        present.fall = present.fall.max(present.peak - population);
        present.girth = girth;
        if time.is_power_of_two() {
            self.epochs = [*last, *present, Epoch::default()];
        }
    }

    pub fn course(&self) -> Course {
        let [before, last, _] = self.epochs;
        let spreads = 2 * last.girth >= 3 * before.girth;
        let rises = 4 * last.peak >= 5 * before.peak;
        let collapses = 3 * last.fall > last.peak;
        let outgrows_any_line = last.peak >= LARGE && last.peak >= 3 * before.peak;
        match (spreads && rises, collapses || outgrows_any_line) {
            (false, _) => Course::Open,
            (true, false) => Course::Rising,
            (true, true) => Course::Wild,
        }
    }
}
