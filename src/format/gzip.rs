//! Unpacks the members of a gzip file one after another, and passes over what follows them.

use flate2::bufread::GzDecoder;
use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// More padding than any block device adds. It bounds the wait on an endless stream.
const MOST_PADDING: usize = 1 << 24;

pub(super) struct Members<R> {
    /// The member being read; `None` after the last.
    member: Option<GzDecoder<R>>,
    /// Set if the last member is followed by more than padding.
    has_tail: Rc<Cell<bool>>,
}

impl<R: BufRead> Members<R> {
    pub fn new(input: R, has_tail: Rc<Cell<bool>>) -> Self {
        Self { member: Some(GzDecoder::new(input)), has_tail }
    }

    fn next_member(&self, mut input: R) -> io::Result<Option<GzDecoder<R>>> {
        // Tapes and archives pad with zeros, editors with a line end, and DOS with Ctrl-Z.
        let is_padding = |byte: u8| matches!(byte, 0 | 0x1a) || byte.is_ascii_whitespace();
        for _ in 0..MOST_PADDING {
            match input.fill_buf() {
                Ok([]) => return Ok(None),
                Ok(&[byte, ..]) if byte == MAGIC[0] => return Ok(Some(GzDecoder::new(input))),
                Ok(&[byte, ..]) if is_padding(byte) => input.consume(1),
                Ok(_) => break,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        self.has_tail.set(true);
        Ok(None)
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let read = member.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let input = self.member.take().expect("it was just read").into_inner();
            self.member = self.next_member(input)?;
        }
        Ok(0)
    }
}
