//! Finds the generation at which a pattern has settled.
//!
//! First it runs ahead until the pattern is provably bodies that never meet. Their cycles can
//! be run backwards, and the pattern settled when it first agreed with them for good.

use super::ash::{Body, drawn_at};
use super::meeting::Traffic;
use crate::error::Error;
use crate::universe::{Pattern, Universe};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::BTreeSet;

/// Looks are a multiple of this far apart, so that common ash has the same population at each.
const ROUND: u32 = 120;
/// A pattern of more cells than this, whose population has risen at each of so many looks, is
/// not worth taking apart.
const STILL_GROWING: (u32, u32) = (20_000, 8);

impl Universe {
    /// Runs to the first generation from which there are only still lifes, oscillators, and
    /// ships that will never collide, and returns true. On a bounded grid, that is when the
    /// whole pattern starts to cycle. If that is undecided after `limit` generations, it stays
    /// there and returns false. If it fails, the universe stays as it was.
    pub fn stabilize(&mut self, limit: impl Into<BigUint>) -> Result<bool, Error> {
        let limit = limit.into();
        let (settled, reached) = self.exploring(|universe| {
            let settled = if universe.rule().grid().is_some() {
                universe.settle_on_grid(&limit)?
            } else {
                universe.settle(&limit)?.is_some()
            };
            Ok((settled, universe.snapshot()))
        })?;
        self.commit_step(reached);
        Ok(settled)
    }

    /// Advances to where the pattern settles on the plane. The bodies returned are those of a
    /// later generation of the same parity, or of this one.
    pub(super) fn settle(&mut self, limit: &BigUint) -> Result<Option<Vec<Body>>, Error> {
        let start = self.snapshot();
        let Some(bodies) = self.run_until_clear(limit)? else { return Ok(None) };
        let end = self.snapshot();
        let time = |universe: &Self| BigInt::from(universe.generation().clone()) - BigInt::from(end.generation.clone());
        let mut agrees = |universe: &mut Self| {
            let time = time(universe);
            Ok(universe.build(|store, _| drawn_at(store, &bodies, &time))?.tree() == universe.now.tree())
        };
        self.go_to_first(start, &end, &mut agrees)?;

        // Agreement lasts, unless a ship disturbs something in passing that then recovers.
        let mut doubtful = BTreeSet::new();
        let encounters = Traffic::new(&bodies, self.monitor()).for_each_encounter(&time(self), |near| {
            let times =
                std::iter::successors(Some(near.start().clone()), |time| (time <= near.end()).then(|| time + 1));
            doubtful.extend(times);
            true
        });
        encounters.map_err(|halt| self.explain(halt))?;
        let (first, mut disturbed) = (self.snapshot(), None);
        for when in doubtful.range(..BigInt::ZERO) {
            self.advance((when - time(self)).into_parts().1)?;
            if !agrees(self)? {
                disturbed = Some(self.snapshot());
            }
        }
        match disturbed {
            Some(disturbed) => self.go_to_first(disturbed, &end, &mut agrees)?,
            None => _ = self.replace_now(first),
        }
        let odd = (&end.generation - self.generation()).bit(0);
        Ok(Some(if odd { bodies.into_iter().map(Body::one_later).collect() } else { bodies }))
    }

    /// Advances until the pattern is bodies that never meet, or by `limit`.
    fn run_until_clear(&mut self, limit: &BigUint) -> Result<Option<Vec<Body>>, Error> {
        let (mut elapsed, mut next_look) = (BigUint::ZERO, BigUint::ZERO);
        let (mut last_population, mut rises) = (None, 0);
        loop {
            // Taking the pattern apart is slow, so it waits for a steady population. Now and
            // then it is tried anyway, for the sake of rarer periods.
            let population = Some(self.population()?);
            rises = if population > last_population { rises + 1 } else { 0 };
            let growing = population > Some(STILL_GROWING.0.into()) && rises > STILL_GROWING.1;
            if !growing && (population == last_population || elapsed >= next_look || elapsed == *limit) {
                next_look = (&elapsed * 8u32).max(4000u32.into());
                let effort = 3000 + 8 * elapsed.to_usize().unwrap_or(usize::MAX).min(100_000);
                if let Some(bodies) = self.bodies(if elapsed == *limit { effort.max(300_000) } else { effort })?
                    && Traffic::new(&bodies, self.monitor()).is_clear().map_err(|halt| self.explain(halt))?
                {
                    return Ok(Some(bodies));
                }
            }
            if elapsed == *limit {
                return Ok(None);
            }
            let stride = ((&elapsed / (4 * ROUND) + 1u32) * ROUND).min(limit - &elapsed);
            self.advance(stride.clone())?;
            (elapsed, last_population) = (elapsed + stride, population);
        }
    }

    /// Advances to where the whole pattern starts to cycle, or by `limit` and returns false.
    pub(super) fn settle_on_grid(&mut self, limit: &BigUint) -> Result<bool, Error> {
        let start = self.snapshot();
        let mut elapsed = BigUint::ZERO;
        let period = loop {
            if let Some(found) = self.period(elapsed.to_u64().unwrap_or(u64::MAX).max(30))? {
                break found.period;
            }
            if elapsed == *limit {
                return Ok(false);
            }
            let stride = (&elapsed * 3u32).max(256u32.into()).min(limit - &elapsed);
            self.advance(stride.clone())?;
            elapsed += stride;
        };
        let end = self.snapshot();
        self.go_to_first(start, &end, &mut |universe| universe.returns_after(period).map(|shift| shift.is_some()))?;
        Ok(true)
    }

    /// Goes to the first generation from `start` to `end` that passes a test which `end`
    /// passes, by bisection.
    fn go_to_first(
        &mut self,
        start: Pattern,
        end: &Pattern,
        passes: &mut dyn FnMut(&mut Self) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        self.replace_now(start);
        if passes(self)? {
            return Ok(());
        }
        let (mut failing, mut passing) = (self.snapshot(), end.clone());
        loop {
            let half: BigUint = (&passing.generation - &failing.generation) / 2u32;
            if half == BigUint::ZERO {
                self.replace_now(passing);
                return Ok(());
            }
            self.replace_now(failing.clone());
            self.advance(half)?;
            *if passes(self)? { &mut passing } else { &mut failing } = self.snapshot();
        }
    }
}
