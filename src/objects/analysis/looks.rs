//! What to try at each look that `stabilize` takes at its run.
//!
//! Nothing here is proof. It only keeps failed attempts at one cheap: chaos and growth get little
//! or nothing, and a pattern that stays as it was gets more the longer it has done so.

use crate::objects::ash::Effort;
use crate::objects::trend::Trend;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A pattern of up to this many cells is always worth a brief attempt.
pub(super) const SMALL_POPULATION: u32 = 20_000;
/// A larger one is worth it once its population changes by less than one part in 32.
const STEADY_PARTS: u32 = 32;
/// Every attempt looks for periods up to this.
const BASE_PERIOD_LIMIT: u64 = Effort::BRIEF;
/// The limit grows by one for every 64 generations run, since a long run can afford a longer search.
const GENERATIONS_PER_EXTRA_PERIOD: u64 = 64;
/// It stops growing here.
const HIGHEST_PERIOD_LIMIT: u64 = 2048;
/// The last attempt of a run looks for periods up to at least this.
const LAST_PERIOD_LIMIT: u64 = 512;
/// A confined pattern has earned a full attempt once its cells times its generations come to this.
const CELL_GENERATIONS_FOR_FULL: u32 = 500_000;
/// A full attempt is costly, so the next one waits until the run is 32 times as long.
const GROWTH_BETWEEN_FULL: u64 = 32;
/// The whole pattern's period is not sought before this generation, as taking it apart finds short ones.
const FIRST_PERIOD_SEARCH: u64 = 512;
/// A pattern is confined if its width and height together exceed their recent maximum by at most this.
const GIRTH_SLACK: u32 = 8;

/// What was measured at one look.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Look {
    pub(super) elapsed: BigUint,
    pub(super) population: BigUint,
    pub(super) girth: BigUint,
    /// Only the first look at a large pattern measures this, as it has no earlier one to go by.
    pub(super) is_erratic: bool,
}

pub(super) struct Plan {
    pub take_apart: Option<Effort>,
    pub seek_period: bool,
}

pub(super) struct Planner {
    trend: Trend,
    /// The generations of the latest look, and whether the pattern had stopped changing fast by then.
    elapsed: u64,
    is_steady: bool,
    /// The generations before which there is no full attempt.
    next_full: u64,
}

impl Planner {
    /// The plan for the latest of a run's `looks`, which may go on for `limit` generations.
    pub fn plan(looks: &[Look], limit: &BigUint) -> Plan {
        let mut planner = Self { trend: Trend::default(), elapsed: 0, is_steady: false, next_full: 0 };
        let mut plan = Plan { take_apart: None, seek_period: false };
        for look in looks {
            planner.add(look);
            let is_last = look.elapsed == *limit;
            plan =
                if is_last { planner.last_plan() } else { planner.plan_on_the_way(limit.to_u64().unwrap_or(u64::MAX)) };
        }
        plan
    }

    fn add(&mut self, look: &Look) {
        self.trend.add(look.population.clone(), look.girth.clone());
        self.elapsed = look.elapsed.to_u64().unwrap_or(u64::MAX);
        let is_first = self.trend.population.len() == 1;
        self.is_steady = if is_first { !look.is_erratic } else { self.trend.population.is_steady(STEADY_PARTS) };
    }

    /// While the run goes on, only a pattern that has calmed down is worth an attempt.
    fn plan_on_the_way(&mut self, limit: u64) -> Plan {
        let cell_generations = self.trend.population.now() * self.elapsed;
        let has_earned_full = self.elapsed >= self.next_full && cell_generations >= CELL_GENERATIONS_FOR_FULL.into();
        let effort = self.effort(has_earned_full, 0).within(limit);
        let is_worth_it = self.is_calm() && !self.trend.population.keeps_rising();
        Plan {
            take_apart: is_worth_it.then_some(effort),
            seek_period: self.is_confined() && self.elapsed >= FIRST_PERIOD_SEARCH,
        }
    }

    /// At the limit, whatever is not hopeless gets an attempt.
    fn last_plan(&mut self) -> Plan {
        let effort = self.effort(true, LAST_PERIOD_LIMIT).within(self.elapsed);
        let is_worth_it = self.is_small() || !self.trend.population.keeps_rising();
        Plan { take_apart: is_worth_it.then_some(effort), seek_period: !self.trend.girth.keeps_rising() }
    }

    fn effort(&mut self, may_be_full: bool, least_period_limit: u64) -> Effort {
        let population = self.trend.population.now();
        if may_be_full && self.is_confined() && self.is_calm() {
            self.next_full = self.elapsed.saturating_mul(GROWTH_BETWEEN_FULL);
            return Effort::for_confined(population);
        }
        let period_limit = BASE_PERIOD_LIMIT + self.elapsed / GENERATIONS_PER_EXTRA_PERIOD;
        Effort::for_periods(period_limit.clamp(least_period_limit, HIGHEST_PERIOD_LIMIT), population)
    }

    fn is_small(&self) -> bool {
        *self.trend.population.now() <= SMALL_POPULATION.into()
    }

    fn is_calm(&self) -> bool {
        self.is_small() || self.is_steady
    }

    fn is_confined(&self) -> bool {
        let Some((now, earlier)) = self.trend.girth.latest(5).split_last() else { return false };
        earlier.iter().max().is_some_and(|widest| *now <= widest + GIRTH_SLACK)
    }
}
