//! The search for a generation at which a pattern is itself again, perhaps moved.
//!
//! It takes Shanks's baby steps and giant steps. If the pattern after T generations is that after
//! j, for one of the first B, then T - j is a period. So one run goes on B generations at a time,
//! and meets every period on its way. B doubles as the run gets longer, which keeps the cost near
//! that of stepping through the period once.

use super::{Engine, Snapshot, StrideState};
use crate::base::budget::Lease;
use crate::base::cell::Cell;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::engine::options::Algorithm;
use crate::engine::tree::{self, Fingerprinter};
use crate::rule::Grid;
use hashbrown::{HashMap, HashSet};
use num_bigint::{BigInt, BigUint};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The baby steps that are taken before the first giant step.
const FIRST_BABIES: u64 = 8;
const MOST_BABIES: u64 = 1 << 16;
/// What is kept of each, allowing for the growth of its containers.
const BABY_BYTES: usize = 128;
/// What a step and its outline cost for each level of the tree, even if the result is remembered.
const LEVEL_WORK: u64 = 16;
/// What a fingerprint costs for each square that it visits.
const VISIT_WORK: u64 = 4;

/// From some generation on, a pattern is the same every `period` generations, but for a shift.
#[derive(Clone)]
pub(crate) struct Cycle {
    pub from: BigUint,
    /// The least such number, if the cycle is from where a search started.
    pub period: u64,
    pub shift: (BigInt, BigInt),
}

pub(super) struct ReturnSearch {
    start: Snapshot,
    /// The generations in a baby step. In some rules, only an even number can be a period.
    unit: u64,
    /// The generations from the start for which its steps mean anything.
    horizon: u64,
    /// The last baby, and the last giant.
    baby: StrideState,
    giant: StrideState,
    /// The outlines of the babies so far, and the number of the one with each fingerprint.
    outlines: HashSet<u64>,
    fingerprints: HashMap<u64, u64>,
    fingerprinter: Fingerprinter,
    babies: u64,
    /// No period of up to this many units is left to find.
    covered: u64,
    /// All that it has spent, on steps and on comparing them.
    pub work: u64,
    lease: Lease,
}

