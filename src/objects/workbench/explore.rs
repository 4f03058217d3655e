//! Every way in which some cells return, over a range of rules.
//!
//! The cells are stepped in all the rules at once. Only when they meet a transition that the range leaves open does
//! it part in two: the rules with that transition, and those without.
//!
//! Most of the tree is large patterns that never return. So it is searched again and again, with a higher *ceiling* on
//! the population each time, and a search that is stopped has what is smallest.

use crate::base::answer::answer;
use crate::base::budget::{Activity, Lease, Monitor, machine};
use crate::base::error::{Error, Halt};
use crate::base::limits;
use crate::objects::analysis::{Period, binary_cells, cells_of};
use crate::objects::ash::{Area, Cell, shift_between, sweep};
use crate::rule::{Rule, RuleBound, RuleRange};
use crate::space::{Pattern, Space};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A branch is given up once its box is wider or higher by this than at the start.
const OUTGROWN: i64 = 64;
/// A corner alone. Where that gives birth, every box grows for ever.
const B1C: u16 = 1;
/// Branches this near the root are offered to other threads.
const SHARED_DEPTH: u32 = 24;

answer! {
    /// The ways in which some cells return.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Exploration {
        /// Each way, by period and then by displacement. No rule is in two of them.
        pub found: Vec<Return>,
        /// The branches that reached a limit. The rules of any other are proved never to bring the cells back.
        pub given_up: u64,
        /// Whether it ended before it had covered every rule.
        pub stopped: bool,
    }
}

answer! {
    /// The rules in which some cells go through the same phases, and first return after `period` generations.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Return {
        /// How they return.
        pub period: Period,
        /// In which rules.
        pub rules: RuleRange,
    }
}

impl Space {
    /// Fills `exploration` with every way in which a pattern's cells return within `limit` generations, in any
    /// isotropic rule from the first of `rules` to the second. It uses all threads, for at most the `time` given.
    /// After an error, such as a stop, it holds what was found so far.
    pub fn explore(
        &mut self,
        pattern: &Pattern,
        rules: [&Rule; 2],
        limit: u64,
        time: Duration,
        exploration: &mut Exploration,
    ) -> Result<(), Error> {
        *exploration = Exploration { stopped: true, ..Exploration::default() };
        let pattern = &binary_cells(self, pattern, "exploring rules")?;
        let mut range = range_between(rules)?;
        let start = cells_of(self, pattern, limits::SOUGHT_CELLS)?
            .filter(|cells| !cells.is_empty() && !pattern.has_live_background());
        let start = start.ok_or_else(|| {
            Error::Invalid(format!(
                "exploring rules takes from 1 to {} cells, on a dead background",
                limits::SOUGHT_CELLS
            ))
        })?;
        let threads = self.stats().threads.min(machine::useful_threads());
        // Each thread holds two generations for each transition that it has decided.
        let _room = self.reserve(threads * 2 * 102 * (2 * size_of_val(&start[..]) + (64 << 10)))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(std::io::Error::other)?;
        let monitor = self.monitor();
        let mut search = Search {
            widest: Area::of(&start).size() + Cell::new(OUTGROWN, OUTGROWN),
            populations: (0, start.len()),
            start: &start,
            limit,
            deadline: Instant::now().checked_add(time),
            found: Mutex::new((Vec::new(), monitor.lease())),
            given_up: AtomicU64::new(0),
            has_met_ceiling: AtomicBool::new(range.require(B1C, false)),
            activity: monitor.begin_activity(),
            monitor,
        };
        let mut outcome = Ok(());
        while outcome.is_ok() && search.has_met_ceiling.swap(false, Relaxed) {
            let root = Branch { range, cells: start.clone(), time: 0, peak: start.len(), landmark: Vec::new() };
            outcome = pool.install(|| search.follow(root, 0));
            let (_, ceiling) = search.populations;
            search.populations = (ceiling, ceiling + 1 + ceiling / 8);
        }
        let (mut found, _lease) = search.found.into_inner().unwrap_or_else(PoisonError::into_inner);
        found.sort_unstable_by_key(|&(period, shift, rules)| (period, shift.x.abs() + shift.y.abs(), shift, rules));
        let described = |(period, shift, rules): Found| Return { period: Period::new(period, shift.x, shift.y), rules };
        let (given_up, stopped) = (search.given_up.into_inner(), outcome.is_err());
        *exploration = Exploration { found: found.into_iter().map(described).collect(), given_up, stopped };
        outcome.or_else(|halt| if halt == Halt::Spent { Ok(()) } else { Err(self.explain(halt)) })
    }
}

