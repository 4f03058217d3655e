//! Checks the engine against the reference steppers.

use super::listing::cells_from;
use crate::base::error::{Error, Limit};
use crate::base::limits;
use crate::engine::stride::anchor;
use crate::reference::{CellSet, StateMap};
use crate::space::{Pattern, Space};
use num_bigint::BigInt;

/// What the set stepper needs for each live cell, at the most.
const BYTES_PER_CELL: usize = 600;
/// What the state stepper needs for each cell that could change, at the most.
const BYTES_PER_CANDIDATE: usize = 150;

impl Space {
    /// The pattern `generations` later, if the [set stepper](crate::reference::CellSet) agrees
    /// cell for cell, or for a rule of more states or a wider neighbourhood the
    /// [state stepper](crate::reference::StateMap). `None` is a bug in this library.
    pub fn verify(&mut self, pattern: &Pattern, generations: u64) -> Result<Option<Pattern>, Error> {
        if generations > 1_000_000_000 {
            return Err(Limit::Verify.into());
        }
        if pattern.has_walls() {
            let marked = self.with_marks(pattern)?;
            return self.verify(&marked, generations)?.map(|later| self.fold_marks(later, &pattern.rule)).transpose();
        }
        let origin =
            self.bounding_box(pattern)?.map_or_else(Default::default, |bounds| anchor(pattern.rule.grid(), &bounds));
        if !pattern.rule.is_binary() {
            return verify_states(self, pattern, generations, origin);
        }
        let (mut expected, rule) = (cell_set(self, pattern, &origin)?, pattern.rule.clone());
        let mut lease = self.monitor().lease();
        for generation in (u64::from(pattern.generation.bit(0))..).take(generations as usize) {
            if expected.population() as u64 > limits::VERIFIED_CELLS {
                return Err(Limit::Verify.into());
            }
            self.with_room(|_| lease.resize(expected.population() * BYTES_PER_CELL))?;
            expected.step_while(&rule, generation, || !lease.monitor().is_stopped());
            lease.monitor().check().map_err(|halt| self.explain(halt))?;
        }
        drop(lease);
        let reached = self.step(pattern, generations)?;
        Ok((cell_set(self, &reached, &origin)? == expected).then_some(reached))
    }
}

fn verify_states(
    space: &mut Space,
    pattern: &Pattern,
    generations: u64,
    (x, y): (BigInt, BigInt),
) -> Result<Option<Pattern>, Error> {
    // Triangular neighbourhoods tell odd coordinates from even ones.
    let origin = (x >> 1 << 1, y >> 1 << 1);
    let (mut expected, rule) = (state_map(space, pattern, &origin)?, pattern.rule.clone());
    let mut lease = space.monitor().lease();
    for generation in (u64::from(pattern.generation.bit(0))..).take(generations as usize) {
        if expected.population() as u64 > limits::VERIFIED_CELLS {
            return Err(Limit::Verify.into());
        }
        let bytes = expected.most_within(rule.reach()).saturating_mul(BYTES_PER_CANDIDATE);
        space.with_room(|_| lease.resize(bytes))?;
        expected.step_while(&rule, generation, || !lease.monitor().is_stopped());
        lease.monitor().check().map_err(|halt| space.explain(halt))?;
    }
    drop(lease);
    let reached = space.step(pattern, generations)?;
    Ok((state_map(space, &reached, &origin)? == expected).then_some(reached))
}

fn state_map(space: &mut Space, pattern: &Pattern, origin: &(BigInt, BigInt)) -> Result<StateMap, Error> {
    if space.population(pattern)? > limits::VERIFIED_CELLS.into() {
        return Err(Limit::Verify.into());
    }
    let near = |offset: BigInt| i64::try_from(offset).ok().filter(|offset| offset.unsigned_abs() < 1 << 60);
    let mut cells = Vec::new();
    space.for_each_state(pattern, |x, y, state| {
        cells.push((near(x - &origin.0).zip(near(y - &origin.1)).ok_or(Limit::Verify)?, state));
        Ok(())
    })?;
    Ok(cells.into_iter().collect())
}

fn cell_set(space: &mut Space, pattern: &Pattern, origin: &(BigInt, BigInt)) -> Result<CellSet, Error> {
    let origin = (origin.0.clone().into(), origin.1.clone().into());
    let cells = cells_from(space, pattern, &origin, limits::VERIFIED_CELLS)?.ok_or(Limit::Verify)?;
    Ok(cells.into_iter().map(|cell| cell.pair()).collect())
}
