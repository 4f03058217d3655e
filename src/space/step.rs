//! Stepping a pattern, and finding when it returns.

use super::{Pattern, Space};
use crate::base::error::Error;
use crate::engine::stride::{self, Cycle, Keepsake, Run, Snapshot, StrideState};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};
use std::time::{Duration, Instant};

/// Whoever keeps earlier patterns while a step moves on from them.
pub(crate) trait Keeper {
    /// The run is about to leave the pattern that it started from.
    fn leaving(&mut self, _first: &Pattern) {}

    /// Drops keepsakes of one kind, for memory; false if, with `now` in use, that frees nothing.
    fn give_up(&mut self, _: Keepsake, _now: &Pattern) -> bool {
        false
    }
}

impl Keeper for () {}

impl Space {
    /// The pattern exactly `generations` later.
    pub fn step(&mut self, pattern: &Pattern, generations: impl Into<BigUint>) -> Result<Pattern, Error> {
        let mut run = Run::to(&pattern.generation + generations.into(), Duration::MAX)?;
        let mut now = pattern.clone();
        self.run(&mut run, &mut now, &mut ()).map(|()| now)
    }

    /// Advances `now` until the run arrives or a pause is due. If it fails, `now` is at the last
    /// exact generation reached.
    pub(crate) fn run(&mut self, run: &mut Run, now: &mut Pattern, keeper: &mut dyn Keeper) -> Result<(), Error> {
        self.check_owner(now)?;
        self.heed_stop()?;
        self.engine.store.monitor.report_generation(&now.generation);
        let has_walls = now.has_walls();
        let start = if has_walls { self.with_marks(now)?.snapshot() } else { now.snapshot() };
        let (mut state, resumed) = (StrideState::resume(&mut self.engine, start), Instant::now());
        while !run.has_arrived(&now.generation) {
            let is_first_stride = !run.has_begun();
            state.go_on(&mut self.engine, run, &mut |keepsake| keeper.give_up(keepsake, now))?;
            let next = if has_walls {
                self.fold_marks(now.with_snapshot(state.reached.clone()), &now.rule)?
            } else {
                let Snapshot { cells, generation, .. } = state.reached.clone();
                now.grown_into(cells, generation)
            };
            if is_first_stride {
                keeper.leaving(now);
            }
            *now = next;
            if resumed.elapsed() >= run.between_pauses {
                break;
            }
        }
        state.suspend(&mut self.engine);
        Ok(())
    }

    /// The first generation from `start` to `end` that passes a test, by bisection. `end` must pass it,
    /// and so must every generation after the first that does.
    pub(crate) fn first_passing(
        &mut self,
        start: &Pattern,
        end: &Pattern,
        mut passes: impl FnMut(&mut Self, &Pattern) -> Result<bool, Error>,
    ) -> Result<Pattern, Error> {
        if passes(self, start)? {
            return Ok(start.clone());
        }
        let (mut failing, mut passing) = (start.clone(), end.clone());
        loop {
            let between = &passing.generation - &failing.generation - 1u32;
            if between.is_zero() {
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

    /// The least period of a pattern and its shift, if it returns within `limit` generations.
    pub(crate) fn find_cycle(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<Cycle>, Error> {
        stride::find_cycle(&mut self.engine, pattern.snapshot(), limit)
    }

    /// How far `later` is from `earlier`, if it has the same cells.
    pub(crate) fn shift_between(
        &mut self,
        earlier: &Pattern,
        later: &Pattern,
    ) -> Result<Option<(BigInt, BigInt)>, Error> {
        stride::shift_between(&mut self.engine, &earlier.snapshot(), &later.snapshot())
    }

    /// All the work that the engine has done, in units of about one square.
    pub(crate) fn work(&self) -> u64 {
        self.engine.recursion.work
    }
}
