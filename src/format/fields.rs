//! Where the parts of a header line begin and end: `key = value` fields, rules, and the cells
//! that may follow on the same line.
//!
//! ```text
//! x = 3, y = 1, rule = Day & Night, color = (0,90,200) 3o!
//! ```
//!
//! Values may hold blanks and commas, so a field runs until something else plainly starts.

use super::header::strip_prefix_ignoring_case;
use crate::rule::{self, RuleError};

pub(super) const SEPARATORS: [char; 3] = [' ', '\t', ','];

/// Whether text starts with a field, as in `x = 3`.
pub(super) fn is_field(text: &str) -> bool {
    let after_key = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    after_key.len() < text.len() && after_key.trim_ascii_start().starts_with('=')
}

pub(super) fn first_word(text: &str) -> &str {
    text.split([' ', '\t']).next().unwrap_or(text)
}

/// Whether text in a header line starts with RLE data, rather than a number or a remark.
pub(super) fn is_cells(text: &str) -> bool {
    let mut characters = text.chars();
    let word = &text[..characters.position(|c| !c.is_ascii_alphanumeric() && !".$".contains(c)).unwrap_or(text.len())];
    let ending = text[word.len()..].chars().next();
    let has_only = |letters: &str| word.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    match ending {
        Some('!') => word.contains('$') || word.starts_with(|c: char| c.is_ascii_digit()) || has_only("boBO.ACDExyz"),
        None | Some(' ' | '\t') => {
            word.contains('$') || (has_only("boO") && (word.contains(['o', 'O']) || word.ends_with('b')))
        }
        Some(_) => word.contains('$'),
    }
}

/// The length of a value, up to the next field or the cells.
pub(super) fn value_length(text: &str) -> usize {
    let starts_something = |next: &str| {
        // Within a value, "bob" is a word.
        let is_word = next.trim_start_matches(char::is_alphabetic).chars().next().is_none_or(char::is_whitespace);
        is_field(next) || (is_cells(next) && !is_word)
    };
    let mut separators = text.match_indices(SEPARATORS).map(|(at, _)| at);
    let end = separators.find(|&at| starts_something(&text[at + 1..])).unwrap_or(text.len());
    text[..end].trim_end_matches(SEPARATORS).len()
}

/// The length of the rule that `text` starts with. A name runs to the end of its field, as in
/// `Replicator 2`, and a notation to a blank, as in `23/36 HighLife`.
pub(super) fn rule_length(text: &str) -> usize {
    // A common name may hold what would else end the field, as `Snowflakes (MCell)` does.
    let name_length = common_name_length(text);
    let after_name = &text[name_length..];
    let grid_length =
        if after_name.starts_with(':') { notation_length(&after_name[..value_length(after_name)]) } else { 0 };
    length_in_field(text).max(name_length + grid_length).max(spaced_list_length(text))
}

/// The length of the longest rule with commas that `text` starts with, or 0. Blanks may stand
/// anywhere in it, as in `R2, C2, S5-10, B7-9, NN`.
fn spaced_list_length(text: &str) -> usize {
    /// More words than a rule is written in. It bounds the attempts on a long line.
    const MOST_WORDS: usize = 256;
    let field = &text[..value_length(text)];
    let starts_list =
        field.split_once(',').is_some_and(|(range, _)| range.trim_matches(['R', 'r', ' ']).parse::<u32>().is_ok());
    if !starts_list {
        return 0;
    }
    let ends: Vec<usize> =
        field.match_indices([' ', '\t']).map(|(at, _)| at).chain([field.len()]).take(MOST_WORDS).collect();
    let mut lists = ends.into_iter().rev().map(|end| field[..end].trim_end_matches(SEPARATORS));
    lists.find(|list| rule::parse(list).is_ok()).map_or(0, str::len)
}

/// Whether `words`, which follow a rule, may be meant as more of it.
pub(super) fn may_continue_rule(rule: &str, words: &str) -> bool {
    let Ok(own) = rule::parse(rule) else { return false };
    if words.starts_with(['(', '#', ';']) || own.source().is_some() {
        return false;
    }
    let word = first_word(words).trim_end_matches(',');
    let mut changes_nothing = false;
    for joined in [format!("{rule}{word}"), format!("{rule},{word}"), format!("{rule}{words}")] {
        match rule::parse(&joined) {
            Ok(longer) if longer == own && longer.has_marks() == own.has_marks() => changes_nothing = true,
            Ok(_) | Err(RuleError::Unsupported { .. }) => return true,
            Err(_) => {}
        }
    }
    // It may also be a faulty part: a grid without its colon, say, or an unknown neighbourhood.
    let is_neighbourhood = rule.contains(',') && word.starts_with('N') && word.len() <= 2;
    !changes_nothing && (is_neighbourhood || word.contains(|c: char| c.is_ascii_digit()))
}

