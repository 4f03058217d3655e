//! The period of a whole pattern, and its apgcode.

use super::listing::cells_of;
use super::separable_cells;
use super::torus::off_grid;
use crate::base::answer::answer;
use crate::base::error::Error;
use crate::base::geometry::abs_diff;
use crate::base::limits;
use crate::objects::ash::{Cell, LeastCode};
use crate::space::{Pattern, Space};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

/// On a tree of more levels than this, one long step costs less than a search's many short ones.
const DEEP: u32 = 64;

answer! {
    /// After `period` generations the cells are the same, moved by (`dx`, `dy`). Only a ship has a `speed`.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Period {
        /// The least number of generations after which the cells are the same, up to a shift.
        pub period: u64,
        /// The shift rightwards.
        pub dx: BigInt,
        /// The shift downwards.
        pub dy: BigInt,
        /// As people write it: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`.
        pub speed: Option<String>,
    }
}

impl Period {
    pub(crate) fn new(period: u64, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        let (dx, dy) = (dx.into(), dy.into());
        Self { speed: speed(period, dx.magnitude(), dy.magnitude()), period, dx, dy }
    }

    /// The way that a ship goes, such as `north` or `south-east`, where north is up. `None` if it stays.
    pub(crate) fn direction(&self) -> Option<&'static str> {
        Some(match (self.dy.sign(), self.dx.sign()) {
            (Sign::Minus, Sign::Minus) => "north-west",
            (Sign::Minus, Sign::NoSign) => "north",
            (Sign::Minus, Sign::Plus) => "north-east",
            (Sign::NoSign, Sign::Minus) => "west",
            (Sign::NoSign, Sign::NoSign) => return None,
            (Sign::NoSign, Sign::Plus) => "east",
            (Sign::Plus, Sign::Minus) => "south-west",
            (Sign::Plus, Sign::NoSign) => "south",
            (Sign::Plus, Sign::Plus) => "south-east",
        })
    }
}

fn speed(period: u64, across: &BigUint, down: &BigUint) -> Option<String> {
    let (far, near) = (across.max(down), across.min(down));
    if far.is_zero() {
        return None;
    }
    if !near.is_zero() && near != far {
        return Some(format!("({far},{near})c/{period}"));
    }
    let common = far.gcd(&period.into());
    let unless_one =
        |number: BigUint, before: &str| if number.is_one() { String::new() } else { format!("{before}{number}") };
    let direction = if near.is_zero() { "orthogonal" } else { "diagonal" };
    Some(format!("{}c{} {direction}", unless_one(far / &common, ""), unless_one(period / &common, "/")))
}

