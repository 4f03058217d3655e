//! The outline of a rule string, `base[:grid]`, and which notation `base` is in.

use super::table::{MOORE, Table};
use super::{Definition, Grid, Rule, RuleError, counts, foreign, generations, larger, map, marked, names};
use std::sync::Arc;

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

/// Parses a rule that needs no file but a built-in one. Its markings do not count as states.
pub(crate) fn parse(text: &str) -> Result<Rule, RuleError> {
    super::RuleLibrary::default().parse(text)
}

/// A rule string, read as far as it can be without any rule file.
pub(super) struct Outline<'a> {
    text: &'a str,
    /// What stands before the grid.
    base: &'a str,
    grid: &'a str,
    /// The rule that the base means as a notation or a common name.
    notation: Result<Rule, Refusal>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str, markings: bool) -> Self {
        let (base, grid) = split_grid(text);
        let notation = match base {
            "" => Err("the birth and survival counts are missing".into()),
            base => notation(base, markings),
        };
        Self { text, base, grid, notation }
    }

    /// The name of the rule file to seek, unless a notation accepts the string. As in Golly, which
    /// knows no common name but Life, a file outranks the others.
    pub fn file_name(&self) -> Option<&'a str> {
        let is_settled = self.base.is_empty() || (self.notation.is_ok() && !yields_to_file(self.base));
        (!is_settled).then_some(self.base)
    }

    /// The rule, given what came of seeking its file.
    pub fn complete(self, from_file: Option<Result<Rule, RuleError>>) -> Result<Rule, RuleError> {
        let malformed = |cause: String| RuleError::Malformed { rule: shown(self.text), cause };
        let rule = match (from_file, self.notation) {
            (Some(Ok(rule)), _) => rule,
            (Some(Err(error)), _) if !error.is_missing() => return Err(error),
            (_, Ok(rule)) => rule,
            (Some(Err(missing)), Err(Refusal::Unknown)) => return Err(missing),
            (None, Err(Refusal::Unknown)) => return Err(RuleError::Unknown(shown(self.text))),
            (_, Err(Refusal::Malformed(cause))) => return Err(malformed(cause)),
            (_, Err(Refusal::Unsupported(family))) => {
                return Err(RuleError::Unsupported { rule: shown(self.text), family });
            }
        };
        let grid = without_blanks(self.grid).to_ascii_lowercase();
        let grid = if rule.is_larger() { Grid::parse_larger(&grid, rule.reach()) } else { Grid::parse(&grid) };
        Ok(rule.with_grid(grid.map_err(malformed)?))
    }
}

/// The parts of a rule string before and after its grid's colon. A name such as `9:43 at Knight` has its own.
pub(crate) fn split_grid(text: &str) -> (&str, &str) {
    let first = text.split_once(':').unwrap_or((text, ""));
    let others = [Some((text, "")), text.rsplit_once(':')];
    let (base, grid) = others.into_iter().flatten().find(|(base, _)| names::is_name(base)).unwrap_or(first);
    (base.trim(), grid)
}

/// Whether a rule string gives a common name that a rule file may have too, as any but Life.
pub(crate) fn yields_to_file(text: &str) -> bool {
    common_name(text).is_some_and(|name| !name.eq_ignore_ascii_case("life"))
}

/// Whether a rule string gives a common name, rather than a notation.
pub(crate) fn is_named(text: &str) -> bool {
    common_name(text).is_some()
}

/// The common name that a rule string starts with, without its blanks.
fn common_name(text: &str) -> Option<String> {
    let base = without_blanks(split_grid(text).0);
    let before_suffix = marked::split(&base).map(|(name, _)| name);
    [Some(base.as_str()), before_suffix].into_iter().flatten().find(|name| names::is_name(name)).map(Into::into)
}

/// A rule without its grid.
fn notation(base: &str, markings: bool) -> Result<Rule, Refusal> {
    let base = &without_blanks(names::notation(base)?.unwrap_or(base));
    if !base.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Refusal::Unknown);
    }
    let lower = base.to_ascii_lowercase();
    let definition = if larger::looks_like(&lower) {
        larger::parse(&lower)?
    } else if let Some((base, suffix)) = marked::split(base) {
        marked::parse(base, suffix, markings)?
    } else if let Some((base, states)) = generations::split(base) {
        generations::parse(&base, states)?
    } else {
        let TwoState { name, table, .. } = two_state(base, map::Order::TwoState)?;
        Definition::binary(name, table)
    };
    Ok(Rule(Arc::new(definition)))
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
