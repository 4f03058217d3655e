//! The notations of multi-state rules, and the state stepper, against Golly's figures.

use crate::common::*;
use hashlife::reference::{Board, CellSet, StateMap};
use hashlife::{Rule, RuleError, RuleLibrary};
use std::collections::BTreeMap;
use std::fs;

const CORPUS: &str = "tests/conformance/multistate";

fn parse(text: &str) -> Result<Rule, RuleError> {
    let mut library = RuleLibrary::default();
    library.markings = true;
    library.parse(text)
}

fn spellings() -> Vec<Vec<String>> {
    let table = fs::read_to_string(format!("{CORPUS}/spellings.tsv")).unwrap();
    table.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn soup() -> StateMap {
    let text = fs::read_to_string(format!("{CORPUS}/spellings.rle")).unwrap();
    cells(&mut loaded(&text)).into_iter().map(|cell| (cell, 1)).collect()
}

fn after(mut states: StateMap, rule: &Rule, generations: u64) -> StateMap {
    (0..generations).for_each(|generation| states.step(rule, generation));
    states
}

/// The population, the box and the count of each state, as the corpus gives them.
fn figures(states: &StateMap) -> String {
    let cells = states.cells();
    let along = |axis: fn(&(Cell, u8)) -> i64| {
        let least = cells.iter().map(axis).min().unwrap();
        (least, cells.iter().map(axis).max().unwrap() + 1 - least)
    };
    let ((left, width), (top, height)) = (along(|cell| cell.0.0), along(|cell| cell.0.1));
    let mut counts = BTreeMap::new();
    cells.iter().for_each(|&(_, state)| *counts.entry(state).or_insert(0) += 1);
    let counts: String = counts.iter().map(|(state, count)| format!(" {state}:{count}")).collect();
    format!("{} {left} {top} {width} {height}{counts}", cells.len())
}

#[test]
fn every_spelling_gives_gollys_name_and_cells() {
    let soup = soup();
    for row in spellings() {
        let parsed = parse(&row[0]);
        if row[1] == "error" {
            assert!(matches!(parsed, Err(RuleError::Malformed { .. })), "{}: {parsed:?}", row[0]);
            continue;
        }
        let rule = parsed.unwrap();
        assert_eq!(rule.to_string(), row[1]);
        assert_eq!(parse(&row[1]).unwrap().to_string(), row[1].replace("B3/S23History", "LifeHistory"));
        assert_eq!(figures(&after(soup.clone(), &rule, 5)), row[2..].join(" "), "{}", row[0]);
    }
}

#[test]
fn common_names_stand_for_their_notations() {
    for (name, rule, states) in [
        ("Brian's Brain", "/2/3", 3),
        ("star wars:T20", "345/2/4:T20,20", 4),
        ("Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM", 2),
        ("HighLife History", "B36/S23History", 7),
    ] {
        let parsed = parse(name).unwrap();
        assert_eq!((parsed.to_string().as_str(), parsed.states()), (rule, states));
    }
}

#[test]
fn larger_than_life_at_range_one_is_life_like() {
    for (larger, counts) in [
        ("1,3,3,3,4", "B3/S23"),
        ("R1,C2,S2-3,B0,3", "B03/S23"),
        ("R1,C2,S0-4,6-8,B0-4,7-8", "B0123478/S01234678"),
        ("R1,C0,M1,S3..4,B0..2,NM", "B012/S23"),
        ("R1,C0,M1,S5..9,B0..2,NM", "B012/S45678"),
        ("R1,C2,S1,B0-1,NN:T14,13", "B01/S1V:T14,13"),
        ("R1,C5,S3-4,B2,NH:P14,13", "34/2/5H:P14,13"),
    ] {
        let [found, expected] = [larger, counts].map(|rule| after(soup(), &parse(rule).unwrap(), 7));
        assert_eq!(found, expected, "{larger}");
        assert!(found.population() > 0, "{larger}");
    }
}

#[test]
fn faulty_rules_are_refused_with_their_cause() {
    let more = "23/03/3 B2q/S2/3H W30History B03/S23Investigator 1,2,3 R0,C2,S,B R1,S2,B3 R1,C257,S,B R1,C2,S9,B3 \
        R1,C2,S2,,B3 R1,C0,M1,S2-3,B3,NM R1,C0,M1,S2..3,B3..3 R1,C2,S,B3,NQ R51,C2,S,B3,NG R251,C2,S,B3,NL \
        R1,C2,S,B3,NW1111 R1,C3,S,B3,NW111101111,01 R1,C2,S,B0,NW111909111 R1,C2,S,B8,NW111101111,12 \
        R1,C2,S,B99999999999 R1,C2,S,B3:T9+1,9";
    let rows = spellings();
    let texts = rows.iter().filter(|row| row[1] == "error").map(|row| row[0].as_str()).chain(more.split(' '));
    insta::assert_snapshot!(texts.map(|text| format!("{}\n", parse(text).unwrap_err())).collect::<String>());
}

#[test]
fn a_damaged_string_is_refused_or_has_a_name_that_reads_back() {
    let mut rng = fastrand::Rng::with_seed(12);
    let (rows, soup) = (spellings(), soup());
    let characters: Vec<char> = "0123459/_,.-:@*+ bscgrmnwhvltpé".chars().collect();
    for _ in 0..4000 {
        let mut text: Vec<char> = rng.choice(&rows).unwrap()[0].chars().collect();
        for _ in 0..rng.usize(1..3) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..3));
            text.splice(start..end, rng.choice(&characters).copied().filter(|_| rng.u8(..4) > 0));
        }
        let text: String = text.into_iter().collect();
        let Ok(rule) = parse(&text) else { continue };
        let again = parse(&rule.to_string()).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((again.states(), again.bounds()), (rule.states(), rule.bounds()), "{text}");
        if !text.contains([',', ':']) {
            assert_eq!(after(soup.clone(), &again, 1), after(soup.clone(), &rule, 1), "{text}");
        }
    }
}

#[test]
fn families_have_gollys_colours() {
    let colour = |rule: &str, state| parse(rule).unwrap().colour(state);
    assert_eq!(
        [0, 1, 2, 3].map(|state| colour("345/2/4", state)),
        [[48; 3], [255, 0, 0], [255, 128, 0], [255, 255, 0]]
    );
    assert_eq!([1, 2].map(|state| colour("R2,C3,S,B4", state)), [[255, 255, 0], [255, 0, 0]]);
    assert_eq!([colour("LifeHistory", 2), colour("LifeSuper", 2)], [[0, 0, 128], [0, 0, 160]]);
    assert_eq!(colour("LifeInvestigator", 20), [0, 0x49, 0x3b]);
}

#[test]
fn the_two_state_steppers_keep_state_one_alone() {
    let brain = parse("/2/3").unwrap();
    let mut set: CellSet = [(0, 0), (1, 0)].into_iter().collect();
    set.step(&brain, 0);
    assert_eq!(set.cells(), [(0, -1), (1, -1), (0, 1), (1, 1)]);
    let mut board = Board::new(vec![vec![1, 1], vec![0, 0]]).unwrap();
    board.step(&brain, 0);
    assert_eq!(board.rows(), [[0, 0], [1, 1]]);
}
