//! Linux's mapping: the kernel resizes it by moving page tables, and backs it with huge pages.

use crate::engine::store::pool;
use memmap2::{Advice, MmapMut, MmapRaw, RemapOptions};
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

const HUGE_PAGE: usize = 2 << 20;
/// Each mapping ends in a huge page that is not full, which a memory limit of up to this cannot spare.
const SMALL_LIMIT: usize = 64 << 20;
/// So many bytes are not worth a system call.
const FEW_PAGES: usize = 16 << 10;

/// Shared only with the chores that [`Mapping::expect_use`] starts. The map is raw, so that they
/// make no reference to bytes that other threads are writing.
pub(super) struct Mapping {
    map: Arc<Mutex<Option<MmapRaw>>>,
    may_be_huge: bool,
}

impl Mapping {
    /// A mapping of no bytes yet, which is not expected to need more than `most`.
    pub fn new(most: usize) -> Self {
        Self { map: Arc::default(), may_be_huge: most > SMALL_LIMIT }
    }

    /// Makes the first `bytes` usable, frees the rest, and returns where they now start.
    pub fn resize(&mut self, bytes: usize) -> io::Result<*mut u8> {
        // Linux aligns a mapping to huge pages if its length is a multiple of them.
        let huge = self.may_be_huge && bytes >= HUGE_PAGE;
        let bytes = if huge { bytes.next_multiple_of(HUGE_PAGE) } else { bytes };
        let mut map = self.map.lock().unwrap_or_else(PoisonError::into_inner);
        let map = match &mut *map {
            Some(map) => {
                // SAFETY: the map is anonymous, so no file can end before it, and the caller
                // takes its new address.
                unsafe { map.remap(bytes, RemapOptions::new().may_move(true))? };
                map
            }
            none => none.insert(MmapMut::map_anon(bytes)?.into()),
        };
        if bytes >= HUGE_PAGE {
            // Only advice: without huge pages everything still works, more slowly.
            _ = map.advise(if huge { Advice::HugePage } else { Advice::NoHugePage });
        }
        Ok(map.as_mut_ptr())
    }

    /// Small pages come at once, in one call. Huge ones are left to an idle thread, if this is
    /// our pool, and are asked for `lead` bytes early.
    pub fn expect_use(&self, bytes: Range<usize>, lead: usize) {
        if bytes.end <= HUGE_PAGE || !self.may_be_huge {
            if bytes.len() > FEW_PAGES {
                populate(&self.map, bytes);
            }
            return;
        }
        let [start, end] = [bytes.start, bytes.end].map(|at| (at + lead).next_multiple_of(HUGE_PAGE));
        if start < end {
            let map = Arc::downgrade(&self.map);
            pool::offer_chore(move || map.upgrade().into_iter().for_each(|map| populate(&map, start..end)));
        }
    }
}

fn populate(map: &Mutex<Option<MmapRaw>>, bytes: Range<usize>) {
    let map = map.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(map) = map.as_ref().filter(|map| bytes.end <= map.len()) {
        // Only advice, which old kernels refuse.
        _ = map.advise_range(Advice::PopulateWrite, bytes.start, bytes.len());
    }
}
