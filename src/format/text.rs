//! From a file's bytes to its lines, undoing what editors, forums and downloads do to text:
//! gzip, UTF-16, byte-order marks, any line ends and exotic spaces.

use super::gzip;
use crate::base::budget::{Lease, Monitor};
use crate::base::error::{Error, Fault, ReadError};
use crate::base::limits;
use crate::rule::decoded;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};

/// Longer lines come in pieces. The longest numbers fit with room to spare.
const LONGEST_LINE: usize = 1 << 21;
const CHUNK: u64 = 1 << 16;

/// A line without its end, or a piece of a very long one.
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub number: u64,
    /// Whether this piece follows another of the same line.
    pub continued: bool,
    /// Whether another piece of the same line follows.
    pub unfinished: bool,
    /// Whether a line end follows. A file that is cut short seldom ends with one.
    pub has_end: bool,
}

impl Line<'_> {
    pub fn error(&self, cause: impl Into<String>) -> Fault {
        error_at(self.number, cause)
    }

    /// The text without blanks around it, for formats whose lines are never very long.
    pub fn whole(&self) -> Result<&str, Fault> {
        if self.unfinished {
            return Err(self.error(format!("the line is longer than {LONGEST_LINE} bytes")));
        }
        Ok(self.text.trim_ascii())
    }
}

pub(super) fn error_at(line: u64, cause: impl Into<String>) -> Fault {
    ReadError { line: Some(line), cause: cause.into() }.into()
}

pub(super) fn error(cause: impl Into<String>) -> Fault {
    ReadError { line: None, cause: cause.into() }.into()
}

pub(super) struct Text<'a> {
    /// Unpacked, and in UTF-8.
    input: Box<dyn Read + 'a>,
    gzipped: bool,
    /// Read, and not yet tidied.
    raw: Vec<u8>,
    /// Tidied, with `\n` for line ends; from `start` on it is still to be handed out.
    text: String,
    start: usize,
    ended: bool,
    total: u64,
    number: u64,
    unfinished: bool,
    /// Pays for a text that is held whole.
    lease: Lease,
}

impl<'a> Text<'a> {
    pub fn open(input: impl Read + 'a, monitor: &Monitor) -> Result<Self, Fault> {
        let mut input: Box<dyn Read + 'a> = Box::new(input);
        let mut gzipped = false;
        let mut raw = Vec::new();
        // Browsers sometimes compress a .gz again.
        for layer in 0..3 {
            raw.clear();
            input.by_ref().take(4).read_to_end(&mut raw).map_err(|cause| explain(cause, gzipped))?;
            if !raw.starts_with(&gzip::MAGIC) || layer == 2 {
                break;
            }
            let packed = BufReader::with_capacity(CHUNK as usize, Cursor::new(raw.clone()).chain(input));
            input = Box::new(gzip::Members::new(packed));
            gzipped = true;
        }
        Ok(Self {
            input: Box::new(decoded(Cursor::new(raw).chain(input))),
            gzipped,
            raw: Vec::new(),
            text: String::new(),
            start: 0,
            ended: false,
            total: 0,
            number: 0,
            unfinished: false,
            lease: monitor.lease(),
        })
    }

    /// The text ahead: all of it, or enough to hold something other than comments, or a lot.
    pub fn preview(&mut self) -> Result<&str, Fault> {
        let has_data = |text: &str| {
            text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with(['#', '!'])).nth(1).is_some()
        };
        while !self.ended && self.text.len() - self.start < LONGEST_LINE && !has_data(&self.text[self.start..]) {
            self.fill()?;
        }
        Ok(&self.text[self.start..])
    }

    /// Reads all the text ahead, and puts in its place what `change` makes of it, which is no longer.
    pub fn rewrite(&mut self, change: impl FnOnce(&str) -> String) -> Result<(), Fault> {
        loop {
            // Each of the two texts may be in a buffer of twice its size.
            self.lease.resize(4 * self.text.len())?;
            if self.ended {
                break;
            }
            self.fill()?;
        }
        self.text = change(&self.text[self.start..]);
        self.start = 0;
        Ok(())
    }

    /// Whether every line has been handed out.
    pub fn is_exhausted(&self) -> bool {
        self.ended && self.start == self.text.len()
    }

    /// Whether the text read so far stops short of a line end.
    pub fn is_within_line(&self) -> bool {
        self.unfinished
    }

    #[inline]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, Fault> {
        let mut searched = 0;
        let (length, ends_line) = loop {
            let ahead = &self.text[self.start..];
            match ahead[searched..].find('\n') {
                Some(at) => break (searched + at, true),
                None if self.ended && ahead.is_empty() => return Ok(None),
                None if self.ended || ahead.len() > LONGEST_LINE => break (ahead.len(), false),
                None => searched = ahead.len(),
            }
            self.fill()?;
        };
        let text = &self.text[self.start..][..length];
        self.start += length + usize::from(ends_line);
        let continued = std::mem::replace(&mut self.unfinished, !ends_line && !self.ended);
        self.number += u64::from(!continued);
        Ok(Some(Line { text, number: self.number, continued, unfinished: self.unfinished, has_end: ends_line }))
    }

    fn fill(&mut self) -> Result<(), Fault> {
        self.lease.monitor().check()?;
        self.text.drain(..self.start);
        self.start = 0;
        self.raw.reserve(CHUNK as usize);
        let read =
            self.input.by_ref().take(CHUNK).read_to_end(&mut self.raw).map_err(|cause| explain(cause, self.gzipped))?;
        self.ended = (read as u64) < CHUNK;
        self.total += read as u64;
        if self.total > limits::FILE_BYTES {
            return Err(error(format!("the file holds more than {} GiB", limits::FILE_BYTES >> 30)));
        }
        // The last character, or a line end that starts with CR, may go on in the next chunk.
        let characters = match str::from_utf8(&self.raw) {
            Ok(whole) => whole,
            Err(_) => self.raw.utf8_chunks().next().map_or("", |chunk| chunk.valid()),
        };
        let before_returns = characters.trim_end_matches('\r');
        let complete = if self.ended || before_returns.is_empty() { characters } else { before_returns };
        let is_tidy = |byte: u8| (byte < 0x80) & (byte != b'\r') & (byte != 0x1a);
        if complete.bytes().fold(true, |tidy, byte| tidy & is_tidy(byte)) {
            self.text.push_str(complete);
        } else {
            tidy(complete.chars(), &mut self.text);
        }
        self.raw.drain(..complete.len());
        Ok(())
    }
}

/// Appends text with every line end as `\n` and every kind of space as a plain one, dropping
/// invisible marks.
fn tidy(characters: impl Iterator<Item = char>, text: &mut String) {
    let mut returns = 0;
    for character in characters {
        if character == '\r' {
            returns += 1;
            continue;
        }
        // CRLF converted twice is CR CR LF, and still one line end.
        let lone_returns = if character == '\n' { 0 } else { returns };
        text.extend(std::iter::repeat_n('\n', lone_returns));
        returns = 0;
        match character {
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{1a}' => {}
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => text.push(' '),
            _ => text.push(character),
        }
    }
    text.extend(std::iter::repeat_n('\n', returns));
}

fn explain(cause: io::Error, gzipped: bool) -> Fault {
    match cause.kind() {
        ErrorKind::UnexpectedEof if gzipped => error("the gzip data is cut short"),
        ErrorKind::InvalidInput | ErrorKind::InvalidData if gzipped => {
            error(format!("the gzip data is damaged: {cause}"))
        }
        _ => Error::Io(cause).into(),
    }
}
