//! Life 1.05 (`#P x y` blocks of `.` and `*`) and Life 1.06 (a pair of coordinates a line).
//! One reader takes both, so a wrong version line does no harm.

use super::detect::{Preview, begins, has_only};
use super::header::{GOLLY_LINE, Header, strip_prefix_ignoring_case, tag, two_integers, write_comments};
use super::text::{Text, error};
use super::{Document, is_beyond_golly, losses, notes, warnings};
use crate::base::error::Fault;
use crate::base::geometry::Coord;
use crate::base::warning::Warning;
use crate::engine::store::Store;
use crate::engine::tree::{self, Canvas, Tree};
use crate::rule::Rule;
use num_traits::Zero;
use std::io::Write;

pub(super) fn is_own(preview: Preview) -> bool {
    let row = preview.first_row();
    if row.is_empty() {
        return begins(preview.first_line(), "#Life");
    }
    let is_cells = has_only(row, ".*O") || has_only(row, "0123456789+- \t");
    two_integers(row).is_some() || (is_cells && is_announced(preview))
}

/// Whether a `#Life` or a `#P` line stands above the cells.
pub(super) fn is_announced(preview: Preview) -> bool {
    let mut comments = preview.lines().take_while(|line| line.starts_with('#'));
    comments.any(|line| begins(line, "#Life") || begins(line, "#P"))
}

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<Tree, Fault> {
    let mut canvas = Canvas::new(store);
    let (mut left, mut y) = (Coord::Small(0), Coord::Small(0));
    let mut is_cut_in_header = false;
    let mut has_cells = false;
    while let Some(line) = text.next_line()? {
        let text = line.whole()?;
        let coordinates = |text: &str| {
            let (x, y) = two_integers(text).ok_or_else(|| line.error("two coordinates are expected"))?;
            Ok::<(Coord, Coord), Fault>((x.into(), y.into()))
        };
        has_cells |= !text.is_empty() && !text.starts_with('#');
        is_cut_in_header = !has_cells && !line.has_end;
        match text.as_bytes() {
            [] => {}
            [b'#', ..] if strip_prefix_ignoring_case(text, "#Life").is_some() => {}
            [b'#', ..] if notes::read_rule_in_comment(&line, &mut header.ruling)? => {}
            [b'#', ..] if header.read_rule_line(text, &line)? => {}
            [b'#', ..] => match tag(text) {
                // Alone, #R is XLife's mark for a list of coordinates.
                ('P' | 'R', "") => {}
                ('P', corner) => (left, y) = coordinates(corner)?,
                ('N', "") => header.ruling.name("B3/S23", line.number)?,
                (_, comment) => match notes::fields_in(comment) {
                    Some(fields) => _ = header.read_extended_fields(fields, &line)?,
                    None => header.add_hash_comment(text)?,
                },
            },
            [b'0'..=b'9' | b'-' | b'+', ..] => {
                let (x, y) = coordinates(text)?;
                canvas.draw(&x, &y, 1)?;
            }
            _ => {
                for (along, character) in (0..).zip(text.chars()) {
                    match character {
                        '*' | 'O' | 'o' => canvas.draw(&left.plus(along), &y, 1)?,
                        '.' => {}
                        _ => {
                            return Err(
                                line.error(format!("the character {character:?} has no meaning in Life 1.05 or 1.06"))
                            );
                        }
                    }
                }
                y = y.plus(1);
            }
        }
    }
    if is_cut_in_header {
        return Err(error("the file is cut short before its cells"));
    }
    Ok(canvas.finish()?)
}

/// Writes Life 1.06.
pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<Vec<Warning>, Fault> {
    writeln!(out, "#Life 1.06")?;
    document.open_seal(out, "#D ")?;
    write_comments(out, document.comments, ["#D "; 3], GOLLY_LINE)?;
    notes::write(out, "#D ", document)?;
    notes::write_fields(out, "#D ", None, document)?;
    if *document.rule != Rule::default() {
        writeln!(out, "#R {}", document.rule)?;
    }
    notes::write_rule_in_comments(out, '#', document)?;
    tree::for_each_cell(document.store, document.tree, |x, y| writeln!(out, "{x} {y}").map_err(Fault::from))?;

    let has_digits = document.comments.iter().any(|comment| comment.text.contains(|c: char| c.is_ascii_digit()));
    let misreadings = warnings([
        (is_beyond_golly(&document.bounds()), Warning::FarCoordinates),
        (has_digits || document.notes_generation(), Warning::DigitsInComments),
    ]);
    let losses = losses([(!document.generation.is_zero() && !document.notes_generation(), "generation")]);
    Ok(losses.into_iter().chain(misreadings).collect())
}
