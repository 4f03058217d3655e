//! A pattern that returns costs one period at any generation: a step of it is a remainder and a shift.
//!
//! A long step looks for such a return between its strides, with a share of the work that it has
//! done. It does so only while the pattern keeps its size, and far more lies ahead than behind. The
//! steps that led up to this one count as behind, so that many short steps cost what a long one does.

use super::returns::{Cycle, ReturnSearch, cycle_between};
use super::{Engine, Snapshot};
use crate::base::error::Error;
use crate::base::geometry::{Rect, abs_diff};
use crate::engine::tree::{self, torus};
use crate::rule::Parity;
use num_bigint::{BigInt, BigUint};

/// On the plane, a step of less work than this is quick enough as it is, and has no search.
const LEAST_WORK: u64 = 150_000;
/// With this many more bits of generations ahead than behind, the search gets a quarter of the step's work.
const FAR_AHEAD_BITS: u64 = 10;
/// With this many, the step would never end without a jump, so the search gets twice the step's work.
const ENDLESS_BITS: u64 = 24;
/// A search gets this much work to begin with.
const FIRST_ALLOWANCE: u64 = 5_000;
/// A pattern keeps its size while its box and its population change by less than one part in this many.
const STEADY_PARTS: u32 = 8;
/// The pattern may not have been in its cycle when a search began. So the search starts again once
/// the step has done this many times the work that it had done then.
const RESTART_FACTOR: u64 = 32;

/// What one step knows of its pattern's return.
#[derive(Default)]
pub(super) struct ReturnWatch {
    cycle: Option<Cycle>,
    search: Option<Box<ReturnSearch>>,
    /// On a bounded grid, an earlier pattern that the end of each stride is compared with.
    landmark: Option<Snapshot>,
    strides: u64,
    /// The work of the strides: so far, when the search began, and when the next look is due.
    stride_work: u64,
    search_began: u64,
    next_look: u64,
    /// The work of all the searches.
    search_work: u64,
    /// The width and height together at the first look, and the population at the last.
    girth: Option<BigUint>,
    population: Option<BigUint>,
}

impl ReturnWatch {
    pub fn knowing(cycle: Cycle) -> Self {
        Self { cycle: Some(cycle), ..Self::default() }
    }

    pub fn count_stride(&mut self, work: u64) {
        // Even a stride that finds all its results remembered takes some time.
        self.stride_work += work.max(FIRST_ALLOWANCE / 8);
        self.strides += 1;
    }

    pub fn drop_searches(&mut self) {
        self.search = None;
        self.landmark = None;
    }

    /// The cycle, if `now` is in it.
    pub fn cycle_at(&self, now: &Snapshot) -> Option<&Cycle> {
        self.cycle.as_ref().filter(|cycle| cycle.from <= now.generation)
    }

    /// Looks for a return as far as that is due. A search that does not fit in memory is dropped.
    pub fn look(
        &mut self,
        engine: &mut Engine,
        now: &Snapshot,
        bits_ahead: u64,
        uses_streamlife: bool,
    ) -> Result<(), Error> {
        if self.cycle.is_none() && now.rule.has_grid() {
            self.compare_with_landmark(engine, now)?;
        }
        let least_work = if now.rule.has_grid() { 0 } else { LEAST_WORK };
        if self.cycle.is_some() || bits_ahead < FAR_AHEAD_BITS || self.stride_work < self.next_look.max(least_work) {
            return Ok(());
        }
        let share = if bits_ahead >= ENDLESS_BITS { 2 * self.stride_work } else { self.stride_work / 4 };
        self.next_look = self.stride_work + self.stride_work / 2;
        match self.search_on(engine, now, FIRST_ALLOWANCE + share, uses_streamlife) {
            Err(error) if error.is_out_of_memory() => {
                self.search = None;
                self.next_look = RESTART_FACTOR * self.stride_work;
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Every finite grid cycles in the end. This is Brent's method, which costs next to nothing,
    /// but sees a period only once a number of whole strides is a multiple of it.
    fn compare_with_landmark(&mut self, engine: &mut Engine, now: &Snapshot) -> Result<(), Error> {
        if let Some(landmark) = &self.landmark {
            self.cycle = cycle_between(engine, landmark, now)?;
        }
        if self.strides.is_power_of_two() {
            self.landmark = Some(now.clone());
        }
        Ok(())
    }

    fn search_on(
        &mut self,
        engine: &mut Engine,
        now: &Snapshot,
        allowance: u64,
        uses_streamlife: bool,
    ) -> Result<(), Error> {
        let Some(bounds) = tree::bounds(&engine.store, now.tree()) else { return Ok(()) };
        let is_promising = now.rule.has_grid() || self.keeps_its_size(engine, now, &bounds)?;
        if !is_promising || self.stride_work > RESTART_FACTOR * (self.search_began + FIRST_ALLOWANCE) {
            self.search = None;
        }
        if is_promising && self.search.is_none() {
            self.search = Some(search_from(engine, now, &bounds).into());
            self.search_began = self.stride_work;
        }
        while let Some(search) = self.search.as_mut().filter(|_| self.search_work < allowance) {
            if uses_streamlife {
                search.use_streamlife();
            }
            let work_before = search.work;
            let found = search.go_on(engine)?;
            self.search_work += search.work - work_before;
            if found.is_some() || search.is_exhausted() {
                self.cycle = found.filter(|cycle| search.is_within_horizon(cycle));
                self.search = None;
            }
        }
        Ok(())
    }

    fn keeps_its_size(&mut self, engine: &mut Engine, now: &Snapshot, bounds: &Rect) -> Result<bool, Error> {
        let is_near = |before: &BigUint, now: &BigUint| abs_diff(before, now) <= before / STEADY_PARTS;
        let (girth, population) =
            (&bounds.width + &bounds.height, engine.with_room(|store| tree::population(store, now.tree()))?);
        let keeps_its_box = is_near(self.girth.get_or_insert_with(|| girth.clone()), &girth);
        let is_steady = self.population.replace(population.clone()).is_some_and(|before| is_near(&before, &population));
        Ok(keeps_its_box && is_steady)
    }
}

/// A ship with room around it on a torus returns long before it has gone round. So it is followed on
/// the plane, for as long as even something that spread at the speed of light would not meet itself.
fn search_from(engine: &Engine, now: &Snapshot, bounds: &Rect) -> ReturnSearch {
    let can_leave_the_grid = now.rule.reach() == 1 && now.rule.parity() == Parity::Any;
    match now.rule.grid().filter(|_| can_leave_the_grid).map(|grid| torus::room_around(grid, bounds) / 2) {
        Some(horizon @ 1..) => {
            ReturnSearch::new(engine, Snapshot { rule: now.rule.without_grid(), ..now.clone() }, horizon)
        }
        _ => ReturnSearch::new(engine, now.clone(), u64::MAX),
    }
}

/// A pattern that is in a cycle, so many whole periods later.
pub(super) fn jump(engine: &mut Engine, now: &Snapshot, cycle: &Cycle, periods: &BigUint) -> Result<Snapshot, Error> {
    let [dx, dy] = [&cycle.shift.0, &cycle.shift.1].map(|by| by * BigInt::from(periods.clone()));
    let cells = engine.build(|store| torus::shift_on(store, now.tree(), now.rule.grid(), &dx, &dy))?;
    tree::check_coordinates(&engine.store, cells.tree())?;
    Ok(now.after(periods * cycle.period, cells))
}
