//! From a file's bytes to its lines, undoing what editors, forums and downloads do to text:
//! gzip, UTF-16, byte-order marks, any line ends, 8-bit encodings and exotic spaces.

use super::gzip;
use crate::error::{Error, Fault, ReadError};
use crate::limits;
use crate::monitor::Monitor;
use crate::warning::Warning;
use std::cell::Cell;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::rc::Rc;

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    /// UTF-8, or Latin-1 where it is not.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

pub(super) struct Text<'a> {
    input: Box<dyn Read + 'a>,
    gzipped: bool,
    /// Something other than padding follows the gzip data.
    has_tail: Rc<Cell<bool>>,
    encoding: Encoding,
    /// Read, and not yet decoded.
    raw: Vec<u8>,
    /// Decoded, with `\n` for line ends; from `start` on it is still to be handed out.
    text: String,
    start: usize,
    ended: bool,
    total: u64,
    number: u64,
    unfinished: bool,
    monitor: Monitor,
}

impl<'a> Text<'a> {
    pub fn open(input: impl Read + 'a, monitor: &Monitor) -> Result<Self, Fault> {
        let mut input: Box<dyn Read + 'a> = Box::new(input);
        let mut gzipped = false;
        let has_tail = Rc::default();
        let mut raw = Vec::new();
        // Browsers sometimes compress a .gz again.
        for layer in 0..3 {
            raw.clear();
            input.by_ref().take(4).read_to_end(&mut raw).map_err(|cause| explain(cause, gzipped))?;
            if !raw.starts_with(&gzip::MAGIC) || layer == 2 {
                break;
            }
            let packed = BufReader::with_capacity(CHUNK as usize, Cursor::new(raw.clone()).chain(input));
            input = Box::new(gzip::Members::new(packed, Rc::clone(&has_tail)));
            gzipped = true;
        }
        let encoding = match raw[..] {
            [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0] => Encoding::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80] => Encoding::Utf16 { big_endian: true },
            _ => Encoding::Bytes,
        };
        let monitor = monitor.clone();
        Ok(Self {
            input,
            gzipped,
            has_tail,
            encoding,
            raw,
            text: String::new(),
            start: 0,
            ended: false,
            total: 0,
            number: 0,
            unfinished: false,
            monitor,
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
        Ok(Some(Line { text, number: self.number, continued, unfinished: self.unfinished }))
    }

    /// Reads a compressed file to its end, where its checksum is.
    pub fn finish(mut self) -> Result<Option<Warning>, Fault> {
        while self.gzipped && !self.ended {
            self.start = self.text.len();
            self.fill()?;
        }
        Ok(self.has_tail.get().then_some(Warning::GzipTail))
    }

    fn fill(&mut self) -> Result<(), Fault> {
        self.monitor.check()?;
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
        let complete = if self.ended { self.raw.len() } else { self.complete() };
        let raw = &self.raw[..complete];
        match (self.encoding, str::from_utf8(raw)) {
            (Encoding::Bytes, Ok(text))
                if raw.iter().fold(true, |plain, &byte| plain & (byte < 0x80) & (byte != b'\r') & (byte != 0x1a)) =>
            {
                self.text.push_str(text);
            }
            (Encoding::Bytes, _) => {
                let chunks = raw.utf8_chunks().flat_map(|chunk| {
                    chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte)))
                });
                tidy(chunks, &mut self.text);
            }
            (Encoding::Utf16 { big_endian }, _) => {
                let units = raw
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&pair| if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) });
                tidy(char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)), &mut self.text);
            }
        }
        self.raw.drain(..complete);
        Ok(())
    }

    /// How much of `raw` can be decoded without splitting a character or a line end.
    fn complete(&self) -> usize {
        let (width, low) = match self.encoding {
            Encoding::Bytes => (1, 0),
            Encoding::Utf16 { big_endian } => (2, usize::from(big_endian)),
        };
        let whole = self.raw.len() / width * width;
        let can_follow = |unit: &[u8]| match self.encoding {
            Encoding::Bytes => unit[0] & 0xc0 == 0x80,
            Encoding::Utf16 { .. } => unit[1 - low] & 0xfc == 0xdc,
        };
        let is_cr = |unit: &[u8]| unit[low] == b'\r' && (width == 1 || unit[1 - low] == 0);
        let splits = |at: usize| can_follow(&self.raw[at..]) || is_cr(&self.raw[at - width..]);
        (1..=8).map(|back| whole - back * width).find(|&at| !splits(at)).unwrap_or(whole - 2 * width)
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
