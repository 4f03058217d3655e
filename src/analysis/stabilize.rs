//! Finds the generation at which a pattern has settled.
//!
//! First it runs ahead, with a look each time the generations have doubled, until the pattern is
//! provably bodies that never meet, or returns as a whole. Either can be run backwards, and the
//! pattern settled when it first agreed with that for good.

use super::Period;
use super::apart::Ash;
use super::looks::Looks;
use crate::ash::{Doubt, Traffic};
use crate::error::Error;
use crate::pattern::Pattern;
use crate::space::Space;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};
use std::collections::BTreeSet;
use std::ops::ControlFlow;

/// The generations before the second look.
const FIRST_STRIDE: u32 = 128;

/// Where a pattern has settled, or else where it is at the limit.
pub(crate) struct Settling {
    pub pattern: Pattern,
    pub proof: Option<Proof>,
}

pub(crate) enum Proof {
    /// The pattern at this or a later generation, as bodies that are clear.
    Apart(Box<Ash>),
    /// It returns as a whole.
    Cycle(Period),
}

type Test<'a> = &'a mut dyn FnMut(&mut Space, &Pattern) -> Result<bool, Error>;

impl Space {
    /// The pattern at the first generation from which there are only still lifes, oscillators,
    /// and ships that will never collide, and true. On a bounded grid, that is when the whole
    /// pattern starts to cycle. If that is undecided, the pattern after `limit` generations, and
    /// false.
    pub fn stabilize(&mut self, pattern: &Pattern, limit: impl Into<BigUint>) -> Result<(Pattern, bool), Error> {
        if !pattern.rule.has_grid() {
            super::require_binary(&pattern.rule, "on the unbounded plane, stabilizing")?;
        }
        self.settle(pattern, &limit.into()).map(|settling| (settling.pattern, settling.proof.is_some()))
    }

    pub(crate) fn settle(&mut self, start: &Pattern, limit: &BigUint) -> Result<Settling, Error> {
        self.check_owner(start)?;
        let (mut looks, mut before, mut now) = (Looks::default(), start.clone(), start.clone());
        loop {
            let elapsed = &now.generation - &start.generation;
            let is_last = elapsed == *limit;
            let proof = match start.rule.grid() {
                Some(_) => self.period(&now, elapsed.to_u64().unwrap_or(u64::MAX).max(30))?.map(Proof::Cycle),
                None => self.look(&mut looks, &now, &elapsed, is_last)?,
            };
            let pattern = match &proof {
                Some(Proof::Apart(ash)) => self.first_agreeing(start, &before, &now, ash)?,
                Some(Proof::Cycle(found)) => {
                    let mut cycles =
                        |space: &mut Self, at: &Pattern| Ok(space.returns_after(at, found.period)?.is_some());
                    self.first_passing(start, &now, &mut cycles)?
                }
                None if is_last => now,
                None => {
                    // A look at a grid costs about as much as the run so far, so they are rarer.
                    let stride = if start.rule.has_grid() { &elapsed * 3u32 } else { elapsed.clone() };
                    let later = self.step(&now, stride.max(FIRST_STRIDE.into()).min(limit - elapsed))?;
                    before = std::mem::replace(&mut now, later);
                    continue;
                }
            };
            return Ok(Settling { pattern, proof });
        }
    }

    /// Tries whichever proofs the run so far makes worth trying.
    fn look(
        &mut self,
        looks: &mut Looks,
        now: &Pattern,
        elapsed: &BigUint,
        is_last: bool,
    ) -> Result<Option<Proof>, Error> {
        let population = self.population(now)?;
        let is_erratic = looks.wants_pulse(&population) && self.is_erratic(now, &population)?;
        let elapsed = elapsed.to_u64().unwrap_or(u64::MAX);
        let plan = looks.plan(population, self.girth(now), elapsed, is_erratic, is_last);
        if let Some(effort) = plan.take_apart
            && let Some(ash) = self.take_apart(now, effort)?.filter(|ash| ash.parts.is_clear)
        {
            return Ok(Some(Proof::Apart(ash.into())));
        }
        Ok(if plan.seek_period { self.period(now, elapsed.max(30))?.map(Proof::Cycle) } else { None })
    }

    /// Whether the population changes as fast as a fresh soup's.
    pub(super) fn is_erratic(&mut self, pattern: &Pattern, population: &BigUint) -> Result<bool, Error> {
        let soon = self.step(pattern, 4u32)?;
        let later = self.population(&soon)?;
        Ok(later.clone().max(population.clone()) - later.min(population.clone()) > population / 5u32)
    }

    /// The first generation from which a run agrees for good with `ash`, which is its `end` taken
    /// apart. The run started at `start`, and passed `before`.
    fn first_agreeing(
        &mut self,
        start: &Pattern,
        before: &Pattern,
        end: &Pattern,
        ash: &Ash,
    ) -> Result<Pattern, Error> {
        let time = |at: &Pattern| BigInt::from(at.generation.clone()) - BigInt::from(end.generation.clone());
        let mut agrees = |space: &mut Self, at: &Pattern| {
            Ok(at.generation == end.generation
                || space.draw_bodies(at, &ash.frame, &ash.parts.bodies, &time(at))? == *at)
        };
        let (from, to) = if agrees(self, before)? { (start, before) } else { (before, end) };
        let first = self.first_passing(from, to, &mut agrees)?;

        // Agreement lasts, unless a ship disturbs something in passing that then recovers.
        let mut doubtful = BTreeSet::new();
        let traffic = Traffic::new(&ash.parts.bodies, &ash.frame, &ash.catalogue);
        traffic.survey(&time(&first), Some(&-BigInt::one()), &mut |doubt| {
            if let Doubt::At(when) = doubt {
                doubtful.extend([&when + 1, when]);
            }
            ControlFlow::Continue(())
        })?;
        for when in doubtful.into_iter().rev() {
            let then = self.step(&first, (when - time(&first)).into_parts().1)?;
            if !agrees(self, &then)? {
                return self.first_passing(&then, end, &mut agrees);
            }
        }
        Ok(first)
    }

    /// The first generation from `start` to `end` that passes a test which `end` passes, by
    /// bisection.
    pub(crate) fn first_passing(&mut self, start: &Pattern, end: &Pattern, passes: Test) -> Result<Pattern, Error> {
        if passes(self, start)? {
            return Ok(start.clone());
        }
        let (mut failing, mut passing) = (start.clone(), end.clone());
        loop {
            let between = &passing.generation - &failing.generation - 1u32;
            if between == BigUint::ZERO {
                return Ok(passing);
            }
            // Powers of two are the steps that the engine takes fastest.
            let middle = self.step(&failing, BigUint::one() << (between.bits() - 1))?;
            if passes(self, &middle)? {
                passing = middle;
            } else {
                failing = middle;
            }
        }
    }
}
