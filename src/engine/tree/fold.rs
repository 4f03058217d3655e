//! The memoised walk that computes something for every distinct square.

use crate::base::budget::{Lease, Monitor};
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Cache, Id, Store};

/// A square, as a [`Fold`] presents it.
pub(crate) enum Part<'a, V> {
    /// The occupied cells, and the id, which leads to their states.
    Leaf(&'a Leaf, Id),
    /// The level, and the values of the quadrants.
    Node(u32, [V; 4]),
}

/// Gives each distinct square a value made from those of its quadrants, children first in
/// reading order. The empty square's value is the default. The values are kept until the next collection.
pub(crate) struct Fold<V> {
    values: Cache<Id, V>,
    path: Vec<Id>,
    lease: Lease,
}

impl<V: Copy + Default> Fold<V> {
    pub fn new(monitor: &Monitor) -> Self {
        Self { values: Cache::new(monitor), path: Vec::new(), lease: monitor.lease() }
    }

    /// The value of a square of `level`.
    pub fn value<E: From<Halt>>(
        &mut self,
        store: &Store,
        square: Id,
        level: u32,
        mut make: impl FnMut(Part<V>) -> Result<V, E>,
    ) -> Result<V, E> {
        self.values.forget_if_stale();
        self.path.clear();
        let known =
            |values: &Cache<Id, V>, id: Id| if id.is_empty() { Some(V::default()) } else { values.get(&id).copied() };
        if let Some(value) = known(&self.values, square) {
            return Ok(value);
        }
        self.lease.reserve(&mut self.path, level as usize)?;
        self.path.push(square);
        while let Some(&id) = self.path.last() {
            let value = if id.is_leaf() {
                make(Part::Leaf(store.bitmap(id), id))?
            } else {
                let children = store.children(id);
                let values = children.map(|child| known(&self.values, child));
                if let Some(missing) = values.iter().position(Option::is_none) {
                    self.path.push(children[missing]);
                    continue;
                }
                make(Part::Node(level + 1 - self.path.len() as u32, values.map(Option::unwrap_or_default)))?
            };
            self.values.insert(id, value)?;
            self.path.pop();
        }
        Ok(self.values[&square])
    }
}
