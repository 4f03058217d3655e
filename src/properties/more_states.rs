//! As [`properties`](super::properties), for the rules of more states or a longer reach.

use super::two_states::{Cell, Subject, setups};
use crate::base::geometry::{Coord, Rect};
use crate::engine::tree::Canvas;
use crate::reference::{CellSet, StateMap};
use crate::rule::{DecisionTree, Family};
use crate::{Algorithm, Pattern, Rule, RuleLibrary, Space, Transform};
use fastrand::Rng;
use num_traits::ToPrimitive;

type States = Vec<(Cell, u8)>;

fn rule(text: &str) -> Rule {
    RuleLibrary { markings: true, ..RuleLibrary::default() }.parse(text).unwrap()
}

fn draw(space: &mut Space, rule: &Rule, cells: &States) -> Pattern {
    let mut canvas = Canvas::new(&mut space.engine().store);
    for &((x, y), state) in cells {
        canvas.draw_state(&Coord::Small(x), &Coord::Small(y), 1, state).unwrap();
    }
    let tree = canvas.finish().unwrap();
    Pattern::new(&mut space.engine().store, tree, rule.clone())
}

fn states(space: &mut Space, pattern: &Pattern) -> States {
    let mut cells = Vec::new();
    let listed = space.for_each_state(pattern, |x, y, state| {
        cells.push(((x.to_i64().unwrap(), y.to_i64().unwrap()), state));
        Ok(())
    });
    listed.map(|()| cells).unwrap()
}

/// The whole of a small grid, or a square near a border between nodes. Half the cells are in state 1.
fn soup(rng: &mut Rng, rule: &Rule, side: i64) -> States {
    let mut span = |first: Option<i64>, length: u32| match first {
        Some(first) if length > 0 => first..first + i64::from(length).min(3 * side),
        _ => {
            let start = 64 * rng.i64(-1..=1) - rng.i64(0..side);
            start..start + side
        }
    };
    let grid = rule.grid();
    let columns = span(grid.map(|grid| grid.left()), grid.map_or(0, |grid| grid.width));
    let rows = span(grid.map(|grid| grid.top()), grid.map_or(0, |grid| grid.height));
    let cells = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
    let mut state = || [0, 0, 1, 1, 1, rng.u32(..rule.states()) as u8][rng.usize(..6)];
    cells.map(|cell| (cell, state())).filter(|&(_, state)| state > 0).collect()
}

/// Takes each step in some of the setups, a different few each time, and compares with the plain stepper.
fn compare(rng: &mut Rng, rule: &Rule, side: i64, steps: &[u64]) {
    let cells = soup(rng, rule, side);
    let (mut map, mut generation): (StateMap, u64) = (cells.iter().copied().collect(), 0);
    let mut expected = Vec::new();
    for count in steps {
        (generation..generation + count).for_each(|generation| map.step(rule, generation));
        generation += count;
        expected.push(map.cells());
    }
    let mut setups = setups();
    setups.retain(|setup| setup.algorithm == Algorithm::Hashlife);
    rng.shuffle(&mut setups);
    for &setup in &setups[..4] {
        let mut subject = Subject::new(setup, &Rule::default(), &[], &Default::default());
        let start = draw(subject.universe.space(), rule, &cells);
        subject.universe.load(&start).unwrap();
        for (&count, expected) in steps.iter().zip(&expected) {
            subject.step(count);
            let now = subject.universe.snapshot();
            assert!(
                states(subject.universe.space(), &now) == *expected,
                "{rule} differs at {} under {setup:?}",
                now.generation
            );
        }
    }
}

