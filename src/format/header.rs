//! What a file says besides its cells: rule, generation and comments.

use super::fields::{self, SEPARATORS};
use super::notes;
use super::ruling::Ruling;
use super::seal::Seal;
use super::text::{Line, error};
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Fault;
use crate::base::limits;
use crate::base::warning::Warning;
use crate::rule;
use num_bigint::{BigInt, BigUint};
use std::io::{self, Write};

/// A line of comment, free of control codes and of what XML forbids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Comment {
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Author,
    Remark,
}

impl Comment {
    pub fn new(kind: Kind, text: &str) -> Self {
        // Line separators would end the comment in some editors; the others reorder text.
        let harmful = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let not_in_xml = ['\u{fffe}', '\u{ffff}'];
        Self { kind, text: text.replace(harmful, " ").replace(not_in_xml, "").trim_end().to_owned() }
    }
}

/// The bytes in a line of RLE or Life 1.06 that Golly reads. It takes the rest for a new line.
pub(super) const GOLLY_LINE: usize = 20_000;

/// Writes comments, each after the mark for its kind: name, author, remark. Long ones are
/// wrapped well within `line_bytes`.
pub(super) fn write_comments(
    out: &mut dyn Write,
    comments: &[Comment],
    marks: [&str; 3],
    line_bytes: usize,
) -> io::Result<()> {
    let longest = line_bytes / 5 * 4;
    for comment in comments {
        let mut rest = comment.text.as_str();
        loop {
            let (line, more) = rest.split_at(rest.floor_char_boundary(longest));
            writeln!(out, "{}", format!("{}{line}", marks[comment.kind as usize]).trim_end())?;
            rest = more;
            if rest.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

pub(crate) struct Header {
    pub generation: BigUint,
    pub comments: Vec<Comment>,
    pub warnings: Vec<Warning>,
    pub(super) ruling: Ruling,
    pub(super) seal: Seal,
    /// How many more patterns follow this one in its file.
    pub(super) later_patterns: usize,
    comment_lease: Lease,
}

impl Header {
    pub(super) fn new(ruling: Ruling, monitor: &Monitor) -> Self {
        Self {
            generation: BigUint::ZERO,
            comments: Vec::new(),
            warnings: Vec::new(),
            ruling,
            seal: Seal::default(),
            later_patterns: 0,
            comment_lease: monitor.lease(),
        }
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Takes the rule from a line such as `#R 23/36 HighLife`, and tells whether it has one.
    pub(super) fn read_rule_line(&mut self, text: &str, line: &Line) -> Result<bool, Fault> {
        let Some(text) = fields::marked_rule(text) else { return Ok(false) };
        self.read_rule(text, line).map(|()| true)
    }

    /// Takes a rule that a remark may follow.
    pub(super) fn read_rule(&mut self, text: &str, line: &Line) -> Result<(), Fault> {
        let length = if rule::parse(text).is_ok() { text.len() } else { fields::rule_length(text) };
        let (rule, remark) = text.split_at(length);
        self.ruling.name(rule, line.number)?;
        self.add_leftover(remark, line)
    }

    /// Keeps as a comment the words that follow the fields or the rule, unless they may belong to the rule.
    pub(super) fn add_leftover(&mut self, words: &str, line: &Line) -> Result<(), Fault> {
        let words = words.trim_matches(SEPARATORS);
        let named = rule::parse(words.trim_matches(['(', ')'])).ok();
        let names_the_rule =
            named.is_some_and(|named| Some(named) == self.ruling.file_rule().map(|rule| rule.with_grid(None)));
        if words.is_empty() || names_the_rule {
            return Ok(());
        }
        let rule = self.ruling.written().filter(|_| !self.ruling.is_overridden());
        if rule.is_some_and(|rule| fields::may_continue_rule(rule, words)) {
            let words: String = words.chars().take(60).flat_map(char::escape_debug).collect();
            return Err(line.error(format!(
                "'{words}' could be part of the rule or a remark; join it to the rule, or move it to a comment"
            )));
        }
        self.add_comment(Kind::Remark, words)
    }

    /// Reads fields such as `Pos=-5,7 Gen=1234`, and returns the position if they give one.
    pub(super) fn read_extended_fields(
        &mut self,
        fields: &str,
        line: &Line,
    ) -> Result<Option<(BigInt, BigInt)>, Fault> {
        line.whole()?;
        let mut corner = None;
        let fields = fields.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        for field in fields.replace(" =", "=").replace("= ", "=").replace(", ", ",").split_ascii_whitespace() {
            if let Some(value) = strip_prefix_ignoring_case(field, "Gen=") {
                self.set_generation(value, line)?;
            } else if let Some(value) = strip_prefix_ignoring_case(field, "Pos=") {
                let position = value.split_once(',').and_then(|(x, y)| integer(x).zip(integer(y)));
                corner = Some(position.ok_or_else(|| line.error("Pos must be two whole numbers, as in Pos=-5,7"))?);
            } else if !field.contains('=') {
                return Err(line.error("#CXRLE takes fields such as Pos=-5,7 Gen=1234"));
            }
        }
        Ok(corner)
    }

    pub(super) fn set_generation(&mut self, text: &str, line: &Line) -> Result<(), Fault> {
        // Commas count only between groups of three digits.
        let grouped = text
            .split(',')
            .enumerate()
            .all(|(index, group)| group.len() == 3 || (index == 0 && matches!(group.len(), 1..3)));
        let digits = if grouped { text.replace(',', "") } else { text.to_owned() };
        let generation = integer(&digits).and_then(|number| number.to_biguint());
        self.generation = generation
            .ok_or_else(|| line.error(format!("the generation must be a whole number below 2^{}", limits::BITS)))?;
        Ok(())
    }

    pub(super) fn add_comment(&mut self, kind: Kind, text: &str) -> Result<(), Fault> {
        if kind == Kind::Remark && (self.seal.read(text.trim_ascii()) || notes::read(text, &mut self.ruling)?) {
            return Ok(());
        }
        // The list may be half empty, and the allocator adds to each text.
        let bytes = self.comment_lease.bytes() + text.len() + 3 * size_of::<Comment>();
        if bytes > limits::COMMENT_BYTES {
            return Err(error(format!("the comments take more than {} MiB", limits::COMMENT_BYTES >> 20)));
        }
        self.comment_lease.resize(bytes)?;
        self.comments.push(Comment::new(kind, text.strip_prefix(' ').unwrap_or(text)));
        Ok(())
    }

    /// Keeps a line that starts with `#` and has no other meaning.
    pub(super) fn add_hash_comment(&mut self, line: &str) -> Result<(), Fault> {
        match tag(line) {
            ('N', text) => self.add_comment(Kind::Name, text),
            ('O', text) => self.add_comment(Kind::Author, text),
            ('C' | 'D' | ' ', text) => self.add_comment(Kind::Remark, text),
            _ => self.add_comment(Kind::Remark, line[1..].strip_prefix('C').unwrap_or(&line[1..])),
        }
    }
}

/// Splits `#C text` into its letter, in upper case, and the rest. The letter is a space if
/// there is none, and `?` if a word follows the `#` at once.
pub(super) fn tag(line: &str) -> (char, &str) {
    match line.as_bytes()[1..] {
        [] | [b' ' | b'\t', ..] => (' ', &line[1..]),
        [letter] | [letter, b' ' | b'\t' | b'-' | b'0'..=b'9', ..] if letter.is_ascii_alphabetic() => {
            (letter.to_ascii_uppercase().into(), &line[2..])
        }
        _ => ('?', &line[1..]),
    }
}

/// A decimal integer within the limit on bits.
pub(super) fn integer(text: &str) -> Option<BigInt> {
    if let Ok(small) = text.parse::<i64>() {
        return Some(small.into());
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let plain = digits.len() as u64 <= limits::BITS / 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
    plain.then(|| text.parse::<BigInt>().ok()).flatten().filter(|number| number.bits() <= limits::BITS)
}

/// Two integers separated by blanks, and nothing else.
pub(super) fn two_integers(text: &str) -> Option<(BigInt, BigInt)> {
    let mut words = text.split_ascii_whitespace();
    let pair = integer(words.next()?).zip(integer(words.next()?));
    pair.filter(|_| words.next().is_none())
}

pub(super) fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}
