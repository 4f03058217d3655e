//! The notations of MCell's games. Those that are a MAP or Larger than Life take that name, and the rest keep their own.

use super::decision::{SQUARE, bit_of};
use super::parse::{Refusal, is_number, notation};
use super::table::{CENTRE, Table};
use super::{Conditions, DecisionTree, Definition, Family, Larger, Rule, larger, map};
use std::ops::RangeInclusive;

/// The names of Weighted Life's nine weights, in reading order.
const PLACES: [&str; 9] = ["nw", "nn", "ne", "ww", "me", "ee", "sw", "ss", "se"];
/// No weight is larger, so that no sum overflows.
const HEAVIEST: i32 = 10_000;
/// A rules table starts with three settings, and then has so many entries for each state.
const ROW: usize = 10;
const CLOCKWISE: [(i8, i8); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// A rule of this `#GAME` in a notation that needs no game, if its own could be taken for another. The file may say
/// that it has so many `colours`.
pub(crate) fn standing_alone(game: &str, rule: &str, colours: usize) -> Option<String> {
    if game.eq_ignore_ascii_case("Vote for Life") && is_number(rule) {
        let has = |total: usize| rule.contains(&total.to_string());
        let half =
            |own: usize| String::from_iter((0..9).filter(|count| has(count + own)).map(|count| count.to_string()));
        Some(format!("B{}/S{}", half(0), half(1)))
    } else if game.eq_ignore_ascii_case("Rules table") && rule.trim_end_matches(',').split(',').all(is_number) {
        let rule = rule.trim_end_matches(',');
        Some(format!(
            "{rule}{}",
            ",0".repeat((3 + ROW * colours.clamp(2, 256)).saturating_sub(rule.split(',').count()))
        ))
    } else {
        None
    }
}

/// The rule, if text in lower case is in one of these notations.
pub(super) fn parse(text: &str) -> Option<Result<Definition, Refusal>> {
    let fields: Vec<&str> = text.trim_end_matches(',').split(',').collect();
    let has_number_after =
        |field: &str, start: &str| field.strip_prefix(start).is_some_and(|rest| weight(rest).is_ok());
    Some(match fields[..] {
        ["weightedgen", ref rest @ ..] => weighted_generations(rest),
        [first, _, ..] if PLACES.iter().any(|place| has_number_after(first, place)) => weighted_life(&fields),
        [states, "nn" | "nm", ..] if has_number_after(states, "c") => general_binary(&fields),
        ["1" | "2", ref rest @ ..] if rest.len() >= 2 + ROW && rest.iter().all(|field| is_number(field)) => {
            rules_table(&fields)
        }
        [digits] if digits.len() > 32 && is_number(digits) => neumann_binary(digits),
        [only] if only.split_once("/t").is_some_and(|(range, _)| has_number_after(range, "r")) => cyclic(only),
        _ => return None,
    })
}

fn weight(text: &str) -> Result<i32, String> {
    sum(text)
        .ok()
        .filter(|weight| (-HEAVIEST..=HEAVIEST).contains(weight))
        .ok_or_else(|| format!("'{text:.20}' stands where a number from -{HEAVIEST} to {HEAVIEST} should"))
}

fn sum(text: &str) -> Result<i32, String> {
    text.parse().map_err(|_| format!("'{text:.20}' stands where a number should"))
}

fn number_of_states(text: &str) -> Result<u32, String> {
    text.parse()
        .ok()
        .filter(|&states| states <= 256)
        .map(|states: u32| states.max(2))
        .ok_or("the number of states must be at most 256".into())
}

fn unknown_field(field: &str) -> Refusal {
    format!("the field '{field:.20}' has no meaning").into()
}

/// A rule in which state 1 follows a table, and cells age.
fn ageing(table: Table, states: u32) -> Result<Definition, Refusal> {
    let name = map::name_of(table);
    notation(&if states == 2 { name } else { format!("{name}/{states}") }, false).map(|Rule(rule)| (*rule).clone())
}

fn weighted_life(fields: &[&str]) -> Result<Definition, Refusal> {
    let (mut weights, mut states, mut birth, mut survival) = ([0; 9], 2, Vec::new(), Vec::new());
    for field in fields {
        match field.split_at_checked(2).ok_or_else(|| unknown_field(field))? {
            ("hi", number) => states = number_of_states(number)?,
            ("rb", number) => birth.push(sum(number)?),
            ("rs", number) => survival.push(sum(number)?),
            (place, number) => {
                weights[PLACES.iter().position(|&own| own == place).ok_or_else(|| unknown_field(field))?] =
                    weight(number)?;
            }
        }
    }
    let next = |cells: u16| {
        let sum = (0..9).filter(|place| cells & 256 >> place != 0).map(|place| weights[place]).sum::<i32>().max(0);
        if cells & CENTRE == 0 { sum > 0 && birth.contains(&sum) } else { survival.contains(&sum) }
    };
    ageing(Table::from_fn(next), states)
}

/// Its name has slashes for MCell's semicolons, which would end a command.
fn weighted_generations(fields: &[&str]) -> Result<Definition, Refusal> {
    let (mut states, mut lists) = (2, [("sw", vec![]), ("pw", vec![]), ("rs", vec![]), ("rb", vec![])]);
    for field in fields {
        if let Some(number) = field.strip_prefix('c') {
            states = number_of_states(number)?;
            continue;
        }
        let (key, list) =
            lists.iter_mut().find(|(key, _)| field.starts_with(key)).ok_or_else(|| unknown_field(field))?;
        for item in field[2..].split([';', '/']).filter(|item| !item.is_empty()) {
            list.push(if key.ends_with('w') { weight(item) } else { sum(item) }?);
        }
    }
    let [mut state_weights, mut weights, mut survival, mut birth] = lists.map(|(_, list)| list);
    match weights.len() {
        8 => weights.insert(4, 0),
        9 => {}
        count => return Err(format!("PW takes 8 or 9 weights, not {count},").into()),
    }
    state_weights.resize(states as usize, 0);
    for (sums, least) in [(&mut survival, 0), (&mut birth, 1)] {
        sums.retain(|&sum| sum >= least);
        sums.sort_unstable();
        sums.dedup();
    }
    if birth.contains(&(state_weights[0] * weights.iter().sum::<i32>())) {
        return Err("the weight of state 0 brings empty space to life".into());
    }
    let [of_states, of_places, survives, born] = [&state_weights, &weights, &survival, &birth]
        .map(|list| Vec::from_iter(list.iter().map(i32::to_string)).join("/"));
    let name = format!("WeightedGen,C{states},SW{of_states},PW{of_places},RS{survives},RB{born}");
    // A negative sum is 0.
    let intervals = |sums: &[i32]| -> Vec<RangeInclusive<i32>> {
        sums.iter().map(|&sum| if sum == 0 { i32::MIN..=0 } else { sum..=sum }).collect()
    };
    let conditions = [(); 2].map(|()| Conditions { birth: intervals(&birth), survival: intervals(&survival) });
    let rule = Larger { reach: 1, weights, flips: false, state_weights, conditions, is_cyclic: false };
    Ok(Definition::new(name, states, Family::Larger(rule)))
}

fn general_binary(fields: &[&str]) -> Result<Definition, Refusal> {
    let ring: Vec<(i8, i8)> = CLOCKWISE.into_iter().step_by(if fields[1] == "nn" { 2 } else { 1 }).collect();
    let [mut birth, mut survival] = [vec![], vec![]];
    for field in &fields[2..] {
        match field.split_at_checked(1) {
            Some(("b", runs)) => birth = bit_string(runs, 1 << ring.len())?,
            Some(("s", runs)) => survival = bit_string(runs, 1 << ring.len())?,
            _ => return Err(unknown_field(field)),
        }
    }
    let next = |cells: u16| {
        let index = ring.iter().rev().fold(0, |index, &input| index << 1 | usize::from(cells & bit_of(input) != 0));
        if cells & CENTRE == 0 { &birth } else { &survival }.get(index) == Some(&true)
    };
    ageing(Table::from_fn(next), number_of_states(&fields[0][1..])?)
}

/// Runs of `a` for no and `b` for yes.
fn bit_string(runs: &str, most: usize) -> Result<Vec<bool>, String> {
    let mut bits = Vec::new();
    for run in runs.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let count = run.strip_suffix(['a', 'b']).ok_or(format!("the run '{run:.20}' must end in a or b"))?;
        let count = if count.is_empty() { Some(1) } else { count.parse().ok() };
        let count = count.filter(|&count| count <= most - bits.len());
        let count = count.ok_or(format!("the run '{run:.20}' goes past the {most} neighbourhoods"))?;
        bits.resize(bits.len() + count, run.ends_with('b'));
    }
    Ok(bits)
}

