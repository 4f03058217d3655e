//! The record in a checkpoint: a text of any length, in the comments of a macrocell file.
//!
//! Loading the file as a pattern drops it, as it holds for no other cells than these.

use super::text::Text;
use crate::base::budget::Monitor;
use crate::base::error::{Error, Fault};
use std::io::{self, Read, Write};

/// Around each piece of the record. They keep the blanks at its ends.
pub(super) const BEFORE_PIECE: &str = "Checkpoint: |";
const AFTER_PIECE: &str = "|";

/// What a file is, as far as a checkpoint needs to know.
pub(crate) enum CheckpointFile {
    Recorded(String),
    Macrocell,
    Other,
}

pub(super) fn write_record(out: &mut dyn Write, record: &str) -> io::Result<()> {
    let mut pieces = super::notes::pieces(record).filter(|piece| !piece.is_empty());
    pieces.try_for_each(|piece| writeln!(out, "#C {BEFORE_PIECE}{piece}{AFTER_PIECE}"))
}

/// Reads no more than the comments at the top.
pub(crate) fn examine_checkpoint(input: impl Read, monitor: &Monitor) -> Result<CheckpointFile, Fault> {
    match read_record(input, monitor) {
        Err(Fault::Error(Error::Read(_))) => Ok(CheckpointFile::Other),
        examined => examined,
    }
}

fn read_record(input: impl Read, monitor: &Monitor) -> Result<CheckpointFile, Fault> {
    let mut text = Text::open(input, monitor)?;
    if !text.next_line()?.is_some_and(|line| line.text.starts_with("[M2]")) {
        return Ok(CheckpointFile::Other);
    }
    let mut record = String::new();
    while let Some(line) = text.next_line()?.filter(|line| line.text.starts_with('#')) {
        let piece = line.text.trim_end().strip_prefix("#C ").and_then(|comment| comment.strip_prefix(BEFORE_PIECE));
        record.extend(piece.and_then(|piece| piece.strip_suffix(AFTER_PIECE)));
    }
    Ok(if record.is_empty() { CheckpointFile::Macrocell } else { CheckpointFile::Recorded(record) })
}
