//! Writes RLE as Golly does, with the position and generation in a `#CXRLE` line.

use super::header::{GOLLY_LINE, write_comments};
use super::{Document, is_beyond_golly, notes, seal, warnings};
use crate::base::error::{Fault, Limit};
use crate::base::geometry::{Coord, Rect};
use crate::base::warning::Warning;
use crate::engine::tree;
use num_traits::Zero;
use std::io::{self, Write};

const LINE: usize = 70;

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<Vec<Warning>, Fault> {
    let mut bounds = document.bounds();
    if !document.tree.is_empty() {
        let (x, y) = document.rule.corner_of_rle(&bounds.x, &bounds.y);
        bounds = bounds.union(&Rect::new(x, y, 1u32, 1u32));
    }
    let corner = (bounds.x.clone().into(), bounds.y.clone().into());
    if bounds.width.bits().max(bounds.height.bits()) > 128 {
        // A gap may be too long to write: find out before writing anything.
        write_data(document, &corner, &mut io::sink())?;
    }

    let position = format!("#CXRLE Pos={},{}", bounds.x, bounds.y);
    let generation =
        if document.generation.is_zero() { String::new() } else { format!(" Gen={}", document.generation) };
    writeln!(out, "{position}{generation}")?;
    document.open_seal(out, "#C ")?;
    write_comments(out, document.comments, ["#N ", "#O ", "#C "], GOLLY_LINE)?;
    notes::write(out, "#C ", document)?;
    let rule_file = notes::carried_rule(document);
    if document.is_saved && !rule_file.is_empty() {
        writeln!(out, "#C {}", seal::RULE_FOLLOWS)?;
    }
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width, bounds.height, document.rule)?;
    write_data(document, &corner, out)?;
    rule_file.iter().try_for_each(|line| writeln!(out, "{line}"))?;

    let is_cut = !generation.is_empty() && position.len() + generation.len() > GOLLY_LINE;
    Ok(warnings([(is_beyond_golly(&bounds), Warning::FarCoordinates), (is_cut, Warning::LongGeneration)]))
}

fn write_data(document: &Document, (left, top): &(Coord, Coord), out: &mut dyn Write) -> Result<(), Fault> {
    let has_letters = document.rule.states() > 2;
    let mut tokens = Tokens { out, line: Vec::new(), has_letters };
    // The run not yet written has `pending` cells in `state`, and ends just before (x, y).
    let (mut x, mut y, mut pending, mut state) = (left.clone(), top.clone(), 0, 1);
    let mut add_run = |start: &Coord, row: &Coord, length: u128, next_state: u8| {
        if (start, row, next_state) != (&x, &y, state) {
            tokens.put_cells(std::mem::take(&mut pending), state)?;
            let rows = row.beyond(&y).ok_or(Limit::RunLength)?;
            tokens.put(rows, [b'$'])?;
            tokens.put_cells(start.beyond(if rows > 0 { left } else { &x }).ok_or(Limit::RunLength)?, 0)?;
        }
        (x, y, pending, state) = (start.plus(length), row.clone(), pending + length, next_state);
        Ok::<(), Fault>(())
    };
    if has_letters {
        tree::for_each_state_run(document.store, document.tree, add_run)?;
    } else {
        tree::for_each_run(document.store, document.tree, |start, row, length| add_run(start, row, length, 1))?;
    }
    tokens.put_cells(pending, state)?;
    tokens.put(1, [b'!'])?;
    Ok(tokens.end_line(tokens.line.len())?)
}

struct Tokens<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    /// Whether states are written as `.` and capitals, rather than `b` and `o`.
    has_letters: bool,
}

impl Tokens<'_> {
    #[inline]
    fn put_cells(&mut self, count: u128, state: u8) -> io::Result<()> {
        match state {
            _ if !self.has_letters => self.put(count, [if state == 0 { b'b' } else { b'o' }]),
            0 => self.put(count, [b'.']),
            1..=24 => self.put(count, [b'A' + (state - 1)]),
            _ => self.put(count, [b'o' + (state - 1) / 24, b'A' + (state - 1) % 24]),
        }
    }

    fn put<const N: usize>(&mut self, count: u128, symbol: [u8; N]) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend(symbol);
        if self.line.len() > LINE { self.end_line(start) } else { Ok(()) }
    }

    fn end_line(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(self.line.drain(..length).as_slice())?;
        self.out.write_all(b"\n")
    }
}