fn neumann_binary(text: &str) -> Result<Definition, Refusal> {
    const INPUTS: [(i8, i8); 5] = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)];
    let digits: Vec<u8> = text.bytes().map(|digit| digit - b'0').collect();
    let (states, table) = (usize::from(digits[0]), &digits[1..]);
    if !(2..=3).contains(&states) || table.len() != states.pow(5) {
        return Err("a Neumann binary rule is 2 and then 32 digits, or 3 and then 243,".into());
    }
    if let Some(place) = table.iter().position(|&state| usize::from(state) >= states) {
        return Err(format!("digit {} is no state", place + 2).into());
    }
    let read = |index: usize, _, state: u8| index * states + usize::from(state);
    let tree = DecisionTree::of(states as u32, &INPUTS, read, |index| table[index]);
    Ok(if states == 2 { ageing(tree.two_state_table(), 2)? } else { Definition::decided(text.into(), 3, tree)? })
}

fn rules_table(fields: &[&str]) -> Result<Definition, Refusal> {
    let number = |(place, field): (usize, &&str)| {
        let most = if (1..3).contains(&place) { 1 } else { 255 };
        field.parse().ok().filter(|&number| number <= most).ok_or(format!("number {} is above {most}", place + 1))
    };
    let mut numbers: Vec<u8> = fields.iter().enumerate().map(number).collect::<Result<_, _>>()?;
    let highest = numbers[3..].iter().copied().fold(1, u8::max);
    let states = (numbers.len() - 3).div_ceil(ROW).max(usize::from(highest) + 1);
    if states > 256 {
        return Err("the table has more than 256 states".into());
    }
    numbers.resize(3 + ROW * states, 0);
    let (is_square, counts_itself, counts_odd) = (numbers[0] == 1, numbers[1] == 1, numbers[2] == 1);
    let inputs: Vec<(i8, i8)> = SQUARE.into_iter().filter(|&(x, y)| is_square || x * y == 0).collect();
    let read = |(own, count): (u8, usize), input, state: u8| {
        let counts = (state == 1 || (counts_odd && state % 2 == 1)) && (input != (0, 0) || counts_itself);
        (if input == (0, 0) { state } else { own }, count + usize::from(counts))
    };
    let tree =
        DecisionTree::of(states as u32, &inputs, read, |(own, count)| numbers[3 + ROW * usize::from(own) + count]);
    Ok(Definition::decided(Vec::from_iter(numbers.iter().map(u8::to_string)).join(","), states as u32, tree)?)
}

