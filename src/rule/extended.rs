//! Catagolue's further families on the 3x3 square, as decision trees: BSFKL (`b3s23f01k8l12`), Extended Generations
//! (`b3s23d1-2-1`) and Deficient rules (`b3s23d`, `b3s23dp`).

use super::decision::{SQUARE, bit_of};
use super::parse::is_number;
use super::table::{CENTRE, MOORE, Table};
use super::{DecisionTree, Definition, counts, hensel};

/// The order in which a Deficient rule gives states to the letters of a count.
const LETTERS: &str = "cekainyqjrtwz";

/// Tells a rule in these notations, however faulty, from any other. It is given in lower case.
pub(super) fn looks_like(text: &str) -> bool {
    let has_ages = text.split_once('d').is_some_and(|(_, rest)| rest == "p" || !rest.contains(char::is_alphabetic));
    text.starts_with('b')
        && (counts::looks_like(text) || text.starts_with("bsd"))
        && (has_ages || (text.contains('f') && text.contains('l')))
}

pub(super) fn parse(text: &str) -> Result<Definition, String> {
    let Some((halves, ages)) = text.split_once('d') else { return bsfkl(&text.replace(['/', '_'], "")) };
    let base = counts::parse(halves.trim_end_matches(['/', '_']))?;
    if base.neighbours != MOORE || base.table.next(0) {
        return Err("what stands before the d must be a rule of eight neighbours without B0".into());
    }
    let name = base.name.to_ascii_lowercase().replace('/', "");
    match ages {
        "" | "p" => deficient(format!("{name}d{ages}"), base.table, ages == "p"),
        runs => extended_generations(&name, base.table, runs),
    }
}

fn bsfkl(text: &str) -> Result<Definition, String> {
    let (mut rest, mut name, mut sets) = (text, String::new(), [[false; 9]; 5]);
    for (letter, set) in "bsfkl".chars().zip(&mut sets) {
        rest = rest
            .strip_prefix(letter)
            .ok_or(format!("the field {letter} is missing or out of order (b, s, f, k, l)"))?;
        let digits;
        (digits, rest) = rest.split_at(rest.find(|c: char| !('0'..='8').contains(&c)).unwrap_or(rest.len()));
        digits.bytes().for_each(|digit| set[usize::from(digit - b'0')] = true);
        name.push(letter);
        name.extend(('0'..='8').filter(|&digit| digits.contains(digit)));
    }
    if let Some(surplus) = rest.chars().next() {
        return Err(format!("'{surplus}' stands where a count of l should"));
    }
    let [born, survives, frees, kills, lets_go] = sets;
    let read = |(own, mut counts): (u8, [usize; 3]), input, state: u8| {
        counts[usize::from(state)] += usize::from(input != (0, 0));
        (if input == (0, 0) { state } else { own }, counts)
    };
    let verdict = |(own, [_, ones, twos]): (u8, [usize; 3])| match own {
        0 => u8::from(born[ones] && frees[twos]),
        1 if kills[twos] => 0,
        1 if survives[ones] => 1,
        2 if lets_go[ones] => 0,
        _ => 2,
    };
    Definition::decided(name, 3, DecisionTree::of(3, &SQUARE, read, verdict))
}

fn extended_generations(base: &str, table: Table, runs: &str) -> Result<Definition, String> {
    let (mut is_active, mut lengths) = (vec![false], Vec::new());
    for (number, run) in runs.split('-').enumerate() {
        let length = run.parse::<u8>().ok().filter(|&length| is_number(run) && (length > 0 || number == 0));
        let length = length.ok_or(format!("run {} after the d is no length from 1 to 255", number + 1))?;
        is_active.extend(std::iter::repeat_n(number % 2 == 0, length.into()));
        lengths.push(length.to_string());
        if is_active.len() > 256 {
            return Err("the runs after the d make more than 256 states".into());
        }
    }
    let states =
        Some(is_active.len() as u32).filter(|&states| states > 1).ok_or("the runs after the d have no states")?;
    let read = |(own, cells): (u8, u16), input, state: u8| {
        (
            if input == (0, 0) { state } else { own },
            cells | if is_active[usize::from(state)] { bit_of(input) } else { 0 },
        )
    };
    let verdict = |(own, cells): (u8, u16)| match own {
        0 => u8::from(table.next(cells)),
        _ if is_active[usize::from(own)] && table.next(cells) => own,
        _ => ((u32::from(own) + 1) % states) as u8,
    };
    Definition::decided(
        format!("{base}d{}", lengths.join("-")),
        states,
        DecisionTree::of(states, &SQUARE, read, verdict),
    )
}

fn deficient(name: String, table: Table, is_permanent: bool) -> Result<Definition, String> {
    // The state that each neighbourhood gives birth to. As in lifelib, B8 has none of its own.
    let (mut born, mut states) = ([0; 512], 2);
    born[usize::from(MOORE)] = u8::from(table.next(MOORE));
    for count in 1..8 {
        let shapes = LETTERS.chars().filter_map(|letter| hensel::shapes(count, MOORE).find(|shape| shape.0 == letter));
        for (_, cells) in shapes.filter(|&(_, cells)| table.next(cells)) {
            hensel::orientations(cells, MOORE).into_iter().for_each(|cells| born[usize::from(cells)] = states);
            states += 1;
        }
    }
    // Of the states seen, only those that may yet be born matter. Forgetting the rest keeps the tree small.
    let mut possible = vec![[0u64; 512]; SQUARE.len()];
    for (asked, possible) in possible.iter_mut().enumerate() {
        let known: u16 = SQUARE[..=asked].iter().map(|&input| bit_of(input)).sum();
        (0..512).for_each(|cells| possible[usize::from(cells & known)] |= 1 << born[usize::from(cells)] & !0b11);
    }
    let read = |(own, cells, seen): (u8, u16, u64), input, state: u8| {
        let (cells, asked) =
            (cells | if state > 0 { bit_of(input) } else { 0 }, SQUARE.iter().position(|&own| own == input));
        (
            if input == (0, 0) { state } else { own },
            cells,
            (seen | 1 << state) & possible[asked.unwrap_or(0)][usize::from(cells)],
        )
    };
    let verdict = |(own, cells, seen): (u8, u16, u64)| match cells & CENTRE {
        0 if seen == 0 => born[usize::from(cells)],
        CENTRE if table.next(cells) => [1, own][usize::from(is_permanent)],
        _ => 0,
    };
    Definition::decided(name, states.into(), DecisionTree::of(states.into(), &SQUARE, read, verdict))
}
