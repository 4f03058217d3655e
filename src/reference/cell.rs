//! What becomes of one cell, in each family of rules.

use super::set::AROUND;
use crate::rule::{Family, Larger, Rule, Table, Underlying};
use std::collections::BTreeSet;

/// The states of a cell and the eight around it, in the order of [`AROUND`].
type Block = [u8; 9];
const CENTRE: usize = 4;

/// The next state of the cell at (x, y). `at` gives the state at an offset from it.
pub(crate) fn next_state(rule: &Rule, generation: u64, (x, y): (i64, i64), at: impl Fn((i64, i64)) -> u8) -> u8 {
    let (state, parity) = (at((0, 0)), (generation % 2) as usize);
    let place = (x - rule.first_cell().x, y - rule.first_cell().y);
    match rule.family() {
        Family::Binary(tables) | Family::Generations(tables) => {
            aged(state, lives(&tables[parity], AROUND.map(at), |state| state == 1), rule.states())
        }
        Family::Marked(base) => marked(base, &base.tables[parity], AROUND.map(at)),
        Family::Investigator(base) => investigated(base, &base.tables[parity], AROUND.map(at)),
        Family::Decided(tree) => tree.next(tree.root(generation, place), |(dx, dy)| at((dx.into(), dy.into()))),
        Family::Larger(larger) => {
            let reach = i64::from(larger.reach);
            let offsets = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
            let count =
                offsets.map(|offset| larger.weight(place, offset) * larger.state_weight(state, at(offset))).sum();
            after_count(larger, rule.states(), generation, state, count)
        }
    }
}

/// The next state of a cell that has this weighted count.
pub(crate) fn after_count(rule: &Larger, states: u32, generation: u64, state: u8, count: i32) -> u8 {
    let conditions = &rule.conditions[(generation % 2) as usize];
    let counts = if state == 0 || rule.is_cyclic { &conditions.birth } else { &conditions.survival };
    let is_met = counts.iter().any(|counts| counts.contains(&count));
    if rule.is_cyclic { ((u32::from(state) + u32::from(is_met)) % states) as u8 } else { aged(state, is_met, states) }
}

/// Whether a two-state rule calls the centre live, if these states are.
fn lives(table: &Table, block: Block, is_live: impl Fn(u8) -> bool) -> bool {
    table.next(block.iter().fold(0, |bits, &state| bits << 1 | u16::from(is_live(state))))
}

/// States 0 and 1 become 1 if the rule says so. Otherwise any state but 0 goes up, and round to 0.
pub(crate) fn aged(state: u8, lives: bool, states: u32) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u32::from(state) + 1) % states) as u8,
    }
}

/// The states that occur in the base rule's neighbourhood.
fn neighbours(base: &Underlying, block: Block) -> BTreeSet<u8> {
    (0..9).filter(|&at| at != CENTRE && base.neighbours & (256 >> at) != 0).map(|at| block[at]).collect()
}

/// Super, and so History, which is its first seven states.
fn marked(base: &Underlying, table: &Table, block: Block) -> u8 {
    let is_odd = |state: u8| state % 2 == 1;
    let (state, neighbours) = (block[CENTRE], neighbours(base, block));
    let next_to = |state: u8| neighbours.contains(&state);
    let odd: Vec<u8> = neighbours.iter().copied().filter(|&state| is_odd(state)).collect();
    let live = lives(table, block, is_odd) && !(is_odd(state) && next_to(6));
    match state {
        6 => 6,
        7 | 8 | 13.. if next_to(6) => 0,

        _ if is_odd(state) && live => state,
        1 | 7 | 9 | 11 => state + 1,
        3 | 5 => 4,
        _ if is_odd(state) => 0,

        4 | 8 if live => state - 1,
        _ if live => match odd[..] {
            [parent @ 9..=25] | [3, parent @ 13..=25] | [7, parent @ (9 | 11)] => parent,
            [_, ..] if odd.iter().all(|&parent| parent == 7 || parent >= 13) => 13,
            _ => 1,
        },

        14 => 0,
        16 if next_to(14) || !odd.is_empty() => 14,
        18 if next_to(22) => 22,
        20 if next_to(18) => 18,
        22 if next_to(20) => 20,
        24 if next_to(14) || next_to(18) || !odd.is_empty() => 18,
        _ => state,
    }
}

fn investigated(base: &Underlying, table: &Table, block: Block) -> u8 {
    const ALWAYS_LIVE: [u8; 9] = [1, 2, 4, 6, 8, 10, 12, 15, 16];
    let neighbours = neighbours(base, block);
    let next_to = |states: &[u8]| states.iter().any(|state| neighbours.contains(state));
    let by_base = |also_live: [u8; 2]| {
        u8::from(lives(table, block, |state| ALWAYS_LIVE.contains(&state) || also_live.contains(&state)))
    };
    match block[CENTRE] {
        1 if next_to(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => by_base([18, 20]),
        0 if next_to(&[8, 9, 12, 13, 14]) => 1,
        0 if next_to(&[15, 16]) && !next_to(&[1]) => 0,
        0 => by_base([17, 19]),
        state @ (6 | 10 | 12 | 19) => state + 1,
        state @ (7 | 11 | 13 | 20) => state - 1,
        state => state,
    }
}
