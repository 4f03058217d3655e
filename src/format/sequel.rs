//! What follows the `!` of RLE: comments, a rule file, and perhaps more patterns.
//!
//! ```text
//! bo$2bo$3o! a glider      a comment on the first pattern
//! #C [[ ZOOM 8 ]]          and so are LifeViewer's commands
//! #N Blinker               the `#` lines above a header start the next pattern
//! x = 3, y = 1
//! 3o!
//! @RULE Moss               a rule file runs to the end, whatever RLE it quotes
//! ```

use super::header::{Header, Kind};
use super::text::{Line, Text};
use super::{fields, seal};
use crate::base::error::Fault;

/// Reads what follows the `!` of the wanted pattern. It returns how many more patterns there are.
pub(super) fn read(text: &mut Text, header: &mut Header, remarks: &mut Remarks) -> Result<usize, Fault> {
    let mut walk = Walk::new(Place::AfterCells);
    while let Some(line) = walk.next_line(text)? {
        let ruling = &mut header.ruling;
        let is_in_rule_file = walk.place == Place::RuleFile && !is_last_comment(line.text);
        if is_in_rule_file {
            if let Some(name) = rule_file_name(line.text).filter(|_| walk.is_first_of_rule_file) {
                let is_named = ruling.is_named(name);
                walk.keeps_rule_file = !ruling.has_embedded_rule() && (is_named || walk.patterns_begun == 0);
                walk.needs_rule_file = is_named || ruling.takes_rule_file();
            }
            if walk.keeps_rule_file {
                ruling.embed(line.text, line.continued, &line)?;
            }
        }
        // A rule file that the pattern does not run in is comment too, so that saving keeps it.
        if walk.patterns_begun == 0 && !(is_in_rule_file && walk.needs_rule_file) {
            remarks.add(line.text, header)?;
        }
    }
    Ok(walk.patterns_begun)
}

/// Passes over the patterns before that of this `number`, counted from 1. If the text ends first,
/// it returns how many it has.
pub(super) fn skip_to(number: usize, text: &mut Text) -> Result<Option<usize>, Fault> {
    let mut walk = Walk::new(Place::Cells);
    loop {
        walk.look_ahead(text)?;
        if walk.patterns_begun + 1 == number {
            return Ok(None);
        }
        if walk.next_line(text)?.is_none() {
            return Ok(Some(walk.patterns_begun + 1));
        }
    }
}

/// Calls `visit` with each line, and with how many patterns come before the one that it belongs to.
pub(super) fn for_each_line(
    text: &mut Text,
    mut visit: impl FnMut(&Line, usize) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut walk = Walk::new(Place::Cells);
    while let Some(line) = walk.next_line(text)? {
        visit(&line, walk.patterns_begun)?;
    }
    Ok(())
}

/// Whether a line starts RLE: it is a header with a size, or plainly cells.
pub(super) fn starts_rle(line: &str) -> bool {
    let line = line.trim_ascii();
    let is_header = line.starts_with(['x', 'X']) && fields::is_field(line) && line.matches('=').count() >= 2;
    let cells = line.split_once('!').map_or(line, |(cells, _)| cells);
    let has_only = |letters: &str| cells.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    let is_one_row = has_only("bo") && cells.contains('o') && cells.len() < line.len();
    let has_rows = has_only("bo.ABCDEF$") && cells.contains('$') && cells.contains(char::is_alphabetic);
    is_header || is_one_row || has_rows
}

fn rule_file_name(line: &str) -> Option<&str> {
    line.trim_ascii().strip_prefix("@RULE ").map(str::trim_ascii)
}

/// Whether a line is the comment that ends a saved file.
fn is_last_comment(line: &str) -> bool {
    line.trim_ascii_start().strip_prefix("#C").is_some_and(seal::is_closing)
}

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_ascii_start().starts_with('#') || line.trim_ascii().is_empty()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In a pattern, before its `!`.
    Cells,
    AfterCells,
    /// In `#` lines that were seen to lead to no pattern.
    Comments,
    RuleFile,
}

/// Follows the lines of a text from one pattern to the next, without reading any cells.
struct Walk {
    place: Place,
    patterns_begun: usize,
    in_comment_line: bool,
    /// Only here can a pattern follow a rule file.
    is_after_saved_file: bool,
    is_first_of_rule_file: bool,
    /// Whether the present rule file goes with the wanted pattern, and whether that runs in it.
    keeps_rule_file: bool,
    needs_rule_file: bool,
}

impl Walk {
    fn new(place: Place) -> Self {
        Self {
            place,
            patterns_begun: 0,
            in_comment_line: false,
            is_after_saved_file: false,
            is_first_of_rule_file: false,
            keeps_rule_file: false,
            needs_rule_file: false,
        }
    }

    /// Notes whether another pattern starts on the next line.
    fn look_ahead(&mut self, text: &mut Text) -> Result<(), Fault> {
        let may_start = self.place == Place::AfterCells || (self.place == Place::RuleFile && self.is_after_saved_file);
        if !may_start || text.is_within_line() {
            return Ok(());
        }
        let ahead = text.preview()?;
        let next = ahead.lines().next().unwrap_or_default();
        let stays_with_last_pattern =
            next.trim_ascii().is_empty() || is_last_comment(next) || (is_comment(next) && next.contains("[["));
        if stays_with_last_pattern {
            return Ok(());
        }
        if ahead.lines().find(|line| !is_comment(line)).is_some_and(starts_rle) {
            self.place = Place::Cells;
            self.patterns_begun += 1;
        } else if self.place == Place::AfterCells && is_comment(next) {
            self.place = Place::Comments;
        }
        Ok(())
    }

    fn next_line<'t>(&mut self, text: &'t mut Text) -> Result<Option<Line<'t>>, Fault> {
        self.look_ahead(text)?;
        let Some(line) = text.next_line()? else { return Ok(None) };
        if !line.continued {
            self.in_comment_line = is_comment(line.text);
        }
        if !line.text.trim_ascii().is_empty() {
            self.is_after_saved_file = is_last_comment(line.text);
        }
        let is_after_cells = matches!(self.place, Place::AfterCells | Place::Comments);
        self.is_first_of_rule_file = is_after_cells && rule_file_name(line.text).is_some();
        self.place = match self.place {
            _ if self.is_first_of_rule_file => Place::RuleFile,
            Place::Cells if !self.in_comment_line && line.text.contains('!') => Place::AfterCells,
            Place::Comments if !self.in_comment_line => Place::AfterCells,
            place => place,
        };
        Ok(Some(line))
    }
}

/// Keeps the text after a `!` as comments, but for LifeViewer's commands in a forum post.
#[derive(Default)]
pub(super) struct Remarks {
    /// Between a `[[` and a `]]`.
    in_viewer_commands: bool,
}

impl Remarks {
    pub fn add(&mut self, text: &str, header: &mut Header) -> Result<(), Fault> {
        let text = text.trim_ascii();
        if text.starts_with('#') {
            return header.add_hash_comment(text);
        }
        let mut remark = String::new();
        for piece in text.split_inclusive([' ', '\t']) {
            match piece.trim_ascii_end() {
                "[[" => self.in_viewer_commands = true,
                word if self.in_viewer_commands => self.in_viewer_commands = !word.ends_with("]]"),
                _ => remark.push_str(piece),
            }
        }
        if remark.trim_ascii().is_empty() { Ok(()) } else { header.add_comment(Kind::Remark, remark.trim_ascii()) }
    }
}
