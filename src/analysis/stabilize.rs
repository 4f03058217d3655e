//! Finds the generation at which a pattern has settled.
//!
//! First it runs ahead until the pattern is provably bodies that never meet. Their cycles can
//! be run backwards, and the pattern settled when it first agreed with them for good.

use super::ash::{Body, drawn_at};
use super::meeting::Traffic;
use crate::error::Error;
use crate::pattern::Pattern;
use crate::space::Space;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::BTreeSet;

/// Looks are a multiple of this far apart, so that common ash has the same population at each.
const ROUND: u32 = 120;
/// A pattern of more cells than this, whose population has risen at each of so many looks, is
/// not worth taking apart.
const STILL_GROWING: (u32, u32) = (20_000, 8);

impl Space {
    /// The pattern at the first generation from which there are only still lifes, oscillators,
    /// and ships that will never collide, and true. On a bounded grid, that is when the whole
    /// pattern starts to cycle. If that is undecided, the pattern after `limit` generations, and
    /// false.
    pub fn stabilize(&mut self, pattern: &Pattern, limit: impl Into<BigUint>) -> Result<(Pattern, bool), Error> {
        self.check_owner(pattern)?;
        if pattern.rule.grid().is_some() {
            return self.settle_on_grid(pattern, &limit.into());
        }
        self.settle(pattern, &limit.into()).map(|(reached, bodies)| (reached, bodies.is_some()))
    }

    /// Where a pattern settles on the plane. The bodies returned are those of a later generation
    /// of the same parity, or of this one.
    pub(super) fn settle(&mut self, start: &Pattern, limit: &BigUint) -> Result<(Pattern, Option<Vec<Body>>), Error> {
        let (end, bodies) = self.run_until_clear(start, limit)?;
        let Some(bodies) = bodies else { return Ok((end, None)) };
        let time = |now: &Pattern| BigInt::from(now.generation.clone()) - BigInt::from(end.generation.clone());
        let mut agrees = |space: &mut Self, now: &Pattern| {
            Ok(space.build(|store| drawn_at(store, &bodies, &time(now)))?.tree() == now.tree())
        };
        let mut first = self.first_passing(start, &end, &mut agrees)?;

        // Agreement lasts, unless a ship disturbs something in passing that then recovers.
        let mut doubtful = BTreeSet::new();
        let encounters = Traffic::new(&bodies, self.monitor()).for_each_encounter(&time(&first), |near| {
            let times =
                std::iter::successors(Some(near.start().clone()), |time| (time <= near.end()).then(|| time + 1));
            doubtful.extend(times);
            true
        });
        encounters.map_err(|halt| self.explain(halt))?;
        let (mut now, mut disturbed) = (first.clone(), None);
        for when in doubtful.range(..BigInt::ZERO) {
            now = self.step(&now, (when - time(&now)).into_parts().1)?;
            if !agrees(self, &now)? {
                disturbed = Some(now.clone());
            }
        }
        if let Some(disturbed) = disturbed {
            first = self.first_passing(&disturbed, &end, &mut agrees)?;
        }
        let odd = (&end.generation - &first.generation).bit(0);
        Ok((first, Some(if odd { bodies.into_iter().map(Body::one_later).collect() } else { bodies })))
    }

    /// Steps until the pattern is bodies that never meet, or by `limit`.
    fn run_until_clear(&mut self, start: &Pattern, limit: &BigUint) -> Result<(Pattern, Option<Vec<Body>>), Error> {
        let mut now = start.clone();
        let (mut elapsed, mut next_look) = (BigUint::ZERO, BigUint::ZERO);
        let (mut last_population, mut rises) = (None, 0);
        loop {
            // Taking the pattern apart is slow, so it waits for a steady population. Now and
            // then it is tried anyway, for the sake of rarer periods.
            let population = Some(self.population(&now)?);
            rises = if population > last_population { rises + 1 } else { 0 };
            let growing = population > Some(STILL_GROWING.0.into()) && rises > STILL_GROWING.1;
            if !growing && (population == last_population || elapsed >= next_look || elapsed == *limit) {
                next_look = (&elapsed * 8u32).max(4000u32.into());
                let effort = 3000 + 8 * elapsed.to_usize().unwrap_or(usize::MAX).min(100_000);
                if let Some(bodies) = self.bodies(&now, if elapsed == *limit { effort.max(300_000) } else { effort })?
                    && Traffic::new(&bodies, self.monitor()).is_clear().map_err(|halt| self.explain(halt))?
                {
                    return Ok((now, Some(bodies)));
                }
            }
            if elapsed == *limit {
                return Ok((now, None));
            }
            let stride = ((&elapsed / (4 * ROUND) + 1u32) * ROUND).min(limit - &elapsed);
            now = self.step(&now, stride.clone())?;
            (elapsed, last_population) = (elapsed + stride, population);
        }
    }

    /// Where the whole pattern starts to cycle, or else the pattern after `limit` and false.
    pub(super) fn settle_on_grid(&mut self, start: &Pattern, limit: &BigUint) -> Result<(Pattern, bool), Error> {
        let mut now = start.clone();
        let mut elapsed = BigUint::ZERO;
        let period = loop {
            if let Some(found) = self.period(&now, elapsed.to_u64().unwrap_or(u64::MAX).max(30))? {
                break found.period;
            }
            if elapsed == *limit {
                return Ok((now, false));
            }
            let stride = (&elapsed * 3u32).max(256u32.into()).min(limit - &elapsed);
            now = self.step(&now, stride.clone())?;
            elapsed += stride;
        };
        let mut cycles =
            |space: &mut Self, now: &Pattern| space.returns_after(now, period).map(|shift| shift.is_some());
        Ok((self.first_passing(start, &now, &mut cycles)?, true))
    }

    /// The first generation from `start` to `end` that passes a test which `end` passes, by
    /// bisection.
    fn first_passing(
        &mut self,
        start: &Pattern,
        end: &Pattern,
        passes: &mut dyn FnMut(&mut Self, &Pattern) -> Result<bool, Error>,
    ) -> Result<Pattern, Error> {
        if passes(self, start)? {
            return Ok(start.clone());
        }
        let (mut failing, mut passing) = (start.clone(), end.clone());
        loop {
            let half: BigUint = (&passing.generation - &failing.generation) / 2u32;
            if half == BigUint::ZERO {
                return Ok(passing);
            }
            let middle = self.step(&failing, half)?;
            if passes(self, &middle)? {
                passing = middle;
            } else {
                failing = middle;
            }
        }
    }
}
