//! Reads run-length encoding: `#` lines, a header such as `x = 3, y = 3, rule = B3/S23`, and
//! data such as `bo$2bo$3o!`.

use super::Placement;
use super::detect::{Preview, has_only};
use super::fields::{self, SEPARATORS};
use super::header::{Header, integer, strip_prefix_ignoring_case, tag, two_integers};
use super::ruling::{States, no_such_state};
use super::sequel::{self, Remarks};
use super::text::{Line, Text, error, error_at};
use crate::base::error::Fault;
use crate::base::geometry::Coord;
use crate::engine::store::Store;
use crate::engine::tree::{self, Canvas, Tree};
use std::cell::LazyCell;
use std::hint::select_unpredictable;

pub(super) fn is_own(preview: Preview) -> bool {
    sequel::starts_rle(preview.first_row()) || is_empty_pattern(preview)
}

/// Whether it is a `!` alone or below `#` comments. Any other first `!` starts a picture's comment.
pub(super) fn is_empty_pattern(preview: Preview) -> bool {
    preview.first_row() == "!" && (preview.first_line().starts_with('#') || preview.lines().count() == 1)
}

/// Whether a text that no format claims is more like RLE than like a picture.
pub(super) fn is_nearest(preview: Preview) -> bool {
    let row = preview.first_row();
    let has_runs = row.contains(|c: char| c.is_ascii_digit() || "$!".contains(c));
    row.is_empty() || fields::is_field(row) || has_runs || (has_only(row, "bo") && row.contains('b'))
}

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<(Tree, Placement), Fault> {
    let mut reader = Reader {
        header,
        canvas: Canvas::new(store),
        width: None,
        height: None,
        has_extended_line: false,
        has_position: false,
        top: Coord::Small(0),
        first_odd_letter: None,
        rule_in_header: false,
        stage: Stage::Top,
        left: Coord::Small(0),
        x: Coord::Small(0),
        y: Coord::Small(0),
        count: None,
        prefix: None,
        has_runs: false,
        last_line: LastLine::default(),
        data_lines: 0,
        has_header: false,
        remarks: Remarks::default(),
        letters: Letters::default(),
    };
    let mut in_comment = false;
    while reader.stage != Stage::Ended
        && let Some(line) = text.next_line()?
    {
        let trimmed = line.text.trim_ascii_start();
        if !line.continued {
            in_comment = trimmed.starts_with('#');
        }
        if !in_comment {
            reader.content(trimmed, &line)?;
        } else if !line.continued {
            reader.hash_line(trimmed, &line)?;
        }
    }
    match reader.stage {
        Stage::Top | Stage::Comments => return Err(error("the file has only comments, and no pattern")),
        Stage::Ended => reader.header.later_patterns = sequel::read(text, reader.header, &mut reader.remarks)?,
        Stage::Data if reader.count.is_some() && reader.prefix.is_none() && !reader.has_runs && !reader.has_header => {
            return Err(error("the data has only digits; a matrix of 0 and 1 is written [[0,1],[1,1]]"));
        }
        Stage::Header | Stage::Data => reader.end_without_mark()?,
    }
    reader.letters.check()?;
    let Reader { canvas, width, height, has_position, first_odd_letter, .. } = reader;
    let tree = canvas.finish()?;
    // A stray word would pass for cells, were it not for the header's size.
    if let Some((line, letter)) = first_odd_letter
        && let Some(bounds) = tree::bounds(store, tree)
        && (bounds.width > width.unwrap_or(0).into() || bounds.height > height.unwrap_or(0).into())
    {
        let cause = format!(
            "the letter {letter:?} has no meaning in RLE, and as a live cell it does not fit the header's size"
        );
        return Err(error_at(line, cause));
    }
    Ok((tree, if has_position { Placement::Fixed } else { Placement::Sized(width, height) }))
}

/// Whether cells are written in the way of more than two states. `B` and `O` could be either.
fn has_state_letters(cells: &str) -> bool {
    cells.contains(|c: char| matches!(c, '.' | 'A' | 'C'..='N' | 'P'..='X'))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Top,
    Comments,
    Header,
    Data,
    Ended,
}

