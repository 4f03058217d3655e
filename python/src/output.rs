//! A file in memory, for a text or a picture that Python asks for.

use hashlife::Error;
use std::io::{self, Write};

/// Unlike a plain `Vec`, it fails when the system refuses it memory, and does not abort.
pub struct Output(Vec<u8>);

impl Output {
    /// All that `write` writes.
    pub fn of<T>(write: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<Vec<u8>, Error> {
        let mut output = Self(Vec::new());
        match write(&mut output) {
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::OutOfMemory => Err(Error::MemoryRefused),
            written => written.map(|_| output.0),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
