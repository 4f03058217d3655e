//! JSON boards: `[[0,1,0],[0,0,1]]`, rows from the top, on a bounded plane of that size.
//!
//! The grammar is so small that a few states read it as a stream, and name the line of a
//! ragged row, which a general JSON parser cannot.

use super::detect::Preview;
use super::header::Header;
use super::text::{Text, error_at};
use super::{Document, listed_size, losses};
use crate::base::error::Fault;
use crate::base::warning::Warning;
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{self, Canvas, Held, Tree};
use crate::rule::{Grid, Rule};
use num_traits::Zero;
use std::io::Write;

/// What was read last.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Nothing,
    BoardStart,
    RowStart,
    Cell,
    /// The point of `1.0`, and any zeros after it.
    Fraction,
    CellComma,
    Row,
    RowComma,
    Board,
}

impl After {
    fn expected(self) -> &'static str {
        match self {
            Self::Nothing | Self::BoardStart | Self::RowComma => "'['",
            Self::RowStart | Self::CellComma => "0 or 1",
            Self::Cell | Self::Fraction | Self::Row => "',' or ']'",
            Self::Board => "nothing more",
        }
    }
}

pub(super) fn is_own(preview: Preview) -> bool {
    preview.first_row().starts_with('[')
}

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<Tree, Fault> {
    let mut canvas = Canvas::new(store);
    let (mut after, mut last_line) = (After::Nothing, 0);
    let (mut x, mut width, mut height) = (0, 0, 0);
    while let Some(line) = text.next_line()? {
        last_line = line.number;
        for character in line.text.chars().filter(|c| !c.is_ascii_whitespace()) {
            after = match (after, character) {
                (After::Nothing, '[') => After::BoardStart,
                (After::BoardStart | After::RowComma, '[') => After::RowStart,
                (After::RowStart | After::CellComma, '0' | '1') => {
                    canvas.draw_bits(x, height, u64::from(character == '1'))?;
                    x += 1;
                    After::Cell
                }
                (After::Cell, '.') | (After::Fraction, '0') => After::Fraction,
                (After::Cell | After::Fraction, ',') => After::CellComma,
                (After::RowStart | After::Cell | After::Fraction, ']') => {
                    if height > 0 && x != width {
                        return Err(line.error(format!(
                            "the board is ragged: row {} has {x} cells, and the first has {width}",
                            height + 1
                        )));
                    }
                    (x, width, height) = (0, x, height + 1);
                    After::Row
                }
                (After::Row, ',') => After::RowComma,
                (After::BoardStart | After::Row, ']') => After::Board,
                _ => {
                    return Err(
                        line.error(format!("the board has {character:?} where {} is expected", after.expected()))
                    );
                }
            };
        }
    }
    if after != After::Board {
        return Err(error_at(last_line, format!("the board is cut short where {} is expected", after.expected())));
    }
    let drawn = canvas.finish()?;
    if width == 0 {
        return Ok(drawn);
    }
    header.ruling.name(&format!("B3/S23:P{width},{height}"), last_line)?;
    let drawn = Held::new(store, drawn);
    let centred = |store: &mut Store| tree::shift(store, drawn.tree(), &(-(width / 2)).into(), &(-(height / 2)).into());
    Ok(store.retrying(Keep::Nothing, centred)?)
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<Option<Warning>, Fault> {
    let area = document.rule.bounds().unwrap_or_else(|| document.bounds());
    let (width, height) = listed_size(&area)?;
    let mut next = 0;
    let mut cells_up_to = |end: u64, digit: u8, out: &mut dyn Write| {
        while next < end {
            let before: &[u8] = match (next, next % width) {
                (0, _) => b"[",
                (_, 0) => b"],[",
                _ => b",",
            };
            out.write_all(before)?;
            out.write_all(&[digit])?;
            next += 1;
            document.store.monitor.check()?;
        }
        Ok::<(), Fault>(())
    };
    out.write_all(b"[")?;
    document.for_each_run_in(&area, |x, y, length| {
        cells_up_to(y * width + x, b'0', out)?;
        cells_up_to(y * width + x + length, b'1', out)
    })?;
    cells_up_to(width * height, b'0', out)?;
    out.write_all(if height == 0 { b"]\n" } else { b"]]\n" })?;

    let grid = Grid::plane(width as u32, height as u32);
    let is_moved = !document.tree.is_empty() && (area.x, area.y) != (grid.left().into(), grid.top().into());
    let rule_read = Rule::default().with_grid((height > 0).then_some(grid));
    Ok(losses([
        (is_moved, "position"),
        (!document.generation.is_zero(), "generation"),
        (*document.rule != rule_read, "rule"),
    ]))
}
