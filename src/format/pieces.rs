//! Cuts a text into the texts of its patterns, without reading their cells: RLEs one after another, or an
//! apgcode a line. Any other format is one pattern.

use super::detect::{self, Content, Preview};
use super::sequel;
use super::text::{Line, Text};
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Fault;

/// The text of one pattern.
#[derive(Debug)]
pub(super) struct Piece {
    pub bytes: Vec<u8>,
    /// The lines of the whole text that come before it.
    pub lines_before: u64,
    /// Its place among several, counted from 1.
    pub number: Option<usize>,
    room: Lease,
}

/// Calls `visit` with each piece in turn.
pub(super) fn for_each_piece(
    text: &mut Text,
    monitor: &Monitor,
    mut visit: impl FnMut(Piece) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let empty = |lines_before, number| Piece { bytes: Vec::new(), lines_before, number, room: monitor.lease() };
    let (mut piece, mut ended) = (empty(0, None), 0);
    let mut add = |line: &Line, patterns_before: usize| -> Result<(), Fault> {
        if patterns_before > ended {
            ended = patterns_before;
            let last = std::mem::replace(&mut piece, empty(line.number - 1, Some(ended + 1)));
            visit(Piece { number: Some(ended), ..last })?;
        }
        piece.room.reserve(&mut piece.bytes, line.text.len() + 1)?;
        piece.bytes.extend(line.text.bytes().chain(line.has_end.then_some(b'\n')));
        Ok(())
    };
    let content = detect::content(Preview(text.preview()?))?;
    if content == Content::Rle {
        sequel::for_each_line(text, &mut add)?;
    } else {
        // A comment goes with the code below it.
        let (mut codes, mut comments) = (0usize, Vec::new());
        while let Some(line) = text.next_line()? {
            let is_code = content == Content::Apgcode && !line.continued && !sequel::is_comment(line.text);
            if content == Content::Apgcode && codes > 0 && !is_code && !line.continued {
                comments.push((line.number, line.text.to_owned()));
                comments.truncate(MOST_COMMENTS);
                continue;
            }
            codes += usize::from(is_code);
            for (number, text) in comments.drain(..) {
                add(&Line { text: &text, number, has_end: true, ..line }, codes - 1)?;
            }
            add(&line, codes.saturating_sub(1))?;
        }
    }
    visit(piece)
}

/// The most lines of comment that are kept between two apgcodes.
const MOST_COMMENTS: usize = 1000;
