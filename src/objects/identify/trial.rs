//! Running a pattern within a bounded amount of work.
//!
//! A limit in generations does not bound the cost of a question, as chaos that spreads costs the
//! cube of its age. So the limit also buys an allowance of the engine's work.

use crate::base::error::{Error, Halt};
use crate::engine::tree::{self, Fold, Op, Part};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

/// The work allowed for each generation of the limit.
const WORK: u64 = 60;
/// Even the smallest limit allows this much.
const LEAST_WORK: u64 = 3_000_000;
/// What a step costs for each level of the tree, even if its result is remembered.
const LEVEL_WORK: u64 = 4;
/// The first stride of a run is at most 2^8 generations.
const FIRST_STRIDE: u64 = 8;
/// Strides double only while one takes less than a sixteenth of the allowance.
const STRIDE_SHARE: u64 = 16;
/// Below this level, a population fits in 128 bits.
const COUNTABLE: u32 = 64;

/// Why a trial ends without an answer.
pub(super) enum Cut {
    Spent,
    Failed(Error),
}

impl From<Error> for Cut {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What a trial gave, or `None` if its work ran out.
pub(super) fn unless_spent<T>(outcome: Result<T, Cut>) -> Result<Option<T>, Error> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Cut::Spent) => Ok(None),
        Err(Cut::Failed(error)) => Err(error),
    }
}

pub(super) struct Trial<'a> {
    pub space: &'a mut Space,
    allowance: u64,
    /// The engine's count of its work when the trial began.
    began: u64,
    /// Work that the engine does not count.
    charged: u64,
}

impl<'a> Trial<'a> {
    /// With the work that a limit of so many generations buys.
    pub fn new(space: &'a mut Space, limit: u64) -> Self {
        let allowance = limit.saturating_mul(WORK).max(LEAST_WORK);
        Self { began: space.work(), space, allowance, charged: 0 }
    }

    /// A trial on the side, with one in so many `parts` of this one's allowance.
    pub fn aside(&mut self, parts: u64) -> Trial<'_> {
        Trial { began: self.space.work(), space: self.space, allowance: self.allowance / parts, charged: 0 }
    }

    fn spent(&self) -> u64 {
        (self.space.work() - self.began).saturating_add(self.charged)
    }

    /// Counts work that is about to be done.
    pub fn charge(&mut self, work: u64) -> Result<(), Cut> {
        self.charged = self.charged.saturating_add(work);
        if self.spent() > self.allowance { Err(Cut::Spent) } else { Ok(()) }
    }

    /// The pattern so many generations later, reached in strides between which the trial can end.
    pub fn step(&mut self, pattern: &Pattern, generations: impl Into<BigUint>) -> Result<Pattern, Cut> {
        let (mut now, mut remaining, mut exponent) = (pattern.clone(), generations.into(), FIRST_STRIDE);
        while remaining != BigUint::ZERO {
            let stride = BigUint::one() << exponent.min(remaining.bits() - 1);
            let before = self.spent();
            now = self.stride(&now, &stride)?;
            remaining -= stride;
            if self.spent() - before < self.allowance / STRIDE_SHARE {
                exponent += 1;
            }
        }
        Ok(now)
    }

    /// As [`Self::step`], for no more generations than the pattern has been run already.
    pub fn stride(&mut self, pattern: &Pattern, generations: &BigUint) -> Result<Pattern, Cut> {
        self.charge(LEVEL_WORK * u64::from(pattern.tree().level))?;
        if let Some(grid) = pattern.rule.grid()
            && let Some(bounds) = self.space.bounding_box(pattern)?
        {
            // Near its edges, a grid is stepped outside the engine, a generation at a time.
            let clear_of_edges = BigUint::from(grid.margin(&bounds).unwrap_or(0)).min(generations.clone());
            let work = (self.space.population(pattern)? / 64u32 + 1u32) * (generations - clear_of_edges);
            self.charge(work.to_u64().unwrap_or(u64::MAX))?;
        }
        Ok(self.space.step(pattern, generations.clone())?)
    }

    /// Two patterns combined cell by cell, with the rule and the generation of the first.
    pub fn combine(&mut self, op: Op, first: &Pattern, second: &Pattern) -> Result<Pattern, Error> {
        self.space.edit(first, |store, cells| tree::combine(store, op, cells, second.tree()))
    }

    /// The cells that one of two patterns has, and the other has not in the same state.
    pub fn without_shared(&mut self, first: &Pattern, second: &Pattern) -> Result<Pattern, Error> {
        self.space.edit(first, |store, cells| {
            let both = tree::combine(store, Op::Or, second.tree(), cells)?;
            let unlike = tree::combine(store, Op::Unlike, cells, second.tree())?;
            tree::combine(store, Op::And, both, unlike)
        })
    }

    /// The populations of so many generations in a row. `now` is left at the one after them.
    pub fn populations(&mut self, now: &mut Pattern, count: u64) -> Result<Vec<BigInt>, Cut> {
        let mut counter = Counter(Fold::new(&self.space.monitor()));
        let mut populations = Vec::new();
        for _ in 0..count {
            populations.push(counter.population(self.space, now)?.into());
            *now = self.stride(now, &BigUint::one())?;
        }
        Ok(populations)
    }
}

/// Counts the cells of one generation after another, which share most of their squares.
struct Counter(Fold<u128>);

impl Counter {
    fn population(&mut self, space: &mut Space, pattern: &Pattern) -> Result<BigUint, Error> {
        let level = pattern.tree().level;
        if level >= COUNTABLE {
            return space.population(pattern);
        }
        let counted = space.with_room(|store| {
            self.0.value(store, pattern.tree().id, level, |part| match part {
                Part::Leaf(leaf, _) => Ok::<u128, Halt>(leaf.population().into()),
                Part::Node(_, quadrants) => Ok(quadrants.iter().sum()),
            })
        });
        counted.map(BigUint::from)
    }
}
