//! Lifted runs against plain steps, on a grid of small tiles that send each other gliders.

use super::two_states::{Cell, GLIDER, Setup, Subject, setups};
use crate::Rule;
use crate::reference::CellSet;
use fastrand::Rng;

const TILE: i64 = 64;
/// The least multiple of the gun's period that is whole slices, of 16 generations.
const PERIOD: u64 = 240;
const EATER: [Cell; 7] = [(0, 0), (1, 0), (0, 1), (2, 1), (2, 2), (2, 3), (3, 3)];
const GOSPER_GUN: [&str; 9] = [
    "........................O",
    "......................O.O",
    "............OO......OO............OO",
    "...........O...O....OO............OO",
    "OO........O.....O...OO",
    "OO........O...O.OO....O.O",
    "..........O.....O.......O",
    "...........O...O",
    "............OO",
];

/// Every tile has an eater, and some have a gun that fires into the tile to their south-east.
fn grid(side: i64, generation: u64) -> Vec<Cell> {
    let (mut rng, mut cells) = (Rng::with_seed(1), Vec::new());
    for (column, row) in (0..side).flat_map(|row| (0..side).map(move |column| (column, row))) {
        let (left, top) = (TILE * column + 20, TILE * row + 30);
        cells.extend(EATER.map(|(x, y)| (left + 54 + x, top + 40 + y)));
        if rng.bool() {
            for (y, line) in (0..).zip(GOSPER_GUN) {
                cells.extend(line.match_indices('O').map(|(x, _)| (left + x as i64, top + y)));
            }
        }
    }
    let mut set: CellSet = cells.into_iter().collect();
    (0..generation).for_each(|generation| set.step(&Rule::default(), generation));
    set.cells()
}

/// Takes the steps lifted where that works, and says after which of them it did.
fn compare(setup: Setup, cells: &[Cell], steps: &[u64]) -> Vec<bool> {
    let [mut plain, mut lifted] =
        [setups()[0], setup].map(|setup| Subject::new(setup, &Rule::default(), cells, &Default::default()));
    lifted.universe.space().engine().recursion.stress.lifts_eagerly = true;
    let step = |&count: &u64| {
        plain.step(count);
        lifted.step(count);
        assert!(lifted.cells() == plain.cells(), "{setup:?} differs at {}", plain.universe.generation());
        lifted.universe.space().stats().lifted_period == Some(PERIOD)
    };
    steps.iter().map(step).collect()
}

#[test]
fn a_grid_is_lifted_in_every_setup() {
    let cells = grid(8, 150);
    for setup in setups() {
        let steps: &[u64] = if setup.collect.is_some() { &[700] } else { &[2001, 7, 100, 10 * PERIOD, 1 << 14] };
        let was_lifted = compare(setup, &cells, steps);
        let is_unhindered = setup.memory > 0 && !setup.stops;
        assert!(!is_unhindered || was_lifted.iter().all(|&lifted| lifted), "{setup:?}");
    }
}

#[test]
fn a_grid_may_be_turned_shifted_or_saved_in_mid_period() {
    let (mut rng, mut lifts) = (Rng::with_seed(2), 0);
    for case in 0..8 {
        let (dx, dy, flip) = (rng.i64(-99..99), rng.i64(-99..99), if case % 2 == 0 { 1 } else { -1 });
        let moved = |(x, y): Cell| if case % 4 < 2 { (flip * x + dx, y + dy) } else { (y + dx, flip * x + dy) };
        let cells: Vec<Cell> = grid(8, rng.u64(150..180)).into_iter().map(moved).collect();
        lifts += u32::from(compare(setups()[0], &cells, &[rng.u64(2000..9000), rng.u64(..500)])[0]);
    }
    assert!(lifts >= 4, "only {lifts} were lifted");
}

#[test]
fn a_damaged_tile_changes_no_result() {
    let (mut rng, whole) = (Rng::with_seed(3), grid(8, 150));
    for _ in 0..12 {
        let mut cells = whole.clone();
        cells.swap_remove(rng.usize(..cells.len()));
        compare(setups()[0], &cells, &[3000, 1234]);
    }
}

/// It arrives during the trial of the automaton, or long after.
#[test]
fn a_stray_glider_changes_no_result() {
    let (mut rng, whole) = (Rng::with_seed(4), grid(8, 150));
    for distance in [10, 100, 300, 700, 1500, 2000] {
        let lane = rng.i64(0..200);
        let stray = GLIDER.map(|(x, y)| (x - distance + lane, y - distance));
        let cells: Vec<Cell> = whole.iter().copied().chain(stray).collect();
        let was_lifted = compare(setups()[0], &cells, &[2000, 9000, 555]);
        assert!(was_lifted[0] || distance < 700, "a glider {distance} away kept it from being lifted");
    }
}
