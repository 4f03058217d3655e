//! Checks the engine against the set stepper.

use crate::bounded::anchor;
use crate::error::{Error, Limit};
use crate::limits;
use crate::pattern::Pattern;
use crate::reference::CellSet;
use crate::space::Space;
use num_bigint::BigInt;

/// What the set stepper needs for each live cell, at the most.
const BYTES_PER_CELL: usize = 600;

impl Space {
    /// The pattern `generations` later, if the [set stepper](crate::reference::CellSet) agrees
    /// cell for cell. `None` is a bug in this library.
    pub fn verify(&mut self, pattern: &Pattern, generations: u64) -> Result<Option<Pattern>, Error> {
        if generations > 1_000_000_000 {
            return Err(Limit::Verify.into());
        }
        let origin =
            self.bounding_box(pattern)?.map_or_else(Default::default, |bounds| anchor(pattern.rule.grid(), &bounds));
        let (mut expected, rule) = (self.cell_set(pattern, &origin)?, pattern.rule.clone());
        let mut lease = self.store.monitor.lease();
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
        Ok((self.cell_set(&reached, &origin)? == expected).then_some(reached))
    }

    fn cell_set(&mut self, pattern: &Pattern, origin: &(BigInt, BigInt)) -> Result<CellSet, Error> {
        let origin = (origin.0.clone().into(), origin.1.clone().into());
        let cells = self.cells_from(pattern, &origin, limits::VERIFIED_CELLS)?.ok_or(Limit::Verify)?;
        Ok(cells.into_iter().map(|cell| cell.pair()).collect())
    }
}
