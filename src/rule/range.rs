//! Ranges of isotropic rules. Such a rule is a set of *transitions*: the 102 conditions, such as `B2a` or `S3k`,
//! that it may have or lack.

use super::table::{CENTRE, MOORE};
use super::{Rule, hensel};
use crate::base::answer::{Value, answer, data};
use std::fmt;
use std::sync::LazyLock;

/// The shapes of neighbours. Each has a transition for birth, and this many later one for survival.
const SHAPES: usize = 51;

/// For each neighbourhood, the number of its transition.
static TRANSITIONS: LazyLock<[u8; 512]> = LazyLock::new(|| {
    let mut transitions = [0; 512];
    for (number, (_, neighbours)) in (0..).zip(shapes()) {
        for cells in hensel::orientations(neighbours, MOORE) {
            transitions[usize::from(cells)] = number;
            transitions[usize::from(cells | CENTRE)] = number + SHAPES as u8;
        }
    }
    transitions
});

/// An isotropic rule at one end of a range. It displays as the [`Rule`] does, and takes far less room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleBound(u128);

answer! {
    /// The isotropic rules that have all of `min_rule`, and nothing beyond `max_rule`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct RuleRange {
        /// The transitions that each of them has.
        pub min_rule: RuleBound,
        /// The transitions that some of them have.
        pub max_rule: RuleBound,
    }
}

impl RuleBound {
    /// The transitions of a rule, if it is an isotropic one of the plane without B0.
    pub(crate) fn of(rule: &Rule) -> Option<Self> {
        let table = rule.is_uniform().then(|| rule.tables()[0]).filter(|_| !rule.to_string().starts_with("B0"))?;
        let mut range = RuleRange::ALL;
        (0..512).all(|cells| range.require(cells, table.next(cells))).then_some(range.min_rule)
    }

    /// The rule itself.
    pub fn rule(self) -> Rule {
        let half = |first: usize| -> String {
            shapes().zip(first..).filter(|(_, number)| self.0 >> number & 1 == 1).map(|((name, _), _)| name).collect()
        };
        format!("B{}/S{}", half(0), half(SHAPES)).parse().expect("any set of transitions is a rule")
    }
}

impl fmt::Display for RuleBound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rule().fmt(f)
    }
}

data!(RuleBound as Text: |bound| Value::Text(bound.to_string()));

impl RuleRange {
    pub(crate) const ALL: Self = Self { min_rule: RuleBound(0), max_rule: RuleBound((1 << (2 * SHAPES)) - 1) };

    /// The number of transitions that are left open. It holds 2 to this power of rules.
    pub fn freedom(&self) -> u32 {
        (self.max_rule.0 & !self.min_rule.0).count_ones()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min_rule.0 & !self.max_rule.0 != 0
    }

    /// The next state of a cell with this neighbourhood, if all the rules agree on it.
    #[inline]
    pub(crate) fn next(&self, neighbourhood: u16) -> Option<bool> {
        let [least, most] =
            [self.min_rule, self.max_rule].map(|bound| bound.0 >> TRANSITIONS[usize::from(neighbourhood)] & 1 == 1);
        (least == most).then_some(least)
    }

    /// Keeps the rules in which this neighbourhood leads to that state, and says whether any is left.
    pub(crate) fn require(&mut self, neighbourhood: u16, is_live: bool) -> bool {
        let transition = 1 << TRANSITIONS[usize::from(neighbourhood)];
        if is_live {
            self.min_rule.0 |= transition;
        } else {
            self.max_rule.0 &= !transition;
        }
        !self.is_empty()
    }
}

/// Each shape of neighbours, as a rule names it and as one of its neighbourhoods.
fn shapes() -> impl Iterator<Item = (String, u16)> {
    let lettered = |count| hensel::shapes(count, MOORE).map(move |(letter, cells)| (format!("{count}{letter}"), cells));
    [("0".into(), 0), ("8".into(), MOORE)].into_iter().chain((1..8).flat_map(lettered))
}
