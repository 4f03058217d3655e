//! Pattern files: one module for each format, and what they share.
//!
//! Readers stream, so a file never has to fit in memory. Where a file could mean two things,
//! they refuse it.

pub(crate) mod apgcode;
mod archive;
mod board;
mod checkpoint;
mod collection;
mod detect;
mod fields;
mod gzip;
mod header;
mod life;
mod macrocell;
mod macrocell_writer;
mod markup;
mod mcell;
mod notes;
mod options;
mod pieces;
mod plaintext;
mod rle;
mod rle_writer;
mod ruling;
mod seal;
mod sequel;
mod text;

pub(crate) use checkpoint::{CheckpointFile, examine_checkpoint};
pub use collection::{Collection, Excerpt, Unread};
pub(crate) use header::{Comment, Header, Kind};

use crate::base::error::{Fault, Limit};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::base::warning::Warning;
use crate::engine::store::Store;
use crate::engine::tree::{self, Tree};
use crate::rule::{PackedFile, Rule};
use detect::{Content, Preview};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
pub use options::ReadOptions;
use ruling::{Rules, Ruling};
use std::io::{Read, Write};
use std::path::Path;
use text::{Text, error};

/// A format that patterns can be written in. Reading tells formats apart by content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.rle`: keeps position, generation, rule and comments.
    Rle,
    /// `.mc`: keeps the same, and holds a pattern of any size.
    Macrocell,
    /// `.cells`: keeps rule and comments, and in a saved file position and generation.
    Plaintext,
    /// `.lif` or `.life`: keeps position, rule and comments, and in a saved file the generation.
    Life106,
    /// `.json`: a matrix of 0 and 1, of the whole grid if it is finite. Only Life can be saved so.
    Board,
}

impl Format {
    /// Whether it has a way to write the states above 1.
    pub(crate) fn holds_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// What starts a comment, if it has any.
    fn comment_mark(self) -> Option<&'static str> {
        match self {
            Self::Rle | Self::Macrocell => Some("#C "),
            Self::Plaintext => Some("! "),
            Self::Life106 => Some("#D "),
            Self::Board => None,
        }
    }

    /// The format that a file's extension names, and whether `.gz` follows it.
    pub(crate) fn of(path: &Path) -> Option<(Self, bool)> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz");
        let format = match plain.unwrap_or(&name).rsplit_once('.')?.1 {
            "rle" => Self::Rle,
            "mc" => Self::Macrocell,
            "cells" => Self::Plaintext,
            "lif" | "life" => Self::Life106,
            "json" => Self::Board,
            _ => return None,
        };
        Some((format, plain.is_some()))
    }
}

/// Where a file puts its cells.
pub(crate) enum Placement {
    /// Where they were read.
    Fixed,
    /// With the corner at this position.
    At(BigInt, BigInt),
    /// At (0, 0), having no position of their own.
    Free,
    /// RLE with no position: at (0, 0), or on a grid where Golly puts it, given this size.
    Sized(Option<u64>, Option<u64>),
}

pub(crate) struct Loaded {
    pub tree: Tree,
    pub rules: Rules,
    pub header: Header,
    pub placement: Placement,
}

/// Reads a pattern in any format. It may collect.
pub(crate) fn read(store: &mut Store, mut input: impl Read, options: &ReadOptions) -> Result<Loaded, Fault> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    let mut input = start.as_slice().chain(input);
    if archive::MAGIC.contains(&start.as_slice()) {
        archive::read(store, input, options)
    } else {
        read_text(store, &mut input, options, &[])
    }
}

/// Reads a file that is no archive. It may have come from one, with some `rule_files`.
fn read_text(
    store: &mut Store,
    input: &mut dyn Read,
    options: &ReadOptions,
    rule_files: &[PackedFile],
) -> Result<Loaded, Fault> {
    let mut text = Text::open(input, &store.monitor)?;
    markup::unwrap(&mut text)?;
    if let Some(number) = options.number {
        let count = match detect::content(Preview(text.preview()?))? {
            Content::Apgcode => return read_listed_code(store, &mut text, number, options, rule_files),
            Content::Rle => sequel::skip_to(number, &mut text)?,
            _ => (number != 1).then_some(1),
        };
        count.map_or(Ok(()), |count| Err(no_such_number(number, count)))?;
    }
    let mut header = Header::new(Ruling::new(options, rule_files, &store.monitor)?, &store.monitor);
    let cells = read_cells(store, &mut text, &mut header);
    // A cut explains whatever else is wrong with the last line.
    if text.is_exhausted() && !matches!(cells, Err(Fault::Halt(_))) {
        header.seal.check()?;
    }
    let (tree, placement) = cells.map_err(|fault| header.ruling.blame(fault))?;
    if !header.seal.is_opened() {
        header.ruling.allow_surplus_if_saved();
    }
    if options.number.is_none() && header.later_patterns > 0 {
        let count = header.later_patterns + 1;
        if options.refuses_several {
            return Err(error(format!(
                "it holds {count} patterns; pass only one, or save them as a file and choose one, as in FILE:2"
            )));
        }
        header.warn(Warning::SeveralPatterns(count));
    }
    Ok(Loaded { tree, rules: header.ruling.settle()?, header, placement })
}

