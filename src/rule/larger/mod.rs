//! Larger than Life, in its three notations: `R5,C0,M1,S34..58,B34..45,NM`, Kellie Evans's
//! `5,34,45,34,58`, and HROT's `R5,C2,S33-57,B34-45`.

mod counts;
mod neighbourhood;

use super::parse::is_number;
use super::{Conditions, Definition, Family, Larger};
use counts::Counts;
use neighbourhood::Neighbourhood;

/// The greatest range, as in Golly.
const LONGEST_RANGE: u32 = 500;

/// What a rule says, in any of the notations.
struct Fields<'a> {
    range: u32,
    states: u32,
    /// Whether a cell counts itself. HROT does not say, and it does not.
    middle: Option<bool>,
    survival: Counts,
    birth: Counts,
    /// What follows the N.
    neighbourhood: &'a str,
}

/// Tells a rule in these notations, however faulty, from any other. It is given in lower case.
pub(super) fn looks_like(text: &str) -> bool {
    text.split_once(',').is_some_and(|(first, _)| is_number(first.strip_prefix('r').unwrap_or(first)))
}

/// Parses a rule given in lower case.
pub(super) fn parse(text: &str) -> Result<Definition, String> {
    let fields = if text.starts_with('r') { Fields::lettered(text)? } else { Fields::five_numbers(text)? };
    if !(1..=LONGEST_RANGE).contains(&fields.range) {
        return Err(format!("the range must be from 1 to {LONGEST_RANGE}"));
    }
    if fields.states > 256 {
        return Err("the number of states must be at most 256".into());
    }
    let counts_itself = fields.middle == Some(true);
    let neighbourhood = Neighbourhood::parse(fields.neighbourhood, fields.range, fields.states, counts_itself)?;
    let greatest = neighbourhood.greatest_count;
    if let Some(count) = fields.survival.last().max(fields.birth.last()).filter(|&count| count > greatest) {
        return Err(format!("the count {count} is above the neighbourhood's total of {greatest}"));
    }

    let (conditions, strobes) = stored_conditions(&fields, &neighbourhood)?;
    let Neighbourhood { reach, weights, flips, state_weights, .. } = neighbourhood;
    let family = Family::Larger(Larger { reach, weights, flips, state_weights, conditions, is_cyclic: false });
    Ok(Definition {
        strobes,
        has_b0: fields.birth.contains(0),
        ..Definition::new(fields.name(), fields.states, family)
    })
}

/// The conditions for the cells that differ from the background, as in
/// [`Table::without_b0`](super::Table::without_b0), and whether the background strobes.
fn stored_conditions(fields: &Fields, neighbourhood: &Neighbourhood) -> Result<([Conditions; 2], bool), String> {
    let conditions = |birth: Counts, survival: Counts| Conditions { birth: birth.into(), survival: survival.into() };
    let always = |conditions: Conditions| [conditions.clone(), conditions];
    let Fields { birth, survival, .. } = fields;
    let total: i32 = neighbourhood.weights.iter().sum();
    if !birth.contains(0) {
        if birth.contains(total * neighbourhood.state_weights[0]) {
            return Err("the weight of state 0 brings empty space to life".into());
        }
        return Ok((always(conditions(birth.clone(), survival.clone())), false));
    }
    if fields.states > 2 {
        return Err("B0 needs two states".into());
    }
    if neighbourhood.state_weights != [0, 1] || neighbourhood.weights.iter().any(|&weight| weight < 0) {
        return Err("B0 cannot go with negative weights or weights of states".into());
    }

    // Against a live background, the stored cells are the dead ones: births and deaths change places.
    let (birth_on_live, survival_on_live) = (survival.reversed(total), birth.reversed(total));
    if survival.contains(total) {
        Ok((always(conditions(birth_on_live.others(total), survival_on_live.others(total))), false))
    } else {
        let from_even = conditions(birth.others(total), survival.others(total));
        Ok(([from_even, conditions(birth_on_live, survival_on_live)], true))
    }
}

impl<'a> Fields<'a> {
    fn five_numbers(text: &str) -> Result<Self, String> {
        let numbers: Vec<&str> = text.splitn(6, ',').collect();
        let [range, least_birth, most_birth, least_survival, most_survival] = numbers[..] else {
            return Err("five numbers are needed (the range, two for birth and two for survival)".into());
        };
        Ok(Self {
            range: number(range)?.unsigned_abs(),
            states: 2,
            middle: Some(true),
            survival: Counts::between(least_survival, most_survival)?,
            birth: Counts::between(least_birth, most_birth)?,
            neighbourhood: "m",
        })
    }

    fn lettered(text: &'a str) -> Result<Self, String> {
        let mut rest = text;
        let mut field = |letter: char| take_field(&mut rest, letter);
        let needed = |field: Option<&'a str>, letter: char| {
            field.ok_or(format!("the field {letter} is missing or out of order (R, C, M, S, B, N)"))
        };
        let range = number(needed(field('r'), 'R')?)?.unsigned_abs();
        let states = number(needed(field('c'), 'C')?)?.unsigned_abs().max(2);
        let middle = match field('m') {
            None => None,
            Some("0") => Some(false),
            Some("1") => Some(true),
            Some(_) => return Err("M must be 0 or 1".into()),
        };
        let counts = if middle.is_some() { Counts::interval } else { Counts::list };
        let survival = counts(needed(field('s'), 'S')?)?;
        let birth = counts(needed(field('b'), 'B')?)?;
        let neighbourhood =
            if middle.is_none() && rest.is_empty() { "m" } else { needed(rest.strip_prefix('n'), 'N')? };
        Ok(Self { range, states, middle, survival, birth, neighbourhood })
    }

    /// The canonical form.
    fn name(&self) -> String {
        let Self { range, survival, birth, .. } = self;
        let states = if self.states == 2 { 0 } else { self.states };
        let counts = match self.middle.map(u8::from) {
            Some(middle) => format!("M{middle},S{},B{}", survival.as_interval(), birth.as_interval()),
            None => format!("S{},B{}", survival.as_list(), birth.as_list()),
        };
        match self.neighbourhood {
            "m" if self.middle.is_none() => format!("R{range},C{states},{counts}"),
            other => format!("R{range},C{states},{counts},N{}", other.to_ascii_uppercase()),
        }
    }
}

/// Takes what follows `letter`, if `rest` starts with that. It runs to a comma before the next letter.
fn take_field<'a>(rest: &mut &'a str, letter: char) -> Option<&'a str> {
    let text = rest.strip_prefix(letter)?;
    let end = text.match_indices(',').find(|&(at, _)| text[at + 1..].starts_with(char::is_alphabetic));
    let (field, after) = end.map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]));
    *rest = after;
    Some(field)
}

/// A number that is not negative.
fn number(text: &str) -> Result<i32, String> {
    let start: String = text.chars().take(20).collect();
    match text.parse() {
        _ if text.is_empty() => Err("a number is missing".into()),
        _ if !is_number(text) => Err(format!("'{start}' stands where a number should")),
        Ok(number) => Ok(number),
        Err(_) => Err("a number is too large".into()),
    }
}