/// In a two-state file, `B` and `O` are `b` and `o` in capitals, unless the file turns out to
/// use the multi-state letters, in which they are states 2 and 15.
#[derive(Default)]
struct Letters {
    /// The line and the state of the first `B` or `O`.
    first_capital: Option<(u64, u32)>,
    has_live_o: bool,
    multistate: bool,
}

impl Letters {
    fn check(&self) -> Result<(), Fault> {
        match self.first_capital {
            Some((line, state)) if self.multistate || !self.has_live_o => Err(no_such_state(state, 2, line)),
            _ => Ok(()),
        }
    }
}

/// The last line of header or cells so far.
#[derive(Default)]
struct LastLine {
    number: u64,
    has_end: bool,
}

struct Reader<'a> {
    header: &'a mut Header,
    canvas: Canvas<'a>,
    /// The size that the header states.
    width: Option<u64>,
    height: Option<u64>,
    has_extended_line: bool,
    has_position: bool,
    top: Coord,
    /// The first letter from `a` to `n` that was taken for a live cell, and its line.
    first_odd_letter: Option<(u64, char)>,
    rule_in_header: bool,
    stage: Stage,
    left: Coord,
    x: Coord,
    y: Coord,
    /// The digits so far, which a line break does not end.
    count: Option<u128>,
    /// A letter from `p` to `y`, whose meaning depends on what follows.
    prefix: Option<u8>,
    has_runs: bool,
    last_line: LastLine,
    /// The lines that are neither blank nor comments.
    data_lines: u64,
    has_header: bool,
    remarks: Remarks,
    letters: Letters,
}

