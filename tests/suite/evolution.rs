//! Known patterns: pictures checked against the set stepper, and published facts.

use crate::common::*;
use hashlife::reference::{Board, Hashlife};
use hashlife::{BigUint, Format, Rect, Rule};

#[test]
fn pictures_agree_with_the_set_stepper() {
    for (name, rule, generations) in [
        ("glider", "B3/S23", 9),
        ("lwss", "B3/S23", 6),
        ("pulsar", "B3/S23", 2),
        ("pentadecathlon", "B3/S23", 7),
        ("gosper-gun", "B3/S23", 100),
        ("r-pentomino", "B3/S23", 69),
        ("acorn", "B3/S23", 150),
        ("diehard", "B3/S23", 120),
        ("rabbits", "B36/S23", 30),
        ("block", "B2/S", 8),
        ("acorn", "B3/S23:K20*,14", 100),
    ] {
        let mut universe = builtin(name);
        universe.set_rule(rule.parse().unwrap()).unwrap();
        let expected = expected_after(&mut universe, generations);
        let plain_hashlife = Hashlife::new(universe.rule(), cells(&mut builtin(name)));
        universe.step(generations).unwrap();
        assert_eq!(cells(&mut universe), expected, "{name}");
        assert_eq!(plain_hashlife.is_none(), universe.rule().has_grid());
        if let Some(mut plane) = plain_hashlife {
            plane.step(generations);
            assert_eq!(plane.cells(), expected, "{name}");
        }

        let mut picture = Vec::new();
        universe.write(Format::Plaintext, &mut picture).unwrap();
        let rows: Vec<&str> = str::from_utf8(&picture).unwrap().lines().filter(|line| !line.starts_with('!')).collect();
        let bounds = universe.bounding_box().unwrap();
        insta::assert_snapshot!(format!("{name}-{generations}"), format!("{rule} at {bounds}\n{}", rows.join("\n")));
    }
}

#[test]
fn the_engine_agrees_with_plain_hashlife_beyond_the_reach_of_the_set_stepper() {
    for name in ["r-pentomino", "lwss", "pentadecathlon"] {
        let mut universe = builtin(name);
        let mut plane = Hashlife::new(&Rule::default(), cells(&mut universe)).unwrap();
        plane.step(1_000_000_000_007);
        universe.step(1_000_000_000_007u64).unwrap();
        assert_eq!(cells(&mut universe), plane.cells(), "{name}");
    }
}

#[test]
fn methuselahs_end_with_their_published_populations() {
    for (name, generation, population) in
        [("r-pentomino", 1103u32, 116u32), ("acorn", 5206, 633), ("diehard", 130, 0), ("rabbits", 17331, 1744)]
    {
        let mut universe = builtin(name);
        universe.step(generation).unwrap();
        assert_eq!(universe.population().unwrap(), population.into(), "{name}");
    }
}

#[test]
fn guns_gain_five_cells_a_period_for_ever() {
    for (name, period) in [("gosper-gun", 30u32), ("simkin-gun", 120)] {
        for target in [power(10, 100), power(10, 100) + 7u32, power(3, 1000)] {
            let mut universe = builtin(name);
            let early = u64::try_from(&target % period).unwrap() + u64::from(period);
            let expected = expected_after(&mut universe, early).len() + (&target - early) / period * 5u32;
            universe.step(target).unwrap();
            assert_eq!(universe.population().unwrap(), expected, "{name}");
        }
    }
}

#[test]
fn a_glider_at_two_to_the_hundred_thousand() {
    let mut universe = builtin("glider");
    universe.step(power(2, 100_000) - 1u32).unwrap();
    assert_eq!(universe.population().unwrap(), 5u32.into());
    universe.step(1u32).unwrap();
    assert!(universe.bounding_box() == Some(Rect::new(power(2, 99_998), power(2, 99_998), 3u32, 3u32)));
}

#[test]
fn the_two_board_steppers_and_the_engine_agree() {
    let mut rng = fastrand::Rng::with_seed(1);
    for rule in ["B3/S23", "B36/S23", "B2-a/S12", "B03/S23", "B2/S34H"] {
        let (width, height) = (rng.usize(1..70), rng.usize(1..70));
        let rows: Vec<Vec<u8>> = (0..height).map(|_| (0..width).map(|_| rng.u8(..2)).collect()).collect();
        let mut universe = loaded(&format!("{rows:?}"));
        let rule: Rule = format!("{rule}:P{width},{height}").parse().unwrap();
        universe.set_rule(rule.clone()).unwrap();
        let (mut in_place, mut through_set) = (Board::new(rows.clone()).unwrap(), Board::new(rows).unwrap());
        for generation in 0..25 {
            in_place.step(&rule, generation);
            through_set.step_through_set(&rule, generation);
            assert_eq!(in_place, through_set);
        }
        universe.step(25u32).unwrap();
        let mut printed = Vec::new();
        universe.write(Format::Board, &mut printed).unwrap();
        assert_eq!(serde_json::from_slice::<Vec<Vec<u8>>>(&printed).unwrap(), in_place.rows());
    }
}

#[test]
fn grids_jump_ahead_once_they_cycle() {
    // A glider goes once round a torus of side n in 4n generations.
    for side in [8u64, 63, 1000, 2_000_000_000] {
        let mut universe = loaded(&format!("#CXRLE Pos=0,0\nx=3,y=3,rule=B3/S23:T{side},{side}\nbo$2bo$3o!"));
        let expected = expected_after(&mut universe, 7);
        universe.step(power(10, 100) * 4u32 * side + 7u32).unwrap();
        assert_eq!(cells(&mut universe), expected, "{side}");
    }
    let mut tube = loaded("#CXRLE Pos=0,0\nx=3,y=3,rule=B3/S23:T0,20\nbo$2bo$3o!");
    tube.step(power(10, 100) * 4u32).unwrap();
    assert_eq!(tube.bounding_box(), Some(Rect::new(power(10, 100), 0, BigUint::from(3u32), 3u32)));
}
