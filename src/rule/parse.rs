//! The outline of a rule string, `base[:grid]`, and which notation `base` is in.

use super::table::{MOORE, Table};
use super::{Definition, Grid, Rule, RuleError, counts, foreign, generations, larger, map, marked, names};
use std::sync::Arc;

/// A rule string's rule, and how many states a file in that rule may use. Those are more than
/// the rule's if its markings were dropped.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub rule: Rule,
    pub states: u32,
}

/// Why no notation accepts a string.
pub(super) enum Refusal {
    Malformed(String),
    Unsupported(&'static str),
    Unknown,
}

impl<Cause: Into<String>> From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self::Malformed(cause.into())
    }
}

/// A rule on the 3x3 neighbourhood, alone or as the base of a rule with more states.
pub(super) struct TwoState {
    /// In canonical form.
    pub name: String,
    pub table: Table,
    /// The cells that the notation counts as next to the centre.
    pub neighbours: u16,
}

/// Parses a rule that needs no file but a built-in one, and drops its markings.
pub(crate) fn parse(text: &str) -> Result<Parsed, RuleError> {
    super::RuleLibrary::default().resolve(text)
}

/// Parses a rule. `find` is given a name that no notation accepts, as written but without its grid.
/// As in Golly, which knows no common name but Life, a file outranks the others.
pub(crate) fn parse_in(
    text: &str,
    markings: bool,
    find: &dyn Fn(&str) -> Result<Rule, RuleError>,
) -> Result<Parsed, RuleError> {
    let malformed = |cause: String| RuleError::Malformed { rule: shown(text), cause };
    let (written, grid) = text.split_once(':').unwrap_or((text, ""));
    let base = without_blanks(written);
    if base.is_empty() {
        return Err(malformed("the birth and survival counts are missing".into()));
    }

    let (rule, states) = match notation(&base, markings) {
        Ok(parsed) if common_name(&base).is_none_or(|name| name == "life") => parsed,
        parsed => match (find(written.trim()), parsed) {
            (Ok(rule), _) => (rule.clone(), rule.states()),
            (Err(error), _) if !error.is_missing() => return Err(error),
            (Err(_), Ok(parsed)) => parsed,
            (Err(error), Err(Refusal::Unknown)) => return Err(error),
            (Err(_), Err(Refusal::Malformed(cause))) => return Err(malformed(cause)),
            (Err(_), Err(Refusal::Unsupported(family))) => {
                return Err(RuleError::Unsupported { rule: shown(text), family });
            }
        },
    };

    let grid = without_blanks(grid).to_ascii_lowercase();
    let grid = if rule.is_larger() { Grid::parse_larger(&grid, rule.reach()) } else { Grid::parse(&grid) };
    Ok(Parsed { rule: rule.with_grid(grid.map_err(malformed)?), states })
}

/// Whether a rule string gives a common name, rather than a notation.
pub(crate) fn is_named(text: &str) -> bool {
    common_name(&without_blanks(text.split(':').next().unwrap_or(text))).is_some()
}

/// The common name that a rule starts with, in lower case.
fn common_name(base: &str) -> Option<String> {
    let name = marked::split(base).map_or(base, |(name, _)| name).to_ascii_lowercase();
    names::notation(&name).map(|_| name)
}

/// A rule without its grid, and the states that its files may use.
fn notation(base: &str, markings: bool) -> Result<(Rule, u32), Refusal> {
    if !base.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Refusal::Unknown);
    }
    let base = names::notation(&base.to_ascii_lowercase()).unwrap_or(base);
    let lower = base.to_ascii_lowercase();
    let mut states_in_files = None;
    let definition = if larger::looks_like(&lower) {
        larger::parse(&lower)?
    } else if let Some((base, suffix)) = marked::split(base) {
        states_in_files = Some(suffix.states());
        marked::parse(base, suffix, markings)?
    } else if let Some((base, states)) = generations::split(base) {
        generations::parse(&base, states)?
    } else {
        let TwoState { name, table, .. } = two_state(base, map::Order::TwoState)?;
        Definition::binary(name, table)
    };
    let states = states_in_files.unwrap_or(definition.states);
    Ok((Rule(Arc::new(definition)), states))
}

/// Parses a rule of counts, a MAP or a Wolfram rule, given in ASCII.
pub(super) fn two_state(text: &str, order: map::Order) -> Result<TwoState, Refusal> {
    let lower = text.to_ascii_lowercase();
    if let Some(family) = foreign::family(&lower) {
        Err(Refusal::Unsupported(family))
    } else if lower.starts_with("map") {
        Ok(map::parse_map(&text[3..], order)?)
    } else if let Some(digits) = lower.strip_prefix('w').filter(|rest| is_number(rest)) {
        let (name, table) = map::parse_wolfram(digits)?;
        Ok(TwoState { name, table, neighbours: MOORE })
    } else if counts::looks_like(&lower) {
        Ok(counts::parse(&lower)?)
    } else {
        Err(Refusal::Unknown)
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_blanks(text: &str) -> String {
    text.replace(char::is_whitespace, "")
}

/// A rule string as an error quotes it.
fn shown(text: &str) -> String {
    text.trim().chars().take(120).flat_map(char::escape_debug).collect()
}
