//! A run on one [`Lattice`], which still gives a plain tree at any generation.
//!
//! Squares recur only at generations that are aligned as well as they are. So a runner keeps a *base*
//! at a round number of the lattice's units, and reaches any other generation as a branch from there.

use super::Snapshot;
use crate::base::budget::Monitor;
use crate::base::error::Halt;
use crate::engine::kernel::Lattice;
use crate::engine::step::{Layers, Recursion};
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{Held, Recutter};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

/// The recursion and the pace count a unit as 2^this generations.
const UNIT_BITS: u64 = 4;
/// A branch is up to 2^this times as long as the stride that it serves. It finds the results of the
/// branches before it, whereas moving the base takes a pass over the whole tree.
const BRANCH_BITS: u64 = 3;
/// What a stride costs for each of its bits, even if every result is remembered.
const LEVEL_WORK: u64 = 16;

pub(super) struct Runner {
    pub lattice: Lattice,
    /// Where the units count from.
    origin: Snapshot,
    /// The cells on the lattice, and their units from the origin. `None` until they are first needed.
    base: Option<(Held, BigUint)>,
    there: Recutter,
    back: Recutter,
}

impl Runner {
    pub fn new(monitor: &Monitor, lattice: Lattice, origin: Snapshot) -> Self {
        let there = Recutter::new(monitor, Lattice::Plain, lattice);
        Self { lattice, origin, base: None, there, back: Recutter::new(monitor, lattice, Lattice::Plain) }
    }

    /// The generations from `now` to the next round number of units, where those are about 2^`exponent` apart.
    pub fn stride(&self, now: &BigUint, exponent: u64) -> BigUint {
        let spacing = BigUint::from(self.lattice.unit()) << exponent.saturating_sub(UNIT_BITS);
        &spacing - (now - &self.origin.generation) % &spacing
    }

    /// The plain cells `stride` generations after `now`, which is no earlier than any that it has reached.
    pub fn advance(
        &mut self,
        store: &mut Store,
        recursion: &mut Recursion,
        now: &BigUint,
        stride: &BigUint,
    ) -> Result<Held, Halt> {
        let base_before = self.base.clone();
        let cells = self.advance_on_lattice(store, recursion, now, stride);
        let plain = cells.and_then(|cells| recut(&mut self.back, store, recursion, &cells));
        // The next attempt may be shorter, and the base must not lie beyond its end.
        plain.inspect_err(|_| self.base = base_before)
    }

    /// As [`Self::advance`], but the cells stay on the lattice. If it fails, the next attempt must not be shorter.
    pub fn advance_on_lattice(
        &mut self,
        store: &mut Store,
        recursion: &mut Recursion,
        now: &BigUint,
        stride: &BigUint,
    ) -> Result<Held, Halt> {
        recursion.set_rule(store, &self.origin.rule, self.lattice)?;
        recursion.work += LEVEL_WORK * stride.bits();
        let (units, spare) = (now + stride - &self.origin.generation).div_rem(&self.lattice.unit().into());
        let stride_bits = (stride / self.lattice.unit()).bits();
        let is_round = spare.is_zero() && units.trailing_zeros().is_some_and(|zeros| zeros + 1 >= stride_bits);
        let loose_bits = if is_round { 0 } else { stride_bits + BRANCH_BITS };
        let round_units = &units >> loose_bits << loose_bits;

        let (base, base_units) = match &mut self.base {
            Some(base) => base,
            None => self.base.insert((recut(&mut self.there, store, recursion, &self.origin.cells)?, BigUint::ZERO)),
        };
        if round_units > *base_units {
            *base = advance_by(store, recursion, base, &((&round_units - &*base_units) << UNIT_BITS))?;
            *base_units = round_units;
        }
        advance_by(store, recursion, base, &(((units - &*base_units) << UNIT_BITS) + spare))
    }
}

fn advance_by(store: &mut Store, recursion: &mut Recursion, cells: &Held, count: &BigUint) -> Result<Held, Halt> {
    if count.is_zero() {
        return Ok(cells.clone());
    }
    let [later, _] = recursion.advance(store, Layers::single(cells.tree()), count, false)?.trees;
    Ok(Held::new(store, later))
}

fn recut(recutter: &mut Recutter, store: &mut Store, recursion: &mut Recursion, cells: &Held) -> Result<Held, Halt> {
    let cut = |store: &mut Store| recutter.recut(store, cells.tree(), &mut recursion.work, recursion.work_limit);
    let tree = store.retrying(Keep::ResultsOnly, cut)?;
    Ok(Held::new(store, tree))
}
