//! Guesses from a soup's population when it is worth trying to prove that it has settled.

/// The longest period noticed, in samples.
const PERIODS: usize = 64;
/// Chaos seldom repeats so many samples in a row. A failed proof costs as much as several soups.
const CONVINCING: u32 = 4;

pub(super) struct PeriodGuesser {
    /// The latest first.
    samples: [u32; PERIODS],
    /// For each period, how many samples in a row have kept to it.
    streaks: [u32; PERIODS],
    /// The longest streak that has been reported, while some streak lasts.
    reported: u32,
}

impl PeriodGuesser {
    pub fn new() -> Self {
        Self { samples: [u32::MAX; PERIODS], streaks: [0; PERIODS], reported: 0 }
    }

    /// Takes a sample. Gives the number that have been periodic, whenever that has doubled.
    pub fn add_sample(&mut self, population: u32) -> Option<u32> {
        let mut longest = 0;
        for (streak, &earlier) in self.streaks.iter_mut().zip(&self.samples) {
            *streak = if earlier == population { *streak + 1 } else { 0 };
            longest = longest.max(*streak);
        }
        self.samples.copy_within(..PERIODS - 1, 1);
        self.samples[0] = population;
        if longest < self.reported {
            self.reported = 0;
        }
        let is_news = longest >= CONVINCING.max(2 * self.reported);
        is_news.then(|| {
            self.reported = longest;
            longest
        })
    }
}
