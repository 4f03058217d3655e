//! Counts what the shell keeps against the same limit as the patterns, as `--memory` bounds the
//! whole process.

use hashlife::{Error, Reservation, Universe};
use std::collections::BTreeMap;

/// What the allocator adds to a small allocation, at most.
const ALLOCATION: usize = 32;
/// Shares are rounded down to a multiple of this, so an ordinary script never asks for one.
const GRAIN: usize = 16 << 10;

/// A part of the limit, which dropping it gives back.
#[derive(Default)]
pub struct Share(Option<Reservation>);

impl Share {
    /// Grows or shrinks. If it cannot grow, it stays as it was.
    pub fn resize(&mut self, universe: &mut Universe, bytes: usize) -> Result<(), Error> {
        // The heap has gaps, and rounds large allocations up to pages.
        let bytes = bytes + bytes / 8;
        let bytes = bytes - bytes % GRAIN;
        match &mut self.0 {
            _ if bytes == 0 => self.0 = None,
            None => self.0 = Some(universe.space().reserve(bytes)?),
            Some(reservation) if reservation.bytes() == bytes => {}
            Some(reservation) => universe.space().resize(reservation, bytes)?,
        }
        Ok(())
    }
}

/// Values by name, within a share of the limit.
pub struct Named<V> {
    /// Each with its cost. A tree grows a little at a time, where a hash table would double.
    entries: BTreeMap<Box<str>, (V, usize)>,
    bytes: usize,
    share: Share,
}

impl<V> Named<V> {
    pub fn new() -> Self {
        Self { entries: BTreeMap::new(), bytes: 0, share: Share::default() }
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        self.entries.get(name).map(|entry| &entry.0)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(|name| &**name)
    }

    /// Keeps a value that has `heap` bytes outside itself, or fails and changes nothing.
    pub fn insert(&mut self, universe: &mut Universe, name: &str, value: V, heap: usize) -> Result<(), Error> {
        // The tree's nodes may be only half full.
        let cost = 2 * size_of::<(Box<str>, V, usize)>() + name.len() + heap + 2 * ALLOCATION;
        let old = self.entries.get_mut(name);
        let bytes = self.bytes + cost - old.as_ref().map_or(0, |entry| entry.1);
        self.share.resize(universe, bytes)?;
        self.bytes = bytes;
        match old {
            Some(entry) => *entry = (value, cost),
            None => _ = self.entries.insert(name.into(), (value, cost)),
        }
        Ok(())
    }
}
