//! The totals of some soups. Totals add up in any order, to the same result.

use hashbrown::HashMap;
use std::cmp::Reverse;

/// How many samples of each object, and how many of the longest-lived soups, are kept.
const KEPT: usize = 10;

/// Soups are known by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub kinds: HashMap<String, Kind>,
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

impl Tally {
    /// Counts objects of a soup. Soups must come in order.
    pub fn count(&mut self, soup: u64, apgcode: &str, name: Option<&'static str>, count: u64) {
        let kind = self.kinds.entry_ref(apgcode).or_default();
        kind.name = kind.name.or(name);
        kind.count += count;
        if kind.samples.len() < KEPT && kind.samples.last() != Some(&soup) {
            kind.samples.push(soup);
        }
    }

    pub fn note_lifespan(&mut self, soup: u64, lifespan: u64) {
        keep_first(&mut self.longest, &[(Reverse(lifespan), soup)], KEPT);
    }

    /// No shorter lifespan can be among the longest.
    pub fn notable_lifespan(&self) -> u64 {
        self.longest.get(KEPT - 1).map_or(0, |&(Reverse(lifespan), _)| lifespan)
    }

    /// Adds the totals of other soups.
    pub fn add(&mut self, other: &Self) {
        for (apgcode, more) in &other.kinds {
            let kind = self.kinds.entry_ref(apgcode.as_str()).or_default();
            kind.name = kind.name.or(more.name);
            kind.count += more.count;
            keep_first(&mut kind.samples, &more.samples, KEPT);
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
