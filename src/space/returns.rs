//! The search for a generation at which a pattern is itself again, perhaps moved.
//!
//! It takes Shanks's baby steps and giant steps. If the pattern after T generations is that after
//! j, for one of the first B, then T - j is a period. So one run goes on B generations at a time,
//! and meets every period on its way. B doubles as the run gets longer, which keeps the cost near
//! that of stepping through the period once.

use super::Space;
use super::run::Momentum;
use crate::base::budget::Lease;
use crate::base::error::Error;
use crate::bounded::anchor;
use crate::engine::options::Algorithm;
use crate::engine::tree;
use crate::space::Pattern;
use hashbrown::{HashMap, HashSet};
use num_bigint::{BigInt, BigUint};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The baby steps at first, and at most.
const BABIES: (u64, u64) = (8, 1 << 16);
/// What is kept of each, allowing for the growth of its containers.
const BABY_BYTES: usize = 128;

/// From some generation on, a pattern is the same every `period` generations, but for a shift.
#[derive(Clone)]
pub(crate) struct Cycle {
    pub from: BigUint,
    /// The least such number, if the cycle is from where the search started.
    pub period: u64,
    pub shift: (BigInt, BigInt),
}

pub(super) struct Search {
    pub start: Pattern,
    /// The generations in a baby step. Where the background strobes, the same cells an odd
    /// number of generations later are another state.
    unit: u64,
    /// The next baby, and the last giant.
    baby: Momentum,
    giant: Momentum,
    /// The outlines of the babies so far, and the number of the one with each fingerprint.
    outlines: HashSet<u64>,
    fingerprints: HashMap<u64, u64>,
    babies: u64,
    /// No period of up to this many units is left to find.
    covered: u64,
    /// The engine's work that it has taken.
    pub work: u64,
    lease: Lease,
}

impl Search {
    pub fn new(start: &Pattern, space: &Space) -> Self {
        let line = || Momentum::new(start, space.options.algorithm);
        Self {
            unit: if start.rule.strobes() { 2 } else { 1 },
            start: start.clone(),
            baby: line(),
            giant: line(),
            outlines: HashSet::new(),
            fingerprints: HashMap::new(),
            babies: 0,
            covered: 0,
            work: 0,
            lease: space.store.monitor.lease(),
        }
    }

    /// The longest period ruled out.
    pub fn covered(&self) -> u64 {
        self.covered.saturating_mul(self.unit)
    }

    /// Its own strides are too short to show that StreamLife pays, so it has to be told.
    pub fn use_streamlife(&mut self) {
        if !self.giant.is_paired() {
            self.giant = Momentum::new(&self.giant.reached, Algorithm::StreamLife);
        }
    }

    /// Takes one step, baby or giant.
    pub fn go_on(&mut self, space: &mut Space) -> Result<Option<Cycle>, Error> {
        let work = space.engine.work;
        let affordable = (space.store.monitor.limit() / 8 / BABY_BYTES) as u64;
        let wanted =
            (self.covered / 2).isqrt().next_power_of_two().clamp(BABIES.0, BABIES.1.min(1 << affordable.ilog2()));
        let found = if self.babies < wanted { self.baby_step(space) } else { self.giant_step(space) };
        self.work += space.engine.work - work + 1;
        found
    }

    fn baby_step(&mut self, space: &mut Space) -> Result<Option<Cycle>, Error> {
        let number = self.babies;
        space.with_room(|_| self.lease.resize((number as usize + 1) * BABY_BYTES))?;
        space.advance(&mut self.baby, self.unit * number.min(1))?;
        let now = self.baby.reached.clone();
        self.outlines.insert(space.outline(&now));
        self.babies += 1;
        let earlier = *self.fingerprints.entry(space.fingerprint(&now)?).or_insert(number);
        if number >= self.covered && number < BABIES.0 {
            // The giant sets out from the last of the first babies.
            self.giant = Momentum::new(&now, space.options.algorithm);
            self.covered = number;
        }
        if earlier == number { Ok(None) } else { self.cycle_between(space, earlier, &now) }
    }

    fn giant_step(&mut self, space: &mut Space) -> Result<Option<Cycle>, Error> {
        // Ending on a multiple of the stride keeps to steps that the engine has taken before.
        let stride = self.babies - self.covered % self.babies;
        let before = self.giant.reached.clone();
        space.advance(&mut self.giant, self.unit * stride)?;
        self.covered = self.covered.saturating_add(stride);
        let now = self.giant.reached.clone();
        // Fingerprints cost more than outlines, so they wait until an outline comes back.
        if !self.outlines.contains(&space.outline(&now)) {
            return Ok(None);
        }
        let Some(&baby) = self.fingerprints.get(&space.fingerprint(&now)?) else { return Ok(None) };
        if let Some(ahead) = stride.checked_sub(baby).filter(|&ahead| ahead > 0) {
            let candidate = space.step(&before, self.unit * ahead)?;
            if let Some(cycle) = self.cycle_between(space, 0, &candidate)? {
                return Ok(Some(cycle));
            }
        }
        self.cycle_between(space, baby, &now)
    }

