//! Periods, lifespans, censuses and searches, against published facts and the set stepper.

use crate::common::*;
use hashlife::{BigUint, PasteMode, Rule, Transform, Universe};

const LIMIT: u32 = 1_000_000;

fn census(universe: &mut Universe) -> Vec<String> {
    let objects = universe.census(LIMIT).unwrap().unwrap().objects;
    objects.iter().map(|entry| format!("{} {}", entry.count, entry.name.unwrap_or(&entry.apgcode))).collect()
}

fn add(universe: &mut Universe, pattern: &str, x: i64, y: i64) {
    let pattern = universe.read(pattern.as_bytes(), &Default::default()).unwrap();
    universe.paste(&pattern, x, y, Transform::Identity, PasteMode::Or).unwrap();
}

#[test]
fn periods_and_apgcodes_in_every_orientation_and_phase() {
    use Transform::*;
    for (name, period, distance, code) in [
        ("block", 1, 0u32, "xs4_33"),
        ("beehive", 1, 0, "xs6_696"),
        ("eater", 1, 0, "xs7_178c"),
        ("blinker", 2, 0, "xp2_7"),
        ("toad", 2, 0, "xp2_7e"),
        ("beacon", 2, 0, "xp2_318c"),
        ("pulsar", 3, 0, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", 15, 0, "xp15_4r4z4r4"),
        ("glider", 4, 1, "xq4_153"),
        ("lwss", 4, 2, "xq4_6frc"),
        ("mwss", 4, 2, "xq4_27dee6"),
        ("hwss", 4, 2, "xq4_27deee6"),
        ("copperhead", 10, 1, "xq10_o5995ozes88sezw33"),
    ] {
        for transform in [Identity, RotateCw, RotateCcw, Rotate180, FlipX, FlipY, SwapXy, SwapXyFlip] {
            let mut universe = builtin(name);
            universe.transform(transform).unwrap();
            for _ in 0..period {
                let found = universe.period(1000).unwrap().unwrap();
                assert_eq!(
                    (found.period, found.dx.magnitude().max(found.dy.magnitude())),
                    (period, &distance.into()),
                    "{name}"
                );
                assert_eq!(universe.apgcode(1000).unwrap().unwrap(), code);
                let objects = universe.census(0u32).unwrap().unwrap().objects;
                assert_eq!(
                    Vec::from_iter(objects.iter().map(|entry| (entry.apgcode.as_str(), entry.count.clone()))),
                    [(code, 1u32.into())]
                );
                universe.step(1u32).unwrap();
            }
        }
    }
}

#[test]
fn a_period_is_found_up_to_its_limit_and_only_if_the_present_returns() {
    let mut universe = loaded("x = 3, y = 3, rule = B3/S23:T31,29\nbo$2bo$3o!");
    assert_eq!(universe.period(4 * 31 * 29).unwrap().unwrap().period, 4 * 31 * 29);
    assert_eq!(universe.period(4 * 31 * 29 - 1).unwrap(), None);
    for name in ["diehard", "gosper-gun"] {
        assert_eq!(builtin(name).period(10_000).unwrap(), None);
    }
    assert_eq!(loaded("2o$o!").period(10_000).unwrap(), None);
}

#[test]
fn published_lifespans() {
    for (name, lifespan, population) in [
        ("r-pentomino", 1103u32, 116u32),
        ("acorn", 5206, 633),
        ("diehard", 130, 0),
        ("rabbits", 17331, 1744),
        ("pulsar", 0, 48),
    ] {
        let mut universe = builtin(name);
        assert!(universe.stabilize(LIMIT).unwrap());
        assert_eq!(
            (universe.generation().clone(), universe.population().unwrap()),
            (lifespan.into(), population.into()),
            "{name}"
        );
    }
    let mut gun = builtin("gosper-gun");
    assert!(!gun.stabilize(5000u32).unwrap() && *gun.generation() == 5000u32.into());
    assert_eq!(gun.census(5000u32).unwrap(), None);
}

#[test]
fn a_glider_bound_for_a_distant_block_is_not_stable() {
    let mut universe = builtin("glider");
    add(&mut universe, "xs4_33", 10_000, 10_000);
    assert!(!universe.census(LIMIT).unwrap().unwrap().settled);
    assert!(!universe.stabilize(39_000u32).unwrap());
    assert!(universe.stabilize(LIMIT).unwrap() && *universe.generation() > 39_950u32.into());

    let mut universe = builtin("glider");
    add(&mut universe, "xs4_33", 10_000, 10_020);
    assert!(universe.stabilize(LIMIT).unwrap() && *universe.generation() == BigUint::ZERO);
}

#[test]
fn the_r_pentominos_census_at_any_time() {
    let mut universe = builtin("r-pentomino");
    for generations in [BigUint::ZERO, 1103u32.into(), power(10, 100)] {
        universe.goto(generations.clone()).unwrap();
        assert_eq!(
            census(&mut universe),
            ["8 block", "6 glider", "4 blinker", "4 beehive", "1 boat", "1 ship", "1 loaf"]
        );
        assert_eq!(*universe.generation(), generations);
    }
}

#[test]
fn pseudo_objects_are_split_and_true_ones_are_not() {
    assert_eq!(census(&mut loaded("2ob2o$2ob2o!")), ["2 block"]);
    assert_eq!(census(&mut loaded("2ob2o$2ob2o2$2ob2o$2ob2o!")), ["4 block"]);
    assert_eq!(census(&mut loaded("2b3o2$o5bo$o5bo$o5bo2$2b3o!")), ["4 blinker"]);
    assert_eq!(census(&mut loaded("o2bo$4o2$4o$o2bo!")), ["1 table on table"]);
}

#[test]
fn what_settles_never_interacts_again() {
    for seed in 0..40 {
        let mut universe = Universe::default();
        universe.load_soup(Rule::default(), 12, 12, 45, seed).unwrap();
        assert!(universe.stabilize(LIMIT).unwrap());
        let objects = universe.census(LIMIT).unwrap().unwrap().objects;
        // An apgcode gives any phase, but the common objects alternate between two populations.
        let two_phases = |universe: &mut Universe| cells(universe).len() + expected_after(universe, 1).len();
        let counted: BigUint = objects.iter().map(|entry| &entry.count * two_phases(&mut loaded(&entry.apgcode))).sum();
        if objects.iter().all(|entry| ["xs", "xp2_", "xq4_"].iter().any(|prefix| entry.apgcode.starts_with(prefix))) {
            assert_eq!(counted, two_phases(&mut universe).into(), "seed {seed}");
        }
        let (lifespan, population) = (universe.generation().clone(), universe.population().unwrap());
        assert_eq!(population, expected_after(&mut universe, 60).len().into(), "seed {seed}");
        universe.step(power(10, 30) * 60u32).unwrap();
        assert_eq!(universe.population().unwrap(), population, "seed {seed}");
        assert_eq!(universe.census(0u32).unwrap().unwrap().objects, objects, "seed {seed}");
        if lifespan > BigUint::ZERO {
            universe.goto(lifespan - 1u32).unwrap();
            assert!(universe.census(0u32).unwrap().is_none_or(|census| !census.settled), "seed {seed}");
        }
    }
}

#[test]
fn a_grid_settles_when_it_starts_to_cycle() {
    let mut universe = Universe::default();
    universe.load_soup("Life:T16,16".parse().unwrap(), 16, 16, 40, 3).unwrap();
    let mut seen = vec![cells(&mut universe)];
    let mut set: hashlife::reference::CellSet = seen[0].iter().copied().collect();
    let first_repeated = loop {
        set.step(universe.rule(), 0);
        match seen.iter().position(|earlier| *earlier == set.cells()) {
            Some(generation) => break generation,
            None => seen.push(set.cells()),
        }
    };
    assert!(universe.stabilize(LIMIT).unwrap());
    assert_eq!(*universe.generation(), first_repeated.into());
}

#[test]
fn find_counts_isolated_copies_of_any_size() {
    let count = |universe: &mut Universe, text: &str| {
        let object = universe.read(text.as_bytes(), &Default::default()).unwrap();
        universe.find(&object, 3).unwrap().count
    };
    let mut ash = builtin("r-pentomino");
    ash.step(power(10, 100)).unwrap();
    assert_eq!(
        ["xs4_33", "xq4_153", "xp2_7", "2o!"].map(|object| count(&mut ash, object)),
        [8u32, 6, 4, 0].map(BigUint::from)
    );

    // The gun fires one glider a period.
    let mut gun = builtin("gosper-gun");
    gun.step(power(10, 50) * 30u32).unwrap();
    assert_eq!(count(&mut gun, "xq4_153"), power(10, 50));

    let wide = "2o70b2o$2o70b2o!";
    let mut universe = loaded(wide);
    universe.transform(Transform::RotateCw).unwrap();
    add(&mut universe, wide, 1000, -7);
    add(&mut universe, "2o71b2o$2o71b2o!", -500, 0);
    assert_eq!(count(&mut universe, wide), 2u32.into());
}

#[test]
fn find_seeks_every_phase_of_a_large_object_at_the_right_parity() {
    let mut universe = Universe::default();
    (0..700).for_each(|i| add(&mut universe, "xp15_4r4z4r4", i % 30 * 30, i / 30 * 30));
    let object = universe.snapshot();
    universe.step(7u32).unwrap();
    assert_eq!((universe.find(&object, 1).unwrap().count, universe.take_warnings()), (1u32.into(), vec![]));

    let other_parity = "rule B0124/S1; pattern xp2_77; store a; step; store b; new; paste b 0 0";
    assert!(run(&["-e", other_parity]).err.contains("odd generation"));
    assert!(run(&["acorn", "-e", "find acorn"]).err.contains("only this phase"));
}

#[test]
fn objects_are_whole_across_the_edges_of_a_torus() {
    // The block's halves are joined through the shift.
    for (grid, right) in [("T10,10", 0), ("T10,10+3", -3), ("T10,10-2", 2), ("T10,0", 0)] {
        let seam = format!("rule Life:{grid}; set -5 0; set -5 1; set 4 {right}; set 4 {}; verify 2", right + 1);
        let answers = eval(&format!("{seam}; apgcode; census; find block"));
        let expected = format!(
            "xs4_33\n1  block (xs4_33)\n1 found (x y width height, as pasted):\n4 {right} 2 2  identity phase 0"
        );
        assert_eq!(answers.split_once('\n').unwrap().1, expected, "{grid}");
    }
    assert_eq!(eval("rule Life:T10,10; paste block -5 0; set 4 0; find block"), "0 found");
    assert_eq!(eval("load glider; rule Life:T20,20; apgcode"), "xq4_153");
    // A stripe around the torus is still, but is no object of the plane.
    assert!(eval("rule Life:T8,2; pattern 8o!; census 100").starts_with("undecided"));
    assert_eq!(run(&["-e", "rule Life:K10*,10; paste block -5 0; find block"]).status, 1);
}

#[test]
fn the_census_of_a_torus_does_not_depend_on_where_its_edges_are() {
    for seed in 0..12 {
        let mut universe = Universe::default();
        universe.load_soup("Life:T48,48".parse().unwrap(), 48, 48, 40, seed).unwrap();
        assert!(universe.stabilize(LIMIT).unwrap());
        let rolled = cells(&mut universe).into_iter().map(|(x, y)| ((x + 41) % 48 - 24, (y + 55) % 48 - 24));
        let mut other = with_cells(&Vec::from_iter(rolled));
        other.set_rule(universe.rule().clone()).unwrap();
        assert_eq!(census(&mut other), census(&mut universe), "seed {seed}");
    }
}

#[test]
fn a_vast_pattern_has_a_period_only_if_it_holds_together() {
    let gliders = "load glider; paste glider 10^30 0";
    assert!(eval(&format!("{gliders}; period 10")).starts_with("period 4, moving (1, 1)"));
    assert!(eval(&format!("{gliders} flip_x; period")).starts_with("undecided"));
}