/// Reads one of a list of apgcodes.
fn read_listed_code(
    store: &mut Store,
    text: &mut Text,
    number: usize,
    options: &ReadOptions,
    rule_files: &[PackedFile],
) -> Result<Loaded, Fault> {
    let (mut count, mut chosen) = (0, None);
    pieces::for_each_piece(text, &store.monitor, |piece| {
        count += 1;
        chosen = chosen.take().or((count == number).then_some(piece));
        Ok(())
    })?;
    let options = ReadOptions { number: None, ..options.clone() };
    chosen.ok_or_else(|| no_such_number(number, count))?.read(store, &options, rule_files)
}

fn no_such_number(number: usize, count: usize) -> Fault {
    let held = if count == 1 { "only one".into() } else { format!("{count}, counted from 1") };
    error(format!("there is no pattern {number}: the file holds {held}"))
}

fn read_cells(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<(Tree, Placement), Fault> {
    Ok(match detect::content(Preview(text.preview()?))? {
        Content::Rle => rle::read(store, text, header)?,
        Content::Macrocell => (macrocell::read(store, text, header)?, Placement::Fixed),
        Content::MCell => (mcell::read(store, text, header)?, Placement::Fixed),
        Content::Life => (life::read(store, text, header)?, Placement::Fixed),
        Content::Board => (board::read(store, text, header)?, Placement::Fixed),
        Content::Plaintext => plaintext::read(store, text, header)?,
        Content::Apgcode => (apgcode::read(store, text, header)?, Placement::Free),
    })
}

/// A pattern, as the writers see it.
pub(crate) struct Document<'a> {
    pub store: &'a Store,
    pub tree: Tree,
    pub rule: &'a Rule,
    pub generation: &'a BigUint,
    pub comments: &'a [Comment],
    /// Whether it carries its rule's file even if that is installed here.
    pub is_self_contained: bool,
    /// Whether it goes to a file. Unlike a print, that has comments which mark its end, and which keep
    /// what the format has no place for.
    pub is_saved: bool,
    /// Whether its markings count as states, and so are to when it is read.
    pub counts_marks: bool,
    /// What a checkpoint says of its run.
    pub record: &'a str,
}

impl Document<'_> {
    /// Returns warnings of what the file does not keep, and of how other programs misread it.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<Vec<Warning>, Fault> {
        let Some(mark) = format.comment_mark().filter(|_| self.is_saved) else { return self.write_body(format, out) };
        let mut measured = seal::Measured::new(out);
        let warnings = self.write_body(format, &mut measured)?;
        // LifeViewer takes the digits in a comment of Life 1.06 for cells.
        measured.close(mark, format != Format::Life106)?;
        Ok(warnings)
    }

    /// In a saved file, writes the comment that promises a last one.
    fn open_seal(&self, out: &mut dyn Write, mark: &str) -> std::io::Result<()> {
        if self.is_saved { writeln!(out, "{mark}{}", seal::OPENING) } else { Ok(()) }
    }

    fn write_body(&self, format: Format, out: &mut dyn Write) -> Result<Vec<Warning>, Fault> {
        match format {
            Format::Rle => rle_writer::write(self, out),
            Format::Macrocell => macrocell_writer::write(self, out),
            Format::Plaintext => plaintext::write(self, out).map(Vec::from_iter),
            Format::Life106 => life::write(self, out),
            Format::Board => board::write(self, out).map(Vec::from_iter),
        }
    }

    /// The bounding box; of no size at the origin if there are no cells.
    fn bounds(&self) -> Rect {
        tree::bounds(self.store, self.tree).unwrap_or_else(|| Rect::new(0, 0, 0u32, 0u32))
    }

    /// Calls `visit` with the column, the row and the length of each run of live cells, counted
    /// from the corner of `area`, which holds them all and is small enough to write out in full.
    fn for_each_run_in(
        &self,
        area: &Rect,
        mut visit: impl FnMut(u64, u64, u64) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (left, top) = (area.x.clone().into(), area.y.clone().into());
        let offset = |distance: Option<u128>| distance.expect("the area holds every cell") as u64;
        tree::for_each_run(self.store, self.tree, |x, y, length| {
            visit(offset(x.beyond(&left)), offset(y.beyond(&top)), length as u64)
        })
    }

    /// Whether a format that has no place for the generation keeps it in a comment. Where its
    /// parity matters, the cells mean nothing without it.
    fn notes_generation(&self) -> bool {
        !self.generation.is_zero() && (self.is_saved || self.rule.has_even_periods())
    }
}

/// A warning that names each thing whose condition for being lost holds.
fn losses<const N: usize>(conditions: [(bool, &str); N]) -> Option<Warning> {
    let lost: Vec<&str> = conditions.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)).collect();
    (!lost.is_empty()).then(|| Warning::NotSaved(lost.join(" or the ")))
}

/// Whether an area has coordinates beyond 10^9, where Golly reads only macrocell.
fn is_beyond_golly(area: &Rect) -> bool {
    let reach = BigUint::from(1_000_000_000u32);
    [&area.x, &area.y, &(area.right() - 1), &(area.bottom() - 1)].iter().any(|edge| *edge.magnitude() > reach)
}

/// The warnings whose condition holds.
fn warnings<const N: usize>(conditions: [(bool, Warning); N]) -> Vec<Warning> {
    conditions.into_iter().filter_map(|(holds, warning)| holds.then_some(warning)).collect()
}

/// The width and height of an area that is to be written cell by cell.
fn listed_size(area: &Rect) -> Result<(u64, u64), Limit> {
    let size = area.width.to_u64().zip(area.height.to_u64());
    size.filter(|(width, height)| width.saturating_mul(*height) <= limits::LISTED_CELLS).ok_or(Limit::ListedCells)
}
