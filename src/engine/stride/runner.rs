//! A run in a [`Medium`] other than the plain tree, which still gives a plain tree at any generation.
//!
//! Squares recur only at generations that are aligned as well as they are. So a runner keeps a *base*
//! at a round number of the medium's units, and reaches any other generation as a branch from there.

use super::Snapshot;
use crate::base::error::Halt;
use crate::engine::step::{Layers, Recursion, Scale};
use crate::engine::store::Store;
use crate::engine::tree::Held;
use crate::rule::Rule;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// The recursion counts a unit as 2^this generations.
const UNIT_BITS: u64 = 4;
/// A branch is up to 2^this times as long as the stride that it serves. It finds the results of the
/// branches before it, whereas moving the base takes a pass over the whole tree.
const BRANCH_BITS: u64 = 3;
/// What a stride costs for each of its bits, even if every result is remembered.
const LEVEL_WORK: u64 = 16;

/// Another way for a tree to hold a pattern.
pub(super) trait Medium {
    fn scale(&self) -> Scale;
    /// The generations of the shortest step that it can take, which is a *tick*.
    fn tick(&self) -> u64;
    /// The tree that holds these plain cells.
    fn enter(&mut self, store: &mut Store, recursion: &mut Recursion, plain: &Snapshot) -> Result<Held, Halt>;
    /// The plain cells that this tree holds.
    fn leave(&mut self, store: &mut Store, recursion: &mut Recursion, cells: &Held) -> Result<Held, Halt>;
}

pub(super) struct Runner<M> {
    pub medium: M,
    /// Where the units count from.
    pub origin: Snapshot,
    /// The generations of a full step at the lowest level.
    unit: u64,
    /// `None` until it is first needed.
    base: Option<Base>,
}

/// Cells in the medium, so many units from the origin.
#[derive(Clone)]
struct Base {
    cells: Held,
    units: BigUint,
}

/// As near to a generation as a medium gets.
struct Approach {
    /// The base that it branched from.
    base: Base,
    cells: Held,
    /// The generations that it lacks, which are less than a tick.
    lacking: u64,
}

impl<M: Medium> Runner<M> {
    pub fn new(medium: M, origin: Snapshot) -> Self {
        Self { unit: medium.tick() * u64::from(medium.scale().full_step()), medium, origin, base: None }
    }

    /// The generations from `now` to the next round number of units, where those are at most 2^`exponent` apart.
    pub fn stride(&self, now: &BigUint, exponent: u64) -> BigUint {
        let unit_bits = self.unit.next_power_of_two().ilog2().into();
        let spacing = BigUint::from(self.unit) << exponent.saturating_sub(unit_bits);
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
        let Approach { base, cells, lacking } = self.approach(store, recursion, now, stride)?;
        let plain = self.medium.leave(store, recursion, &cells)?;
        let later = advance_by(store, recursion, (&self.origin.rule, &Scale::PLAIN), plain, &lacking.into())?;
        self.base = Some(base);
        Ok(later)
    }

    /// As [`Self::advance`], but it makes no plain tree.
    pub fn pass(
        &mut self,
        store: &mut Store,
        recursion: &mut Recursion,
        now: &BigUint,
        stride: &BigUint,
    ) -> Result<(), Halt> {
        self.base = Some(self.approach(store, recursion, now, stride)?.base);
        Ok(())
    }

    fn approach(
        &mut self,
        store: &mut Store,
        recursion: &mut Recursion,
        now: &BigUint,
        stride: &BigUint,
    ) -> Result<Approach, Halt> {
        recursion.work += LEVEL_WORK * stride.bits();
        let (units, spare) = (now + stride - &self.origin.generation).div_rem(&self.unit.into());
        let (ticks, lacking) = spare.to_u64().expect("it is less than a unit").div_rem(&self.medium.tick());
        let stride_bits = (stride / self.unit).bits();
        let is_round = spare.is_zero() && units.trailing_zeros().is_some_and(|zeros| zeros + 1 >= stride_bits);
        let loose_bits = if is_round { 0 } else { stride_bits + BRANCH_BITS };
        let round_units = &units >> loose_bits << loose_bits;

        let mut base = match &self.base {
            Some(base) => base.clone(),
            None => {
                let cells = self.medium.enter(store, recursion, &self.origin)?;
                self.base.insert(Base { cells, units: BigUint::ZERO }).clone()
            }
        };
        let way = (&self.origin.rule, &self.medium.scale());
        if round_units > base.units {
            let count = (&round_units - &base.units) << UNIT_BITS;
            base = Base { cells: advance_by(store, recursion, way, base.cells, &count)?, units: round_units };
        }
        let branch = ((units - &base.units) << UNIT_BITS) + ticks;
        Ok(Approach { cells: advance_by(store, recursion, way, base.cells.clone(), &branch)?, base, lacking })
    }
}

/// A step of any count, in a rule that is the same in every generation.
pub(super) fn advance_by(
    store: &mut Store,
    recursion: &mut Recursion,
    (rule, scale): (&Rule, &Scale),
    cells: Held,
    count: &BigUint,
) -> Result<Held, Halt> {
    if count.is_zero() {
        return Ok(cells);
    }
    recursion.set_rule(store, rule, scale)?;
    let [later, _] = recursion.advance(store, Layers::single(cells.tree()), count, false)?.trees;
    Ok(Held::new(store, later))
}
