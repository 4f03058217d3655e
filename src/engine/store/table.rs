//! A hash-consing table: an arena of records in order of creation, and an index over it.
//!
//! Room is reserved ahead with `&mut`; interning then needs only a shared borrow, cannot fail,
//! and may run on many threads. A record is always created after the records that its key
//! names, so its position is higher.

use super::index::{Index, Slots};
use super::intern::Interner;
use super::pool;
use super::records::{Id, Key, Record};
use super::region::Region;
use super::sizing::{Demand, LOAD, Plan};
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Halt;
use crate::engine::kernel::prefetch;
use rayon::prelude::*;
use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// While the index is refilled, buckets are fetched this many records ahead.
const AHEAD: usize = 64;

/// On cache lines of its own, as threads add to it while they read the rest of the table.
#[repr(align(128))]
struct Length(AtomicU32);

pub(crate) struct Table<K: Key> {
    /// Position 0 is the blank key. The mapping may be longer than what is paid for.
    records: Region<UnsafeCell<Record<K>>>,
    lease: Lease,
    len: Length,
    /// How long the table can get before `reserve` has work to do.
    room: usize,
    /// Has no slots after a collection, until `reserve` rebuilds it.
    index: Index,
    /// The size that the index was to have when a stop cut its rebuilding short, or 0.
    unfinished_slots: usize,
    /// How long the table is expected to get before the next collection.
    expected: usize,
}

// SAFETY: a record's key is written only by the one `Interner` that took its position, before
// the index publishes it with release ordering. Values are `Sync`.
unsafe impl<K: Key> Sync for Table<K> {}

impl<K: Key> Table<K> {
    /// What a record costs, with its share of the index.
    pub const COST: usize = size_of::<Record<K>>() + 4 * 100 / LOAD;

    pub(super) fn new(monitor: &Monitor) -> Self {
        let mut records = Region::empty((monitor.limit() / size_of::<Record<K>>()).min(K::POSITION as usize));
        records.resize(1).expect("one page can be mapped");
        Self {
            records,
            lease: monitor.lease(),
            len: Length(AtomicU32::new(1)),
            room: 0,
            index: Index::empty(monitor),
            unfinished_slots: 0,
            expected: 0,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.0.load(Relaxed) as usize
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
    pub fn records(&self) -> Records<'_, K> {
        Records(&self.records)
    }

    #[inline]
    pub(super) fn slots(&self) -> Slots<'_> {
        self.index.view()
    }

    #[inline]
    pub fn get(&self, id: Id) -> &Record<K> {
        self.records().get(id)
    }

    #[inline]
    pub(super) fn at(&self, position: usize) -> &Record<K> {
        self.records().at(position)
    }

    /// `count` ids spread over the `recent` newest records.
    pub fn newest(&self, recent: usize, count: usize) -> impl Iterator<Item = Id> + use<K> {
        let (last, recent) = (self.len() - 1, recent.min(self.len()));
        (0..count).map(move |sample| Self::id((last - sample * recent / count) as u32))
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
        let (bytes, before) = (needed * size, self.lease.bytes());
        let stride = (self.lease.monitor().limit() / 256).min(1 << 20);
        if bytes > before {
            let step = stride.min(bytes / 4);
            self.lease.resize(bytes + step).or_else(|_| self.lease.resize(bytes))?;
        }
        let paid = self.lease.bytes() / size;
        if paid > self.records.len() {
            self.lengthen_arena(paid).inspect_err(|_| _ = self.lease.resize(before))?;
        }
        self.records.expect_use(before..self.lease.bytes(), stride);
        self.room = self.grow_index(needed)?.min(paid).min(most);
        Ok(())
    }

    /// Maps more than the `paid` records if it can, to resize less often. It is not much more,
    /// as some systems count even pages that are never touched.
    fn lengthen_arena(&mut self, paid: usize) -> Result<(), Halt> {
        let monitor = self.lease.monitor();
        let ahead = paid.min(monitor.limit() / 32 / size_of::<Record<K>>());
        self.records.resize(paid + ahead).or_else(|_| self.records.resize(paid)).map_err(|_| monitor.refusal())
    }