/// A tree that mostly leaves cells as they are, or empty, so that patterns stay small.
fn random_tree(rng: &mut Rng, like: &str, states: u32) -> Rule {
    let mut inputs: Vec<(i8, i8)> = (0..9).map(|at| (at % 3 - 1, at / 3 - 1)).filter(|_| rng.u8(..4) > 0).collect();
    inputs.extend(inputs.is_empty().then_some((0, 1)));
    rng.shuffle(&mut inputs);
    let (mut entries, mut below): (Vec<u32>, Vec<u32>) = (Vec::new(), (0..states).collect());
    for _ in &inputs {
        let starts: Vec<u32> = (0..5).map(|node| entries.len() as u32 + node * states).collect();
        for entry in 0..5 * states {
            // The first node of each level is that of an empty neighbourhood so far.
            entries.push(below[if entry == 0 || rng.u8(..3) == 0 { 0 } else { rng.usize(..below.len()) }]);
        }
        below = starts;
    }
    rule(like).with_family(states, Family::Decided(DecisionTree::new(inputs, entries, below[0])))
}

const LAYERED: &str = "/2/3 345/2/4 12345/45678/8 23/3/256 2-a3/2ik/17 13/24/6H 01/1/5V LifeHistory B2/S34HHistory \
    B36/S23Super B2/S013VSuper B2-a/S12Super LifeInvestigator B25/S34HInvestigator";

#[test]
fn rules_that_lie_over_two_states() {
    let mut rng = Rng::with_seed(1);
    for name in LAYERED.split_whitespace() {
        let long = rng.u64(17..40);
        compare(&mut rng, &rule(name), 18, &[1, 2, long]);
    }
}

#[test]
fn random_decision_trees() {
    let mut rng = Rng::with_seed(2);
    for states in [3, 4, 5, 8, 9, 29, 200, 256] {
        let (rule, long) = (random_tree(&mut rng, "Life", states), rng.u64(8..24));
        compare(&mut rng, &rule, 9, &[1, 2, long]);
    }
}

#[test]
fn larger_than_life_in_every_shape() {
    let mut rng = Rng::with_seed(3);
    let shapes =
        "M N C 2 + X * # B D H A 3 L".split(' ').map(|shape| format!("R3,C{},S2-5,B3-4,N{shape}", rng.u8(2..5)));
    let others = [
        "R5,C0,M1,S34..58,B34..45,NM",
        "R2,C2,S20-40,B25-35,NG",
        "R2,C2,S3-9,B0-2,7,NM",
        "R1,C3,S2-4,B3,NW1921A3121,012",
        "R1,C3,S8-11,B6,11,NW111101111,120",
    ];
    for name in shapes.collect::<Vec<_>>().iter().map(String::as_str).chain(others) {
        compare(&mut rng, &rule(name), 12, &[1, 2, 5]);
    }
    // Squares of the lowest level are then several leaves wide.
    compare(&mut rng, &rule("R17,C3,S10-40,B18-22,N+"), 36, &[1, 2]);
    compare(&mut rng, &rule("R33,C2,S10-30,B18-22,NX"), 40, &[3]);
}

#[test]
fn rules_in_which_parity_matters() {
    let mut rng = Rng::with_seed(8);
    let blocks = "Critters M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15 M0,4,8,12,4,12,12,13,8,12,12,14,12,13,14,15";
    for name in blocks.split(' ').chain(["B45/S34L", "345/2/4|23/3/4", "R2,C2,S6-9,B7-8|R2,C2,S5-9,B7"]) {
        for grid in ["", ":T12,10", ":P14,8", ":T100,90"] {
            let long = rng.u64(17..40);
            compare(&mut rng, &rule(&format!("{name}{grid}")), 8, &[1, 2, long]);
        }
    }
}

