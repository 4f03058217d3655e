//! When a run is [lifted](crate::engine::lift), and when it goes back to plain steps.
//!
//! An automaton must learn every window that occurs, which costs about what a hundred thousand
//! plain periods do. So it is sought only in a run that has proved costly and still has far to go.

use super::lifted::Lifted;
use super::runner::Runner;
use super::survey::{phases_of_a_period, tile_level};
use super::{Engine, Snapshot};
use crate::base::error::Halt;
use crate::engine::lift::{Automaton, Catalogue};
use crate::engine::tree::Tree;
use num_bigint::BigUint;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The levels that tiles may have. Smaller ones gain too little.
const TILE_LEVELS: RangeInclusive<u32> = 8..=13;
/// A run is not looked at until it has done this much work, which takes a second or two.
const LEAST_WORK: u64 = 32_000_000;
/// A run is lifted only with 2^this periods still to go. For Lisp in Life, that is where it starts to gain.
const LEAST_PERIOD_BITS: u64 = 17;
/// Learning may take this many times the work that the run has done, in the search and in each stride.
const STAKE: u64 = 2;
/// After a search has failed, the next waits until the run has done this many times as much as both.
const PATIENCE: u64 = 8;
/// Periods are cut where the fewest tiles differ, as that makes the fewest windows. So many phases are tried.
const PHASES: usize = 2;
/// An automaton must last for so many periods before it is taken up.
const TRIAL_PERIODS: u64 = 6;

/// Whether a run is lifted, and if not, when that is next tried.
#[derive(Default)]
pub(super) struct Lifting {
    runner: Option<Box<Runner<Lifted>>>,
    /// That of the run's strides.
    work: u64,
    next_search: u64,
    /// The reach of the last automaton that failed after its trial.
    failed_reach: usize,
}

impl Lifting {
    /// The generations of a period, if the run is lifted.
    pub fn period(&self) -> Option<u64> {
        self.runner.as_ref().map(|runner| runner.medium.period)
    }

    /// The runner for a step with so many generations `remaining`, if that is at least a period.
    pub fn runner(&mut self, remaining: &BigUint) -> Option<&mut Runner<Lifted>> {
        self.runner.as_deref_mut().filter(|runner| *remaining >= runner.medium.period.into())
    }

    /// Notes the work of a stride, which also buys more learning.
    pub fn count_stride(&mut self, work: u64) {
        self.work += work;
        if let Some(runner) = &self.runner {
            runner.medium.automaton.allow(STAKE * self.stake());
        }
    }

    fn stake(&self) -> u64 {
        self.work.max(LEAST_WORK)
    }

    /// Goes back to plain steps if the automaton has failed, and says whether it has.
    pub fn drop_if_failed(&mut self) -> bool {
        let failed = self.runner.take_if(|runner| runner.medium.automaton.has_failed());
        failed.inspect(|runner| self.failed_reach = runner.medium.automaton.reach).is_some()
    }

    /// Goes back to plain steps for good, for lack of memory. False if that changes nothing.
    pub fn give_up(&mut self) -> bool {
        self.next_search = u64::MAX;
        self.runner.take().is_some()
    }

    /// Seeks an automaton if that is due. If it finds one, it returns the later pattern where that starts.
    pub fn look(
        &mut self,
        engine: &mut Engine,
        now: &Snapshot,
        remaining: &BigUint,
        travelled: &BigUint,
    ) -> Result<Option<Snapshot>, Halt> {
        // Whoever has come far in many steps is likely to go as far again.
        let ahead = remaining.max(travelled);
        let could_repay = self.work >= LEAST_WORK && ahead.bits() > u64::from(*TILE_LEVELS.start()) + LEAST_PERIOD_BITS;
        let longest_period =
            (ahead >> if engine.recursion.lifts_eagerly() { 0 } else { LEAST_PERIOD_BITS }).min(remaining.clone());
        let is_due = self.work >= self.next_search && (could_repay || engine.recursion.lifts_eagerly());
        if self.runner.is_some() || !is_due || !now.rule.is_uniform() {
            return Ok(None);
        }
        let work_before = engine.recursion.work;
        engine.recursion.work_limit = work_before + self.stake() / 2;
        match self.search(engine, now, &longest_period) {
            Ok(Some((lifted, origin))) => {
                self.runner = Some(Runner::new(lifted, origin.clone()).into());
                Ok(Some(origin))
            }
            Ok(None) | Err(Halt::Spent | Halt::Full) => {
                self.next_search = PATIENCE * (self.work + engine.recursion.work - work_before);
                self.failed_reach = 0;
                Ok(None)
            }
            Err(halt) => Err(halt),
        }
    }

    /// An automaton that has passed its trial, and the pattern that it starts from.
    fn search(
        &self,
        engine: &mut Engine,
        now: &Snapshot,
        longest_period: &BigUint,
    ) -> Result<Option<(Lifted, Snapshot)>, Halt> {
        let Engine { store, recursion, options, .. } = engine;
        let levels = if recursion.lifts_eagerly() { Tree::LOWEST..=Tree::LOWEST } else { TILE_LEVELS };
        let Some(level) = tile_level(store, now.tree(), levels)? else { return Ok(None) };
        let mut catalogue = Catalogue::new(&store.monitor, &now.rule, level, options.simd)?;
        catalogue.allow(STAKE * self.stake());
        let Some(mut phases) = phases_of_a_period(store, recursion, now, &catalogue, longest_period)? else {
            return Ok(None);
        };
        let slices = phases.len();
        let period = slices as u64 * catalogue.slice();
        phases.sort_by_key(|phase| phase.different_tiles);

        for reach in self.failed_reach + 1..=Automaton::MOST_REACH {
            for origin in phases.iter().take(PHASES).map(|phase| &phase.pattern) {
                let learning_before = catalogue.work();
                let lifted = Lifted { automaton: Automaton::new(store, catalogue, slices, reach).into(), period };
                let trial = BigUint::from(TRIAL_PERIODS * period);
                let outcome =
                    Runner::new(lifted.clone(), origin.clone()).pass(store, recursion, &origin.generation, &trial);
                match outcome {
                    Ok(()) => return Ok(Some((lifted, origin.clone()))),
                    Err(Halt::Spent) if lifted.automaton.has_failed() => {}
                    Err(halt) => return Err(halt),
                }
                catalogue = Arc::into_inner(lifted.automaton).expect("its runner is gone").into_catalogue();
                recursion.work += catalogue.work() - learning_before;
            }
        }
        Ok(None)
    }
}
