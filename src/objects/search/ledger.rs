//! Hands soups out to threads, and adds their totals to a [`Haul`] in order, so that it holds an
//! unbroken run whenever the search ends.

use super::Haul;
use super::tally::Tally;
use crate::base::budget::Lease;
use crate::base::error::Error;
use std::ops::Range;

pub(super) struct Ledger<'a> {
    haul: &'a mut Haul,
    /// The soups not yet handed out, and how many go at a time.
    left: Range<u64>,
    batch: u64,
    /// The soups counted, and those that the haul is to have in the end.
    finished: u64,
    wanted: u64,
    /// Runs that wait for an earlier soup. Neighbours are joined, so there are no more than threads.
    waiting: Vec<(Range<u64>, Tally)>,
    room: Lease,
    failure: Option<Error>,
}

impl<'a> Ledger<'a> {
    pub fn new(haul: &'a mut Haul, all: Range<u64>, batch: u64, room: Lease) -> Self {
        let (finished, wanted) = (haul.soups(), haul.soups() + (all.end - all.start));
        room.monitor().report_soups(Some((finished, wanted)));
        Self { haul, left: all, batch, finished, wanted, waiting: Vec::new(), room, failure: None }
    }

    /// Soups for a thread to count, and the least lifespan that is worth finding exactly.
    pub fn hand_out(&mut self) -> Option<(Range<u64>, u64)> {
        let soups = self.left.start..self.left.start.saturating_add(self.batch).min(self.left.end);
        self.left.start = soups.end;
        (self.failure.is_none() && !soups.is_empty()).then(|| (soups, self.haul.tally.notable_lifespan()))
    }

    pub fn hand_out_no_more(&mut self) {
        self.left.end = self.left.start;
    }

    pub fn hand_in(&mut self, mut soups: Range<u64>, mut tally: Tally) {
        self.finished += soups.end - soups.start;
        self.room.monitor().report_soups(Some((self.finished, self.wanted)));
        if let Some(at) = self.waiting.iter().position(|(later, _)| later.start == soups.end) {
            let (later, more) = self.waiting.swap_remove(at);
            soups.end = later.end;
            tally.add(&more);
        }
        if soups.start == self.haul.span().end {
            self.haul.extend_to(soups.end, &tally);
        } else if let Some((earlier, total)) = self.waiting.iter_mut().find(|(earlier, _)| earlier.end == soups.start) {
            earlier.end = soups.end;
            total.add(&tally);
        } else {
            self.waiting.push((soups, tally));
        }
        if let Err(halt) = self.room.resize(self.haul.tally.bytes()) {
            self.fail(self.room.monitor().explain(halt));
        }
    }

    /// Ends the search, once the soups that are out have been handed in.
    pub fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    pub fn close(self) -> Result<(), Error> {
        self.room.monitor().report_soups(None);
        self.failure.map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Monitor;

    #[test]
    fn totals_wait_for_a_gap_to_be_filled() {
        let mut haul = Haul::new(Default::default(), Default::default(), "s", 0);
        let mut ledger = Ledger::new(&mut haul, 0..7, 1, Monitor::new(1 << 20).lease());
        for (soup, counted, waiting) in [(2, 0, 1), (4, 0, 2), (3, 0, 1), (0, 1, 1), (6, 1, 2), (1, 5, 1)] {
            ledger.hand_in(soup..soup + 1, Tally { undecided: vec![soup], ..Tally::default() });
            assert_eq!((ledger.haul.soups(), ledger.waiting.len()), (counted, waiting));
        }
        assert_eq!(haul.totals(false).undecided, ["s0", "s1", "s2", "s3", "s4"]);
    }
}
