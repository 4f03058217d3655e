//! Which [`Lattice`] a run takes. All four race from the same start, and the *leader* gives the results.
//!
//! The right lattice needs a third of the work, and a wrong one twenty times as much. So each *rival*
//! follows far behind the leader on a small share of its work, stopping wherever a step has ended.
//! A rival that covers the same generations for less may go on for as long as it does so, and if it
//! catches up, it leads. By then it has all the results that it would have had as the leader.

use super::ledger::{Ledger, doublings};
use super::pace::FIRST_EXPONENT;
use super::runner::Runner;
use super::scaled::Scaled;
use super::{Engine, Snapshot};
use crate::base::error::Halt;
use crate::engine::kernel::Lattice;
use num_bigint::BigUint;

/// A step of fewer bits than this is mostly a pass over the tree, which another lattice makes dearer.
const LEAST_STEP_BITS: u64 = 10;
/// So is a step that has this many bits fewer than the run before it.
const SHORT_STEP_BITS: u64 = 4;
/// Until the leader has done this much work (some milliseconds), nobody follows it.
const LEAST_WORK: u64 = 200_000;
/// A rival may spend one part in this many of the work that the whole run is expected to take.
const RIVAL_SHARE: f64 = 64.0;
/// The plain lattice gets more, as it is the way back from a bad choice.
const PLAIN_SHARE: f64 = 24.0;
/// The work ahead is never expected to be more than this many times the work behind.
const MOST_AHEAD: f64 = 6.0;
/// Rivals are judged on their last so many doublings.
const JUDGED_DOUBLINGS: f64 = 2.0;
/// A rival is *promising* if it takes less than this much of the leader's work.
const PROMISING: f64 = 0.75;
/// Between two of the leader's strides, rivals spend at most this many times the last one's work.
/// That keeps the strides coming, at which the run can stop.
const TURN_STRIDES: u64 = 8;

struct Entrant {
    runner: Runner<Scaled>,
    /// The generations that it has covered.
    travelled: BigUint,
    ledger: Ledger,
    /// What it has spent out of its share.
    spent: u64,
}

pub(super) struct Race {
    /// The leader is the first.
    entrants: Vec<Entrant>,
    /// The generations from the start at which steps have ended.
    step_ends: Vec<BigUint>,
    last_stride_work: u64,
}

impl Race {
    /// Whether a step of so many generations from `now` is part of a race, in a run that has `travelled` so far.
    pub fn suits(engine: &Engine, now: &Snapshot, travelled: &BigUint, step: &BigUint) -> bool {
        let is_long = step.bits() >= LEAST_STEP_BITS && step.bits() + SHORT_STEP_BITS > travelled.bits();
        now.rule.is_uniform() && (is_long || !engine.recursion.forced_lattices().is_empty())
    }

    pub fn new(engine: &Engine, start: &Snapshot) -> Self {
        let entrant = |lattice| Entrant {
            runner: Runner::new(Scaled::new(&engine.store.monitor, lattice), start.clone()),
            travelled: BigUint::ZERO,
            ledger: Ledger::default(),
            spent: 0,
        };
        Self { entrants: Lattice::ALL.map(entrant).into(), step_ends: Vec::new(), last_stride_work: 0 }
    }

    fn leader(&self) -> &Entrant {
        &self.entrants[0]
    }

    pub fn lattice(&self) -> Lattice {
        self.leader().runner.medium.lattice
    }

    /// The leader's runner, unless that is on the plain lattice, where a stride needs none.
    pub fn scaled_runner(&mut self) -> Option<&mut Runner<Scaled>> {
        Some(&mut self.entrants[0].runner).filter(|runner| runner.medium.lattice != Lattice::Plain)
    }

    /// Notes a stride of the leader.
    pub fn count_stride(&mut self, generations: &BigUint, work: u64, ends_a_step: bool) {
        let leader = &mut self.entrants[0];
        leader.travelled += generations;
        leader.ledger.work += work;
        leader.ledger.note_arrival(&leader.travelled);
        self.step_ends.extend(ends_a_step.then(|| leader.travelled.clone()));
        self.last_stride_work = work;
    }

    /// Lets the rivals run, with so many generations of the step `remaining`. One of them may then lead.
    pub fn give_rivals_a_turn(&mut self, engine: &mut Engine, remaining: &BigUint) -> Result<(), Halt> {
        if let forced @ [_, ..] = engine.recursion.forced_lattices() {
            let next = forced[self.leader().ledger.work as usize % forced.len()];
            self.hand_over(self.entrants.iter().position(|entrant| entrant.runner.medium.lattice == next).unwrap_or(0));
            return Ok(());
        }
        let Some(now) = self.leader().ledger.end().filter(|_| self.leader().ledger.work >= LEAST_WORK) else {
            return Ok(());
        };
        let ahead = self.work_ahead(now, remaining);
        let turn_ends = engine.recursion.work + LEAST_WORK + TURN_STRIDES * self.last_stride_work;
        for rival in 1..self.entrants.len() {
            self.spend_share(engine, rival, ahead, turn_ends)?;
        }
        let best = (1..self.entrants.len()).min_by(|&a, &b| self.ratio(a).total_cmp(&self.ratio(b)));
        best.map_or(Ok(()), |best| self.catch_up(engine, best, ahead, turn_ends))
    }

