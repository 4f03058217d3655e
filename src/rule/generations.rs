//! Generations rules: a two-state rule and a number of states, as in `345/2/4`, `B2/S345/C4`,
//! `g4b2s345` or `MAPbp/ZYA/4`.

use super::parse::{Refusal, TwoState, is_number, two_state};
use super::{Definition, Family, counts, map};

/// What stands between the parts of a rule.
const SLASHES: [char; 2] = ['/', '_'];

/// The two-state rule and the digits of the number of states, if ASCII text is in this notation.
pub(super) fn split(text: &str) -> Option<(String, &str)> {
    if map::starts_like(text) {
        let (base, last) = text.rsplit_once('/')?;
        return (map::is_whole(base) && !map::is_whole(text)).then_some((base.into(), state_digits(last)?));
    }
    let (body, neighbourhood) = text.split_at(counts::split_suffix(text).0.len());
    let (counts, digits) = if let Some(rest) = body.strip_prefix(['g', 'G']) {
        let (digits, counts) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        (counts.strip_prefix(SLASHES).unwrap_or(counts), digits)
    } else if body.matches(SLASHES).count() == 2 {
        let (counts, last) = body.rsplit_once(SLASHES)?;
        (counts, state_digits(last)?)
    } else {
        // C will not do here: it is also one of Hensel's letters.
        let (counts, digits) = body.rsplit_once(['g', 'G'])?;
        (counts.strip_suffix(SLASHES).unwrap_or(counts), digits)
    };
    let is_generations = is_number(digits) && counts::looks_like(&counts.to_ascii_lowercase());
    is_generations.then(|| (format!("{counts}{neighbourhood}"), digits))
}

/// The digits of `4`, `C4` or `G4`.
fn state_digits(part: &str) -> Option<&str> {
    Some(part.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(part)).filter(|digits| is_number(digits))
}

pub(super) fn number_of_states(digits: &str) -> Result<u32, &'static str> {
    digits.parse().ok().filter(|states| (2..=256).contains(states)).ok_or("the number of states must be from 2 to 256")
}

pub(super) fn parse(base: &str, states: &str) -> Result<Definition, Refusal> {
    let TwoState { name, table, neighbours } = two_state(base, map::Order::Multistate)?;
    let states = number_of_states(states)?;
    if table.next(0) {
        return Err("Generations cannot have B0".into());
    }
    let name = match name.strip_prefix('B').and_then(|halves| halves.split_once("/S")) {
        Some((birth, rest)) => {
            let (survival, _, neighbourhood) = counts::split_suffix(rest);
            format!("{survival}/{birth}/{states}{neighbourhood}")
        }
        None => format!("{name}/{states}"),
    };
    let family = if states == 2 { Family::Binary([table; 2]) } else { Family::Generations([table; 2]) };
    Ok(Definition { neighbours, ..Definition::new(name, states, family) })
}
