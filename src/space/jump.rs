//! A pattern that returns costs one period at any generation: a step of it is a remainder and a
//! shift.
//!
//! A long step looks for such a return between its strides, with a share of the work that it has
//! done. It does so only while far more lies ahead than behind, and the pattern keeps its size.

use super::returns::{Cycle, Search};
use super::{Space, check_coordinates};
use crate::base::error::Error;
use crate::base::geometry::abs_diff;
use crate::engine::tree;
use crate::engine::tree::torus;
use crate::space::Pattern;
use num_bigint::{BigInt, BigUint};

/// On the plane, a step of less work than this is quick enough as it is.
const LEAST_WORK: u64 = 150_000;
/// With so many more bits of generations ahead than behind, the search gets so many quarters of
/// the step's own work.
const SHARES: [(u64, u64); 2] = [(24, 8), (10, 1)];
/// On a torus, whose edges may never let a step speed up, it gets this much to begin with.
const TORUS_WORK: u64 = 5_000;
/// A pattern keeps its size while its box and its population change by less than one in this many.
const STEADY: u32 = 8;
/// The search starts again from the present when the step has done this many times the work, as
/// the pattern may not have been in its cycle yet.
const RESTART: u64 = 32;

/// What one run knows of its pattern's return.
#[derive(Default)]
pub(super) struct Lookout {
    cycle: Option<Cycle>,
    /// The search, and the run's work when it started.
    search: Option<(Box<Search>, u64)>,
    /// The work of the run's strides, and of all its searches.
    stride_work: u64,
    search_work: u64,
    /// The width and height together at the first look, and the population at the last.
    girth: Option<BigUint>,
    population: Option<BigUint>,
    /// The strides' work before which there is no other look.
    next_look: u64,
}

impl Lookout {
    pub fn knowing(cycle: Option<Cycle>) -> Self {
        Self { cycle, ..Self::default() }
    }

    pub fn count_stride(&mut self, work: u64) {
        // Tiles do no work that the engine counts.
        self.stride_work += work.max(TORUS_WORK / 8);
    }

    pub fn drop_search(&mut self) {
        self.search = None;
    }

    /// The cycle, if `now` is in it.
    pub fn cycle_at(&self, now: &Pattern) -> Option<&Cycle> {
        self.cycle.as_ref().filter(|cycle| cycle.from <= now.generation)
    }

    /// Goes on with the search if that is due. A search that does not fit in memory is dropped.
    pub fn look(&mut self, space: &mut Space, now: &Pattern, bits_ahead: u64, is_paired: bool) -> Result<(), Error> {
        let least_work = if now.rule.has_grid() { 0 } else { LEAST_WORK };
        let share = SHARES.iter().find(|(bits, _)| bits_ahead >= *bits);
        let is_due = self.cycle.is_none() && self.stride_work >= self.next_look.max(least_work);
        let Some((_, quarters)) = share.filter(|_| is_due) else { return Ok(()) };
        self.next_look = self.stride_work + self.stride_work / 2;
        match self.search_on(space, now, TORUS_WORK + self.stride_work / 4 * quarters, is_paired) {
            Err(error) if error.is_out_of_memory() => {
                self.search = None;
                self.next_look = RESTART * self.stride_work;
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn search_on(&mut self, space: &mut Space, now: &Pattern, allowance: u64, is_paired: bool) -> Result<(), Error> {
        if self.search.as_ref().is_some_and(|(_, began)| self.stride_work > RESTART * (began + TORUS_WORK)) {
            self.search = None;
        }
        let Some(bounds) = tree::bounds(&space.store, now.tree()) else { return Ok(()) };
        let is_promising = match now.rule.grid() {
            None => self.keeps_its_size(bounds.width + bounds.height, space.population(now)?),
            Some(_) if now.rule.reach() > 1 || now.rule.is_chequered() => false,
            Some(grid) => self.search.is_some() || torus::room_around(grid, &bounds) > 0,
        };
        if !is_promising {
            self.search = None;
            return Ok(());
        }
        let start = || (Box::new(Search::new(&now.on_plane(), space)), self.stride_work);
        let (search, _) = self.search.get_or_insert_with(start);
        if is_paired {
            search.use_streamlife();
        }
        // What spreads at the speed of light for this long still does not meet itself round a torus.
        let first_bounds = tree::bounds(&space.store, search.start.tree()).expect("it had cells");
        let horizon = now.rule.grid().map_or(u64::MAX, |grid| torus::room_around(grid, &first_bounds) / 2);
        while self.search_work < allowance && search.covered() < horizon {
            let work = search.work;
            let found = search.go_on(space)?;
            self.search_work += search.work - work;
            if found.is_some() {
                self.cycle = found.filter(|cycle| &cycle.from + cycle.period <= &search.start.generation + horizon);
                self.search = None;
                break;
            }
        }
        Ok(())
    }

    fn keeps_its_size(&mut self, girth: BigUint, population: BigUint) -> bool {
        let is_near = |before: &BigUint, now: &BigUint| abs_diff(before, now) <= before / STEADY;
        let keeps_its_box = is_near(self.girth.get_or_insert_with(|| girth.clone()), &girth);
        let is_steady = self.population.replace(population.clone()).is_some_and(|before| is_near(&before, &population));
        keeps_its_box && is_steady
    }
}

impl Space {
    /// A pattern that is in a cycle, so many whole periods later.
    pub(super) fn jump(&mut self, now: &Pattern, cycle: &Cycle, periods: &BigUint) -> Result<Pattern, Error> {
        let [dx, dy] = [&cycle.shift.0, &cycle.shift.1].map(|by| by * BigInt::from(periods.clone()));
        let cells = self.build(|store| match now.rule.grid().filter(|grid| grid.lattice().is_some()) {
            Some(grid) => torus::rolled(store, now.tree(), grid, dx.clone(), dy.clone()),
            None => tree::shift(store, now.tree(), &dx, &dy),
        })?;
        check_coordinates(&self.store, cells.tree())?;
        Ok(now.grown_into(cells, &now.generation + periods * cycle.period))
    }
}
