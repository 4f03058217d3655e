//! A hash-consing table: an arena of records in order of creation, and an index over it.
//!
//! Room is reserved ahead with `&mut`; interning then needs only a shared borrow, cannot fail,
//! and may run on many threads. A record is always created after the records that its key
//! names, so its position is higher.

use super::index::Index;
use super::records::{Id, Key, Record};
use super::region::{Region, prefetch};
use crate::error::Halt;
use crate::monitor::{Lease, Monitor};
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The most keys interned together: enough to keep memory busy, few enough to stay in cache.
pub(crate) const GROUP: usize = 160;

/// The index doubles at this load, in percent...
const LOAD: usize = 55;
/// ...or, when memory is short, fills up to this.
const TIGHT_LOAD: usize = 80;

pub(crate) struct Table<K: Key> {
    /// Position 0 is the blank key. The mapping may be longer than what is paid for.
    records: Region<UnsafeCell<Record<K>>>,
    lease: Lease,
    len: AtomicU32,
    /// How long the table can get before `reserve` has work to do.
    room: usize,
    /// Has no slots after a collection, until `reserve` rebuilds it.
    index: Index,
    /// How long the table is expected to get before the next collection.
    expected: usize,
}

// SAFETY: a record's key is written only by the one `Interner` that took its position, before
// the index publishes it with release ordering. Values are `Sync`.
unsafe impl<K: Key> Sync for Table<K> {}

impl<K: Key> Table<K> {
    /// What a record costs, with its share of the index.
    pub const COST: usize = size_of::<Record<K>>() + 8 * 100 / LOAD;

    pub(super) fn new(monitor: &Monitor) -> Self {
        Self {
            records: Region::new(1).expect("one page can be mapped"),
            lease: monitor.lease(),
            len: AtomicU32::new(1),
            room: 0,
            index: Index::empty(monitor),
            expected: 0,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.load(Relaxed) as usize
    }

    /// The bytes paid for the arena.
    pub(super) fn leased(&self) -> usize {
        self.lease.bytes()
    }

    #[inline]
    pub(super) fn id(position: u32) -> Id {
        Id(if position == 0 { 0 } else { K::TAG | position })
    }

    #[inline]
    pub fn get(&self, id: Id) -> &Record<K> {
        self.at((id.0 & K::POSITION) as usize)
    }

    #[inline]
    pub(super) fn at(&self, position: usize) -> &Record<K> {
        // SAFETY: positions come from ids that interning returned, or are read while no
        // `Interner` exists, so the key is no longer being written.
        unsafe { &*self.records[position].get() }
    }

    #[inline]
    pub fn prefetch(&self, id: Id) {
        let record = self.records.as_ptr().wrapping_add((id.0 & K::POSITION) as usize);
        prefetch(record);
        prefetch(record.wrapping_add(1).cast::<u8>().wrapping_sub(1));
    }

    /// Makes room to intern `extra` more keys.
    #[inline]
    pub fn reserve(&mut self, extra: usize) -> Result<(), Halt> {
        if self.len() + extra <= self.room { Ok(()) } else { self.grow(self.len() + extra) }
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), Halt> {
        // The last two ids are markers.
        let most = K::POSITION as usize - 1;
        if needed > most {
            return Err(Halt::Full);
        }
        let size = size_of::<Record<K>>();
        if needed * size > self.lease.bytes() {
            let step = (self.lease.monitor().limit() / 256).min(needed * size / 4).min(1 << 20);
            self.lease.resize(needed * size + step).or_else(|_| self.lease.resize(needed * size))?;
        }
        let paid = self.lease.bytes() / size;
        if paid > self.records.len() {
            self.records.resize(2 * paid).or_else(|_| self.records.resize(paid))?;
        }
        self.room = self.grow_index(needed)?.min(paid).min(most);
        Ok(())
    }

    /// Makes the index fit `needed` keys, and returns how many it fits.
    fn grow_index(&mut self, needed: usize) -> Result<usize, Halt> {
        let monitor = self.lease.monitor().clone();
        let slots_for = |keys: usize, load: usize| (keys * 100).div_ceil(load).min(u32::MAX as usize);
        let fits = |index: &Index, load: usize| Some(index.len() * load / 100).filter(|&keys| keys >= needed);
        if self.index.len() == 0 {
            let roomy = Index::new(&monitor, slots_for(self.expected.max(needed + needed / 8), LOAD));
            self.index = self.filled(roomy.or_else(|_| Index::new(&monitor, slots_for(needed, TIGHT_LOAD)))?)?;
        }
        if let Some(keys) = fits(&self.index, LOAD) {
            return Ok(keys);
        }
        let tight = fits(&self.index, TIGHT_LOAD);
        if let Some(keys) = tight.filter(|_| self.expected > 0) {
            return Ok(keys);
        }
        match (self.index.resized(&monitor, slots_for(2 * needed, LOAD)), tight) {
            (Ok(index), _) => self.index = index,
            (Err(Halt::Full), Some(keys)) => return Ok(keys),
            (Err(halt), _) => return Err(halt),
        }
        Ok(self.index.len() * LOAD / 100)
    }

    /// Enters every record in a new index.
    fn filled(&self, index: Index) -> Result<Index, Halt> {
        for start in (1..self.len()).step_by(GROUP) {
            self.lease.monitor().check()?;
            let positions = start..self.len().min(start + GROUP);
            let mut hashes = [0; GROUP];
            for (hash, position) in hashes.iter_mut().zip(positions.clone()) {
                *hash = self.at(position).key.hash();
                index.prefetch(index.home(*hash));
            }
            for (hash, position) in hashes.into_iter().zip(positions) {
                if !self.at(position).key.is_blank() {
                    index.add(hash, position as u32, false);
                }
            }
        }
        Ok(index)
    }

    /// Interns one key, making room for it.
    #[inline]
    pub fn intern(&mut self, key: &K) -> Result<Id, Halt> {
        if key.is_blank() {
            return Ok(Id::EMPTY);
        }
        self.reserve(1)?;
        let hash = key.hash();
        Ok(self.interner(false).find_or_add(key, hash, self.index.home(hash), 1))
    }

    /// Unless `shared`, the caller makes sure that no other thread uses the table.
    #[inline]
    pub(super) fn interner(&self, shared: bool) -> Interner<'_, K> {
        Interner { table: self, shared, free: 0..0, one_thread: PhantomData }
    }

