//! Rules written as neighbour counts: `B3/S23`, `23/3`, `B2-a/S12`, `B2o/S34H`.

use super::hensel;
use super::parse::TwoState;
use super::table::{CENTRE, HEXAGONAL, MOORE, TRIPOD, Table, VON_NEUMANN};

const SUFFIXES: [(&str, u16); 3] = [("HT", TRIPOD), ("H", HEXAGONAL), ("V", VON_NEUMANN)];

/// The neighbourhoods (centre clear) that one half of the rule accepts.
type Accepted = [bool; 512];

/// Tells a rule of counts, however faulty, from the name of a rule file. It is given in lower case.
pub(super) fn looks_like(text: &str) -> bool {
    let rest = text.trim_start_matches(['b', 's']);
    !text.is_empty() && rest.chars().next().is_none_or(|c| c.is_ascii_digit() || c == '/')
}

/// Whether the two lists are exactly `3` and `23`. Only then does Golly write Life before a suffix.
pub(super) fn is_written_as_life(text: &str) -> bool {
    halves(text) == Ok(("3", "23"))
}

/// Parses a rule given in lower case.
pub(super) fn parse(text: &str) -> Result<TwoState, String> {
    let (text, neighbours, suffix) = split_suffix(text);
    let (birth, survival) = halves(text)?;
    let (birth, survival) = (accepted(birth, neighbours)?, accepted(survival, neighbours)?);
    let name = format!("B{}/S{}{suffix}", spell(&birth, neighbours), spell(&survival, neighbours));
    let half = |cells: u16| if cells & CENTRE == 0 { &birth } else { &survival };
    let table = Table::from_fn(|cells| half(cells)[usize::from(cells & neighbours)]);
    Ok(TwoState { name, table, neighbours })
}

/// What stands before the suffix of a neighbourhood, its neighbours, and its canonical form. The text is ASCII.
pub(super) fn split_suffix(text: &str) -> (&str, u16, &'static str) {
    let upper = text.to_ascii_uppercase();
    let (suffix, neighbours) = SUFFIXES.into_iter().find(|(suffix, _)| upper.ends_with(suffix)).unwrap_or(("", MOORE));
    (&text[..text.len() - suffix.len()], neighbours, suffix)
}

/// Whether a canonical name has what Golly lacks: a tripod, or letters on the hexagon.
pub(super) fn is_beyond_golly(name: &str) -> bool {
    let (halves, neighbours, _) = split_suffix(name);
    neighbours == TRIPOD || (neighbours == HEXAGONAL && halves.contains(['o', 'm', 'p']))
}

/// Splits a rule into its birth and survival conditions.
pub(super) fn halves(text: &str) -> Result<(&str, &str), String> {
    let second_marker = text.char_indices().skip(1).find(|&(_, c)| c == 'b' || c == 's');
    let (first, second) = match (text.split_once(['/', '_']), second_marker) {
        (Some(both), _) => both,
        (None, Some((at, _))) => text.split_at(at),
        (None, None) if text.starts_with(['b', 's']) => (text, ""),
        (None, None) => return Err("a / or the letters B and S are needed".into()),
    };
    // With neither letter, survival comes first.
    let birth_first = first.starts_with('b') || (second.starts_with('s') && !first.starts_with('s'));
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// What one half of a rule says of a count, over all the times it names it.
#[derive(Default)]
struct Condition {
    /// It stands without letters.
    whole: bool,
    /// The neighbourhoods whose letters follow it.
    included: Vec<u16>,
    /// The neighbourhoods whose letters follow it and a `-`.
    excluded: Vec<u16>,
}

impl Condition {
    /// As in Golly, exclusions add up and outweigh the bare count: `33-i3-a` is `3-ai`.
    fn accepts(&self, cells: u16) -> bool {
        if self.excluded.is_empty() {
            self.whole || self.included.contains(&cells)
        } else {
            !self.excluded.contains(&cells)
        }
    }
}

fn accepted(text: &str, neighbours: u16) -> Result<Accepted, String> {
    let mut conditions: [Condition; 9] = Default::default();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let count = first.to_digit(10).ok_or(format!("'{first}' stands where a count should"))?;
        if count > neighbours.count_ones() {
            return Err(format!("a cell cannot have {count} neighbours"));
        }
        let end = rest[1..].find(|c: char| c.is_ascii_digit()).map_or(rest.len(), |at| at + 1);
        let negated = rest[1..].starts_with('-');
        let letters = &rest[1 + usize::from(negated)..end];
        rest = &rest[end..];

        let condition = &mut conditions[count as usize];
        condition.whole |= letters.is_empty();
        let named = if negated { &mut condition.excluded } else { &mut condition.included };
        if !letters.is_empty() && ![MOORE, HEXAGONAL].contains(&neighbours) {
            return Err("von Neumann and tripod rules take no letters".into());
        }
        for letter in letters.chars() {
            let shape = hensel::shapes(count, neighbours).find(|shape| shape.0 == letter);
            let (_, cells) = shape.ok_or(format!("the letter {letter} cannot follow the count {count}"))?;
            if !named.contains(&cells) {
                named.extend(hensel::orientations(cells, neighbours));
            }
        }
        if !condition.included.is_empty() && !condition.excluded.is_empty() {
            return Err(format!("the count {count} has letters both with and without -"));
        }
    }
    Ok(std::array::from_fn(|cells| {
        let cells = cells as u16;
        cells & !neighbours == 0 && conditions[cells.count_ones() as usize].accepts(cells)
    }))
}

/// The canonical spelling of one half: for each count, the shorter of its two letter forms.
fn spell(accepted: &Accepted, neighbours: u16) -> String {
    let mut text = String::new();
    let mut occurs = [false; 9];
    (0..512u16)
        .filter(|&cells| accepted[usize::from(cells)])
        .for_each(|cells| occurs[cells.count_ones() as usize] = true);
    for count in (0..=8).filter(|&count| occurs[count as usize]) {
        text += &count.to_string();
        let letters = |wanted: bool| -> String {
            let shapes = hensel::shapes(count, neighbours).filter(|shape| accepted[usize::from(shape.1)] == wanted);
            shapes.map(|shape| shape.0).collect()
        };
        let (kept, dropped) = (letters(true), letters(false));
        if !dropped.is_empty() {
            // Where the two are as long, the hexagon takes the one with the sign.
            text += &if dropped.len() + usize::from(neighbours == MOORE) < kept.len() {
                format!("-{dropped}")
            } else {
                kept
            };
        }
    }
    text
}
