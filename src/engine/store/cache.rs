//! A hash map that pays for itself out of the memory limit.

use crate::base::budget::{Lease, Monitor};
use crate::base::error::Halt;
use hashbrown::HashMap;
use std::hash::Hash;
use std::ops::Deref;

/// The side table of one operation on trees. Inserting is also where such operations notice a
/// stop.
pub(crate) struct Cache<K, V> {
    map: HashMap<K, V>,
    lease: Lease,
    /// The number of collections before its ids were taken.
    collections: u64,
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn new(monitor: &Monitor) -> Self {
        Self { map: HashMap::new(), lease: monitor.lease(), collections: monitor.collections() }
    }

    /// Empties it if a collection has changed the ids. Until then it can serve one operation after another.
    pub fn forget_if_stale(&mut self) {
        if self.collections != self.lease.monitor().collections() {
            *self = Self::new(self.lease.monitor());
        }
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Result<(), Halt> {
        self.make_room()?;
        self.map.insert(key, value);
        Ok(())
    }

    #[inline]
    pub fn get_or_default(&mut self, key: K) -> Result<&mut V, Halt>
    where
        V: Default,
    {
        self.make_room()?;
        Ok(self.map.entry(key).or_default())
    }

    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = (K, V)> {
        self.map.drain()
    }

    #[inline]
    fn make_room(&mut self) -> Result<(), Halt> {
        if self.map.len() == self.map.capacity() {
            // While it doubles, the old and the new table both exist.
            self.lease.resize(3 * self.map.allocation_size())?;
            self.map.try_reserve(self.map.len().max(28)).map_err(|_| self.lease.monitor().refusal())?;
            self.lease.resize(self.map.allocation_size())?;
        }
        self.lease.monitor().check()
    }
}

impl<K, V> Deref for Cache<K, V> {
    type Target = HashMap<K, V>;

    fn deref(&self) -> &HashMap<K, V> {
        &self.map
    }
}
