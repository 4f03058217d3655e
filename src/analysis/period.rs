//! The period of a whole pattern, and its apgcode.

use crate::ash::{Area, LeastCode};
use crate::error::Error;
use crate::geometry::abs_diff;
use crate::limits;
use crate::pattern::Pattern;
use crate::space::Space;
use crate::tree;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

/// On a tree of more levels than this, one long step costs less than a search's many short ones.
const DEEP: u32 = 64;

/// When a pattern first returns, and how far it has moved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The least number of generations after which the cells are the same, up to a shift.
    pub period: u64,
    /// The shift rightwards.
    pub dx: BigInt,
    /// The shift downwards.
    pub dy: BigInt,
}

impl Period {
    /// A ship's speed as people write it: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`. `None` if it stays.
    pub fn speed(&self) -> Option<String> {
        let (dx, dy) = (self.dx.magnitude(), self.dy.magnitude());
        let (far, near) = (dx.max(dy), dx.min(dy));
        if !near.is_zero() && near != far {
            return Some(format!("({far},{near})c/{}", self.period));
        }
        let common = far.gcd(&self.period.into());
        let unless_one =
            |number: BigUint, before: &str| if number.is_one() { String::new() } else { format!("{before}{number}") };
        let direction = if near.is_zero() { "orthogonal" } else { "diagonal" };
        (!far.is_zero()).then(|| {
            format!("{}c{} {direction}", unless_one(far / &common, ""), unless_one(self.period / &common, "/"))
        })
    }
}

impl Space {
    /// The least period of a pattern; `None` if it does not return within `limit` generations.
    /// Along a finite side of a grid, it must return to the same place. Under B0 without S8 the
    /// background flips in every generation, so the period is even.
    pub fn period(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<Period>, Error> {
        self.check_owner(pattern)?;
        if pattern.tree().level > DEEP && self.outgrows(pattern, limit)? {
            return Ok(None);
        }
        let cycle = self.find_cycle(pattern, limit)?;
        Ok(cycle.map(|cycle| Period { period: cycle.period, dx: cycle.shift.0, dy: cycle.shift.1 }))
    }

    /// The apgcode of a still life, oscillator or ship; `None` if the pattern does not return
    /// within `limit` generations. A code names an object of the unbounded plane, so that is
    /// where the cells of a bounded grid must return.
    pub fn apgcode(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<String>, Error> {
        super::require_binary(&pattern.rule, "an apgcode")?;
        self.check_owner(pattern)?;
        let plane = self.off_grid(pattern)?;
        let Some(found) = self.period(&plane, limit)? else { return Ok(None) };
        let too_large = || format!("an apgcode is for at most {} cells, less than 2^20 apart", limits::ANALYSED_CELLS);
        self.spell(&plane, &found)?.ok_or_else(|| Error::Invalid(too_large())).map(Some)
    }

    /// The apgcode of a pattern of the plane that has this period, unless a phase is too large.
    pub(super) fn spell(&mut self, pattern: &Pattern, found: &Period) -> Result<Option<String>, Error> {
        let symmetries = pattern.rule.symmetries();
        let mut code = LeastCode::new(&symmetries);
        let mut phase = pattern.clone();
        for time in 0..found.period {
            phase = self.step(&phase, time.min(1))?;
            // Under B0, the cells of an odd generation are the dead ones.
            if pattern.rule.strobes() && phase.generation.bit(0) {
                continue;
            }
            let is_compact = |cells: &Vec<_>| {
                let size = Area::of(cells).size();
                size.x.max(size.y) <= 1 << 20
            };
            let Some(cells) = self.cells_of(&phase, limits::ANALYSED_CELLS)?.filter(is_compact) else {
                return Ok(None);
            };
            code.consider(&cells);
        }
        Ok(Some(code.finish(found.period, !found.dx.is_zero() || !found.dy.is_zero())))
    }

    /// The shift after so many generations, if the cells are then the same.
    pub(crate) fn returns_after(
        &mut self,
        pattern: &Pattern,
        generations: u64,
    ) -> Result<Option<(BigInt, BigInt)>, Error> {
        let later = self.step(pattern, generations)?;
        self.shift_between(pattern, &later)
    }

    /// Whether the box changes by more than that of any pattern with a period up to `limit` can.
    /// Such a pattern is never more than `limit` generations from its present shape, either way.
    fn outgrows(&mut self, pattern: &Pattern, limit: u64) -> Result<bool, Error> {
        let later = self.step(pattern, 16 * u128::from(limit))?;
        let [before, after] = [pattern, &later].map(|pattern| {
            tree::bounds(&self.store, pattern.tree()).map(|bounds| [bounds.width, bounds.height]).unwrap_or_default()
        });
        let most = BigUint::from(limit) * pattern.rule.reach() * 2u32;
        let differs = |(a, b): (&BigUint, &BigUint)| abs_diff(a, b) > most;
        Ok(before.iter().zip(&after).any(differs))
    }
}