fn range_between([least, greatest]: [&Rule; 2]) -> Result<RuleRange, Error> {
    let bound = |rule: &Rule| {
        RuleBound::of(rule).ok_or_else(|| {
            Error::Invalid(format!("{rule} is no isotropic rule of two states on the plane, without B0"))
        })
    };
    let range = RuleRange { min_rule: bound(least)?, max_rule: bound(greatest)? };
    if range.is_empty() {
        return Err(Error::Invalid(format!("{least} has transitions that {greatest} lacks, so no rule lies between")));
    }
    Ok(range)
}

/// A period, a shift and the rules.
type Found = (u64, Cell, RuleRange);

struct Search<'a> {
    start: &'a [Cell],
    limit: u64,
    widest: Cell,
    /// The last ceiling, below which all has been counted, and the present one.
    populations: (usize, usize),
    deadline: Option<Instant>,
    found: Mutex<(Vec<Found>, Lease)>,
    given_up: AtomicU64,
    has_met_ceiling: AtomicBool,
    activity: Activity,
    monitor: Monitor,
}

/// Rules that all agree up to a `time`.
#[derive(Clone)]
struct Branch {
    range: RuleRange,
    cells: Vec<Cell>,
    time: u64,
    /// The greatest population so far.
    peak: usize,
    /// The cells at the last time that was a power of two. Cells that come back to these never reach the start.
    landmark: Vec<Cell>,
}

impl Search<'_> {
    fn follow(&self, mut branch: Branch, depth: u32) -> Result<(), Halt> {
        let (counted, ceiling) = self.populations;
        if depth <= SHARED_DEPTH && self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Halt::Spent);
        }
        let mut next = Vec::with_capacity(branch.cells.len() + 8);
        while branch.time < self.limit {
            self.monitor.check()?;
            let mut open = None;
            next.clear();
            sweep(&branch.cells, |around| match branch.range.next(around.bits) {
                Some(is_live) => next.extend(is_live.then_some(around.cell)),
                None => open = Some(around.bits),
            });
            if next.len() > ceiling {
                if !self.has_met_ceiling.load(Relaxed) {
                    self.has_met_ceiling.store(true, Relaxed);
                }
                return Ok(());
            }
            if let Some(neighbourhood) = open {
                return self.part(branch, neighbourhood, depth + 1);
            }
            std::mem::swap(&mut branch.cells, &mut next);
            branch.time += 1;
            branch.peak = branch.peak.max(branch.cells.len());
            if let Some(shift) = shift_between(self.start, &branch.cells) {
                return if branch.peak > counted { self.note((branch.time, shift, branch.range)) } else { Ok(()) };
            }
            if branch.cells.is_empty() || shift_between(&branch.landmark, &branch.cells).is_some() {
                return Ok(());
            }
            let size = Area::of(&branch.cells).size();
            if size.x > self.widest.x || size.y > self.widest.y {
                break;
            }
            if branch.time.is_power_of_two() {
                branch.landmark.clone_from(&branch.cells);
            }
        }
        if branch.peak > counted {
            self.given_up.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    /// Follows the rules without the transition of a neighbourhood, and those with it.
    fn part(&self, branch: Branch, neighbourhood: u16, depth: u32) -> Result<(), Halt> {
        let (mut without, mut with) = (branch.clone(), branch);
        without.range.require(neighbourhood, false);
        with.range.require(neighbourhood, true);
        if depth > SHARED_DEPTH {
            return self.follow(without, depth).and_then(|()| self.follow(with, depth));
        }
        let (first, second) = rayon::join(|| self.follow(without, depth), || self.follow(with, depth));
        first.and(second)
    }

    fn note(&self, found: Found) -> Result<(), Halt> {
        const BYTES: usize = 2 * size_of::<Found>() + size_of::<Return>() + 128;
        let (all, lease) = &mut *self.found.lock().unwrap_or_else(PoisonError::into_inner);
        lease.resize((all.len() + 1) * BYTES)?;
        all.push(found);
        self.activity.report(format!("{} found, at up to {} cells", all.len(), self.populations.1));
        Ok(())
    }
}
