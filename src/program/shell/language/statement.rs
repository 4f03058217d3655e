//! From a line to its statements, and from a statement to its words.
//!
//! Both are found as they are needed, so a line of a million words costs no more than its text.

use super::failure::Failure;
use super::line::Line;
use std::ops::Range;
use std::rc::Rc;

/// One command, as written.
pub struct Statement {
    pub line: Rc<Line>,
    /// Not empty, and without blanks at either end.
    span: Range<usize>,
}

impl Statement {
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The first word.
    pub fn name(&self) -> Range<usize> {
        self.word_at(self.span.start)
    }

    /// Everything after the name.
    pub fn arguments(&self) -> Range<usize> {
        self.after_blanks(self.name().end)..self.span.end
    }

    /// The words after the name.
    pub fn words(&self) -> impl Iterator<Item = Range<usize>> {
        let next =
            |word: &Range<usize>| Some(self.word_at(self.after_blanks(word.end))).filter(|word| !word.is_empty());
        std::iter::successors(Some(self.name()), next).skip(1)
    }

    pub fn blame(&self, failure: Failure) -> Failure {
        failure.at(self.span()).on(&self.line)
    }

    fn after_blanks(&self, at: usize) -> usize {
        self.span.end - self.line.text[at..self.span.end].trim_start().len()
    }

    /// Quotes, brackets and braces keep blanks in a word.
    fn word_at(&self, start: usize) -> Range<usize> {
        let mut depth = 0usize;
        let length = length_until(&self.line.text[start..self.span.end], |character| {
            match character {
                '(' | '{' => depth += 1,
                ')' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && character.is_whitespace()
        });
        start..start + length
    }
}

/// The statements on a line, which `;` separates and `#` ends.
pub fn statements(line: &Rc<Line>) -> Result<impl Iterator<Item = Statement>, Failure> {
    let code = without_comment(&line.text);
    if let Some(at) = code.rfind('"').filter(|_| code.matches('"').count() % 2 == 1) {
        return Err(Failure::new("this quote is never closed").at(at..at + 1).on(line));
    }
    let mut rest = code;
    Ok(std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| character == ';' || character.is_whitespace());
        let start = code.len() - rest.len();
        let (text, after) = rest.split_at(statement_length(rest));
        rest = after;
        (!text.is_empty()).then(|| Statement { line: line.clone(), span: start..start + text.trim_end().len() })
    }))
}

/// In a `rule`, a `;` before a number ends nothing, as MCell's lists have those.
fn statement_length(text: &str) -> usize {
    let is_rule = text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("rule "));
    let mut length = length_until(text, |character| character == ';');
    let goes_on =
        |rest: &str| rest.get(1..).is_some_and(|rest| rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()));
    while is_rule && goes_on(&text[length..]) {
        length += 1 + length_until(&text[length + 1..], |character| character == ';');
    }
    length
}

/// The `#` of `,N#`, which names a neighbourhood in Larger than Life, starts no comment.
fn without_comment(text: &str) -> &str {
    let mut before = [' '; 2];
    let length = length_until(text, |character| {
        let follows_n = matches!(before, [',', 'N' | 'n']);
        before = [before[1], character];
        character == '#' && !follows_n
    });
    &text[..length]
}

/// The length of the text up to the first character outside quotes that `ends` it.
fn length_until(text: &str, mut ends: impl FnMut(char) -> bool) -> usize {
    let mut quoted = false;
    let end = text.find(|character| {
        quoted ^= character == '"';
        !quoted && ends(character)
    });
    end.unwrap_or(text.len())
}
