//! Rules written as neighbour counts: `B3/S23`, `23/3`, `B2-a/S12`, `B2/S34H`.

use super::hensel;
use super::table::{CENTRE, HEXAGONAL, MOORE, Table, VON_NEUMANN};

/// The neighbourhoods (centre clear) that one half of the rule accepts.
type Accepted = [bool; 512];

/// The canonical name and the table of a rule given in lower case.
pub(super) fn parse(text: &str) -> Result<(String, Table), String> {
    let (text, neighbours, suffix) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(rest), _) => (rest, HEXAGONAL, "H"),
        (_, Some(rest)) => (rest, VON_NEUMANN, "V"),
        _ => (text, MOORE, ""),
    };
    let (birth, survival) = halves(text)?;
    let (birth, survival) = (accepted(birth, neighbours)?, accepted(survival, neighbours)?);
    let name = format!("B{}/S{}{suffix}", spell(&birth, neighbours), spell(&survival, neighbours));
    let half = |cells: u16| if cells & CENTRE == 0 { &birth } else { &survival };
    Ok((name, Table::from_fn(|cells| half(cells)[usize::from(cells & neighbours)])))
}

/// Splits a rule into its birth and survival conditions.
fn halves(text: &str) -> Result<(&str, &str), String> {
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

fn accepted(conditions: &str, neighbours: u16) -> Result<Accepted, String> {
    let mut accepted = [false; 512];
    let mut negated_counts = [None; 9];
    let mut rest = conditions;
    while let Some(first) = rest.chars().next() {
        let count = first.to_digit(10).ok_or(format!("'{first}' stands where a count should"))?;
        if count > neighbours.count_ones() {
            return Err(format!("a cell cannot have {count} neighbours"));
        }
        let end = rest[1..].find(|c: char| c.is_ascii_digit()).map_or(rest.len(), |at| at + 1);
        let negated = rest[1..].starts_with('-');
        let letters = &rest[1 + usize::from(negated)..end];
        rest = &rest[end..];

        let mut named = Vec::new();
        for letter in letters.chars() {
            let shape = hensel::shapes(count).find(|shape| shape.0 == letter);
            let (_, cells) = shape.ok_or(format!("the letter {letter} cannot follow the count {count}"))?;
            named.extend(hensel::orientations(cells));
        }
        if !letters.is_empty() {
            if neighbours != MOORE {
                return Err("hexagonal and von Neumann rules take no letters".into());
            }
            if negated_counts[count as usize].replace(negated) == Some(!negated) {
                return Err(format!("the count {count} has letters both with and without -"));
            }
        }
        for cells in (0..512).filter(|cells| cells & !neighbours == 0 && cells.count_ones() == count) {
            accepted[usize::from(cells)] |= letters.is_empty() || named.contains(&cells) != negated;
        }
    }
    Ok(accepted)
}

/// The canonical spelling of one half: for each count, the shorter of its two letter forms.
fn spell(accepted: &Accepted, neighbours: u16) -> String {
    let mut text = String::new();
    for count in 0..=neighbours.count_ones() {
        if !(0..512u16).any(|cells| cells.count_ones() == count && accepted[usize::from(cells)]) {
            continue;
        }
        text += &count.to_string();
        let letters = |wanted: bool| -> String {
            let shapes = hensel::shapes(count).filter(|shape| accepted[usize::from(shape.1)] == wanted);
            shapes.map(|shape| shape.0).collect()
        };
        let (kept, dropped) = (letters(true), letters(false));
        if neighbours == MOORE && !dropped.is_empty() {
            text += &if dropped.len() + 1 < kept.len() { format!("-{dropped}") } else { kept };
        }
    }
    text
}
