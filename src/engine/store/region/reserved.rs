//! The mapping for systems that cannot resize one: addresses for its largest size are reserved
//! once, which takes no memory, and pages are committed and released at its end. It moves only
//! to outgrow that size, after the memory limit has been raised.

use std::io;
use std::ops::Range;

/// A multiple of every system's page.
const GRAIN: usize = 64 << 10;

pub(super) struct Mapping {
    /// Null until the first resize.
    start: *mut u8,
    /// The bytes of addresses held from `start`, or until then, wanted.
    reserved: usize,
    /// The size that it was made for.
    most: usize,
    /// The bytes from `start` that can be used.
    committed: usize,
}

impl Mapping {
    /// A mapping of no bytes yet, which can grow to `most` in place.
    pub fn new(most: usize) -> Self {
        let reserved = most.clamp(1, isize::MAX as usize).next_multiple_of(GRAIN);
        Self { start: std::ptr::null_mut(), reserved, most: reserved, committed: 0 }
    }

    /// Makes the first `bytes` usable, frees the rest, and returns where they start.
    pub fn resize(&mut self, bytes: usize) -> io::Result<*mut u8> {
        let bytes = bytes.next_multiple_of(GRAIN);
        if bytes > self.most {
            return self.move_to(Self::new(bytes.saturating_mul(2)), bytes);
        }
        if self.start.is_null() {
            self.reserve(bytes)?;
        }
        if bytes > self.reserved {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        if bytes > self.committed {
            // SAFETY: the range is whole pages of the reservation.
            unsafe { system::commit(self.start.add(self.committed), bytes - self.committed)? };
        } else if bytes < self.committed {
            // SAFETY: as above, and the caller has no more use for them.
            unsafe { system::release(self.start.add(bytes), self.committed - bytes)? };
        }
        self.committed = bytes;
        Ok(self.start)
    }

    /// Becomes `larger`, with the same content and a size of `bytes`.
    fn move_to(&mut self, mut larger: Self, bytes: usize) -> io::Result<*mut u8> {
        let start = larger.resize(bytes)?;
        if self.committed > 0 {
            // SAFETY: the two mappings are apart, and each has at least so many bytes committed.
            unsafe { start.copy_from_nonoverlapping(self.start, self.committed) };
        }
        *self = larger;
        Ok(start)
    }

    /// Where addresses are scarce, settles for fewer than were wanted, down to `least`.
    fn reserve(&mut self, least: usize) -> io::Result<()> {
        let mut bytes = self.reserved;
        self.start = loop {
            match system::reserve(bytes) {
                Err(_) if bytes / 2 >= least => bytes = (bytes / 2).next_multiple_of(GRAIN),
                outcome => break outcome?,
            }
        };
        self.reserved = bytes;
        Ok(())
    }

    /// Pages come at their first touch.
    pub fn expect_use(&self, _bytes: Range<usize>, _lead: usize) {}
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if !self.start.is_null() {
            // SAFETY: this is the whole reservation, and nothing outlives it.
            unsafe { system::unreserve(self.start, self.reserved) };
        }
    }
}

/// The unsafe functions take whole pages of a reservation, to which no reference exists.
#[cfg(unix)]
mod system {
    use rustix::mm::{MapFlags, MprotectFlags, ProtFlags, mmap_anonymous, mprotect, munmap};
    use std::io;

    pub fn reserve(bytes: usize) -> io::Result<*mut u8> {
        // SAFETY: the system chooses addresses that nothing else has.
        Ok(unsafe { mmap_anonymous(std::ptr::null_mut(), bytes, ProtFlags::empty(), MapFlags::PRIVATE)? }.cast())
    }

    pub unsafe fn commit(start: *mut u8, bytes: usize) -> io::Result<()> {
        // SAFETY: the pages are the caller's.
        Ok(unsafe { mprotect(start.cast(), bytes, MprotectFlags::READ | MprotectFlags::WRITE) }?)
    }

    /// Mapping over pages frees them at once on every Unix, which advice does not.
    pub unsafe fn release(start: *mut u8, bytes: usize) -> io::Result<()> {
        // SAFETY: the pages are the caller's.
        unsafe { mmap_anonymous(start.cast(), bytes, ProtFlags::empty(), MapFlags::PRIVATE | MapFlags::FIXED)? };
        Ok(())
    }

    pub unsafe fn unreserve(start: *mut u8, bytes: usize) {
        // SAFETY: the pages are the caller's.
        _ = unsafe { munmap(start.cast(), bytes) };
    }
}

/// The unsafe functions take whole pages of a reservation, to which no reference exists.
#[cfg(windows)]
mod system {
    use std::io;
    use windows_sys::Win32::System::Memory::{
        MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    };

    pub fn reserve(bytes: usize) -> io::Result<*mut u8> {
        // SAFETY: the system chooses addresses that nothing else has.
        let start = unsafe { VirtualAlloc(std::ptr::null(), bytes, MEM_RESERVE, PAGE_NOACCESS) };
        if start.is_null() { Err(io::Error::last_os_error()) } else { Ok(start.cast()) }
    }

    pub unsafe fn commit(start: *mut u8, bytes: usize) -> io::Result<()> {
        // SAFETY: the pages are the caller's.
        let start = unsafe { VirtualAlloc(start.cast(), bytes, MEM_COMMIT, PAGE_READWRITE) };
        if start.is_null() { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub unsafe fn release(start: *mut u8, bytes: usize) -> io::Result<()> {
        // SAFETY: the pages are the caller's.
        let done = unsafe { VirtualFree(start.cast(), bytes, MEM_DECOMMIT) };
        if done == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub unsafe fn unreserve(start: *mut u8, _bytes: usize) {
        // SAFETY: the pages are the caller's. A size of zero means the whole reservation.
        unsafe { VirtualFree(start.cast(), 0, MEM_RELEASE) };
    }
}

#[cfg(test)]
mod tests {
    use super::GRAIN;
    use crate::engine::store::region::Region;

    #[test]
    fn a_region_grows_and_shrinks_in_place() {
        let mut region = Region::<u32>::empty(100 * GRAIN);
        region.resize(GRAIN).unwrap();
        region.fill(7);
        let start = region.as_ptr();
        for len in [100 * GRAIN, GRAIN / 2, GRAIN] {
            region.resize(len).unwrap();
            assert_eq!(region.as_ptr(), start);
        }
        let (kept, released) = region.split_at(GRAIN / 2);
        assert!(kept.iter().all(|&item| item == 7) && released.iter().all(|&item| item == 0));
    }

    #[test]
    fn a_region_moves_to_outgrow_its_plan() {
        let mut region = Region::<u32>::empty(GRAIN);
        region.resize(GRAIN).unwrap();
        region.fill(7);
        region.resize(9 * GRAIN).unwrap();
        assert_eq!(region[GRAIN - 1..=GRAIN], [7, 0]);
    }

    #[test]
    fn a_region_settles_for_the_addresses_that_there_are() {
        let mut region = Region::<u32>::empty(usize::MAX);
        region.resize(GRAIN).unwrap();
        assert_eq!(region[GRAIN - 1], 0);
    }
}
