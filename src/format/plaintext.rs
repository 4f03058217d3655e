//! Plaintext pictures: `!` comments, then rows of `.` and `O`.
//!
//! Three dialects share the reader. David Bell's dblife repeats a cell by a count (`2O12.2O`)
//! and has lines of cursor moves (`2k3h@!`). Golly's text pictures have no `!` comments, and
//! `$` for ten dead cells. And some pictures are drawn with `#`, which elsewhere starts a comment.

use super::detect::{Preview, has_only};
use super::header::{GOLLY_LINE, Header, Kind, strip_prefix_ignoring_case, write_comments};
use super::text::{Line, Text, error, error_at};
use super::{Document, Placement, fields, life, listed_size, losses, notes, rle};
use crate::base::error::Fault;
use crate::base::geometry::Coord;
use crate::base::warning::Warning;
use crate::engine::store::Store;
use crate::engine::tree::{Canvas, Tree};
use crate::rule::Rule;
use num_traits::Zero;
use std::io::{self, Read, Write};

pub(super) fn is_own(preview: Preview) -> bool {
    let row = preview.first_row();
    let is_drawn_with_dots =
        preview.rows().all(|row| has_only(row, ".oO*Xx#$ ")) && preview.rows().any(|row| row.contains(['.', '*']));
    match row {
        "!" => !rle::is_empty_pattern(preview),
        _ if row.starts_with('!') || is_cursor_moves(row) || is_drawn_with_dots => true,
        _ => is_drawn_with_hashes(preview.0) && !life::is_announced(preview),
    }
}

/// Whether a line is dblife's cursor moves, which hold no cells.
fn is_cursor_moves(line: &str) -> bool {
    let is_move = |c: char| c.is_ascii_digit() || "hjklyubn@! ".contains(c.to_ascii_lowercase());
    line.chars().all(is_move) && line.contains('@')
}

/// Whether a line could be a row of a picture drawn with `#`.
fn is_hash_row(line: &str) -> bool {
    line.chars().all(|c| "#. ".contains(c))
}

/// Whether `#` is the live cell of the picture that `preview` begins.
fn is_drawn_with_hashes(preview: &str) -> bool {
    let lines = || preview.lines().map(str::trim_ascii).filter(|line| !line.starts_with('!'));
    lines().all(|line| is_hash_row(line) || line.starts_with('#'))
        && lines().any(|line| is_hash_row(line) && line.contains('#'))
}

/// Beside comments that start with `#`, a line of nothing but `#` may be a row or a border. It is
/// taken as a row only among rows of one width that do not enclose a comment.
fn check_hash_rows(preview: &str) -> Result<(), Fault> {
    let lines = || {
        (1..).zip(preview.lines().map(str::trim_ascii)).filter(|(_, line)| !line.is_empty() && !line.starts_with('!'))
    };
    let Some((last_comment, _)) = lines().filter(|(_, line)| !is_hash_row(line)).last() else { return Ok(()) };
    let width = lines().find(|(_, line)| is_hash_row(line) && line.contains('.')).map(|(_, line)| line.len());
    let mut solid =
        lines().take_while(|(_, line)| !is_hash_row(line) || !line.contains('.')).filter(|(_, line)| is_hash_row(line));
    match solid.find(|&(number, line)| number < last_comment || width.is_some_and(|width| width != line.len())) {
        Some((number, _)) => Err(error_at(
            number,
            "this line of # could be a comment or live cells; start comments with ! or draw the cells with O",
        )),
        None => Ok(()),
    }
}

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<(Tree, Placement), Fault> {
    let preview = text.preview()?;
    let hashes = is_drawn_with_hashes(preview);
    if hashes {
        check_hash_rows(preview)?;
    }
    let is_comment = |line: &str, started: bool| match line.trim_ascii_start() {
        row if row.starts_with('#') => !(is_hash_row(row) && (hashes || (started && row.contains('.')))),
        row => row.starts_with('!'),
    };
    let dotted = preview.lines().any(|line| !is_comment(line, false) && line.contains('.'));
    let mut picture = Picture { canvas: Canvas::new(store), dotted, is_dblife: false, x: 0, y: -1, count: None };
    let mut comments = Comments { placement: Placement::Free, has_rule_field: false };
    let (mut started, mut holds_cells) = (false, false);
    while let Some(line) = text.next_line()? {
        let mut row = if line.unfinished { line.text } else { line.text.trim_ascii_end() };
        if !line.continued {
            let trimmed = row.trim_ascii_start();
            holds_cells = false;
            if is_comment(row, picture.y >= 0) {
                picture.is_dblife |= trimmed.starts_with('!');
                comments.read(trimmed, &line, header)?;
            } else if started || !row.is_empty() {
                // As in Golly, a line of cursor moves is an empty row.
                (picture.x, picture.y) = (0, picture.y + 1);
                holds_cells = !is_cursor_moves(trimmed);
                picture.is_dblife |= !holds_cells;
                row = if dotted { trimmed } else { row };
            }
            started |= !row.is_empty();
        }
        if holds_cells {
            picture.row(row, &line)?;
        }
    }
    if picture.y < 0 {
        return Err(error("the file has only comments, and no pattern"));
    }
    Ok((picture.canvas.finish()?, comments.placement))
}

/// What the comments have said so far.
struct Comments {
    placement: Placement,
    /// There was a `!Rule:`, which outranks a remark such as `! Rule: B3/S23`.
    has_rule_field: bool,
}

