//! Catagolue's names for rules: reading those of Larger than Life, and writing any.

use super::parse::is_number;
use super::table::{HEXAGONAL, MOORE};
use super::{Family, Larger, Rule, counts, extended, generations};
use std::ops::RangeInclusive;

/// The greatest ranges that Catagolue has: for one interval of counts, and for any set of them.
const LONGEST_INTERVALS: u32 = 7;
const LONGEST_SETS: u32 = 5;

/// The same rule as Golly writes it, if lower-case text is `r2b5t7s4t8` or `r2b000070s0003f0`, or one of those after `g4`.
pub(super) fn larger(text: &str) -> Option<Result<String, String>> {
    let (states, rest) = match text.strip_prefix('g') {
        Some(rest) => rest.split_once('r')?,
        None => ("2", text.strip_prefix('r')?),
    };
    let (range, halves) = rest.split_once('b').filter(|(range, _)| is_number(range) && is_number(states))?;
    let (birth, survival) = halves.split_once('s')?;
    if let Some((birth, survival)) = birth.split_once('t').zip(survival.split_once('t')) {
        return Some(Ok(format!("r{range},c{states},m1,s{}..{},b{}..{},nm", survival.0, survival.1, birth.0, birth.1)));
    }
    let digits = range.parse::<u16>().map_or(0, |range| usize::from(range) * (usize::from(range) + 1));
    let (survival, lone) = survival.strip_suffix('z').map_or((survival, None), |rest| (rest, Some("0".to_owned())));
    let counts = |field: &str, letter: char, first: Option<String>| {
        let values: Option<Vec<u32>> = field.chars().rev().map(|digit| digit.to_digit(16)).collect();
        let values = values.filter(|values| values.len() == digits);
        let values =
            values.ok_or(format!("{letter} takes {digits} hex digits at range {range}, or two counts around a t,"))?;
        let counts =
            (0..4 * digits).filter(|bit| values[bit / 4] >> (bit % 4) & 1 == 1).map(|bit| (bit + 1).to_string());
        Ok::<_, String>(Vec::from_iter(first.into_iter().chain(counts)).join(","))
    };
    Some(
        counts(birth, 'b', None)
            .and_then(|birth| Ok(format!("r{range},c{states},s{},b{birth}", counts(survival, 's', lone)?))),
    )
}

impl Rule {
    /// What Catagolue calls it, if it has a name there.
    pub(crate) fn catagolue_name(&self) -> Option<String> {
        let name = self.0.name.to_ascii_lowercase();
        let states = if self.states() > 2 { format!("g{}", self.states()) } else { String::new() };
        match self.family() {
            _ if self.has_grid() || name.contains('|') || (self.0.has_b0 && !self.strobes()) => None,
            _ if self.source().is_some() => Some(format!("x{name}"))
                .filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))),
            Family::Larger(larger) if !self.0.has_b0 => Some(states + &larger_name(larger)?),
            _ if extended::looks_like(&name) => Some(name),
            Family::Binary(_) | Family::Generations(_) if [MOORE, HEXAGONAL].contains(&self.0.neighbours) => {
                let halves = generations::split(&name).map_or(name.clone(), |(halves, _)| halves);
                let two_states = counts::parse(&halves).ok().filter(|_| counts::looks_like(&halves))?;
                Some(states + &two_states.name.to_ascii_lowercase().replace('/', ""))
            }
            _ => None,
        }
    }

    /// The bit layers that a state has in an apgcode. In Generations, the second is set in a dying cell, and those
    /// above it count down to its end.
    pub(crate) fn layers_of(&self, state: u8) -> u32 {
        let ages = match self.family() {
            Family::Generations(_) => true,
            Family::Larger(larger) => !larger.is_cyclic,
            _ => false,
        };
        if ages && state > 1 { 2 + 4 * (self.states() - 1 - u32::from(state)) } else { state.into() }
    }
}

fn larger_name(rule: &Larger) -> Option<String> {
    let (range, centre) = (rule.reach, rule.weights.len() / 2);
    if range < 2 || !rule.counts_square() {
        return None;
    }
    let (conditions, itself) = (&rule.conditions[0], rule.weights[centre]);
    if let ([birth], [survival], 2..=LONGEST_INTERVALS) = (&conditions.birth[..], &conditions.survival[..], range) {
        let (least, most) = ((survival.start() + 1 - itself).max(1), survival.end() + 1 - itself);
        return Some(format!("r{range}b{}t{}s{least}t{most}", birth.start(), birth.end()));
    }
    let has = |intervals: &[RangeInclusive<i32>], count| intervals.iter().any(|interval| interval.contains(&count));
    let field = |intervals: &[RangeInclusive<i32>], itself: i32| -> String {
        let digit = |place: i32| (0..4).map(|bit| u32::from(has(intervals, 4 * place + bit + 1 + itself)) << bit).sum();
        (0..(range * (range + 1)) as i32).rev().filter_map(|place| char::from_digit(digit(place), 16)).collect()
    };
    let lone = if has(&conditions.survival, itself) { "z" } else { "" };
    (range <= LONGEST_SETS)
        .then(|| format!("r{range}b{}s{}{lone}", field(&conditions.birth, 0), field(&conditions.survival, itself)))
}
