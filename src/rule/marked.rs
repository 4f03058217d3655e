//! Suffixes that add states to a two-state rule: `LifeHistory`, `B36/S23Super`, `LifeInvestigator`.

use super::parse::{Refusal, TwoState, two_state};
use super::{Definition, Family, Underlying, counts, generations, map, names};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suffix {
    History,
    Super,
    Investigator,
}

impl Suffix {
    fn name(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    pub fn states(self) -> u32 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }
}

/// The base and the suffix, if there is one. A MAP's data may end like a suffix by chance.
pub(super) fn split(text: &str) -> Option<(&str, Suffix)> {
    [Suffix::History, Suffix::Super, Suffix::Investigator].into_iter().find_map(|suffix| {
        let (base, end) = text.split_at_checked(text.len().checked_sub(suffix.name().len())?)?;
        (end.eq_ignore_ascii_case(suffix.name()) && !map::is_whole(text)).then_some((base, suffix))
    })
}

/// Without `markings`, History and Super give the two-state rule that their live cells follow.
pub(super) fn parse(base: &str, suffix: Suffix, markings: bool) -> Result<Definition, Refusal> {
    let base = names::notation(base)?.unwrap_or(base);
    if generations::split(base).is_some() {
        return Err(format!("{} needs a two-state rule before it", suffix.name()).into());
    }
    let keeps_states = markings || suffix == Suffix::Investigator;
    let order = if keeps_states { map::Order::Multistate } else { map::Order::Converted };
    let TwoState { name, table, neighbours } = two_state(base, order)?;
    if table.strobes() {
        let families = if suffix == Suffix::Investigator { "Investigator" } else { "History and Super" };
        return Err(format!("{families} cannot have B0 without S8").into());
    }
    if !keeps_states {
        return Ok(Definition::binary(name, table));
    }
    if name.starts_with('W') {
        return Err(format!("{} cannot follow a Wolfram rule", suffix.name()).into());
    }

    let underlying = Underlying { table: table.without_b0()[0], neighbours };
    let family = match suffix {
        Suffix::History | Suffix::Super => Family::Marked(underlying),
        Suffix::Investigator => Family::Investigator(underlying),
    };
    let name = if counts::is_written_as_life(&base.to_ascii_lowercase()) { "Life" } else { &name };
    Ok(Definition::new(format!("{name}{}", suffix.name()), suffix.states(), family))
}
