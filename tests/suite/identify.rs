//! `identify` and `growth`, against published figures and the set stepper.

use crate::common::*;
use hashlife::reference::CellSet;
use hashlife::{Rule, Universe};
use serde_json::json;
use std::collections::BTreeSet;

const SWITCH_ENGINE: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";

/// The cells of so many generations in a row, by the set stepper.
fn phases(universe: &mut Universe, rule: &Rule, count: u64) -> Vec<BTreeSet<Cell>> {
    let mut set: CellSet = cells(universe).into_iter().collect();
    let take = |generation| {
        let phase = set.cells().into_iter().collect();
        set.step(rule, generation);
        phase
    };
    (0..count).map(take).collect()
}

#[test]
fn what_stays_bounded_has_its_kind_and_its_first_generation() {
    for (setup, expected) in [
        ("load diehard", "empty 130 1 null"),
        ("pattern 2o$o!", "still-life 1 1 block"),
        ("load pulsar; step 7", "oscillator 7 3 pulsar"),
        ("load pulsar; paste blinker 40 0", "oscillator 0 6 null"),
        ("load glider", "spaceship 0 4 glider"),
        ("load glider; paste block 50 0", "ash 0 null null"),
        ("load r-pentomino", "ash 1103 null null"),
        ("load glider; rule B3/S23:T10,10", "oscillator 0 40 null"),
    ] {
        assert_eq!(values(&format!("{setup}; identify"), "kind from period name"), expected, "{setup}");
    }
    assert_eq!(values("load r-pentomino; identify 1000", "decided kind generation"), "false null 0");
}

#[test]
fn oscillators_and_ships_have_their_published_figures() {
    let keys = "mod min_population max_population rotor stator";
    assert_eq!(values("load pulsar; identify", keys), "3 48 72 64 24");
    assert_eq!(values("load pentadecathlon; identify", "heat rotor volatility"), "22.4 80 1.0");
    assert_eq!(values("load lwss; identify", keys), "2 9 12 null null");
    assert_eq!(values("load blinker; identify", "mod heat"), "1 4.0");
}

#[test]
fn figures_agree_with_the_set_stepper() {
    for name in ["toad", "tumbler", "queen-bee-shuttle", "loafer", "copperhead"] {
        let (found, mut universe) = (answer(&format!("load {name}; identify")), builtin(name));
        let period: u64 = found["period"].as_str().unwrap().parse().unwrap();
        let life = phases(&mut universe, &Rule::default(), period + 1);
        let changes: usize = life.windows(2).map(|pair| pair[0].symmetric_difference(&pair[1]).count()).sum();
        assert!((found["heat"].as_f64().unwrap() - changes as f64 / period as f64).abs() < 1e-9, "{name}");
        for key in ["min_rule", "max_rule"] {
            let rule: Rule = found[key].as_str().unwrap().parse().unwrap();
            assert_ne!(rule, Rule::default());
            assert_eq!(phases(&mut universe, &rule, period + 1), life, "{name} in {rule}");
        }
    }
    // Each cell of a block has three neighbours in a corner, and nothing is born.
    assert_eq!(values("load block; identify", "min_rule"), "B/S3a");
}

#[test]
fn engines_have_their_true_periods_and_output() {
    let glider = json!([{ "apgcode": "xq4_153", "name": "glider", "count": "1" }]);
    for (name, expected) in [("gosper-gun", "gun 30 null"), ("space-rake", "rake 20 c/2 orthogonal")] {
        assert_eq!(values(&format!("load {name}; identify"), "kind period speed"), expected);
        assert_eq!(answer(&format!("load {name}; identify"))["output"], glider);
    }
    assert_eq!(values("load simkin-gun; shift 10^30 0; identify", "kind period"), "gun 120");
    assert_eq!(values("load puffer-train; step 5500; identify", "kind period from"), "puffer 140 5533");
    let switch_engine = values("load infinite-growth; identify", "kind period speed apgcode");
    assert_eq!(switch_engine, format!("puffer 288 c/12 diagonal {SWITCH_ENGINE}"));
}

#[test]
fn ash_changes_neither_the_period_nor_the_code_of_an_engine() {
    let keys = "kind period apgcode output";
    let alone = values("load gosper-gun; identify", keys);
    for ash in ["pulsar 0 -40", "tumbler 60 -9", "lwss -90 -90; paste pentadecathlon -40 20"] {
        assert_eq!(values(&format!("load gosper-gun; paste {ash}; identify"), keys), alone, "{ash}");
    }
    assert_eq!(values("load infinite-growth; paste pentadecathlon 500 -500; identify", "apgcode"), SWITCH_ENGINE);
}

#[test]
fn a_collision_beyond_the_limit_leaves_an_engine_undecided() {
    // A wall of blocks across the gliders' lane, a million cells away.
    let doomed = "load gosper-gun; for x in 0..20; paste block 10^6+3*x 10^6+20; end";
    assert_eq!(values(&format!("{doomed}; identify 2000"), "decided"), "false");
    assert_eq!(values(&format!("{doomed}; growth 2000"), "decided"), "false");
}

#[test]
fn growth_finds_the_published_laws() {
    for (name, expected) in [("gosper-gun", "1 30 1/6"), ("max", "2 4 1/4"), ("pulsar", "0 3 176/3")] {
        assert_eq!(values(&format!("load {name}; growth"), "degree period coefficient"), expected);
    }
    assert_eq!(values("load gosper-gun; goto 10^30; growth", "degree period coefficient"), "1 30 1/6");
}

#[test]
fn a_law_starts_where_the_set_stepper_says() {
    let life = phases(&mut builtin("r-pentomino"), &Rule::default(), 1200);
    let from = life.iter().rposition(|phase| phase.len() != 116).unwrap() + 1;
    assert_eq!(values("load r-pentomino; growth", "degree period coefficient from"), format!("0 1 116 {from}"));
}

#[test]
fn chaos_is_undecided_with_its_exponent() {
    let seeds = "soup 8 8 50 1; rule B2/S";
    assert_eq!(values(&format!("{seeds}; identify 1000"), "decided"), "false");
    let exponent = answer(&format!("{seeds}; growth 1000"))["exponent"].as_f64().unwrap();
    assert!((1.4..2.4).contains(&exponent), "{exponent}");
}
