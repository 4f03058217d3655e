//! Tells formats apart by how a file begins, and names those that cannot be read.

use super::header::{strip_prefix_ignoring_case, two_integers};
use super::text::{error, error_at};
use super::{apgcode, fields, plaintext};
use crate::error::Fault;

pub(super) enum Content {
    Rle,
    /// Nothing but `o` and `$`, which Golly takes for a picture.
    DoubtfulRle,
    Macrocell,
    MCell,
    Plaintext,
    /// Life 1.05 or 1.06.
    Life,
    Apgcode,
    Board,
}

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

pub(super) fn content(preview: &str) -> Result<Content, Fault> {
    let lines = || (1..).zip(preview.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (_, first) = lines().next().ok_or_else(|| error("the file is empty"))?;
    let data = lines().find(|(_, line)| !line.starts_with('#'));
    let begins = |line: &str, prefix: &str| strip_prefix_ignoring_case(line, prefix).is_some();

    if preview.starts_with("PK\u{3}\u{4}") {
        return Err(error("this is a zip archive inside another packed file; unpack that first"));
    }
    if begins(first, "#mcell") {
        return Ok(Content::MCell);
    }
    let is_control = |c: char| c.is_ascii_control() && !c.is_ascii_whitespace();
    let mut data_lines = lines().filter(|(_, line)| !line.starts_with(['#', '!'])).take(1);
    if first.contains('\0')
        || (!first.starts_with(['#', '!'])
            && data_lines.any(|(_, line)| line.split('!').next().is_some_and(|line| line.contains(is_control))))
    {
        return Err(error("this is binary data, not a known pattern format"));
    }
    for (number, line) in lines().next().into_iter().chain(data) {
        if let Some((_, cause)) = FOREIGN.iter().find(|(prefix, _)| begins(line, prefix)) {
            return Err(error_at(number, *cause));
        }
    }

    let has_blocks = lines()
        .take_while(|(_, line)| line.starts_with('#'))
        .any(|(_, line)| begins(line, "#life") || begins(line, "#p"));
    if !has_blocks && plaintext::is_drawn_with_hashes(preview) && data.is_none_or(|(_, line)| line != "!") {
        return Ok(Content::Plaintext);
    }
    let Some((_, line)) = data else {
        return Ok(if begins(first, "#life") { Content::Life } else { Content::Rle });
    };
    let only = |allowed: &str| line.chars().all(|c| allowed.contains(c));
    let rows = || lines().map(|(_, line)| line).filter(|line| !line.starts_with('#'));
    let rows_have_only = |allowed: &str| rows().all(|row| row.chars().all(|c| allowed.contains(c)));
    Ok(if begins(line, "[m") || (only(".*$") && line.contains('*') && line.ends_with('$')) {
        Content::Macrocell
    } else if line.starts_with('[') {
        Content::Board
    } else if fields::is_field(line) {
        Content::Rle
    } else if two_integers(line).is_some() || (has_blocks && (only(".*O") || only("0123456789+- \t"))) {
        Content::Life
    } else if apgcode::is_code(line) {
        Content::Apgcode
    } else if line.starts_with('!') {
        if line == "!" && (first.starts_with('#') || lines().count() == 1) { Content::Rle } else { Content::Plaintext }
    } else if plaintext::is_cursor_moves(line) {
        Content::Plaintext
    } else if line.contains('$') && rows_have_only("oO$") {
        Content::DoubtfulRle
    } else if rows_have_only(".oO*Xx#$ ") && rows().any(|row| row.contains(['.', '*'])) {
        Content::Plaintext
    } else if line.contains(|c: char| c.is_ascii_digit() || "$!".contains(c)) || (only("bo") && line.contains('b')) {
        Content::Rle
    } else {
        Content::Plaintext
    })
}
