//! The outline of a rule string, `base[History|Super][:grid]`, and which notation `base` is in.

use super::{Grid, Rule, RuleError, counts, map, names};

/// Suffixes that add marker states to a two-state rule, with the number of states.
const MARKERS: [(&str, u32); 2] = [("history", 7), ("super", 26)];

/// A rule string's two-state rule, and how many states a file in that rule may use.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub rule: Rule,
    pub states: u32,
}

/// Parses a rule that needs no file, and drops its markings.
pub(crate) fn parse(text: &str) -> Result<Parsed, RuleError> {
    parse_in(text, false, &|_| Err(RuleError::Unknown(shown(text))))
}

/// A rule string as an error quotes it.
fn shown(text: &str) -> String {
    text.trim().chars().take(120).flat_map(char::escape_debug).collect()
}

/// Parses a rule. `find` is given a name that no notation accepts, as written but without its grid.
pub(crate) fn parse_in(
    text: &str,
    _markings: bool,
    find: &dyn Fn(&str) -> Result<Rule, RuleError>,
) -> Result<Parsed, RuleError> {
    let shown = || shown(text);
    let malformed = |cause: String| RuleError::Malformed { rule: shown(), cause };
    let compact: String = text.chars().filter(|c| !c.is_whitespace()).collect();
    let (base, grid) = compact.split_once(':').unwrap_or((&compact, ""));
    if base.is_empty() {
        return Err(malformed("the birth and survival counts are missing".into()));
    }
    if !compact.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(RuleError::Unknown(shown()));
    }

    let lower = base.to_ascii_lowercase();
    let is_map = |name: &str| name.starts_with("map") && map::has_map_length(&name[3..]);
    let (name, states) = without_marker(&lower).filter(|_| !is_map(&lower)).unwrap_or((&lower, 2));
    let name = names::notation(name).unwrap_or(name);

    let (canonical, table) = if let Some(family) = unsupported_family(name).filter(|_| !is_map(name)) {
        return Err(RuleError::Unsupported { rule: shown(), family });
    } else if name.starts_with("map") {
        map::parse_map(&base[3..name.len()], states > 2)
    } else if let Some(digits) = name.strip_prefix('w').filter(|rest| is_number(rest)) {
        map::parse_wolfram(digits)
    } else if looks_like_counts(name) {
        counts::parse(name)
    } else {
        let rule = find(base)?.with_grid(Grid::parse(&grid.to_ascii_lowercase()).map_err(malformed)?);
        return Ok(Parsed { states: rule.states(), rule });
    }
    .map_err(malformed)?;

    if states > 2 && table.strobes() {
        return Err(malformed("History and Super cannot have B0 without S8".into()));
    }
    let grid = Grid::parse(&grid.to_ascii_lowercase()).map_err(malformed)?;
    Ok(Parsed { rule: Rule::new(canonical, table, grid), states })
}

fn without_marker(lower: &str) -> Option<(&str, u32)> {
    MARKERS.iter().find_map(|&(suffix, states)| Some((lower.strip_suffix(suffix)?, states)))
}

/// Whether a rule string gives a common name, rather than a notation.
pub(crate) fn is_named(text: &str) -> bool {
    let base = text.split(':').next().unwrap_or(text);
    let lower = base.replace(char::is_whitespace, "").to_ascii_lowercase();
    names::notation(without_marker(&lower).map_or(&lower, |(name, _)| name)).is_some()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Tells a rule of counts, however faulty, from the name of a rule file.
fn looks_like_counts(name: &str) -> bool {
    let rest = name.trim_start_matches(['b', 's']);
    !name.is_empty() && rest.chars().next().is_none_or(|c| c.is_ascii_digit() || c == '/')
}

fn unsupported_family(name: &str) -> Option<&'static str> {
    let then_digit = |c: char| name.strip_prefix(c).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let states = name.rsplit_once('/').map(|(_, last)| last.trim_matches(['c', 'g', 'h', 'v']));
    let three_parts = name.matches('/').count() == 2 && looks_like_counts(name);
    let map_with_states =
        name.starts_with("map") && name.rsplit_once('/').is_some_and(|(map, _)| map::has_map_length(&map[3..]));
    if (then_digit('r') || name.starts_with(|c: char| c.is_ascii_digit())) && name.contains(',') {
        Some("Larger than Life")
    } else if (three_parts || map_with_states) && states.is_some_and(is_number) || then_digit('g') && name.contains('b')
    {
        Some("Generations")
    } else if matches!(name, "jvn29" | "nobili32" | "hutton32") {
        Some("multi-state von Neumann (JvN)")
    } else if name.ends_with("investigator") {
        Some("StateInvestigator")
    } else if name.starts_with("3d") {
        Some("three-dimensional")
    } else if then_digit('m') && name.contains([',', ';']) || name.starts_with("ms,d") {
        Some("Margolus")
    } else if looks_like_counts(name) {
        unsupported_counts(name)
    } else {
        None
    }
}

/// The families that LifeViewer and lifelib write as birth and survival counts.
fn unsupported_counts(name: &str) -> Option<&'static str> {
    let has_only = |counts: &str, letters: &str| {
        counts.chars().all(|c| c.is_ascii_digit() || "bs/_".contains(c) || letters.contains(c))
    };
    let is_counts_and =
        |letters: &str, suffix: &str| name.strip_suffix(suffix).is_some_and(|rest| has_only(rest, letters));
    if name.contains('|') {
        Some("alternating")
    } else if is_counts_and("omp-", "h") && name.contains(['o', 'm', 'p']) {
        Some("isotropic hexagonal")
    } else if is_counts_and("", "ht") {
        Some("hexagonal tripod")
    } else if ["l", "le", "lv", "li", "lo"].iter().any(|suffix| is_counts_and("xyz", suffix)) {
        // A triangle has up to twelve neighbours: x, y and z are the counts 10 to 12.
        Some("triangular")
    } else {
        None
    }
}