impl Reader<'_> {
    fn hash_line(&mut self, text: &str, line: &Line) -> Result<(), Fault> {
        if let Some(fields) = strip_prefix_ignoring_case(text, "#CXRLE") {
            return self.extended_line(fields, line);
        }
        self.stage = self.stage.max(Stage::Comments);
        match tag(text) {
            // Other programs' positions, which Golly ignores.
            ('R' | 'P', rest) if two_integers(rest).is_some() => {}
            _ if !self.rule_in_header && self.header.read_rule_line(text, line)? => {}
            _ => self.header.add_hash_comment(text)?,
        }
        Ok(())
    }

    /// The fields of a `#CXRLE` line. Golly reads one only at the top, but a comment that someone
    /// puts above it must not move the pattern.
    fn extended_line(&mut self, fields: &str, line: &Line) -> Result<(), Fault> {
        // Below comments, a second such line is left over from an earlier save.
        if std::mem::replace(&mut self.has_extended_line, true) && self.stage != Stage::Top {
            return Ok(());
        }
        if self.stage == Stage::Data {
            return Err(line.error("#CXRLE must come before the cells"));
        }
        if let Some((x, y)) = self.header.read_extended_fields(fields, line)? {
            (self.left, self.y) = (x.into(), y.into());
            self.x = self.left.clone();
            self.top = self.y.clone();
            self.has_position = true;
        }
        Ok(())
    }

    /// Accepts cells that lack their `!` only if nothing suggests that more should follow.
    fn end_without_mark(&mut self) -> Result<(), Fault> {
        let is_within_run = match self.prefix {
            Some(_) => self.header.ruling.states != States::Two,
            None => self.count.is_some(),
        };
        self.end_prefix()?;
        let (row, column) =
            (self.y.beyond(&self.top).unwrap_or(u128::MAX), self.x.beyond(&self.left).unwrap_or(u128::MAX));
        let rows_begun = row.saturating_add((column > 0).into());
        let is_whole = match self.height.map(u128::from) {
            _ if is_within_run || self.header.seal.is_opened() => false,
            Some(height) if rows_begun < height => false,
            Some(height) if rows_begun == height && height > 0 => {
                let is_row_full = column == 0 || self.width.is_some_and(|width| column >= width.into());
                is_row_full || self.last_line.has_end
            }
            // No size helps: there is none, or a wrong one. One line with no header was typed.
            _ if !self.has_header && self.data_lines == 1 => true,
            _ => self.last_line.has_end && (self.has_runs || self.height == Some(0)),
        };
        if is_whole {
            return Ok(());
        }
        let place = self.height.map(|height| format!(", and stops in row {} of {height}", row.saturating_add(1)));
        let cause = format!("the RLE is cut short: it does not end with '!'{}", place.unwrap_or_default());
        Err(error_at(self.last_line.number, cause))
    }

    fn content(&mut self, mut text: &str, line: &Line) -> Result<(), Fault> {
        if !text.is_empty() {
            self.last_line = LastLine { number: line.number, has_end: line.has_end };
            self.data_lines += u64::from(!line.continued);
        }
        if self.stage < Stage::Data && fields::is_field(text) {
            self.stage = Stage::Header;
            self.has_header = true;
            text = self.header_line(text, line)?;
        }
        if !text.is_empty() && std::mem::replace(&mut self.stage, Stage::Data) != Stage::Data {
            let cells = text.split('!').next().unwrap_or(text);
            if has_state_letters(cells) && self.header.ruling.may_gain_states() {
                self.header.ruling.states = States::Kept;
            }
        }
        self.data(text.trim_ascii_end(), line)
    }

    /// Reads the fields of a header, and returns the cells that follow on its line.
    fn header_line<'t>(&mut self, mut text: &'t str, line: &Line) -> Result<&'t str, Fault> {
        loop {
            let rest = if fields::is_field(text) {
                self.field(text, line)?
            } else if text.is_empty() || fields::is_cells(text) {
                return Ok(text);
            } else {
                self.stray_words(text, line)?
            };
            text = rest.trim_start_matches(SEPARATORS);
        }
    }

    /// Reads one `key = value`, and returns what follows.
    fn field<'t>(&mut self, text: &'t str, line: &Line) -> Result<&'t str, Fault> {
        let (key, rest) = text.split_once('=').expect("`is_field` saw it");
        let (key, rest) = (key.trim_ascii().to_ascii_lowercase(), rest.trim_ascii_start());
        let (value, rest) = rest.split_at(match key.as_str() {
            "rule" => fields::rule_length(rest),
            "x" | "y" => rest.find(SEPARATORS).unwrap_or(rest.len()),
            _ => fields::value_length(rest),
        });
        match key.as_str() {
            "rule" if value.is_empty() => {}
            "rule" => {
                self.header.ruling.name(value, line.number)?;
                self.rule_in_header = true;
            }
            "z" => return Err(line.error("three-dimensional RLE is not supported")),
            _ if value.contains(['$', '!', '=']) => {
                return Err(line.error(format!("a comma or a line break is missing after the header's {key}")));
            }
            "x" | "y" if !value.is_empty() && integer(value).is_none() => {
                return Err(line.error(format!("the header's {key} must be a number")));
            }
            "x" => self.width = value.parse().ok(),
            "y" => self.height = value.parse().ok(),
            // A misspelt key must not leave the pattern to run as Life.
            _ if !self.rule_in_header
                && (key.starts_with('r') || value.contains('/'))
                && fields::starts_with_rule(value) =>
            {
                return Err(line.error(format!("the header has '{key}' where 'rule' is expected")));
            }
            _ => {}
        }
        Ok(rest)
    }

    /// Takes words in a header that belong to no field, and returns what follows.
    fn stray_words<'t>(&mut self, text: &'t str, line: &Line) -> Result<&'t str, Fault> {
        let (words, rest) = text.split_at(fields::value_length(text));
        let has_key = strip_prefix_ignoring_case(words, "rule").is_some();
        if !self.rule_in_header && (has_key || fields::starts_with_rule(words)) {
            return Err(line.error("a rule in the header must follow 'rule ='"));
        }
        if words.contains(['$', '!']) && !words.starts_with(['(', '#']) {
            return Err(line.error("the header's line ends with text that is neither a field nor cells"));
        }
        self.header.add_leftover(words, line)?;
        Ok(rest)
    }

    fn data(&mut self, text: &str, line: &Line) -> Result<(), Fault> {
        let is_prose =
            LazyCell::new(|| text.split('!').next().is_some_and(|data| data.trim_ascii().contains([' ', '\t'])));
        let (mut after_blank, mut next) = (false, 0);
        loop {
            let at = next + self.short_runs(&text.as_bytes()[next..])?;
            let Some(&byte) = text.as_bytes().get(at) else { break };
            next = at + 1;
            if let Some(prefix) = self.prefix {
                if let b'A'..=b'X' = byte {
                    self.prefix = None;
                    self.state(24 * u32::from(prefix - b'o') + u32::from(byte - b'@'), line)?;
                    continue;
                }
                self.end_prefix()?;
            }
            match byte {
                b'0'..=b'9' if after_blank && self.count.is_some() => {
                    return Err(line.error("a blank splits a run count"));
                }
                b'0'..=b'9' => {
                    let count =
                        self.count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add((byte - b'0').into()));
                    self.count = Some(count.ok_or_else(|| {
                        line.error("the run count is too large: RLE holds runs below 2^128, and .mc any pattern")
                    })?);
                }
                b' ' | b'\t' => {}
                _ if self.count == Some(0) => return Err(line.error("a run count of 0 has no meaning")),
                b'b' => self.run(false)?,
                b'o' => self.run(true)?,
                b'$' => (self.x, self.y) = (self.left.clone(), self.y.plus(self.count.take().unwrap_or(1))),
                b'!' => {
                    self.stage = Stage::Ended;
                    self.header.seal.vouch_for_cells();
                    self.remarks.add(&text[at + 1..], self.header)?;
                    break;
                }
                b'B' | b'O' if self.header.ruling.states == States::Two => {
                    self.letters.first_capital.get_or_insert((line.number, (byte - b'@').into()));
                    self.letters.has_live_o |= byte == b'O';
                    self.run(byte == b'O')?;
                }
                b'.' => self.state(0, line)?,
                b'A'..=b'X' => self.state((byte - b'@').into(), line)?,
                b'p'..=b'y' => self.prefix = Some(byte),
                // Mark Niemiec's syntheses mark live cells with x, y and z.
                b'z' => self.run(true)?,
                b'a'..=b'n' if self.has_header && self.header.ruling.states == States::Two && !*is_prose => {
                    self.first_odd_letter.get_or_insert((line.number, byte.into()));
                    self.run(true)?;
                }
                _ => {
                    let stray = text[at..].chars().next().unwrap_or_default();
                    return Err(line.error(format!("the character {stray:?} has no meaning in RLE")));
                }
            }
            after_blank = matches!(byte, b' ' | b'\t');
        }
        Ok(())
    }

    /// Reads runs of `b` and `o` while they fit in a word, and returns how many bytes that took.
    /// It does not branch on which of them comes next, as in a soup that cannot be predicted.
    #[inline]
    fn short_runs(&mut self, bytes: &[u8]) -> Result<usize, Fault> {
        let (None, None, &Coord::Small(x), &Coord::Small(y)) = (self.count, self.prefix, &self.x, &self.y) else {
            return Ok(0);
        };
        let (mut cells, mut width, mut count, mut taken) = (0u64, 0, 0, 0);
        for (at, &byte) in bytes.iter().enumerate() {
            let (digit, is_live) = (u32::from(byte.wrapping_sub(b'0')), byte == b'o');
            let is_run = is_live | (byte == b'b');
            let length = select_unpredictable(is_run, count.max(1), 0);
            count = select_unpredictable(is_run, 0, 10 * count + digit);
            if (!is_run & ((digit > 9) | (count == 0))) | (width + length + count > 63) {
                break;
            }
            cells |= ((u64::from(is_live) << length) - u64::from(is_live)) << width;
            (width, taken) = (width + length, select_unpredictable(is_run, at + 1, taken));
        }
        if cells != 0 {
            self.canvas.draw_bits(x, y, cells)?;
        }
        (self.x, self.has_runs) = (self.x.plus(width.into()), self.has_runs || taken > 0);
        Ok(taken)
    }

    /// Alone, `x` and the other prefixes are live cells, as old files marked some.
    fn end_prefix(&mut self) -> Result<(), Fault> {
        self.prefix.take().map_or(Ok(()), |_| self.run(true))
    }

    fn state(&mut self, state: u32, line: &Line) -> Result<(), Fault> {
        self.letters.multistate = true;
        self.letters.check()?;
        let state = self.header.ruling.state(state, line)?;
        if state > 1 {
            self.canvas.draw_state(&self.x, &self.y, self.count.unwrap_or(1), state)?;
        }
        self.run(state == 1)
    }

    #[inline]
    fn run(&mut self, live: bool) -> Result<(), Fault> {
        let length = self.count.take().unwrap_or(1);
        self.has_runs = true;
        if live {
            self.canvas.draw(&self.x, &self.y, length)?;
        }
        self.x = self.x.plus(length);
        Ok(())
    }
}
