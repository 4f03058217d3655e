//! Input that a stop can interrupt, although a pipe or a terminal may stay silent for ever.

use hashlife::Monitor;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Opens a file without waiting for a FIFO's writer, which leaves the waiting to [`Stoppable`].
#[cfg(target_os = "linux")]
pub fn open(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, fcntl_setfl};
    let file = rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK, Mode::empty())?;
    fcntl_setfl(&file, OFlags::empty())?;
    Ok(file.into())
}

/// Elsewhere `poll` may take a FIFO that has had no writer yet for one that has ended.
#[cfg(not(target_os = "linux"))]
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub struct Stoppable<R> {
    input: R,
    monitor: Monitor,
}

impl<R> Stoppable<R> {
    pub fn new(input: R, monitor: Monitor) -> Self {
        Self { input, monitor }
    }
}

#[cfg(unix)]
impl<R: Read + std::os::fd::AsFd> Read for Stoppable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
        while !self.monitor.is_stopped() {
            match poll(&mut [PollFd::new(&self.input, PollFlags::IN)], Some(&PATIENCE)) {
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                _ => return self.input.read(buffer),
            }
        }
        Err(io::Error::other("stopped"))
    }
}

#[cfg(not(unix))]
impl<R: Read> Read for Stoppable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.monitor.is_stopped() { Err(io::Error::other("stopped")) } else { self.input.read(buffer) }
    }
}
