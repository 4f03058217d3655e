//! Checks the engine against the set stepper.

use crate::bounded::anchor;
use crate::error::{Error, Limit};
use crate::limits;
use crate::reference::CellSet;
use crate::universe::Universe;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// What the set stepper needs for each live cell, at the most.
const BYTES_PER_CELL: usize = 600;

impl Universe {
    /// Steps by `generations` if the [set stepper](crate::reference::CellSet) agrees cell for
    /// cell. If it does not, which is a bug in this library, it returns false and stays.
    pub fn verify(&mut self, generations: u64) -> Result<bool, Error> {
        if generations > 1_000_000_000 {
            return Err(Limit::Verify.into());
        }
        let origin = self.bounding_box().map_or_else(Default::default, |bounds| anchor(self.rule().grid(), &bounds));
        let (mut expected, rule) = (self.cell_set(&origin)?, self.rule().clone());
        let mut lease = self.store.monitor.lease();
        for generation in (u64::from(self.generation().bit(0))..).take(generations as usize) {
            if expected.population() as u64 > limits::VERIFIED_CELLS {
                return Err(Limit::Verify.into());
            }
            self.with_room(|_, _| lease.resize(expected.population() * BYTES_PER_CELL))?;
            expected.step_while(&rule, generation, || !lease.monitor().is_stopped());
            lease.monitor().check().map_err(|halt| self.explain(halt))?;
        }
        drop(lease);
        let agreed = self.exploring(|universe| {
            universe.advance(generations)?;
            Ok((universe.cell_set(&origin)? == expected).then(|| universe.snapshot()))
        })?;
        let Some(reached) = agreed else { return Ok(false) };
        self.commit_step(reached);
        Ok(true)
    }

    fn cell_set(&mut self, origin: &(BigInt, BigInt)) -> Result<CellSet, Error> {
        let (cells, _lease) = self.listed(&self.now.cells.clone(), limits::VERIFIED_CELLS)?.ok_or(Limit::Verify)?;
        let near =
            |offset: BigInt| offset.to_i64().filter(|offset| offset.unsigned_abs() < 1 << 61).ok_or(Limit::Verify);
        Ok(cells
            .iter()
            .map(|(x, y)| Ok((near(x.to_big() - &origin.0)?, near(y.to_big() - &origin.1)?)))
            .collect::<Result<_, Limit>>()?)
    }
}
