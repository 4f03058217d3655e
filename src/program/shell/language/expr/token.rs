//! The tokens of an expression.

use std::ops::Range;

/// Operators, the longer before their prefixes.
const SYMBOLS: [&str; 17] =
    ["..=", "..", "==", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")"];

/// The place of the first token from `at` on. In a call, a comma ends a number.
pub fn token(text: &str, at: usize, in_call: bool) -> Range<usize> {
    let rest = text[at..].trim_start();
    let start = text.len() - rest.len();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let length = match rest.chars().next() {
        None => 0,
        Some('0'..='9') => {
            let signs_exponent = |at: usize| rest[..at].ends_with(['e', 'E']);
            let goes_on = |&(at, c): &(usize, char)| {
                is_word(c)
                    || (c == ',' && !in_call)
                    || (c == '.' && !rest[at..].starts_with(".."))
                    || ("+-".contains(c) && signs_exponent(at))
            };
            rest.char_indices().find(|character| !goes_on(character)).map_or(rest.len(), |(at, _)| at)
        }
        Some(first) if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
        Some(first) => {
            SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)).map_or(first.len_utf8(), |symbol| symbol.len())
        }
    };
    start..start + length
}
