//! How a problem is shown: under its line, and with nothing in it that a terminal would obey.

use super::failure::Problem;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::ops::Range;

/// At most this many bytes of a line are shown on either side of the start of a mistake.
const CONTEXT: usize = 1000;

/// The text without control codes, which names of files and quoted input may hold.
pub fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        _ if !character.is_control() => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(shown).collect()
}

impl Problem {
    pub fn render(&self, colour: bool) -> String {
        let mut report = Group::with_title(Level::ERROR.primary_title(printable(&self.message)));
        if let Some(line) = &self.line {
            let span = self.span.clone().unwrap_or(0..line.text.len());
            let start = line.text.floor_char_boundary(span.start.saturating_sub(CONTEXT));
            let end = line.text.floor_char_boundary(span.start + CONTEXT);
            let mut snippet = excerpt(&line.text[start..end], span.start - start..span.end.min(end) - start);
            match self.place() {
                Some((file, _, _)) if start == 0 => snippet = snippet.path(printable(file)),
                // The snippet would count the column from the start of the excerpt.
                Some((file, number, column)) => {
                    report = report.element(Origin::path(printable(file)).line(number).char_column(column));
                }
                None => {}
            }
            report = report.element(snippet.line_start(line.number));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[report])
    }
}

/// The text, made printable, with `span` underlined.
fn excerpt(text: &str, span: Range<usize>) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let moved = |at: usize| printable(&text[..at]).len();
    Snippet::source(printable(text)).annotation(AnnotationKind::Primary.span(moved(span.start)..moved(span.end)))
}