fn cyclic(text: &str) -> Result<Definition, Refusal> {
    let (text, always_ages) = text.strip_suffix("/gh").map_or((text, false), |rest| (rest, true));
    let fields: Vec<&str> = text.split('/').collect();
    let [range, threshold, states, neighbourhood @ ("nm" | "nn")] = fields[..] else {
        return Err("a cyclic rule has the fields R, T, C, and NM or NN, and may end in GH,".into());
    };
    let (range, threshold) = (weight(&range[1..])?, weight(&threshold[1..])?);
    let states = number_of_states(states.strip_prefix('c').ok_or_else(|| unknown_field(states))?)?;
    if threshold < 1 {
        return Err("a threshold below 1 brings empty space to life".into());
    }
    // This checks the range and the threshold, and lays out the weights.
    let plain = larger::parse(&format!("r{range},c{states},s,b{threshold},{neighbourhood}"))?;
    let Family::Larger(rule) = &*plain.family else { unreachable!("that notation has one family") };
    let birth = vec![threshold..=rule.weights.iter().sum()];
    let conditions = [(); 2].map(|()| Conditions { birth: birth.clone(), survival: Vec::new() });
    let family = Family::Larger(Larger { conditions, is_cyclic: !always_ages, ..rule.clone() });
    let name = format!("R{range}/T{threshold}/C{states}/{neighbourhood}{}", if always_ages { "/GH" } else { "" });
    Ok(Definition::new(name.to_ascii_uppercase(), states, family))
}
