//! Plaintext pictures: `!` comments, then rows of `.` and `O`.

use super::header::{Header, Kind, strip_prefix_ignoring_case, write_comments};
use super::text::Text;
use super::{Document, listed_size};
use crate::error::Fault;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::{Canvas, Tree};
use crate::warning::Warning;
use std::io::{self, Read, Write};

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<Tree, Fault> {
    let is_comment = |line: &str| line.trim_ascii_start().starts_with(['!', '#']);
    // Where dots are the dead cells, blanks are only indentation.
    let dotted = text.preview()?.lines().any(|line| !is_comment(line) && line.contains('.'));
    let mut canvas = Canvas::new(store);
    let (mut x, mut y, mut started, mut in_comment) = (0, -1, false, false);
    while let Some(line) = text.next_line()? {
        let mut row = if line.unfinished { line.text } else { line.text.trim_ascii_end() };
        if !line.continued {
            started |= !row.is_empty();
            in_comment = is_comment(row);
            if in_comment {
                add_comment(header, &row.trim_ascii_start()[1..]);
            } else if started {
                (x, y) = (0, y + 1);
                row = if dotted { row.trim_ascii_start() } else { row };
            }
        }
        for character in row.chars().filter(|_| !in_comment) {
            match character {
                'O' | 'o' | '*' | 'X' | 'x' => canvas.draw_bits(x, y, 1)?,
                '.' => {}
                ' ' if !dotted => {}
                _ => return Err(line.error(format!("the character {character:?} has no meaning in a picture of . and O, and this is no other known pattern format"))),
            }
            x += 1;
        }
    }
    Ok(canvas.finish()?)
}

fn add_comment(header: &mut Header, text: &str) {
    let field =
        |name: &str, kind: Kind| strip_prefix_ignoring_case(text.trim_ascii_start(), name).map(|rest| (kind, rest));
    let (kind, text) = field("Name:", Kind::Name).or(field("Author:", Kind::Author)).unwrap_or((Kind::Remark, text));
    if kind == Kind::Remark || !text.trim().is_empty() {
        header.add_comment(kind, text);
    }
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<Option<Warning>, Fault> {
    let bounds = document.bounds();
    listed_size(&bounds)?;
    if !document.comments.iter().any(|comment| comment.kind == Kind::Name) {
        writeln!(out, "!Name:")?;
    }
    write_comments(out, document.comments, ["!Name: ", "!Author: ", "! "])?;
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
    Ok(document.losses((&bounds.x, &bounds.y), (0, 0), &Rule::default()))
}
