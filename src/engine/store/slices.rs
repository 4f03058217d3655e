//! Leaves of more than two states, which the store keeps as [slices](crate::engine::kernel::SLICES).

use super::{Id, Sliced, Store};
use crate::base::error::Halt;
use crate::engine::kernel::{Leaf, Patch, SLICES, joined, sliced};

impl Sliced {
    /// The id of the leaf, if it is an ordinary one.
    #[inline]
    pub fn plain(&self) -> Option<Id> {
        self.0[1..].iter().all(|slice| slice.is_empty()).then_some(self.0[0])
    }
}

impl Store {
    /// One slice of a leaf of either kind.
    #[inline]
    pub fn slice(&self, leaf: Id, number: usize) -> &Leaf {
        let id = match number {
            _ if leaf.is_sliced() => self.sliced.get(leaf).key.0[number],
            0 => leaf,
            _ => Id::EMPTY,
        };
        &self.leaves.get(id).key
    }

    /// The slices of a leaf up to the last that is not empty, and at least one.
    #[inline]
    pub fn depth(&self, leaf: Id) -> usize {
        if !leaf.is_sliced() {
            return 1;
        }
        1 + self.sliced.get(leaf).key.0.iter().rposition(|slice| !slice.is_empty()).unwrap_or(0)
    }

    pub fn patch(&self, leaf: Id) -> Patch {
        joined((0..self.depth(leaf)).map(|number| self.slice(leaf, number)))
    }

    pub fn leaf_of(&mut self, patch: &Patch) -> Result<Id, Halt> {
        let slices = sliced(patch);
        self.leaf_from_slices(SLICES, |_, number| slices[number])
    }

    /// The leaf whose first `depth` slices are those that `slice` makes.
    #[inline]
    pub fn leaf_from_slices(&mut self, depth: usize, slice: impl Fn(&Self, usize) -> Leaf) -> Result<Id, Halt> {
        let mut ids = Sliced([Id::EMPTY; SLICES]);
        for (number, id) in ids.0[..depth].iter_mut().enumerate() {
            *id = self.leaf(&slice(self, number))?;
        }
        ids.plain().map_or_else(|| self.sliced.intern(&ids), Ok)
    }
}