    /// A guess at the work that the leader has yet to do, `now` doublings into the run.
    fn work_ahead(&self, now: f64, remaining: &BigUint) -> f64 {
        let Entrant { ledger, travelled, .. } = self.leader();
        let (behind, last) = (ledger.work as f64, ledger.work_before(now, 1.0));
        let growth = (last / ledger.work_before(now - 1.0, 1.0)).clamp(1.0, 2.0);
        let doublings_ahead = doublings(&(travelled + remaining)) - now;
        let in_this_step = last * doublings_ahead * growth.powf(doublings_ahead.midpoint(1.0));
        // Whoever has taken several steps is likely to take as many again.
        let in_later_steps = if self.step_ends.len() > 1 { behind } else { 0.0 };
        (in_this_step + in_later_steps).min(MOST_AHEAD * behind)
    }

    /// A rival's work for its latest generations, over the leader's for the same.
    fn ratio(&self, rival: usize) -> f64 {
        let [own, leaders] = [rival, 0].map(|entrant| &self.entrants[entrant].ledger);
        own.end().map_or(f64::INFINITY, |end| {
            own.work_before(end, JUDGED_DOUBLINGS) / leaders.work_before(end, JUDGED_DOUBLINGS)
        })
    }

    /// Takes the strides that a rival's share is likely to pay for.
    fn spend_share(&mut self, engine: &mut Engine, rival: usize, ahead: f64, turn_ends: u64) -> Result<(), Halt> {
        let parts =
            if self.entrants[rival].runner.medium.lattice == Lattice::Plain { PLAIN_SHARE } else { RIVAL_SHARE };
        let share = (self.leader().ledger.work as f64 + ahead) / parts;
        while let Some((stride, leaders_work)) = self.next_stride(rival) {
            let Entrant { ledger, spent, .. } = &self.entrants[rival];
            let leaders_so_far = ledger.end().map_or(0.0, |end| self.leader().ledger.work_until(end));
            // The dearer it has proved, the less it gets.
            let dearness = (ledger.work as f64 / leaders_so_far.max(leaders_work)).max(1.0);
            let left = share / dearness.powi(2) - *spent as f64;
            let likely = leaders_work.min(ledger.end().map_or(f64::MAX, |end| 2.0 * ledger.work_before(end, 1.0)));
            if left < likely.max(1.0) {
                break;
            }
            let allowance = left.min(2.0 * (leaders_so_far + leaders_work)) as u64;
            let work_before = engine.recursion.work;
            let has_arrived = self.take_stride(engine, rival, &stride, turn_ends.min(work_before + allowance))?;
            self.entrants[rival].spent += engine.recursion.work - work_before;
            if !has_arrived {
                break;
            }
        }
        Ok(())
    }

    /// Runs a rival for as long as it is promising, and the work `ahead` would repay catching up.
    fn catch_up(&mut self, engine: &mut Engine, rival: usize, ahead: f64, turn_ends: u64) -> Result<(), Halt> {
        while let (ratio @ ..PROMISING, Some(end)) = (self.ratio(rival), self.entrants[rival].ledger.end()) {
            let (own, leaders) = (&self.entrants[rival].ledger, &self.leader().ledger);
            let behind_by = leaders.work as f64 - leaders.work_until(end);
            if ratio * behind_by > (1.0 - ratio) * ahead {
                break;
            }
            let Some((stride, leaders_work)) = self.next_stride(rival) else {
                self.hand_over(rival);
                break;
            };
            // Attempts at this stride that were given up count against it.
            let allowance = (own.work_until(end) + 1.5 * leaders_work - own.work as f64) as u64;
            if allowance == 0
                || !self.take_stride(engine, rival, &stride, turn_ends.min(engine.recursion.work + allowance))?
            {
                break;
            }
        }
        Ok(())
    }

    /// A rival's next stride, and what the leader spent on the same. `None` if it would pass the leader.
    fn next_stride(&self, rival: usize) -> Option<(BigUint, f64)> {
        let Entrant { runner, travelled, ledger, .. } = &self.entrants[rival];
        let doubled =
            travelled + runner.stride(&(&runner.origin.generation + travelled), travelled.bits().max(FIRST_EXPONENT));
        let next_step_end = self.step_ends.get(self.step_ends.partition_point(|end| end <= travelled));
        let goal = next_step_end.map_or(&doubled, |end| end.min(&doubled));
        let leaders = &self.leader().ledger;
        let leaders_work =
            leaders.work_until(doublings(goal)) - ledger.end().map_or(0.0, |end| leaders.work_until(end));
        (*goal <= self.leader().travelled).then(|| (goal - travelled, leaders_work))
    }

    /// False if the engine's work reached the limit first.
    fn take_stride(&mut self, engine: &mut Engine, rival: usize, stride: &BigUint, limit: u64) -> Result<bool, Halt> {
        let (Engine { store, recursion, .. }, rival) = (engine, &mut self.entrants[rival]);
        let work_before = recursion.work;
        recursion.work_limit = limit;
        let now = &rival.runner.origin.generation + &rival.travelled;
        let outcome = if self.step_ends.binary_search(&(&rival.travelled + stride)).is_ok() {
            rival.runner.advance(store, recursion, &now, stride).map(drop)
        } else {
            rival.runner.pass(store, recursion, &now, stride)
        };
        rival.ledger.work += recursion.work - work_before;
        match outcome {
            Ok(()) => {
                rival.travelled += stride;
                rival.ledger.note_arrival(&rival.travelled);
                Ok(true)
            }
            Err(Halt::Spent) => Ok(false),
            Err(halt) => Err(halt),
        }
    }

    /// The new leader's next stride starts from its own base, and so covers what it still lacks.
    fn hand_over(&mut self, rival: usize) {
        self.entrants[rival].travelled = self.leader().travelled.clone();
        self.entrants.swap(0, rival);
    }
}