    /// The cycle from a baby to a later pattern, if they are truly the same.
    fn cycle_between(&self, space: &mut Space, baby: u64, later: &Pattern) -> Result<Option<Cycle>, Error> {
        let earlier = space.step(&self.start, self.unit * baby)?;
        let period = u64::try_from(&later.generation - &earlier.generation).ok().filter(|&period| period > 0);
        let shift = space.shift_between(&earlier, later)?;
        Ok(period.zip(shift).map(|(period, shift)| Cycle { from: earlier.generation, period, shift }))
    }
}

impl Space {
    /// The least period of a pattern and its shift, if it returns within `limit` generations. Later
    /// steps of the pattern make use of it.
    pub(crate) fn find_cycle(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<Cycle>, Error> {
        let mut search = Search::new(pattern, self);
        let mut scout = Scout::new(pattern, self);
        while search.covered() < limit {
            if let Some(cycle) = search.go_on(self)? {
                let is_answer = cycle.from == pattern.generation && cycle.period <= limit;
                self.last_cycle = is_answer.then(|| (pattern.clone(), cycle.clone())).or(self.last_cycle.take());
                return Ok(is_answer.then_some(cycle));
            }
            scout.keep_up(self, &mut search)?;
        }
        Ok(None)
    }

    /// How far `later` is from `earlier`, if it has the same cells. Along a finite side of a grid
    /// they must be in the same place.
    pub(crate) fn shift_between(
        &mut self,
        earlier: &Pattern,
        later: &Pattern,
    ) -> Result<Option<(BigInt, BigInt)>, Error> {
        if self.outline(earlier) != self.outline(later) {
            return Ok(None);
        }
        let (from, to) = (self.anchor(earlier), self.anchor(later));
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        if earlier.rule.is_chequered() && (&dx + &dy).bit(0) {
            return Ok(None);
        }
        let moved = self.build(|store| tree::shift(store, earlier.tree(), &dx, &dy))?;
        Ok((moved.tree() == later.tree()).then_some((dx, dy)))
    }

    fn anchor(&self, pattern: &Pattern) -> (BigInt, BigInt) {
        let bounds = tree::bounds(&self.store, pattern.tree());
        bounds.map_or_else(Default::default, |bounds| anchor(pattern.rule.grid(), &bounds))
    }

    /// A hash of the bounding box as seen from the anchor, as the box itself may be huge.
    fn outline(&self, pattern: &Pattern) -> u64 {
        let outline = tree::bounds(&self.store, pattern.tree()).map(|bounds| {
            let (x, y) = anchor(pattern.rule.grid(), &bounds);
            (bounds.x - x, bounds.y - y, bounds.width, bounds.height)
        });
        BuildHasherDefault::<DefaultHasher>::default().hash_one(outline)
    }

    fn fingerprint(&mut self, pattern: &Pattern) -> Result<u64, Error> {
        let anchor = self.anchor(pattern);
        let colour = u64::from(pattern.rule.is_chequered() && (&anchor.0 + &anchor.1).bit(0));
        self.with_room(|store| tree::fingerprint(store, pattern.tree(), &anchor)).map(|sum| 2 * sum + colour)
    }
}

/// A run in long strides beside a search, which finds out for it whether StreamLife pays.
struct Scout {
    line: Option<Momentum>,
    gone: u64,
    work: u64,
}

impl Scout {
    /// It starts once the search has done this much work, and then gets one part in so many.
    const SHARE: (u64, u64) = (500_000, 4);
    /// Its first stride. It goes at most so many times as far as the search has.
    const REACH: (u64, u64) = (256, 64);

    fn new(start: &Pattern, space: &Space) -> Self {
        let has_a_choice = space.options.algorithm == Algorithm::Auto && start.rule.is_life() && !start.rule.has_grid();
        Self { line: has_a_choice.then(|| Momentum::new(start, Algorithm::Auto)), gone: 0, work: 0 }
    }

    fn keep_up(&mut self, space: &mut Space, search: &mut Search) -> Result<(), Error> {
        let is_due =
            search.work >= Self::SHARE.0.max(Self::SHARE.1 * self.work) && self.gone / Self::REACH.1 < search.covered();
        let Some(line) = self.line.as_mut().filter(|_| is_due) else { return Ok(()) };
        let (stride, work) = (self.gone.max(Self::REACH.0), space.engine.work);
        space.advance(line, stride)?;
        self.gone += stride;
        self.work += space.engine.work - work;
        if line.is_paired() {
            search.use_streamlife();
            self.line = None;
        }
        Ok(())
    }
}
