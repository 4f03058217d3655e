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
    fn enter(&mut self, store: &mut Store, recursion: &mut Recursion, plain: &Held) -> Result<Held, Halt>;
    /// The plain cells that this tree holds.
    fn leave(&mut self, store: &mut Store, recursion: &mut Recursion, cells: &Held) -> Result<Held, Halt>;

    /// A step within the medium.
    fn advance(
        &self,
        store: &mut Store,
        recursion: &mut Recursion,
        rule: &Rule,
        cells: Held,
        count: &BigUint,
    ) -> Result<Held, Halt> {
        advance_by(store, recursion, (rule, &self.scale()), cells, count)
    }
}

pub(super) struct Runner<M> {
    pub medium: M,
    /// Where the units count from.
    origin: Snapshot,
    /// The generations of a full step at the lowest level.
    unit: u64,
    /// The cells in the medium, and their units from the origin. `None` until they are first needed.
    base: Option<(Held, BigUint)>,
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
        let base_before = self.base.clone();
        let outcome = self.approach(store, recursion, now, stride).and_then(|(cells, lacking)| {
            let plain = self.medium.leave(store, recursion, &cells)?;
            advance_by(store, recursion, (&self.origin.rule, &Scale::PLAIN), plain, &lacking.into())
        });
        // The next attempt may be shorter, and the base must not lie beyond its end.
        outcome.inspect_err(|_| self.base = base_before)
    }

    /// As [`Self::advance`], but the cells stay in the medium, and may lack so many generations of a tick.
    /// If it fails, the next attempt must not be shorter.
    pub fn approach(
        &mut self,
        store: &mut Store,
        recursion: &mut Recursion,
        now: &BigUint,
        stride: &BigUint,
    ) -> Result<(Held, u64), Halt> {
        recursion.work += LEVEL_WORK * stride.bits();
        let (units, spare) = (now + stride - &self.origin.generation).div_rem(&self.unit.into());
        let (ticks, lacking) = spare.to_u64().expect("it is less than a unit").div_rem(&self.medium.tick());
        let stride_bits = (stride / self.unit).bits();
        let is_round = spare.is_zero() && units.trailing_zeros().is_some_and(|zeros| zeros + 1 >= stride_bits);
        let loose_bits = if is_round { 0 } else { stride_bits + BRANCH_BITS };
        let round_units = &units >> loose_bits << loose_bits;

        let (base, base_units) = match &mut self.base {
            Some(base) => base,
            None => self.base.insert((self.medium.enter(store, recursion, &self.origin.cells)?, BigUint::ZERO)),
        };
        let mut advance =
            |cells: &Held, count| self.medium.advance(store, recursion, &self.origin.rule, cells.clone(), &count);
        if round_units > *base_units {
            *base = advance(base, (&round_units - &*base_units) << UNIT_BITS)?;
            *base_units = round_units;
        }
        let branch = ((units - &*base_units) << UNIT_BITS) + ticks;
        Ok((advance(base, branch)?, lacking))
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