    /// Makes the index fit `needed` keys, and returns how many it fits.
    fn grow_index(&mut self, needed: usize) -> Result<usize, Halt> {
        let monitor = self.lease.monitor();
        let spare = (monitor.limit() - monitor.memory()) / size_of::<u32>();
        let unfinished_slots = std::mem::take(&mut self.unfinished_slots);
        let demand = Demand { needed, expected: self.expected, slots: self.index.len(), unfinished_slots, spare };
        match demand.plan()? {
            Plan::Keep { keys } => Ok(keys),
            Plan::Rebuild { slots, keys } => {
                if let Err(halt) = self.index.renew(slots).and_then(|()| self.fill_index()) {
                    self.drop_index();
                    self.unfinished_slots = if halt == Halt::Stopped { slots } else { 0 };
                    return Err(halt);
                }
                Ok(keys)
            }
        }
    }

    /// Enters every record in the empty index. Within our pool, its threads share the work.
    fn fill_index(&self) -> Result<(), Halt> {
        const PART: usize = 1 << 13;
        let fill = |start: usize, shared: bool| {
            let (slots, records) = (self.slots(), self.records());
            let end = self.len().min(start + PART);
            let mut hashes = [None; AHEAD];
            for position in start..end + AHEAD {
                let key = (position < end).then(|| &records.at(position).key).filter(|key| !key.is_blank());
                let coming = key.map(K::hash).inspect(|&hash| slots.prefetch(hash));
                if let Some(hash) = std::mem::replace(&mut hashes[position % AHEAD], coming) {
                    slots.add(hash, (position - AHEAD) as u32, shared);
                }
            }
            self.lease.monitor().check()
        };
        if self.len() > 8 * PART && pool::is_current() {
            (1..self.len()).into_par_iter().step_by(PART).try_for_each(|start| fill(start, true))
        } else {
            (1..self.len()).step_by(PART).try_for_each(|start| fill(start, false))
        }
    }

    /// Interns one key, making room for it.
    #[inline]
    pub fn intern(&mut self, key: &K) -> Result<Id, Halt> {
        if key.is_blank() {
            return Ok(Id::EMPTY);
        }
        self.reserve(1)?;
        Ok(Interner::new(self, false).intern(key))
    }

    /// Lengthens the table by records that the caller will write.
    #[inline]
    pub(super) fn take_positions(&self, count: u32, shared: bool) -> Range<u32> {
        let len = &self.len.0;
        let start = if shared { len.fetch_add(count, Relaxed) } else { len.load(Relaxed) };
        if !shared {
            len.store(start + count, Relaxed);
        }
        debug_assert!((start + count) as usize <= self.room, "room was reserved");
        start..start + count
    }

    /// Takes back the last positions taken, while the table is not shared.
    #[inline]
    pub(super) fn give_back_from(&self, position: u32) {
        self.len.0.store(position, Relaxed);
    }

    /// Frees the index, which the next `reserve` rebuilds.
    pub(super) fn drop_index(&mut self) {
        self.index = Index::empty(self.lease.monitor());
        self.room = 0;
        self.unfinished_slots = 0;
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
        (*self.len.0.get_mut(), self.expected) = (len as u32, expected);
        let paid = expected.max(len).min(self.lease.bytes() / size_of::<Record<K>>());
        if self.records.resize(paid.max(len)).is_ok() {
            _ = self.lease.resize(paid * size_of::<Record<K>>());
        }
    }
}

/// An arena in a form that stays in registers.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a, K: Key>(&'a [UnsafeCell<Record<K>>]);

impl<'a, K: Key> Records<'a, K> {
    #[inline(always)]
    pub fn get(self, id: Id) -> &'a Record<K> {
        self.at(Self::position(id))
    }

    #[inline(always)]
    pub fn prefetch(self, id: Id) {
        self.prefetch_at(Self::position(id));
    }

    #[inline(always)]
    fn position(id: Id) -> usize {
        (if K::TAG == 0 { id.0 } else { id.0 & K::POSITION }) as usize
    }

    #[inline(always)]
    pub(super) fn at(self, position: usize) -> &'a Record<K> {
        // SAFETY: positions come from the index, from ids that interning returned, or are read
        // while no `Interner` exists, so the key is no longer being written.
        unsafe { &*self.0[position].get() }
    }

    /// Fetches a record's first and last byte, which may lie on different cache lines.
    #[inline(always)]
    pub(super) fn prefetch_at(self, position: usize) {
        let record = self.0.as_ptr().wrapping_add(position);
        prefetch(record);
        prefetch(record.wrapping_add(1).cast::<u8>().wrapping_sub(1));
    }

    /// # Safety
    /// Nothing else reads or writes the record meanwhile.
    #[inline(always)]
    pub(super) unsafe fn write(self, position: u32, key: K) {
        // SAFETY: by the caller's promise.
        unsafe { self.0[position as usize].get().write(Record { key, value: K::Value::default() }) }
    }
}
