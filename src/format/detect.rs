//! Tells formats apart by how a file begins, and names those that cannot be read.
//!
//! Each format has an `is_own` that says whether a text is plainly in that format.

use super::header::strip_prefix_ignoring_case;
use super::text::{error, error_at};
use super::{apgcode, board, life, macrocell, mcell, plaintext, rle};
use crate::base::error::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Rle,
    Macrocell,
    MCell,
    Plaintext,
    /// Life 1.05 or 1.06.
    Life,
    Apgcode,
    Board,
}

type Claim = fn(Preview) -> bool;

/// The first format to claim a text has it.
const CLAIMS: [(Claim, Content); 7] = [
    (mcell::is_own, Content::MCell),
    (macrocell::is_own, Content::Macrocell),
    (board::is_own, Content::Board),
    (life::is_own, Content::Life),
    (apgcode::is_own, Content::Apgcode),
    (plaintext::is_own, Content::Plaintext),
    (rle::is_own, Content::Rle),
];

/// How other kinds of file begin, in any case.
const FOREIGN: &[(&str, &str)] = &[
    ("<", "this is an HTML page (or XML), not a pattern"),
    ("3d ", "three-dimensional RLE is not supported"),
    ("@rule", "this is a rule file, not a pattern"),
    ("{\\rtf", "this is an RTF document; save it as plain text"),
    ("--", "this is a Lua script, not a pattern"),
    ("local ", "this is a Lua script, not a pattern"),
    ("import ", "this is a Python script, not a pattern"),
    ("from ", "this is a Python script, not a pattern"),
    ("use strict", "this is a Perl script, not a pattern"),
];

/// The beginning of a text, which reaches past its first comments.
#[derive(Clone, Copy)]
pub(super) struct Preview<'a>(pub &'a str);

impl<'a> Preview<'a> {
    /// The lines that are not blank, trimmed, with their numbers.
    pub fn numbered_lines(self) -> impl Iterator<Item = (u64, &'a str)> {
        (1..).zip(self.0.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.numbered_lines().map(|(_, line)| line)
    }

    pub fn first_line(self) -> &'a str {
        self.lines().next().unwrap_or_default()
    }

    /// The lines that do not start with `#`.
    pub fn rows(self) -> impl Iterator<Item = &'a str> {
        self.lines().filter(|line| !line.starts_with('#'))
    }

    /// Empty if there is none.
    pub fn first_row(self) -> &'a str {
        self.rows().next().unwrap_or_default()
    }
}

/// Whether a line starts with `prefix`, in any case.
pub(super) fn begins(line: &str, prefix: &str) -> bool {
    strip_prefix_ignoring_case(line, prefix).is_some()
}

/// Whether a line has some characters, and only `allowed` ones.
pub(super) fn has_only(line: &str, allowed: &str) -> bool {
    !line.is_empty() && line.chars().all(|c| allowed.contains(c))
}

/// The reader for a text. If no format claims it, the nearest one reads it or names its fault.
pub(super) fn content(preview: Preview) -> Result<Content, Fault> {
    let nearest = if rle::is_nearest(preview) { Content::Rle } else { Content::Plaintext };
    Ok(claimant(preview)?.unwrap_or(nearest))
}

/// The format that a text is plainly in, if any.
pub(super) fn claimant(preview: Preview) -> Result<Option<Content>, Fault> {
    if !mcell::is_own(preview) {
        refuse_other_files(preview)?;
        refuse_ambiguous_text(preview)?;
    }
    Ok(CLAIMS.into_iter().find(|(is_own, _)| is_own(preview)).map(|(_, content)| content))
}

fn refuse_other_files(preview: Preview) -> Result<(), Fault> {
    let first = preview.numbered_lines().next().ok_or_else(|| error("the file is empty"))?;
    if preview.0.starts_with("PK\u{3}\u{4}") {
        return Err(error("this is a zip archive inside another packed file; unpack that first"));
    }
    if is_binary(first.1) {
        let is_utf16 = first.1.chars().skip_while(|&c| c == '\0').take(4).filter(|&c| c == '\0').count() == 2;
        let hint = if is_utf16 { "; UTF-16 needs its byte-order mark" } else { "" };
        return Err(error(format!("this is binary data, not a known pattern format{hint}")));
    }
    let first_row = preview.numbered_lines().find(|(_, line)| !line.starts_with('#'));
    for (number, line) in [first].into_iter().chain(first_row) {
        if let Some((_, cause)) = FOREIGN.iter().find(|(prefix, _)| begins(line, prefix)) {
            return Err(error_at(number, *cause));
        }
    }
    Ok(())
}

/// Whether a first line has a NUL, or any other control code outside a comment.
fn is_binary(line: &str) -> bool {
    let before_comment = if line.starts_with('#') { "" } else { line.split('!').next().unwrap_or(line) };
    line.contains('\0') || before_comment.contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace())
}

fn refuse_ambiguous_text(preview: Preview) -> Result<(), Fault> {
    // RLE that is cut at the start of a comment or of its header would pass for a picture of one cell.
    let is_comment = |line: &str| line.starts_with('#') && line.contains(char::is_alphabetic);
    let mut others = preview.numbered_lines().filter(|(_, line)| !is_comment(line));
    if let (Some((number, mark @ ("#" | "x"))), None) = (others.next(), others.next())
        && !preview.0.ends_with('\n')
    {
        return Err(error_at(
            number,
            format!("a lone {mark} could be a cell, or RLE that is cut short; write a cell as O"),
        ));
    }
    // Rows that are drawn with dots on several lines are plainly a picture.
    let could_be_rle = preview.rows().all(|row| has_only(row, "oO$")) || preview.rows().count() == 1;
    let could_be_picture = preview.rows().all(|row| has_only(row, ".oO*$"));
    let with_dollar = preview.numbered_lines().find(|(_, line)| !line.starts_with('#') && line.contains('$'));
    match with_dollar {
        Some((number, _)) if could_be_rle && could_be_picture && !macrocell::is_own(preview) => Err(error_at(
            number,
            "$ could end a row, as in RLE, or be ten dead cells, as in Golly's text pictures; end RLE with '!', or write the dead cells as dots",
        )),
        _ => Ok(()),
    }
}
