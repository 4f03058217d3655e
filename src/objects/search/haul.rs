//! What a search has found.

use super::SoupSymmetry;
use super::tally::{Kind, Tally};
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::rule::Rule;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// The totals of numbered soups of one rule, symmetry and seed. Soup 7 of the seed `demo` is the
/// [`hashsoup`](crate::Space::hashsoup) of `demo7`. [`Space::search`](crate::Space::search) fills it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Haul {
    rule: Rule,
    symmetry: SoupSymmetry,
    seed: String,
    /// The soups counted, in order and with gaps between. Only a sole range may be empty.
    pub(super) ranges: Vec<Range<u64>>,
    pub(super) tally: Tally,
    /// If the soups are given patterns: the names of those that the tally has mentioned.
    pub(super) sources: Option<BTreeMap<u64, String>>,
}

answer! {
    /// So many objects of one kind, with the seeds of the first ten soups that hold it.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct HaulEntry {
        /// Its code, as in Catagolue.
        pub apgcode: String,
        /// Its common name, if it runs just as a well-known object of Conway's Life does.
        pub name: Option<&'static str>,
        /// How many there are.
        pub count: u64,
        /// The seeds of the first ten soups that hold it.
        pub samples: Vec<String>,
    }
}

answer! {
    /// The generation at which a soup settles.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Lifespan {
        /// The soup's own seed.
        pub seed: String,
        /// The generation.
        pub lifespan: u64,
    }
}

answer! {
    /// What the soups of a search left.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Totals {
        /// How many were counted.
        pub soups: u64,
        /// The text that each soup's number is put after.
        pub seed: String,
        /// The name of their symmetry.
        pub symmetry: &'static str,
        /// The rule that they follow.
        pub rule: Rule,
        /// The number of the first.
        pub from: u64,
        /// The number that a search goes on from.
        pub next: u64,
        /// Whether the search ended before it had all that it was to count.
        pub stopped: bool,
        /// See [`Haul::objects`].
        pub objects: Vec<HaulEntry>,
        /// The seeds of the soups that were seen neither to settle nor to grow steadily, in order.
        pub undecided: Vec<String>,
        /// The ten soups that took longest to settle, the longest first.
        pub longest: Vec<Lifespan>,
    }
}

impl Haul {
    /// No soups yet. The first to be counted has the number `from`.
    pub fn new(rule: Rule, symmetry: SoupSymmetry, seed: &str, from: u64) -> Self {
        let none = from..from;
        Self {
            rule: rule.without_marks(),
            symmetry,
            seed: seed.into(),
            ranges: vec![none],
            tally: Tally::default(),
            sources: None,
        }
    }

    /// No soups yet, for [`Space::search_given`](crate::Space::search_given). Its samples are the names of
    /// patterns, and its totals have an empty seed and symmetry.
    pub fn of_patterns(rule: Rule) -> Self {
        Self { sources: Some(BTreeMap::new()), ..Self::new(rule, SoupSymmetry::default(), "", 0) }
    }

    /// The rule that the soups follow.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    /// The text that each soup's number is put after.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// How many soups have been counted.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// From the first soup's number to the one that a search goes on from. Only a
    /// [sum](Self::plus) can have gaps within.
    pub fn span(&self) -> Range<u64> {
        self.ranges[0].start..self.ranges[self.ranges.len() - 1].end
    }

    /// Each kind of object, the commonest first. A soup that grows for ever counts as its `yl` code alone.
    pub fn objects(&self) -> Vec<HaulEntry> {
        let entry = |(apgcode, kind): (&String, &Kind)| HaulEntry {
            apgcode: apgcode.clone(),
            name: kind.name,
            count: kind.count,
            samples: kind.samples.iter().map(|&soup| self.seed_of(soup)).collect(),
        };
        let mut entries: Vec<HaulEntry> = self.tally.kinds.iter().map(entry).collect();
        entries.sort_by(|a, b| (b.count, &a.apgcode).cmp(&(a.count, &b.apgcode)));
        entries
    }

    /// All that it has found, in a search that was `stopped` or not.
    pub fn totals(&self, stopped: bool) -> Totals {
        let lifespan = |&(Reverse(lifespan), soup)| Lifespan { seed: self.seed_of(soup), lifespan };
        Totals {
            soups: self.soups(),
            seed: self.seed.clone(),
            symmetry: if self.sources.is_some() { "" } else { self.symmetry.name() },
            rule: self.rule.clone(),
            from: self.span().start,
            next: self.span().end,
            stopped,
            objects: self.objects(),
            undecided: self.tally.undecided.iter().map(|&soup| self.seed_of(soup)).collect(),
            longest: self.tally.longest.iter().map(lifespan).collect(),
        }
    }

    /// What one search of the soups of both would give. They must have the same rule, symmetry and
    /// seed, and no soup in common.
    pub fn plus(&self, other: &Self) -> Result<Self, Error> {
        if self.sources.is_some() || other.sources.is_some() {
            return Err(Error::Invalid("searches of given patterns do not add up; add their counts".into()));
        }
        if (&self.rule, self.symmetry, &self.seed) != (&other.rule, other.symmetry, &other.seed) {
            return Err(Error::Invalid("only searches of one rule, symmetry and seed add up".into()));
        }
        let mut all: Vec<_> = self.ranges.iter().chain(&other.ranges).filter(|range| !range.is_empty()).collect();
        all.sort_by_key(|range| range.start);
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for range in all {
            match ranges.last_mut() {
                Some(last) if last.end > range.start => {
                    return Err(Error::Invalid(format!("both searches count the soup {}", self.seed_of(range.start))));
                }
                Some(last) if last.end == range.start => last.end = range.end,
                _ => ranges.push(range.clone()),
            }
        }
        let mut sum = self.clone();
        if !ranges.is_empty() {
            sum.ranges = ranges;
        }
        sum.tally.add(&other.tally);
        Ok(sum)
    }

    pub(super) fn seed_of(&self, soup: u64) -> String {
        let source = self.sources.as_ref().and_then(|sources| sources.get(&soup));
        source.cloned().unwrap_or_else(|| format!("{}{soup}", self.seed))
    }

    /// Adds the totals of the next soups, up to `end`.
    pub(super) fn extend_to(&mut self, end: u64, tally: &Tally) {
        self.ranges.last_mut().expect("there is always a range").end = end;
        self.tally.add(tally);
    }
}