/// The length of the longest common name that `text` starts with, or 0.
fn common_name_length(text: &str) -> usize {
    let head = &text[..text.floor_char_boundary(rule::LONGEST_NAME)];
    let ends = head.match_indices([' ', '\t', ',', ':']).map(|(at, _)| at).chain((head == text).then_some(text.len()));
    let is_name = |name: &str| !name.ends_with([' ', '\t']) && rule::is_named(name) && rule::split_grid(name).0 == name;
    ends.rev().find(|&end| is_name(&text[..end])).unwrap_or(0)
}

fn length_in_field(text: &str) -> usize {
    let field = &text[..value_length(text)];
    let name = field.split(['(', '#', ';']).next().unwrap_or(field);
    // Only a grid has a comma in it.
    let name = match name.split_once(',') {
        Some((before, _)) if !before.contains(':') => before,
        _ => name,
    };
    let first = first_word(field).trim_end_matches(',');
    let is_name = rule::is_named(name)
        || rule::is_named(first)
        || matches!(
            rule::parse(first),
            Err(RuleError::Unknown(_) | RuleError::NotFound { .. } | RuleError::File { .. })
        );
    if is_name && !name.is_empty() { name.trim_end_matches(SEPARATORS).len() } else { notation_length(field) }
}

/// A notation ends at a blank, except where it plainly goes on, as in `B36 / S23`.
fn notation_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += first_word(&text[end..]).len();
        let rest = text[end..].trim_ascii_start();
        let next = first_word(rest).trim_end_matches(',');
        let is_awaited = text[..end].ends_with(['/', ':', '|']) || (text[..end].ends_with(',') && is_counts(next));
        let is_other_half = next.starts_with(['S', 's', 'B', 'b']) && is_counts(next) && !text[..end].contains('/');
        let base = next.split(':').next().unwrap_or(next);
        let is_suffix =
            ["H", "V", "History", "Super", "Investigator"].iter().any(|suffix| base.eq_ignore_ascii_case(suffix));
        let is_remark = next.starts_with(char::is_alphabetic)
            && !next.contains(|c: char| c.is_ascii_digit())
            && next.len() > 1
            && !text[..end].ends_with('|');
        let goes_on = next.starts_with(['/', ':', '|'])
            || (is_awaited && !is_remark && !next.starts_with('('))
            || is_other_half
            || is_suffix;
        if next.is_empty() || !goes_on {
            return text[..end].trim_end_matches(',').len();
        }
        end = text.len() - rest.len();
    }
}

/// Whether a word could be half of a rule or a grid, as in `S23`, `36` or `20+3`.
fn is_counts(word: &str) -> bool {
    let counts = word.strip_prefix(['S', 's', 'B', 'b']).unwrap_or(word);
    counts.is_empty() || counts.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether text starts with something that is meant as a rule, supported or not.
pub(super) fn starts_with_rule(text: &str) -> bool {
    let rule = &text[..rule_length(text)];
    match rule::parse(rule) {
        // A lone B or S is a rule, but far likelier the end of a word.
        Ok(_) => rule.len() > 1,
        Err(RuleError::Unsupported { .. }) => true,
        Err(RuleError::Malformed { .. }) => rule.contains(['/', ':']) || rule.starts_with("MAP"),
        Err(RuleError::Unknown(_) | RuleError::NotFound { .. } | RuleError::File { .. }) => false,
    }
}

/// The rule in a line such as `#R 23/36`, `#rW110`, `#RULE B36/S23` or XLife's `#U 23/36`.
/// A comment such as `#Reflector` has none.
pub(super) fn marked_rule(line: &str) -> Option<&str> {
    let is_one_word = |text: &str| !text.is_empty() && first_word(text) == text;
    for mark in ["#rules", "#rule"] {
        if let Some(rest) = strip_prefix_ignoring_case(line, mark) {
            let rule = rest.trim_start_matches([' ', '\t', ':', '=']).trim_ascii_end();
            let is_apart = !rest.starts_with(char::is_alphabetic);
            if starts_with_rule(rule) || (is_apart && is_one_word(rule)) {
                return Some(rule);
            }
        }
    }
    if let Some(rest) = strip_prefix_ignoring_case(line, "#U ") {
        return Some(rest.trim_ascii()).filter(|rule| starts_with_rule(rule));
    }
    let rest = strip_prefix_ignoring_case(line, "#R")?;
    let rule = rest.trim_start_matches([' ', '\t', ':', '=']).trim_ascii_end();
    let is_apart = rest.starts_with(|c: char| c.is_ascii_whitespace() || c.is_ascii_digit());
    // The name of a rule file, as in `#rWireWorld`.
    let is_capitalised = is_one_word(rule) && rule.starts_with(char::is_uppercase) && rule.contains(char::is_lowercase);
    (!rule.is_empty() && (is_apart || is_capitalised || starts_with_rule(rule))).then_some(rule)
}
