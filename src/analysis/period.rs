//! The period of a whole pattern, and its apgcode.

use super::orbit::{least, least_code, with_prefix};
use crate::bounded::anchor;
use crate::error::Error;
use crate::limits;
use crate::tree::{self, Held};
use crate::universe::Universe;
use hashbrown::{HashMap, HashSet};
use num_bigint::{BigInt, BigUint};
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

impl Universe {
    /// The least period of the pattern as it is now; `None` if it does not return within `limit`
    /// generations. Along a finite side of a grid, it must return to the same place. The
    /// universe stays as it is.
    pub fn period(&mut self, limit: u64) -> Result<Option<Period>, Error> {
        if self.now.tree().level > DEEP && self.exploring(|universe| universe.outgrows(limit))? {
            return Ok(None);
        }
        let Some(period) = self.exploring(|universe| universe.least_period(limit))?.filter(|&period| period <= limit)
        else {
            return Ok(None);
        };
        Ok(self.returns_after(period)?.map(|(dx, dy)| Period { period, dx, dy }))
    }

    /// The apgcode of a still life, oscillator or ship; `None` if the pattern does not return
    /// within `limit` generations. A code names an object of the unbounded plane, so that is
    /// where the cells of a bounded grid must return. The universe stays as it is.
    pub fn apgcode(&mut self, limit: u64) -> Result<Option<String>, Error> {
        let symmetries = self.rule().symmetries();
        self.exploring(|universe| {
            universe.leave_grid()?;
            let Some(Period { period, dx, dy }) = universe.period(limit)? else { return Ok(None) };
            let (mut best, mut population) = (None, 0);
            for _ in 0..period {
                let cells =
                    universe.listed_from_corner(&universe.now.cells.clone(), limits::ANALYSED_CELLS, 1 << 20)?;
                let cells = cells.ok_or_else(|| {
                    Error::Invalid(format!(
                        "an apgcode is for at most {} cells, less than 2^20 apart",
                        limits::ANALYSED_CELLS
                    ))
                })?;
                (best, population) =
                    (Some(least(best.into_iter().chain([least_code(&cells, &symmetries)]))), cells.len());
                universe.advance(1u32)?;
            }
            Ok(best.map(|code| with_prefix(code, period, (dx, dy) != Default::default(), population)))
        })
    }

    /// The shift after so many generations, if the cells are then the same.
    pub(super) fn returns_after(&mut self, generations: u64) -> Result<Option<(BigInt, BigInt)>, Error> {
        self.exploring(|universe| {
            let (before, from) = (universe.anchored()?, universe.anchor());
            universe.advance(generations)?;
            let to = universe.anchor();
            Ok((universe.anchored()?.tree() == before.tree()).then(|| (to.0 - from.0, to.1 - from.1)))
        })
    }

    /// Whether the box changes by more than that of any pattern with a period up to `limit` can.
    /// Such a pattern is never more than `limit` generations from its present shape, either way.
    fn outgrows(&mut self, limit: u64) -> Result<bool, Error> {
        let sides =
            |universe: &Self| universe.bounding_box().map(|bounds| [bounds.width, bounds.height]).unwrap_or_default();
        let before = sides(self);
        self.advance(16 * u128::from(limit))?;
        let differs = |(a, b): (&BigUint, &BigUint)| a.max(b) - a.min(b) > (2 * u128::from(limit)).into();
        Ok(before.iter().zip(&sides(self)).any(differs))
    }

    /// The only number that can be the least period, by Shanks's baby steps and giant steps:
    /// if the state after i * B generations is that after j < B, the period divides the gap.
    fn least_period(&mut self, limit: u64) -> Result<Option<u64>, Error> {
        // Under alternating tables, the same cells at an odd distance are another state.
        let unit = if self.rule().alternates() && !self.now.tree().is_empty() { 2 } else { 1 };
        let (start, first, first_outline) = (self.snapshot(), self.anchored()?, self.outline());
        let mut lease = self.store.monitor.lease();
        let affordable = (lease.monitor().limit() / 8 / BABY_BYTES) as u64;
        let babies = (limit / unit).isqrt().clamp(1, BABY_STEPS.min(affordable));
        self.with_room(|_, _| lease.resize(babies as usize * BABY_BYTES))?;
        let mut outlines: HashSet<Option<u64>> = [first_outline].into();
        for baby in 1..=babies {
            self.advance(unit)?;
            let outline = self.outline();
            if outline == first_outline && self.anchored()?.tree() == first.tree() {
                return Ok(Some(baby * unit));
            }
            outlines.insert(outline);
        }

        // Digests cost more than outlines, so they wait until an outline comes back.
        let mut digests = HashMap::new();
        for giant in 2..=(limit / unit).div_ceil(babies) {
            self.advance(babies * unit)?;
            if !outlines.contains(&self.outline()) {
                continue;
            }
            if digests.is_empty() {
                self.exploring(|universe| {
                    universe.replace_now(start.clone());
                    for baby in 0..babies {
                        digests.insert((universe.outline(), universe.digest()?), baby);
                        universe.advance(unit)?;
                    }
                    Ok(())
                })?;
            }
            if let Some(baby) = digests.get(&(self.outline(), self.digest()?)) {
                return Ok((giant - 1)
                    .checked_mul(babies)
                    .and_then(|whole| (whole + (babies - baby)).checked_mul(unit)));
            }
        }
        Ok(None)
    }

    fn anchor(&self) -> (BigInt, BigInt) {
        self.bounding_box().map_or_else(Default::default, |bounds| anchor(self.rule().grid(), &bounds))
    }

    /// The cells, moved to the origin along the axes on which they could travel.
    fn anchored(&mut self) -> Result<Held, Error> {
        let (x, y) = self.anchor();
        self.build(|store, now| tree::shift(store, now, &-&x, &-&y))
    }

    /// A hash of the bounding box of [`Self::anchored`], as the box itself may be huge.
    fn outline(&self) -> Option<u64> {
        let bounds = self.bounding_box()?;
        let (x, y) = anchor(self.rule().grid(), &bounds);
        let outline = (bounds.x - x, bounds.y - y, bounds.width, bounds.height);
        Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(outline))
    }
}
