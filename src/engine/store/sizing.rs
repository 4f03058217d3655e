//! How large a table's index should be.
//!
//! A sparse index is quick, but its memory could hold records, and each new size means entering
//! every record again. So it doubles while memory is plentiful, and crowds when memory is short.

use crate::base::error::Halt;

/// The index doubles at this load, in percent.
pub(super) const LOAD: usize = 72;
/// When memory is short, the index fills up to this load instead.
const TIGHT_LOAD: usize = 86;

/// An index that has to take more keys.
pub(super) struct Demand {
    /// The keys that must fit.
    pub needed: usize,
    /// The keys expected by the next collection, or 0 if there is no telling.
    pub expected: usize,
    /// The slots that it has: none after a collection.
    pub slots: usize,
    /// The slots that it was to have when a stop left it with none, or 0.
    pub unfinished_slots: usize,
    /// The further slots that the memory limit would allow.
    pub spare: usize,
}

/// The size to have.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Plan {
    /// Stay as it is, up to so many keys.
    Keep { keys: usize },
    /// Start again with so many slots, good for so many keys.
    Rebuild { slots: usize, keys: usize },
}

impl Demand {
    pub fn plan(&self) -> Result<Plan, Halt> {
        let comfortable = keys_in(self.slots, LOAD);
        if self.needed <= comfortable {
            return Ok(Plan::Keep { keys: comfortable });
        }
        let slots = self.ideal_slots().min(self.affordable_slots()).max(self.least_slots());
        let crowded = keys_in(self.slots, TIGHT_LOAD);
        if self.needed <= crowded && !self.repays_rebuilding(slots) {
            return Ok(Plan::Keep { keys: crowded });
        }
        if slots > self.slots + self.spare {
            return Err(Halt::Full);
        }
        Ok(Plan::Rebuild { slots, keys: keys_in(slots, LOAD).max(self.needed) })
    }

    /// Double, except right after a collection, when the size to come is known.
    fn ideal_slots(&self) -> usize {
        let just_collected = self.slots == 0;
        let keys = if just_collected { self.expected.max(self.needed + self.needed / 8) } else { 2 * self.needed };
        slots_for(keys, LOAD).max(self.unfinished_slots)
    }

    /// Half of the spare memory is left for the records themselves.
    fn affordable_slots(&self) -> usize {
        self.slots + self.spare / 2
    }

    /// Crowded, with enough to spare that the next few keys do not rebuild it again.
    fn least_slots(&self) -> usize {
        slots_for(self.needed + self.needed / 16, TIGHT_LOAD)
    }

    /// Not for a small gain, nor once the table is past its expected size, as the next
    /// collection is then near.
    fn repays_rebuilding(&self, slots: usize) -> bool {
        self.expected == 0 && slots >= self.slots + self.slots / 4
    }
}

fn keys_in(slots: usize, load: usize) -> usize {
    slots * load / 100
}

fn slots_for(keys: usize, load: usize) -> usize {
    (keys * 100).div_ceil(load).min(u32::MAX as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_doubles_then_crowds_then_gives_up() {
        let plan = |needed, spare| Demand { needed, expected: 0, slots: 1000, unfinished_slots: 0, spare }.plan();
        assert_eq!(plan(720, 0), Ok(Plan::Keep { keys: 720 }));
        assert_eq!(plan(756, 10_000), Ok(Plan::Rebuild { slots: 2100, keys: 1512 }));
        assert_eq!(plan(756, 100), Ok(Plan::Keep { keys: 860 }));
        assert_eq!(plan(861, 0), Err(Halt::Full));
    }

    #[test]
    fn a_stop_does_not_cost_an_index_its_doubling() {
        let demand = Demand { needed: 756, expected: 0, slots: 0, unfinished_slots: 2100, spare: 10_000 };
        assert_eq!(demand.plan(), Ok(Plan::Rebuild { slots: 2100, keys: 1512 }));
    }
}
