//! Unpacks the members of a gzip file one after another. As with `zcat -f`, any text that was
//! appended to the file follows as it is, since it may hold cells.

use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, Read};

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// More padding than any block device adds. It bounds the wait on an endless stream.
const MOST_PADDING: usize = 1 << 24;

pub(super) struct Members<R> {
    /// The member being read; `None` after the last.
    member: Option<GzDecoder<R>>,
    /// What follows the last member and its padding.
    tail: Option<R>,
}

impl<R: BufRead> Members<R> {
    pub fn new(input: R) -> Self {
        Self { member: Some(GzDecoder::new(input)), tail: None }
    }

    /// Passes over the padding after a member, to the next member or the tail.
    fn go_on(&mut self, mut input: R) -> io::Result<()> {
        // Tapes and archives pad with zeros, editors with a line end, and DOS with Ctrl-Z.
        let is_padding = |byte: u8| matches!(byte, 0 | 0x1a) || byte.is_ascii_whitespace();
        for _ in 0..MOST_PADDING {
            match input.fill_buf() {
                Ok([]) => return Ok(()),
                Ok(&[byte, ..]) if is_padding(byte) => input.consume(1),
                Ok(&[byte, ..]) if byte == MAGIC[0] => {
                    self.member = Some(GzDecoder::new(input));
                    return Ok(());
                }
                Ok(_) => {
                    self.tail = Some(input);
                    return Ok(());
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Err(io::Error::new(io::ErrorKind::InvalidData, format!("over {} MiB of padding follow it", MOST_PADDING >> 20)))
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
            self.go_on(input)?;
        }
        self.tail.as_mut().map_or(Ok(0), |tail| tail.read(buffer))
    }
}