impl Space {
    /// The least period of a pattern; `None` if it does not return within `limit` generations.
    /// Along a finite side of a grid, it must return to the same place. Under B0 without S8 the
    /// background flips in every generation, so the period is even.
    pub fn period(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<Period>, Error> {
        let longest = limit.saturating_mul(1 + u64::from(pattern.rule.may_halve_period(Cell::ZERO)));
        let Some(found) = full_period(self, pattern, longest)? else { return Ok(None) };
        Ok(Some(least_period(self, &pattern.without_marks(), &found)?).filter(|least| least.period <= limit))
    }

    /// The apgcode of a still life, oscillator or ship; `None` if the pattern does not return
    /// within `limit` generations. A code names an object of the unbounded plane, so that is
    /// where the cells of a bounded grid must return. As in Catagolue, an object that is too large
    /// to spell out has a code such as `ov_p88`.
    pub fn apgcode(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<String>, Error> {
        let pattern = &separable_cells(self, pattern, "an apgcode")?;
        if self.population(pattern)? > limits::ANALYSED_CELLS.into() {
            return Err(Error::Invalid(format!("an apgcode is for at most {} cells", limits::ANALYSED_CELLS)));
        }
        let plane = off_grid(self, pattern)?;
        full_period(self, &plane, limit)?.map(|found| code_of_cycle(self, &plane, &found)).transpose()
    }
}

/// As [`Space::period`], but the cells must also have the same future: the parities that matter must be the same.
pub(crate) fn full_period(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<Option<Period>, Error> {
    let pattern = &space.live_cells_alone(pattern, "a period")?;
    if pattern.tree().level > DEEP && outgrows(space, pattern, limit)? {
        return Ok(None);
    }
    let cycle = space.find_cycle(pattern, limit)?;
    Ok(cycle.map(|cycle| Period::new(cycle.period, cycle.shift.0, cycle.shift.1)))
}

/// The least period of a pattern's cells, given its [full one](full_period). Two rules that alternate may both take
/// them round.
pub(crate) fn least_period(space: &mut Space, pattern: &Pattern, full: &Period) -> Result<Period, Error> {
    let half = Period::new(full.period / 2, &full.dx / 2, &full.dy / 2);
    let residue = pattern.rule.parity().far_residue(&half.dx, &half.dy);
    if full.dx.bit(0) || full.dy.bit(0) || !pattern.rule.may_halve_period(residue) {
        return Ok(full.clone());
    }
    let (mut earlier, mut later) = (pattern.clone(), space.step(pattern, half.period)?);
    for _ in 0..half.period {
        if space.moved(&earlier, half.dx.clone(), half.dy.clone())?.tree() != later.tree() {
            return Ok(full.clone());
        }
        (earlier, later) = (space.step(&earlier, 1u32)?, space.step(&later, 1u32)?);
    }
    Ok(half)
}

/// The apgcode of a pattern of the plane that has this full period.
pub(crate) fn code_of_cycle(space: &mut Space, pattern: &Pattern, found: &Period) -> Result<String, Error> {
    let mut code = LeastCode::new(&pattern.rule);
    let (mut phase, mut time) = (pattern.clone(), 0);
    // The last phases lead up to the first, so that may rule them out.
    let end = found.period.saturating_sub(oversized_run(space, pattern).saturating_sub(1));
    while time < end {
        let known_oversized = oversized_run(space, &phase);
        if known_oversized == 0
            && let Some(cells) = cells_of(space, &phase, LeastCode::MOST_CELLS)?
        {
            code.consider(&cells, phase.generation.bit(0));
        }
        // A leap holds if the phase that it lands on rules out all those that it passes over.
        let mut leap = (known_oversized / 2).clamp(1, end - time);
        let mut landing = space.step(&phase, leap)?;
        while leap > oversized_run(space, &landing).max(1) {
            leap /= 2;
            landing = space.step(&phase, leap)?;
        }
        (phase, time) = (landing, time + leap);
    }
    Ok(code.finish(least_period(space, pattern, found)?.period, found.speed.is_some(), &space.population(pattern)?))
}

/// How many generations in a row, ending with this one, are sure to have too large a box for
/// an apgcode. A box grows by at most the rule's reach on each side in a generation.
fn oversized_run(space: &Space, phase: &Pattern) -> u64 {
    let Some(bounds) = space.bounds(phase) else { return 0 };
    let [width, height] = [bounds.width, bounds.height].map(|side| side.to_u64().unwrap_or(u64::MAX));
    let was_oversized = |ago: u64| {
        let [width, height] =
            [width, height].map(|side| side.saturating_sub(ago.saturating_mul(2 * u64::from(phase.rule.reach()))));
        !LeastCode::admits(width, height)
    };
    let runs = (0..u64::BITS - 1).map(|exponent| 1 << exponent);
    runs.take_while(|run| was_oversized(run - 1)).last().unwrap_or(0)
}

/// The shift after so many generations, if the cells are then the same.
pub(crate) fn returns_after(
    space: &mut Space,
    pattern: &Pattern,
    generations: u64,
) -> Result<Option<(BigInt, BigInt)>, Error> {
    let later = space.step(pattern, generations)?;
    space.shift_between(pattern, &later)
}

/// The first generation from `start` on that has the period which was found at `end`.
pub(crate) fn first_cycling(
    space: &mut Space,
    start: &Pattern,
    end: &Pattern,
    found: &Period,
) -> Result<Pattern, Error> {
    space.first_passing(start, end, |space, at| Ok(returns_after(space, at, found.period)?.is_some()))
}

/// Whether the box changes by more than that of any pattern with a period up to `limit` can.
/// Such a pattern is never more than `limit` generations from its present shape, either way.
fn outgrows(space: &mut Space, pattern: &Pattern, limit: u64) -> Result<bool, Error> {
    let later = space.step(pattern, 16 * u128::from(limit))?;
    let [before, after] = [pattern, &later]
        .map(|pattern| space.bounds(pattern).map(|bounds| [bounds.width, bounds.height]).unwrap_or_default());
    let most = BigUint::from(limit) * pattern.rule.reach() * 2u32;
    let differs = |(a, b): (&BigUint, &BigUint)| abs_diff(a, b) > most;
    Ok(before.iter().zip(&after).any(differs))
}