impl ReturnSearch {
    pub fn new(engine: &Engine, start: Snapshot, horizon: u64) -> Self {
        let at_start = || StrideState::new(start.clone(), engine.options.algorithm);
        Self {
            unit: start.rule.period_unit(),
            horizon,
            baby: at_start(),
            giant: at_start(),
            start,
            outlines: HashSet::new(),
            fingerprints: HashMap::new(),
            fingerprinter: Fingerprinter::new(&engine.store.monitor),
            babies: 0,
            covered: 0,
            work: 0,
            lease: engine.store.monitor.lease(),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.covered.saturating_mul(self.unit) >= self.horizon
    }

    pub fn is_within_horizon(&self, cycle: &Cycle) -> bool {
        &cycle.from + cycle.period <= &self.start.generation + self.horizon
    }

    /// Its own strides are too short to show that StreamLife pays, so it has to be told.
    pub fn use_streamlife(&mut self) {
        if !self.giant.uses_streamlife() {
            self.giant = StrideState::new(self.giant.reached.clone(), Algorithm::StreamLife);
        }
    }

    /// Takes one step, baby or giant.
    pub fn go_on(&mut self, engine: &mut Engine) -> Result<Option<Cycle>, Error> {
        let (work_before, visits_before) = (engine.recursion.work, self.fingerprinter.visits);
        let affordable = (engine.store.monitor.limit() / 8 / BABY_BYTES) as u64;
        let wanted =
            self.covered.isqrt().next_power_of_two().clamp(FIRST_BABIES, MOST_BABIES.min(1 << affordable.ilog2()));
        let found = if self.babies < wanted { self.baby_step(engine) } else { self.giant_step(engine) };
        self.work += engine.recursion.work - work_before
            + VISIT_WORK * (self.fingerprinter.visits - visits_before)
            + LEVEL_WORK * u64::from(self.start.tree().level);
        found
    }

    fn baby_step(&mut self, engine: &mut Engine) -> Result<Option<Cycle>, Error> {
        let number = self.babies;
        engine.with_room(|_| self.lease.resize((number as usize + 1) * BABY_BYTES))?;
        self.baby.advance(engine, self.unit * number.min(1))?;
        let now = self.baby.reached.clone();
        self.outlines.insert(outline(engine, &now));
        self.babies += 1;
        let fingerprint = self.fingerprint(engine, &now)?;
        let earlier = *self.fingerprints.entry(fingerprint).or_insert(number);
        if number >= self.covered && number < FIRST_BABIES {
            // The giant sets out from the last of the first babies.
            self.giant = StrideState::new(now.clone(), engine.options.algorithm);
            self.covered = number;
        }
        if earlier == number { Ok(None) } else { self.cycle_from_baby(engine, earlier, &now) }
    }

    fn giant_step(&mut self, engine: &mut Engine) -> Result<Option<Cycle>, Error> {
        // Ending on a multiple of the stride keeps to steps that the engine has taken before.
        let stride = self.babies - self.covered % self.babies;
        let before = self.giant.reached.clone();
        self.giant.advance(engine, self.unit * stride)?;
        self.covered = self.covered.saturating_add(stride);
        let now = self.giant.reached.clone();
        // Fingerprints cost more than outlines, so they wait until an outline comes back.
        if !self.outlines.contains(&outline(engine, &now)) {
            return Ok(None);
        }
        let fingerprint = self.fingerprint(engine, &now)?;
        let Some(&baby) = self.fingerprints.get(&fingerprint) else { return Ok(None) };
        if let Some(ahead) = stride.checked_sub(baby).filter(|&ahead| ahead > 0) {
            let candidate = later(engine, &before, self.unit * ahead)?;
            if let Some(cycle) = self.cycle_from_baby(engine, 0, &candidate)? {
                return Ok(Some(cycle));
            }
        }
        self.cycle_from_baby(engine, baby, &now)
    }

    /// A hash of all the cells as seen from the anchor.
    fn fingerprint(&mut self, engine: &mut Engine, pattern: &Snapshot) -> Result<u64, Error> {
        let anchor = anchor_of(engine, pattern);
        let residue = pattern.rule.parity().far_residue(&anchor.0, &anchor.1);
        let sum = engine.with_room(|store| self.fingerprinter.fingerprint(store, pattern.tree(), &anchor))?;
        Ok(sum ^ ((residue.x + 2 * residue.y) as u64) << 62)
    }

    fn cycle_from_baby(&self, engine: &mut Engine, baby: u64, now: &Snapshot) -> Result<Option<Cycle>, Error> {
        let earlier = later(engine, &self.start, self.unit * baby)?;
        cycle_between(engine, &earlier, now)
    }
}

fn later(engine: &mut Engine, start: &Snapshot, generations: u64) -> Result<Snapshot, Error> {
    let mut state = StrideState::new(start.clone(), engine.options.algorithm);
    state.advance(engine, generations).map(|()| state.reached)
}

/// The least period of a pattern and its shift, if it returns within `limit` generations. Later
/// steps of the pattern make use of it.
pub(crate) fn find_cycle(engine: &mut Engine, start: Snapshot, limit: u64) -> Result<Option<Cycle>, Error> {
    let mut scout = StreamLifeScout::new(engine, &start);
    let mut search = ReturnSearch::new(engine, start, limit);
    while !search.is_exhausted() {
        if let Some(cycle) = search.go_on(engine)? {
            let is_answer = cycle.from == search.start.generation && cycle.period <= limit;
            if is_answer {
                engine.last_cycle = Some((search.start, cycle.clone()));
            }
            return Ok(is_answer.then_some(cycle));
        }
        scout.keep_up(engine, &mut search)?;
    }
    Ok(None)
}

/// The cycle from one pattern to a later one of the same run, if they are truly the same.
pub(super) fn cycle_between(engine: &mut Engine, earlier: &Snapshot, later: &Snapshot) -> Result<Option<Cycle>, Error> {
    let is_in_step = |period: &u64| *period > 0 && (period.is_multiple_of(2) || !earlier.rule.has_even_periods());
    let Some(period) = u64::try_from(&later.generation - &earlier.generation).ok().filter(is_in_step) else {
        return Ok(None);
    };
    Ok(shift_between(engine, earlier, later)?.map(|shift| Cycle { from: earlier.generation.clone(), period, shift }))
}

/// How far `later` is from `earlier`, if it has the same cells. Along a finite side of a grid they
/// must be in the same place.
pub(crate) fn shift_between(
    engine: &mut Engine,
    earlier: &Snapshot,
    later: &Snapshot,
) -> Result<Option<(BigInt, BigInt)>, Error> {
    if outline(engine, earlier) != outline(engine, later) {
        return Ok(None);
    }
    let (from, to) = (anchor_of(engine, earlier), anchor_of(engine, later));
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    if earlier.rule.parity().far_residue(&dx, &dy) != Cell::ZERO {
        return Ok(None);
    }
    let moved = engine.build(|store| tree::shift(store, earlier.tree(), &dx, &dy))?;
    Ok((moved.tree() == later.tree()).then_some((dx, dy)))
}

/// The corner of a pattern's box along the axes on which it could move for ever, and 0 on the others.
pub(crate) fn anchor(grid: Option<&Grid>, bounds: &Rect) -> (BigInt, BigInt) {
    let along = |side: Option<u32>, start: &BigInt| if side.unwrap_or(0) == 0 { start.clone() } else { BigInt::ZERO };
    (along(grid.map(|grid| grid.width), &bounds.x), along(grid.map(|grid| grid.height), &bounds.y))
}

fn anchor_of(engine: &Engine, pattern: &Snapshot) -> (BigInt, BigInt) {
    tree::bounds(&engine.store, pattern.tree())
        .map_or_else(Default::default, |bounds| anchor(pattern.rule.grid(), &bounds))
}

/// A hash of the bounding box as seen from the anchor, as the box itself may be huge.
fn outline(engine: &Engine, pattern: &Snapshot) -> u64 {
    let outline = tree::bounds(&engine.store, pattern.tree()).map(|bounds| {
        let (x, y) = anchor(pattern.rule.grid(), &bounds);
        (bounds.x - x, bounds.y - y, bounds.width, bounds.height)
    });
    BuildHasherDefault::<DefaultHasher>::default().hash_one(outline)
}

/// A run in long strides beside a search, which finds out for it whether StreamLife pays.
struct StreamLifeScout {
    state: Option<StrideState>,
    generations: u64,
    work: u64,
}

impl StreamLifeScout {
    /// It starts once the search has done this much work.
    const FIRST_WORK: u64 = 500_000;
    /// From then on, the search gets this many times the work that the scout does.
    const SEARCH_SHARE: u64 = 4;
    const FIRST_STRIDE: u64 = 256;
    /// It goes at most this many times as far as the search has.
    const LEAD: u64 = 64;

    fn new(engine: &Engine, start: &Snapshot) -> Self {
        let has_a_choice =
            engine.options.algorithm == Algorithm::Auto && start.rule.is_life() && !start.rule.has_grid();
        Self { state: has_a_choice.then(|| StrideState::new(start.clone(), Algorithm::Auto)), generations: 0, work: 0 }
    }

    fn keep_up(&mut self, engine: &mut Engine, search: &mut ReturnSearch) -> Result<(), Error> {
        let has_earned_more = search.work >= Self::FIRST_WORK.max(Self::SEARCH_SHARE * self.work);
        let is_due = has_earned_more && self.generations / Self::LEAD < search.covered;
        let Some(state) = self.state.as_mut().filter(|_| is_due) else { return Ok(()) };
        let (stride, work_before) = (self.generations.max(Self::FIRST_STRIDE), engine.recursion.work);
        state.advance(engine, stride)?;
        self.generations += stride;
        self.work += engine.recursion.work - work_before;
        if state.uses_streamlife() {
            search.use_streamlife();
            self.state = None;
        }
        Ok(())
    }
}