    /// Frees the index, which the next `reserve` rebuilds.
    pub(super) fn drop_index(&mut self) {
        self.index = Index::empty(self.lease.monitor());
        self.room = 0;
    }

    /// Slides the records for which `keep` holds to the front, letting it rewrite them, and
    /// gives back the memory beyond `expected` records.
    pub(super) fn compact(&mut self, expected: usize, mut keep: impl FnMut(usize, &mut Record<K>) -> bool) {
        self.drop_index();
        let mut len = 1;
        for position in 1..self.len() {
            if keep(position, self.records[position].get_mut()) {
                self.records.swap(len, position);
                len += 1;
            }
        }
        (*self.len.get_mut(), self.expected) = (len as u32, expected);
        let paid = expected.max(len).min(self.lease.bytes() / size_of::<Record<K>>());
        if self.records.resize(paid.max(len)).is_ok() {
            _ = self.lease.resize(paid * size_of::<Record<K>>());
        }
    }
}

/// One thread's means of adding to a table, within the room reserved.
///
/// Keys must name only records that existed when the interner was made: that keeps positions
/// in order of dependence, although threads take them in runs.
pub(crate) struct Interner<'a, K: Key> {
    table: &'a Table<K>,
    shared: bool,
    /// Positions taken and not yet used; any left over become blank records.
    free: Range<u32>,
    one_thread: PhantomData<*const ()>,
}

impl<K: Key> Interner<'_, K> {
    /// Interns up to [`GROUP`] keys in three passes, so that their cache misses overlap.
    #[inline]
    pub fn intern_all(&mut self, keys: &[K], ids: &mut [Id], scratch: &mut Lookups) {
        let (table, index) = (self.table, &self.table.index);
        let mut count = 0;
        for (number, (key, id)) in keys.iter().zip(ids.iter_mut()).enumerate() {
            *id = Id::EMPTY;
            let hash = key.hash();
            let slot = index.home(hash);
            index.prefetch(slot);
            scratch.0[count] = Lookup { hash, slot: slot as u32, number: number as u32, absent: 0 };
            count += usize::from(!key.is_blank());
        }
        let mut absent = 0;
        for lookup in &mut scratch.0[..count] {
            let (slot, position) = index.seek(lookup.slot as usize, lookup.hash);
            absent += u32::from(position == 0);
            (lookup.slot, lookup.absent) = (slot as u32, absent);
            table.prefetch(Id(position));
        }
        for lookup in &scratch.0[..count] {
            let (number, run) = (lookup.number as usize, absent - lookup.absent + 1);
            ids[number] = self.find_or_add(&keys[number], lookup.hash, lookup.slot as usize, run);
        }
    }

    /// Probes from the slot `from`. Counting this key, `run` of those left may be new.
    #[inline(always)]
    fn find_or_add(&mut self, key: &K, hash: u32, mut from: usize, run: u32) -> Id {
        let table = self.table;
        loop {
            let (slot, found) = table.index.seek(from, hash);
            if found != 0 {
                if table.at(found as usize).key == *key {
                    return Id(K::TAG | found);
                }
                from = table.index.after(slot);
                continue;
            }
            let position = self.next_position(run);
            self.write(position, *key);
            if table.index.fill(slot, hash, position, self.shared) {
                self.free.start += 1;
                return Id(K::TAG | position);
            }
            from = slot;
        }
    }

    #[inline(always)]
    fn next_position(&mut self, run: u32) -> u32 {
        let len = &self.table.len;
        if !self.shared {
            let start = len.load(Relaxed);
            len.store(start + 1, Relaxed);
            self.free = start..start + 1;
        } else if self.free.is_empty() {
            let start = len.fetch_add(run, Relaxed);
            self.free = start..start + run;
        }
        debug_assert!(self.free.end as usize <= self.table.room, "room was reserved");
        self.free.start
    }

    #[inline(always)]
    fn write(&self, position: u32, key: K) {
        // SAFETY: `position` is in `self.free`, so no other thread has it and no index slot
        // leads to it.
        unsafe { self.table.records[position as usize].get().write(Record { key, value: K::Value::default() }) }
    }
}

impl<K: Key> Drop for Interner<'_, K> {
    #[inline]
    fn drop(&mut self) {
        self.free.clone().for_each(|position| self.write(position, K::BLANK));
    }
}

/// Working space for [`Interner::intern_all`].
pub(crate) struct Lookups([Lookup; GROUP]);

#[derive(Clone, Copy, Default)]
struct Lookup {
    hash: u32,
    slot: u32,
    /// Which of the keys this is.
    number: u32,
    /// How many keys up to this one seemed to be new.
    absent: u32,
}

impl Default for Lookups {
    fn default() -> Self {
        Self([Lookup::default(); GROUP])
    }
}
