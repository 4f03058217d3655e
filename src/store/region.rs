//! Arrays mapped straight from the operating system.
//!
//! Unlike a `Vec`, a region costs nothing until it is touched, grows without copying, gives
//! memory back when it shrinks, and can ask for huge pages.

use crate::error::Halt;
use memmap2::MmapMut;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, PoisonError};

const HUGE_PAGE: usize = 2 << 20;
/// So many bytes are not worth a system call.
const FEW_PAGES: usize = 16 << 10;

/// # Safety
/// All-zero bytes are a valid value, and the type needs no drop.
pub(crate) unsafe trait Zeroed {}

// SAFETY: integers.
unsafe impl Zeroed for AtomicU32 {}
// SAFETY: as above.
unsafe impl Zeroed for u32 {}

/// An array that starts as zeros.
pub(super) struct Region<T> {
    /// Shared only with the jobs that [`Region::expect_use`] starts.
    map: Arc<Mutex<Option<MmapMut>>>,
    /// The start of `map`, or dangling if there is none.
    start: *mut T,
    len: usize,
    items: PhantomData<T>,
}

// SAFETY: a region owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Region<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Region<T> {}

impl<T: Zeroed> Region<T> {
    pub fn empty() -> Self {
        Self { map: Arc::default(), start: std::ptr::dangling_mut(), len: 0, items: PhantomData }
    }

    pub fn new(len: usize) -> Result<Self, Halt> {
        let mut region = Self::empty();
        region.resize(len)?;
        Ok(region)
    }

    /// Keeps the items that fit. New ones are zero, or what an earlier shrink cut off.
    pub fn resize(&mut self, len: usize) -> Result<(), Halt> {
        let mut bytes = len.checked_mul(size_of::<T>()).ok_or(Halt::Full)?.max(1);
        if bytes >= HUGE_PAGE {
            // Linux aligns a mapping to huge pages if its length is a multiple of them.
            bytes = bytes.next_multiple_of(HUGE_PAGE);
        }
        let mut map = self.map.lock().unwrap_or_else(PoisonError::into_inner);
        let map = match &mut *map {
            Some(map) => remap(map, bytes).map(|()| map),
            none => MmapMut::map_anon(bytes).map(|map| none.insert(map)),
        };
        let map = map.map_err(|_| Halt::Full)?;
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGE {
            // Only advice: without huge pages everything still works, more slowly.
            _ = map.advise(memmap2::Advice::HugePage);
        }
        (self.start, self.len) = (map.as_mut_ptr().cast(), len);
        Ok(())
    }

    /// Gets the pages of `bytes`, which are about to be written, before their first touch. In a
    /// virtual machine, waiting for those can take a third of a run.
    ///
    /// Small pages come at once, in one call. Huge ones are left to an idle thread, if this is a
    /// thread pool, and are asked for `lead` bytes early.
    pub fn expect_use(&self, bytes: Range<usize>, lead: usize) {
        if bytes.end <= HUGE_PAGE {
            if bytes.len() > FEW_PAGES {
                populate(&self.map, bytes);
            }
            return;
        }
        let [start, end] = [bytes.start, bytes.end].map(|at| (at + lead).next_multiple_of(HUGE_PAGE));
        if start < end && rayon::current_thread_index().is_some() {
            let map = Arc::downgrade(&self.map);
            rayon::spawn(move || map.upgrade().into_iter().for_each(|map| populate(&map, start..end)));
        }
    }
}

#[cfg(target_os = "linux")]
fn populate(map: &Mutex<Option<MmapMut>>, bytes: Range<usize>) {
    let map = map.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(map) = map.as_ref().filter(|map| bytes.end <= map.len()) {
        // Only advice, which old kernels refuse.
        _ = map.advise_range(memmap2::Advice::PopulateWrite, bytes.start, bytes.len());
    }
}

#[cfg(not(target_os = "linux"))]
fn populate(_: &Mutex<Option<MmapMut>>, _: Range<usize>) {}

#[cfg(target_os = "linux")]
fn remap(map: &mut MmapMut, bytes: usize) -> std::io::Result<()> {
    // SAFETY: the map is anonymous, so no file can end before it, and it is borrowed uniquely.
    unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }
}

#[cfg(not(target_os = "linux"))]
fn remap(map: &mut MmapMut, bytes: usize) -> std::io::Result<()> {
    let mut moved = MmapMut::map_anon(bytes)?;
    let kept = bytes.min(map.len());
    moved[..kept].copy_from_slice(&map[..kept]);
    *map = moved;
    Ok(())
}

impl<T> Deref for Region<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `resize` mapped at least `len` items at `start`, aligned to a page, and each
        // is zero (valid, as `T: Zeroed`) or was written as a `T`.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> DerefMut for Region<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow is unique.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

/// Starts fetching the cache line of `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch never faults and changes nothing; SSE is part of x86-64.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
