//! The outline of a rule string, `base[:grid]`, and which notation `base` is in.

use super::table::{MOORE, Table};
use super::{Definition, Grid, Parity, Rule, RuleError};
use super::{
    alternating, blocks, catagolue, counts, extended, foreign, games, generations, larger, map, marked, names,
    triangular,
};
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

    /// The name of the rule file to seek, unless a notation of Golly's accepts the string. As in Golly, a file
    /// outranks the other notations, and any common name but Life.
    pub fn file_name(&self) -> Option<&'a str> {
        let is_gollys = self.notation.as_ref().is_ok_and(|rule| rule.0.is_gollys);
        let is_settled = self.base.is_empty() || (is_gollys && !is_another_name(self.base));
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
        let grid = match rule.parity() {
            _ if rule.is_larger() => Grid::parse_larger(&grid, rule.reach()),
            Parity::Blocks => Grid::parse_for_blocks(&grid),
            _ => Grid::parse(&grid),
        };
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

/// Whether a rule string that is understood may be the name of a rule file too.
pub(crate) fn yields_to_file(text: &str) -> bool {
    let outline = Outline::of(text, false);
    outline.notation.is_ok() && outline.file_name().is_some()
}

/// Whether a rule string gives a common name other than Life.
fn is_another_name(text: &str) -> bool {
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
pub(super) fn notation(base: &str, markings: bool) -> Result<Rule, Refusal> {
    let base = &without_blanks(names::notation(base)?.unwrap_or(base));
    if !base.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Refusal::Unknown);
    }
    let definition = match of_other_programs(base, markings) {
        Some(definition) => definition?,
        None => {
            let definition = of_golly(base, markings)?;
            let two_states = marked::split(&definition.name).map_or(&definition.name[..], |(base, _)| base);
            Definition { is_gollys: map::starts_like(two_states) || !counts::is_beyond_golly(two_states), ..definition }
        }
    };
    Ok(Rule(Arc::new(definition)))
}

/// The rule, if it is in a notation of LifeViewer, Catagolue or MCell.
fn of_other_programs(base: &str, markings: bool) -> Option<Result<Definition, Refusal>> {
    let lower = &base.to_ascii_lowercase();
    let definition = if let Some((first, second)) = base.split_once('|') {
        return Some(alternating::parse(first, second, markings));
    } else if let Some(game) = games::parse(lower) {
        return Some(game.map(|definition| Definition { is_gollys: false, ..definition }));
    } else if blocks::looks_like(lower) {
        blocks::parse(lower)
    } else if extended::looks_like(lower) {
        extended::parse(lower)
    } else if let Some(translated) = catagolue::larger(lower) {
        translated.and_then(|text| larger::parse(&text))
    } else {
        triangular::parse(lower)?
    };
    Some(definition.map_err(Refusal::Malformed))
}

fn of_golly(base: &str, markings: bool) -> Result<Definition, Refusal> {
    let lower = base.to_ascii_lowercase();
    if larger::looks_like(&lower) {
        Ok(larger::parse(&lower)?)
    } else if let Some((base, suffix)) = marked::split(base) {
        marked::parse(base, suffix, markings)
    } else if let Some((base, states)) = generations::split(base) {
        generations::parse(&base, states)
    } else {
        let TwoState { name, table, neighbours } = two_state(base, map::Order::TwoState)?;
        Ok(Definition { neighbours, ..Definition::binary(name, table) })
    }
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