#[test]
fn every_family_on_every_surface() {
    let mut rng = Rng::with_seed(4);
    let grids = "P13,9 T12,9 T1,1 T2,7 T12+5,9 T12,9-2 T9-8,40 K12*,9 K12*+1,9 K9,12* C12,9 C1,3 S11 T0,9 P10,0 T300,290 P200,200";
    for (number, grid) in grids.split(' ').enumerate() {
        let layered = rule(&format!("{}:{grid}", ["345/2/4", "LifeHistory", "B36/S23Super"][number % 3]));
        for rule in [layered, random_tree(&mut rng, &format!("Life:{grid}"), 4)] {
            compare(&mut rng, &rule, 7, &[1, 21]);
        }
    }
    for grid in ["T11,13", "P14,9", "T8,8", "P1,1", "T80,71", "P90,91"] {
        for base in ["R3,C3,S7-16,B9-13,NM", "R2,C2,S4-9,B5-7,NL", "R2,C2,S3-9,B0-2,7,NM"] {
            compare(&mut rng, &rule(&format!("{base}:{grid}")), 6, &[1, 6]);
        }
    }
}

#[test]
fn edits_keep_states() {
    let (mut rng, mut space, rule) = (Rng::with_seed(5), Space::default(), rule("23/3/256"));
    let sorted = |mut cells: States| {
        cells.sort_unstable_by_key(|&((x, y), _)| (y, x));
        cells
    };
    for transform in Transform::ALL {
        let (cells, (dx, dy)) = (soup(&mut rng, &rule, 50), (rng.i64(-99..99), rng.i64(-99..99)));
        let drawn = draw(&mut space, &rule, &cells);
        let turned = space.transform(&drawn, transform).unwrap();
        let moved = space.shift(&turned, dx, dy).unwrap();
        let cropped = space.crop(&moved, &Rect::new(dx - 30, dy - 70, 99u32, 120u32)).unwrap();
        let turned = cells.iter().map(|&(cell, state)| (transform.apply(cell), state));
        let kept = turned.filter(|((x, y), _)| (-30..69).contains(x) && (-70..50).contains(y));
        assert_eq!(
            states(&mut space, &cropped),
            sorted(kept.map(|((x, y), state)| ((x + dx, y + dy), state)).collect())
        );
    }
}

#[test]
fn envelopes_and_arrivals_are_those_of_single_steps() {
    let (mut rng, mut space) = (Rng::with_seed(6), Space::default());
    for name in ["B3/S23", "B36/S125", "B2-a/S12", "B3/S23:K20*,17", "R2,C2,S6-9,B7-8,NM"] {
        let rule = rule(name);
        let cells = soup(&mut rng, &rule, 12);
        let (start, generations) = (draw(&mut space, &rule, &cells), rng.u64(30..70));
        let mut map: StateMap = cells.iter().copied().collect();
        let mut first_seen = std::collections::BTreeMap::new();
        for generation in 0..=generations {
            map.cells().into_iter().for_each(|(cell, _)| _ = first_seen.entry(cell).or_insert(generation));
            map.step(&rule, generation);
        }
        let envelope = space.envelope(&start, generations).unwrap();
        let cells: CellSet = states(&mut space, &envelope).into_iter().map(|(cell, _)| cell).collect();
        assert!(cells == first_seen.keys().copied().collect(), "{rule}");
        for (&(x, y), &generation) in first_seen.iter().step_by(37) {
            let (reached, has_arrived) = space.reach(&start, &Rect::new(x, y, 1u32, 1u32), generations).unwrap();
            assert!(
                has_arrived
                    && reached.generation == generation.into()
                    && reached == space.step(&start, generation).unwrap()
            );
        }
        let (reached, has_arrived) = space.reach(&start, &Rect::new(900, 900, 9u32, 9u32), generations).unwrap();
        assert!(!has_arrived && reached.generation == generations.into());
    }
}

#[test]
fn nodes_of_blocks_are_not_taken_for_streams() {
    let (mut rng, mut space, wires) = (Rng::with_seed(7), Space::default(), rule("WireWorld"));
    let cells = soup(&mut rng, &wires, 60);
    let start = draw(&mut space, &wires, &cells);
    space.step(&start, 40u32).unwrap();
    let engine = space.engine();
    assert_eq!(crate::engine::step::opposing_share(&engine.store, engine.recursion.kernel(), usize::MAX), 0);
}
