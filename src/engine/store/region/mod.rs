//! Arrays mapped straight from the operating system.
//!
//! Unlike a `Vec`, a region costs nothing until it is touched, grows without copying, gives
//! memory back when it shrinks, and can ask for huge pages.
//!
//! Linux has a mapping of its own, and all other systems share one. The unit tests take the
//! second even on Linux, so that they and the integration tests cover both.

#[cfg_attr(all(target_os = "linux", not(test)), path = "remapped.rs")]
#[cfg_attr(any(not(target_os = "linux"), test), path = "reserved.rs")]
mod mapping;

use mapping::Mapping;
use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::AtomicU32;

/// # Safety
/// All-zero bytes are a valid value, and the type needs no drop.
pub(crate) unsafe trait Zeroed {}

// SAFETY: integers.
unsafe impl Zeroed for AtomicU32 {}
// SAFETY: as above.
unsafe impl Zeroed for u32 {}

/// An array that starts as zeros.
pub(super) struct Region<T> {
    mapping: Mapping,
    /// The start of `mapping`, or dangling while that has no bytes.
    start: *mut T,
    len: usize,
    items: PhantomData<T>,
}

// SAFETY: a region owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Region<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Region<T> {}

impl<T: Zeroed> Region<T> {
    /// A region of no items, which is not expected to need more than `most`.
    pub fn empty(most: usize) -> Self {
        let mapping = Mapping::new(most.saturating_mul(size_of::<T>()));
        Self { mapping, start: std::ptr::dangling_mut(), len: 0, items: PhantomData }
    }

    /// Keeps the items that fit. New ones are zero, or what an earlier shrink cut off. It fails
    /// if the system refuses the memory.
    pub fn resize(&mut self, len: usize) -> io::Result<()> {
        let bytes = std::alloc::Layout::array::<T>(len).map_err(|_| io::ErrorKind::OutOfMemory)?.size();
        self.start = self.mapping.resize(bytes.max(1))?.cast();
        self.len = len;
        Ok(())
    }

    /// Gets the pages of `bytes`, which are about to be written, before their first touch, and
    /// perhaps `lead` bytes more. In a virtual machine, waiting for those can take a third of a run.
    pub fn expect_use(&self, bytes: Range<usize>, lead: usize) {
        self.mapping.expect_use(bytes, lead);
    }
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
