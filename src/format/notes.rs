//! What a saved file says that its format has no place for, in lines that Golly passes over.
//!
//! ```text
//! #C This pattern needs the rule file Moss.rule.
//! #C This pattern keeps its markings.
//! #@ @RULE Moss
//! ! hashlife: Pos=-5,7 Gen=1234
//! ```
//!
//! These lines follow from the pattern, so reading does not keep them as comments.

use super::Document;
use super::detect::begins;
use super::header::strip_prefix_ignoring_case;
use super::ruling::Ruling;
use super::text::Line;
use crate::base::error::Fault;
use crate::base::geometry::Rect;
use crate::rule::{RuleLibrary, file_name};
use std::fs;
use std::io::{self, Write};

const NEEDS_FILE: &str = "This pattern needs the rule file ";
const MARKINGS: &str = "This pattern keeps its markings.";
/// Before the fields of a `#CXRLE` line, in a format that has no such line.
const FIELDS: &str = "hashlife:";
/// After the comment's mark: before each line of a rule file, and before the further pieces of a long line.
const RULE_LINE: &str = "@ ";
const RULE_PIECE: &str = "@+";
/// Well within the lines that Golly reads.
const PIECE_BYTES: usize = 4000;

/// Writes the notes as comments that start with `mark`.
pub(super) fn write(out: &mut dyn Write, mark: &str, document: &Document) -> io::Result<()> {
    let rule = document.rule;
    if rule.source().is_some() {
        writeln!(out, "{mark}{NEEDS_FILE}{}.", file_name(&rule.with_grid(None).to_string()))?;
    }
    if document.counts_marks {
        writeln!(out, "{mark}{MARKINGS}")?;
    }
    Ok(())
}

/// Takes in a comment if it is a note, and tells whether it is.
pub(super) fn read(comment: &str, ruling: &mut Ruling) -> Result<bool, Fault> {
    let comment = comment.trim_ascii();
    if comment == MARKINGS {
        ruling.keep_markings()?;
    } else if let Some(sentence) = comment.strip_prefix(NEEDS_FILE).filter(|rest| rest.ends_with(".rule.")) {
        ruling.need_file(sentence.trim_end_matches('.'))?;
    } else {
        // Outside the formats that need them, such fields are left over from an earlier save.
        return Ok(fields_in(comment).is_some() || comment.starts_with(super::checkpoint::BEFORE_PIECE));
    }
    Ok(true)
}

/// Writes the note of a position and of the generation, if either is to be kept.
pub(super) fn write_fields(
    out: &mut dyn Write,
    mark: &str,
    corner: Option<&Rect>,
    document: &Document,
) -> io::Result<()> {
    let position = corner.map(|corner| format!(" Pos={},{}", corner.x, corner.y)).unwrap_or_default();
    let generation = if document.notes_generation() { format!(" Gen={}", document.generation) } else { String::new() };
    if position.is_empty() && generation.is_empty() {
        Ok(())
    } else {
        writeln!(out, "{mark}{FIELDS}{position}{generation}")
    }
}

/// The fields in a comment that [`write_fields`] wrote.
pub(super) fn fields_in(comment: &str) -> Option<&str> {
    let fields = strip_prefix_ignoring_case(comment.trim_ascii(), FIELDS)?;
    (begins(fields, " Pos=") || begins(fields, " Gen=")).then_some(fields)
}

/// Whether `source` is what the name means anyway, wherever the saved file is opened from.
fn is_installed(name: &str, source: &str) -> bool {
    let is_source = |text: &str| text.trim_start_matches('\u{feff}').lines().eq(source.lines());
    let folders = RuleLibrary::from_environment().folders;
    let installed = folders.iter().find_map(|folder| fs::read(folder.join(file_name(name))).ok());
    let is_built_in = || RuleLibrary::default().parse(name).is_ok_and(|rule| rule.source() == Some(source));
    installed.is_some_and(|bytes| is_source(&String::from_utf8_lossy(&bytes))) || is_built_in()
}

/// The lines of the rule file that a saved pattern carries: any that is not installed, as it may
/// be nowhere else. Golly wants the rule's name in the first line.
pub(super) fn carried_rule(document: &Document) -> Vec<String> {
    let Some(source) = document.rule.source() else { return Vec::new() };
    let name = document.rule.without_grid().to_string();
    if !document.is_self_contained && is_installed(&name, source) {
        return Vec::new();
    }
    let mut lines = source.lines().peekable();
    lines.next_if(|line| line.starts_with("@RULE"));
    std::iter::once(format!("@RULE {name}")).chain(lines.map(str::to_owned)).collect()
}

pub(super) fn write_rule_in_comments(out: &mut dyn Write, mark: char, document: &Document) -> io::Result<()> {
    for line in carried_rule(document) {
        let kinds = std::iter::once(RULE_LINE).chain(std::iter::repeat(RULE_PIECE));
        kinds.zip(pieces(&line)).try_for_each(|(kind, piece)| writeln!(out, "{mark}{kind}{piece}"))?;
    }
    Ok(())
}

/// Takes in a line if [`write_rule_in_comments`] wrote it, and tells whether it did.
pub(super) fn read_rule_in_comment(line: &Line, ruling: &mut Ruling) -> Result<bool, Fault> {
    let text = line.text.trim_ascii_start().strip_prefix(['#', '!']).unwrap_or_default();
    let starts_rule = text.starts_with("@ @RULE ") && ruling.takes_rule_file();
    let is_rule = starts_rule || (ruling.has_embedded_rule() && text.starts_with('@'));
    if is_rule {
        ruling.embed(text.get(RULE_LINE.len()..).unwrap_or(""), text.starts_with(RULE_PIECE), line)?;
    }
    Ok(is_rule)
}

/// A text in pieces that each fit a line. There is at least one.
pub(super) fn pieces<'a>(text: &'a str) -> impl Iterator<Item = &'a str> {
    let split = |text: &'a str| text.split_at(text.floor_char_boundary(PIECE_BYTES));
    let next = move |&(_, rest): &(&'a str, &'a str)| (!rest.is_empty()).then(|| split(rest));
    std::iter::successors(Some(split(text)), next).map(|(piece, _)| piece)
}
