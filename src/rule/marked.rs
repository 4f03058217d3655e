//! Suffixes that add states to a two-state rule: `LifeHistory`, `B36/S23Super`, `LifeInvestigator`.

use super::parse::{Refusal, TwoState, two_state};
use super::{Definition, Family, Rule, Underlying, counts, generations, map, names};
use std::sync::Arc;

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

    fn states(self) -> u32 {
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

/// Without `markings`, History and Super give the two-state rule that their live cells follow, and keep
/// the rule of all their states beside it.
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
        let marked = parse(base, suffix, true).ok().map(|definition| Rule(Arc::new(definition)));
        return Ok(Definition { marked, neighbours, ..Definition::binary(name, table) });
    }
    if name.starts_with('W') {
        return Err(format!("{} cannot follow a Wolfram rule", suffix.name()).into());
    }

    let underlying = Underlying { tables: table.without_b0(), neighbours };
    let family = match suffix {
        Suffix::History | Suffix::Super => Family::Marked(underlying),
        Suffix::Investigator => Family::Investigator(underlying),
    };
    let name = if counts::is_written_as_life(&base.to_ascii_lowercase()) { "Life" } else { &name };
    let name = format!("{name}{}", suffix.name());
    Ok(Definition { neighbours, has_b0: table.next(0), ..Definition::new(name, suffix.states(), family) })
}

impl Rule {
    /// For a History or Super rule whose markings do not count as states, the rule of 7 or 26 states
    /// in which they do. Any other rule stays as it is.
    ///
    /// ```
    /// let rule: hashlife::Rule = "LifeHistory".parse()?;
    /// assert_eq!([rule.to_string(), rule.with_marks().to_string()], ["B3/S23", "LifeHistory"]);
    /// # Ok::<(), hashlife::RuleError>(())
    /// ```
    pub fn with_marks(&self) -> Self {
        self.0.marked.as_ref().map_or_else(|| self.clone(), |marked| marked.with_grid(self.0.grid))
    }

    /// Whether its patterns keep marks beside their live cells.
    pub(crate) fn has_marks(&self) -> bool {
        self.0.marked.is_some()
    }

    /// Whether it is History or Super with the markings as states.
    pub(crate) fn counts_marks(&self) -> bool {
        matches!(self.family(), Family::Marked(_))
    }

    pub(crate) fn without_marks(&self) -> Self {
        if self.has_marks() { Self(Arc::new(Definition { marked: None, ..(*self.0).clone() })) } else { self.clone() }
    }

    /// This rule, with room for the marks that patterns of `other` have, if it can have them.
    pub(crate) fn carrying_marks_of(&self, other: &Self) -> Option<Self> {
        let states = other.with_marks().states();
        if self.has_marks() && self.with_marks().states() >= states {
            return Some(self.clone());
        }
        let suffix = if states > Suffix::History.states() { Suffix::Super } else { Suffix::History };
        let marked = super::parse(
            &Vec::from_iter(self.0.name.split('|').map(|half| format!("{half}{}", suffix.name()))).join("|"),
        )
        .ok();
        let marked = marked.filter(|marked| marked.steps_like(self))?.0.marked.clone()?;
        Some(Self(Arc::new(Definition { marked: Some(marked), ..(*self.0).clone() })))
    }
}
