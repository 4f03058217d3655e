//! The period of a whole pattern, and its apgcode.

use crate::ash::{Area, LeastCode};
use crate::bounded::anchor;
use crate::error::Error;
use crate::limits;
use crate::pattern::Pattern;
use crate::space::Space;
use crate::tree;
use hashbrown::{HashMap, HashSet};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The most single steps that a search takes before it turns to long ones.
const BABY_STEPS: u64 = 1 << 16;
/// What is kept of each of them, allowing for the growth of its containers.
const BABY_BYTES: usize = 200;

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
    /// Along a finite side of a grid, it must return to the same place.
    pub fn period(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<Period>, Error> {
        self.check_owner(pattern)?;
        if pattern.tree().level > DEEP && self.outgrows(pattern, limit)? {
            return Ok(None);
        }
        let Some(period) = self.least_period(pattern, limit)?.filter(|&period| period <= limit) else {
            return Ok(None);
        };
        Ok(self.returns_after(pattern, period)?.map(|(dx, dy)| Period { period, dx, dy }))
    }

    /// The apgcode of a still life, oscillator or ship; `None` if the pattern does not return
    /// within `limit` generations. A code names an object of the unbounded plane, so that is
    /// where the cells of a bounded grid must return.
    pub fn apgcode(&mut self, pattern: &Pattern, limit: u64) -> Result<Option<String>, Error> {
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
            if pattern.rule.alternates() && phase.generation.bit(0) && found.period > 1 {
                continue;
            }
            let is_compact = |cells: &Vec<_>| Area::of(cells).size().x.max(Area::of(cells).size().y) <= 1 << 20;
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
        let (from, to) = (self.anchor(pattern), self.anchor(&later));
        Ok((self.anchored(pattern)? == self.anchored(&later)?).then(|| (to.0 - from.0, to.1 - from.1)))
    }

    /// Whether the box changes by more than that of any pattern with a period up to `limit` can.
    /// Such a pattern is never more than `limit` generations from its present shape, either way.
    fn outgrows(&mut self, pattern: &Pattern, limit: u64) -> Result<bool, Error> {
        let later = self.step(pattern, 16 * u128::from(limit))?;
        let [before, after] = [pattern, &later].map(|pattern| {
            tree::bounds(&self.store, pattern.tree()).map(|bounds| [bounds.width, bounds.height]).unwrap_or_default()
        });
        let differs = |(a, b): (&BigUint, &BigUint)| a.max(b) - a.min(b) > (2 * u128::from(limit)).into();
        Ok(before.iter().zip(&after).any(differs))
    }

    /// The only number that can be the least period, by Shanks's baby steps and giant steps:
    /// if the state after i * B generations is that after j < B, the period divides the gap.
    fn least_period(&mut self, start: &Pattern, limit: u64) -> Result<Option<u64>, Error> {
        // Under alternating tables, the same cells at an odd distance are another state.
        let unit = if start.rule.alternates() && !start.is_empty() { 2 } else { 1 };
        let (first, first_outline) = (self.anchored(start)?, self.outline(start));
        let affordable = (self.store.monitor.limit() / 8 / BABY_BYTES) as u64;
        let babies = (limit / unit).isqrt().clamp(1, BABY_STEPS.min(affordable));
        let _room = self.reserve(babies as usize * BABY_BYTES)?;
        let mut outlines: HashSet<Option<u64>> = [first_outline].into();
        let mut now = start.clone();
        for baby in 1..=babies {
            now = self.step(&now, unit)?;
            let outline = self.outline(&now);
            if outline == first_outline && self.anchored(&now)? == first {
                return Ok(Some(baby * unit));
            }
            outlines.insert(outline);
        }

        // Digests cost more than outlines, so they wait until an outline comes back.
        let mut digests = HashMap::new();
        for giant in 2..=(limit / unit).div_ceil(babies) {
            now = self.step(&now, babies * unit)?;
            if !outlines.contains(&self.outline(&now)) {
                continue;
            }
            if digests.is_empty() {
                let mut early = start.clone();
                for baby in 0..babies {
                    digests.insert((self.outline(&early), self.digest(&early)?), baby);
                    early = self.step(&early, unit)?;
                }
            }
            if let Some(baby) = digests.get(&(self.outline(&now), self.digest(&now)?)) {
                return Ok((giant - 1)
                    .checked_mul(babies)
                    .and_then(|whole| (whole + (babies - baby)).checked_mul(unit)));
            }
        }
        Ok(None)
    }

    fn anchor(&self, pattern: &Pattern) -> (BigInt, BigInt) {
        let bounds = tree::bounds(&self.store, pattern.tree());
        bounds.map_or_else(Default::default, |bounds| anchor(pattern.rule.grid(), &bounds))
    }

    /// The cells, moved to the origin along the axes on which they could travel.
    fn anchored(&mut self, pattern: &Pattern) -> Result<Pattern, Error> {
        let (x, y) = self.anchor(pattern);
        self.build(|store| tree::shift(store, pattern.tree(), &-&x, &-&y)).map(|cells| pattern.with_cells(cells))
    }

    /// A hash of the bounding box of [`Self::anchored`], as the box itself may be huge.
    fn outline(&self, pattern: &Pattern) -> Option<u64> {
        let bounds = tree::bounds(&self.store, pattern.tree())?;
        let (x, y) = anchor(pattern.rule.grid(), &bounds);
        let outline = (bounds.x - x, bounds.y - y, bounds.width, bounds.height);
        Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(outline))
    }
}
