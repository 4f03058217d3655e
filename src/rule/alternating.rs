//! Two rules that take turns: `B3/S23|B2/S`.

use super::parse::{Refusal, notation};
use super::{DecisionTree, Definition, Family, Larger, Rule, Underlying, blocks};
use std::sync::Arc;

pub(super) fn parse(first: &str, second: &str, markings: bool) -> Result<Definition, Refusal> {
    if second.contains('|') {
        return Err("only two rules can alternate, with one | between them,".into());
    }
    let half = |text: &str, side: &str| match notation(text, markings) {
        _ if text.is_empty() => Err(format!("a rule is missing {side} the |").into()),
        Err(Refusal::Malformed(cause)) => Err(format!("{side} the |, {cause}").into()),
        Err(Refusal::Unknown) => Err(format!("what stands {side} the | is no notation or common name").into()),
        Ok(rule) if rule.0.has_b0 => Err(format!("{side} the |, an alternating rule cannot have B0").into()),
        Ok(rule) if rule.0.name.contains('|') => Err(format!("the name {side} the | alternates already").into()),
        parsed => parsed,
    };
    Ok(joined(&half(first, "before")?, &half(second, "after")?)?)
}

fn joined(first: &Rule, second: &Rule) -> Result<Definition, String> {
    let differing = |what: &str| format!("the two sides of the | must have the same {what}");
    if first.with_marks().states() != second.with_marks().states() {
        return Err(differing("number of states"));
    }
    // LifeViewer starts blocks and partitions with the second rule.
    let [even, odd] =
        if blocks::looks_like(&first.0.name.to_ascii_lowercase()) { [second, first] } else { [first, second] };
    let under = |even: &Underlying, odd: &Underlying| Underlying { tables: [even.tables[0], odd.tables[1]], ..*even };
    let family = match (even.family(), odd.family()) {
        (Family::Binary(even), Family::Binary(odd)) => Family::Binary([even[0], odd[1]]),
        (Family::Generations(even), Family::Generations(odd)) => Family::Generations([even[0], odd[1]]),
        (Family::Marked(even), Family::Marked(odd)) => Family::Marked(under(even, odd)),
        (Family::Investigator(even), Family::Investigator(odd)) => Family::Investigator(under(even, odd)),
        (Family::Decided(even), Family::Decided(odd)) if even.inputs == odd.inputs => {
            Family::Decided(DecisionTree::patched(first.states(), |time, _| [even, odd][time].clone()))
        }
        (Family::Larger(even), Family::Larger(odd)) => {
            if *even != (Larger { conditions: even.conditions.clone(), ..odd.clone() }) {
                return Err(differing("range and neighbourhood"));
            }
            Family::Larger(Larger {
                conditions: [even.conditions[0].clone(), odd.conditions[1].clone()],
                ..even.clone()
            })
        }
        _ => return Err(differing("family")),
    };
    if first.0.neighbours != second.0.neighbours {
        return Err(differing("neighbourhood"));
    }
    let marked = first.0.marked.as_ref().zip(second.0.marked.as_ref()).map(|(first, second)| joined(first, second));
    Ok(Definition {
        marked: marked.transpose()?.map(|marked| Rule(Arc::new(marked))),
        state_leaves: first.0.state_leaves,
        ..Definition::new(format!("{first}|{second}"), first.states(), family)
    })
}
