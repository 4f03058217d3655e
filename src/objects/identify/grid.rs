//! The law of a population on a bounded grid.
//!
//! Checks at far generations say little here: whatever travels meets an edge in the end, or comes
//! round again, and may do so after any number of checks. So a law holds only once the whole
//! pattern is proved to cycle.

use super::fit::Fit;
use super::growth::{SAMPLE_BYTES, Window};
use super::trial::{Cut, Trial};
use crate::base::error::Error;
use crate::objects::analysis::{first_cycling, full_period, take_apart};
use crate::objects::ash::Effort;
use crate::space::{Pattern, Space};
use num_integer::Integer;

/// The generations before the second look for a cycle, and the longest period sought at the first.
const FIRST_STRIDE: u64 = 128;

impl Window {
    /// One period of the cycle that a pattern falls into within `limit` generations.
    pub(super) fn of_cycle(trial: &mut Trial, start: &Pattern, limit: u64) -> Result<Option<Self>, Cut> {
        if let Some(period) = period_of_free_objects(trial.space, start)?.filter(|&period| period <= limit) {
            return Self::over(trial, start.clone(), period).map(Some);
        }
        let (mut now, mut elapsed) = (start.clone(), 0);
        loop {
            let stride = elapsed.max(FIRST_STRIDE);
            if let Some(found) = full_period(trial.space, &now, stride)? {
                let first = first_cycling(trial.space, start, &now, &found)?;
                return Self::over(trial, first, found.period).map(Some);
            }
            if elapsed == limit {
                return Ok(None);
            }
            let stride = stride.min(limit - elapsed);
            now = trial.step(&now, stride)?;
            elapsed += stride;
        }
    }

    /// The window of a pattern whose population is known to repeat after `period` generations.
    fn over(trial: &mut Trial, first: Pattern, period: u64) -> Result<Self, Cut> {
        let _room = trial.space.reserve((period as usize).saturating_mul(SAMPLE_BYTES))?;
        let populations = trial.populations(&mut first.clone(), period)?;
        Ok(Self { first, fit: Fit::of_cycle(populations) })
    }
}

/// The common period of a pattern's objects, if they are proved never to meet. Ships may take far
/// longer than that to come round a torus.
fn period_of_free_objects(space: &mut Space, pattern: &Pattern) -> Result<Option<u64>, Error> {
    if !pattern.rule.has_parities_of_plane() {
        return Ok(None);
    }
    let effort = Effort::for_periods(Effort::BRIEF, &space.population(pattern)?);
    let Some(ash) = take_apart(space, pattern, effort)?.filter(|ash| ash.parts.is_clear) else { return Ok(None) };
    let mut periods = ash.parts.bodies.iter().map(|body| body.species.period);
    Ok(periods.try_fold(1u64, |all, period| (all / all.gcd(&period)).checked_mul(period)))
}
