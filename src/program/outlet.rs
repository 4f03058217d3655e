//! Output that a stop can interrupt, although a pipe may never be read.

use crate::program::render::numbers::duration;
use crate::program::supervisor::{Cause, Supervisor};
use std::io::{self, ErrorKind, Write};

/// A standard stream. A write fails with [`ErrorKind::TimedOut`] if the command should be over and
/// the reader has stalled. A reader that is only slow still gets everything.
pub struct Outlet<W> {
    stream: W,
    supervisor: Supervisor,
    /// False for a file, which takes any amount at once.
    may_stall: bool,
}

impl<W: Stream> Outlet<W> {
    pub fn new(stream: W, supervisor: Supervisor) -> Self {
        Self { may_stall: stream.may_stall(), stream, supervisor }
    }
}

impl<W: Stream> Write for Outlet<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.may_stall {
            return self.stream.send(bytes);
        }
        loop {
            if let Some(room) = self.stream.wait_for_room() {
                return self.stream.send(&bytes[..bytes.len().min(room)]);
            }
            let why = match self.supervisor.overdue() {
                Some(Cause::Timeout(limit)) => format!("timed out after {} (--timeout)", duration(limit)),
                Some(Cause::Signal) => "interrupted".into(),
                None => continue,
            };
            return Err(io::Error::new(ErrorKind::TimedOut, format!("{why} while waiting for its reader")));
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// The stream of results. Once its reader has stalled, the rest of the command's output is dropped,
/// so the command ends as after any other stop, and no buffer keeps bytes for the next one. The
/// flush that ends the command reports the loss.
pub struct Results<W> {
    outlet: Outlet<W>,
    stalled: Option<io::Error>,
}

impl<W> Results<W> {
    pub fn new(outlet: Outlet<W>) -> Self {
        Self { outlet, stalled: None }
    }
}

impl<W: Stream> Write for Results<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stalled.is_none() {
            match self.outlet.write(bytes) {
                Err(error) if error.kind() == ErrorKind::TimedOut => self.stalled = Some(error),
                written => return written,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stalled.take().map_or_else(|| self.outlet.flush(), Err)
    }
}

/// What the system can tell of a stream. Where it tells nothing, a write simply blocks.
pub trait Stream: Write {
    fn may_stall(&self) -> bool {
        false
    }

    /// How many bytes can be sent without blocking, unless a short wait brings no room.
    fn wait_for_room(&self) -> Option<usize> {
        Some(usize::MAX)
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write(bytes)
    }
}

#[cfg(not(unix))]
impl<W: Write> Stream for W {}

/// The stream stays in blocking mode, since other processes share that setting.
#[cfg(unix)]
impl<W: Write + std::os::fd::AsFd> Stream for W {
    fn may_stall(&self) -> bool {
        use rustix::fs::{FileType, fstat};
        fstat(self).is_ok_and(|file| FileType::from_raw_mode(file.st_mode) != FileType::RegularFile)
    }

    fn wait_for_room(&self) -> Option<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };
        loop {
            match poll(&mut [PollFd::new(self, PollFlags::OUT)], Some(&PATIENCE)) {
                Ok(0) => return None,
                Err(rustix::io::Errno::INTR) => {}
                // After any other error, the write tells what is wrong.
                _ => return Some(libc::PIPE_BUF),
            }
        }
    }

    /// Goes round the standard library's buffer, which would add to the bytes.
    fn send(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(self, bytes)?)
    }
}
