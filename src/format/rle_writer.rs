//! Writes RLE as Golly does, with the position and generation in a `#CXRLE` line.

use super::header::{GOLLY_LINE, write_comments};
use super::{Document, is_beyond_golly, warnings};
use crate::error::{Fault, Limit};
use crate::geometry::Coord;
use crate::tree;
use crate::warning::Warning;
use num_traits::Zero;
use std::io::{self, Write};

const LINE: usize = 70;

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<Vec<Warning>, Fault> {
    let bounds = document.bounds();
    let corner = (bounds.x.clone().into(), bounds.y.clone().into());
    if bounds.width.bits().max(bounds.height.bits()) > 128 {
        // A gap may be too long to write: find out before writing anything.
        write_data(document, &corner, &mut io::sink())?;
    }

    let position = format!("#CXRLE Pos={},{}", bounds.x, bounds.y);
    let generation =
        if document.generation.is_zero() { String::new() } else { format!(" Gen={}", document.generation) };
    writeln!(out, "{position}{generation}")?;
    write_comments(out, document.comments, ["#N ", "#O ", "#C "], GOLLY_LINE)?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width, bounds.height, document.rule)?;
    write_data(document, &corner, out)?;

    let is_cut = !generation.is_empty() && position.len() + generation.len() > GOLLY_LINE;
    Ok(warnings([(is_beyond_golly(&bounds), Warning::FarCoordinates), (is_cut, Warning::LongGeneration)]))
}

fn write_data(document: &Document, (left, top): &(Coord, Coord), out: &mut dyn Write) -> Result<(), Fault> {
    let mut tokens = Tokens { out, line: Vec::new() };
    // The live run not yet written ends just before (x, y).
    let (mut x, mut y, mut live) = (left.clone(), top.clone(), 0);
    tree::for_each_run(document.store, document.tree, |start, row, length| {
        if (start, row) != (&x, &y) {
            tokens.put(std::mem::take(&mut live), b'o')?;
            let rows = row.beyond(&y).ok_or(Limit::RunLength)?;
            tokens.put(rows, b'$')?;
            tokens.put(start.beyond(if rows > 0 { left } else { &x }).ok_or(Limit::RunLength)?, b'b')?;
        }
        (x, y, live) = (start.plus(length), row.clone(), live + length);
        Ok::<(), Fault>(())
    })?;
    tokens.put(live, b'o')?;
    tokens.put(1, b'!')?;
    Ok(tokens.end_line(tokens.line.len())?)
}

struct Tokens<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Tokens<'_> {
    fn put(&mut self, count: u128, symbol: u8) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.push(symbol);
        if self.line.len() > LINE { self.end_line(start) } else { Ok(()) }
    }

    fn end_line(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(self.line.drain(..length).as_slice())?;
        self.out.write_all(b"\n")
    }
}
