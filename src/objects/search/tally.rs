//! The totals of some soups. Totals add up in any order, to the same result.

use super::lifespan::End;
use crate::rule::Rule;
use hashbrown::HashMap;
use std::cmp::Reverse;

/// How many samples of each object, and how many of the longest-lived soups, are kept.
pub(super) const KEPT: usize = 10;

/// Soups are known by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub kinds: HashMap<String, Kind>,
    /// Catagolue's codes for whole soups, such as `methuselah_25k`.
    pub remarks: HashMap<String, Kind>,
    /// In order.
    pub undecided: Vec<u64>,
    /// Lifespans and soups, the longest first, and of equals the earliest.
    pub longest: Vec<(Reverse<u64>, u64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Kind {
    pub name: Option<&'static str>,
    pub count: u64,
    /// The first soups that hold it.
    pub samples: Vec<u64>,
}

impl Kind {
    fn add(&mut self, name: Option<&'static str>, count: u64, soups: &[u64]) {
        self.name = self.name.or(name);
        self.count += count;
        if self.samples.last() != soups.first() {
            keep_first(&mut self.samples, soups, KEPT);
        }
    }
}

impl Tally {
    /// Counts objects of a soup. Soups must come in order.
    pub fn count(&mut self, soup: u64, apgcode: &str, name: Option<&'static str>, count: u64) {
        self.kinds.entry_ref(apgcode).or_default().add(name, count, &[soup]);
    }

    pub fn note_end(&mut self, soup: u64, end: End, rule: &Rule) {
        keep_first(&mut self.longest, &[(Reverse(end.lifespan), soup)], KEPT);
        for remark in end.remarks().filter(|_| rule.is_life()) {
            self.remarks.entry(remark).or_default().add(None, 1, &[soup]);
        }
    }

    /// No shorter lifespan can be among the longest.
    pub fn notable_lifespan(&self) -> u64 {
        self.longest.get(KEPT - 1).map_or(0, |&(Reverse(lifespan), _)| lifespan)
    }

    /// Adds the totals of other soups.
    pub fn add(&mut self, other: &Self) {
        for (own, others) in [(&mut self.kinds, &other.kinds), (&mut self.remarks, &other.remarks)] {
            for (code, more) in others {
                own.entry_ref(code.as_str()).or_default().add(more.name, more.count, &more.samples);
            }
        }
        keep_first(&mut self.undecided, &other.undecided, usize::MAX);
        keep_first(&mut self.longest, &other.longest, KEPT);
    }

    /// The soups that it has the numbers of.
    pub fn mentioned(&self) -> impl Iterator<Item = u64> {
        let samples = self.kinds.values().flat_map(|kind| &kind.samples);
        samples.chain(&self.undecided).chain(self.longest.iter().map(|(_, soup)| soup)).copied()
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        const KIND: usize = 400;
        self.kinds.len() * KIND + self.undecided.capacity() * size_of::<u64>()
    }
}

/// Makes `kept` the first `most` items of two sorted lists.
fn keep_first<T: Copy + Ord>(kept: &mut Vec<T>, more: &[T], most: usize) {
    let stays_sorted = kept.last().zip(more.first()).is_none_or(|(last, next)| last <= next);
    kept.extend(more);
    if !stays_sorted {
        kept.sort();
    }
    kept.truncate(most);
}
