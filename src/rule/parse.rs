//! The outline of a rule string, `base[History|Super][:grid]`, and which notation `base` is in.

use super::{Grid, Rule, RuleError, counts, map};

/// Common names, in lower case.
const NAMES: &[(&str, &str)] = &[
    ("life", "b3/s23"),
    ("conway", "b3/s23"),
    ("conwaylife", "b3/s23"),
    ("highlife", "b36/s23"),
    ("seeds", "b2/s"),
    ("dayandnight", "b3678/s34678"),
    ("day&night", "b3678/s34678"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("replicator", "b1357/s1357"),
    ("2x2", "b36/s125"),
    ("34life", "b34/s34"),
    ("diamoeba", "b35678/s5678"),
    ("drylife", "b37/s23"),
    ("maze", "b3/s12345"),
    ("morley", "b368/s245"),
    ("anneal", "b4678/s35678"),
    ("pedestrianlife", "b38/s23"),
    ("tlife", "b3/s2-i34q"),
];

/// Suffixes that add marker states to a two-state rule, with the number of states.
const MARKERS: [(&str, u32); 2] = [("history", 7), ("super", 26)];

/// A rule string's two-state rule, and how many states a file in that rule may use.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub rule: Rule,
    pub states: u32,
}

pub(crate) fn parse(text: &str) -> Result<Parsed, RuleError> {
    let shown = || text.trim().chars().take(120).flat_map(char::escape_debug).collect::<String>();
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
    let marker = MARKERS.iter().find_map(|&(suffix, states)| Some((lower.strip_suffix(suffix)?, states)));
    let (name, states) = marker.filter(|_| !is_map(&lower)).unwrap_or((&lower, 2));
    let name = NAMES.iter().find(|entry| entry.0 == name).map_or(name, |entry| entry.1);

    let (canonical, table) = if let Some(family) = unsupported_family(name).filter(|_| !is_map(name)) {
        return Err(RuleError::Unsupported { rule: shown(), family });
    } else if name.starts_with("map") {
        map::parse_map(&base[3..name.len()], states > 2)
    } else if let Some(digits) = name.strip_prefix('w').filter(|rest| is_number(rest)) {
        map::parse_wolfram(digits)
    } else if looks_like_counts(name) {
        counts::parse(name)
    } else {
        return Err(RuleError::Unknown(shown()));
    }
    .map_err(malformed)?;

    if states > 2 && table.next(0) && !table.next(511) {
        return Err(malformed("History and Super cannot have B0 without S8".into()));
    }
    let grid = Grid::parse(&grid.to_ascii_lowercase()).map_err(malformed)?;
    Ok(Parsed { rule: Rule::new(canonical, table, grid), states })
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
    } else {
        None
    }
}