impl Comments {
    /// Reads a line that starts with `!` or `#`.
    fn read(&mut self, text: &str, line: &Line, header: &mut Header) -> Result<(), Fault> {
        let comment = &text[1..];
        if let Some(fields) = notes::fields_in(comment) {
            if let Some((x, y)) = header.read_extended_fields(fields, line)? {
                self.placement = Placement::At(x, y);
            }
            return Ok(());
        }
        if notes::read_rule_in_comment(line, &mut header.ruling)? || header.read_rule_line(text, line)? {
            return Ok(());
        }
        let is_field = !comment.starts_with([' ', '\t']);
        let is_rule = |rule: &&str| fields::starts_with_rule(rule) || (is_field && fields::first_word(rule) == *rule);
        match rule_in(comment).filter(is_rule) {
            Some(rule) if is_field || !self.has_rule_field => {
                self.has_rule_field |= is_field;
                header.read_rule(rule, line)
            }
            _ => add_comment(header, comment),
        }
    }
}

/// What follows the key in a comment such as `Rule: B36/S23` or `rule = HighLife`.
fn rule_in(comment: &str) -> Option<&str> {
    let (key, rule) = comment.split_once([':', '='])?;
    let is_key = ["rule", "rules"].iter().any(|known| key.trim_ascii().eq_ignore_ascii_case(known));
    Some(rule.trim_ascii()).filter(|rule| is_key && !rule.is_empty())
}

struct Picture<'a> {
    canvas: Canvas<'a>,
    /// Dots are the dead cells, so blanks are only indentation.
    dotted: bool,
    /// It may have counts, and has no `$`.
    is_dblife: bool,
    x: i64,
    y: i64,
    /// The digits so far.
    count: Option<u32>,
}

impl Picture<'_> {
    /// Reads a row, or a piece of a very long one.
    fn row(&mut self, row: &str, line: &Line) -> Result<(), Fault> {
        let too_long = || line.error("the row is too long for a picture");
        for character in row.chars() {
            if let Some(digit) = character.to_digit(10).filter(|_| self.is_dblife) {
                let count = self.count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add(digit));
                self.count = Some(count.ok_or_else(too_long)?);
                continue;
            }
            let count = self.count.take();
            let mut length = count.unwrap_or(1);
            match character {
                _ if length == 0 => return Err(line.error("a count of 0 has no meaning")),
                'O' | 'o' | '*' | 'X' | 'x' | '#' if length == 1 => self.canvas.draw_bits(self.x, self.y, 1)?,
                'O' | 'o' | '*' => self.canvas.draw(&Coord::Small(self.x), &Coord::Small(self.y), length.into())?,
                '.' => {}
                ' ' if !self.dotted && count.is_none() => {}
                '$' if !self.is_dblife => length = 10,
                _ => return Err(line.error(format!("the character {character:?} has no meaning in a picture of . and O, and this is no other known pattern format"))),
            }
            self.x = self.x.checked_add(length.into()).ok_or_else(too_long)?;
        }
        if self.count.is_some() && !line.unfinished {
            return Err(line.error("a count must be followed by . or O"));
        }
        Ok(())
    }
}

fn add_comment(header: &mut Header, text: &str) -> Result<(), Fault> {
    let field =
        |name: &str, kind: Kind| strip_prefix_ignoring_case(text.trim_ascii_start(), name).map(|rest| (kind, rest));
    let (kind, text) = field("Name:", Kind::Name).or(field("Author:", Kind::Author)).unwrap_or((Kind::Remark, text));
    if kind == Kind::Remark || !text.trim().is_empty() {
        header.add_comment(kind, text)?;
    }
    Ok(())
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<Option<Warning>, Fault> {
    let bounds = document.bounds();
    listed_size(&bounds)?;
    if !document.comments.iter().any(|comment| comment.kind == Kind::Name) {
        writeln!(out, "!Name:")?;
    }
    write_comments(out, document.comments, ["!Name: ", "!Author: ", "! "], GOLLY_LINE)?;
    document.open_seal(out, "! ")?;
    notes::write(out, "! ", document)?;
    if *document.rule != Rule::default() || document.comments.iter().any(|comment| rule_in(&comment.text).is_some()) {
        writeln!(out, "!Rule: {}", document.rule)?;
    }
    notes::write_rule_in_comments(out, '!', document)?;
    let is_moved = !(bounds.x.is_zero() && bounds.y.is_zero());
    notes::write_fields(out, "! ", Some(&bounds).filter(|_| is_moved && document.is_saved), document)?;
    let (mut x, mut y) = (0, 0);
    document.for_each_run_in(&bounds, |start, row, length| {
        while y < row {
            out.write_all(if x == 0 { b".\n" } else { b"\n" })?;
            (x, y) = (0, y + 1);
            document.store.monitor.check()?;
        }
        io::copy(&mut io::repeat(b'.').take(start - x), out)?;
        io::copy(&mut io::repeat(b'O').take(length), out)?;
        x = start + length;
        Ok(())
    })?;
    out.write_all(if x == 0 { b".\n" } else { b"\n" })?;
    let loses_generation = !document.generation.is_zero() && !document.notes_generation();
    Ok(losses([(is_moved && !document.is_saved, "position"), (loses_generation, "generation")]))
}
