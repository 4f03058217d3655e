//! Patterns as values: in and out of a space in bulk, between spaces, and under changing options.

use crate::common::*;
use hashlife::{ReadOptions, Rule, Space};

#[test]
fn a_space_takes_new_options_and_keeps_its_patterns() {
    let mut universe = builtin("acorn");
    let acorn = universe.snapshot();
    let space = universe.space();
    let large = space.soup(acorn.rule().clone(), 4096, 4096, 50, 1).unwrap();
    let mut options = space.options().clone();
    options.memory = 1 << 20;
    assert!(space.configure(options.clone()).unwrap_err().is_out_of_memory());
    assert!(space.options().memory > 1 << 20);

    drop(large);
    for (memory, threads) in [(1 << 20, 1), (1 << 30, 2)] {
        (options.memory, options.threads) = (memory, threads);
        space.configure(options.clone()).unwrap();
        let ash = space.step(&acorn, 5206u32).unwrap();
        assert_eq!(space.population(&ash).unwrap(), 633u32.into());
        assert_eq!(space.soup(acorn.rule().clone(), 4096, 4096, 50, 1).is_ok(), memory > 1 << 20);
    }
}

#[test]
fn a_step_keeps_the_comments_of_its_own_pattern() {
    let mut space = Space::default();
    let texts = ["#N first\n2o$2o!", "#CXRLE Gen=1\n#N second\n2o$2o!"];
    let [first, second] = texts.map(|text| space.read(text.as_bytes(), &ReadOptions::default()).unwrap());
    space.step(&first, 1u32).unwrap();
    assert_eq!(space.step(&second, 1u32).unwrap().name(), Some("second"));
}

#[test]
fn a_packed_pattern_comes_back_whole_with_no_rule_folders() {
    let folder = tempfile::tempdir().unwrap();
    let fade = "# a comment\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1002\n2000\n";
    std::fs::write(folder.path().join("Fade.rule"), fade).unwrap();
    let (mut space, mut options) = (Space::default(), ReadOptions::default());
    options.rules.folders.push(folder.path().into());
    options.rules.markings = true;
    for rule in ["Life", "B03/S23", "B3/S23:T9,9", "345/2/4", "LifeHistory", "WireWorld", "Fade", "R2,C0,S2-3,B3"] {
        let text = format!("#N a name\nx = 0, y = 0, rule = {rule}\nb2o$2o$bo!");
        let start = space.read_bytes(text.as_bytes(), &options).unwrap();
        let pattern = space.step(&start, 1u32).unwrap();
        let packed = space.pack(&pattern).unwrap();
        let back = space.read_bytes(&packed, &ReadOptions::default()).unwrap();
        assert_eq!((&back, back.generation(), back.name()), (&pattern, &1u32.into(), Some("a name")));
    }
    assert_eq!(space.take_warnings(), []);
}

#[test]
fn states_go_in_as_cells_or_as_a_board_and_come_out_as_runs() {
    let (mut space, rule) = (Space::default(), "345/2/4".parse::<Rule>().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    let board: Vec<u8> = (0..70 * 50).map(|_| rng.u8(..4)).collect();
    let placed = (0..).zip(&board).map(|(at, &state)| (at % 70, at / 70, state));
    let live: Vec<(i64, i64, u8)> = placed.filter(|cell| cell.2 > 0).collect();

    let pattern = space.draw_board(rule.clone(), board.chunks(70)).unwrap();
    assert_eq!(pattern, space.draw_states(rule.clone(), live.iter().rev().copied().collect()).unwrap());
    let mut listed = Vec::new();
    let list = |x, y, length, state| listed.extend((x..x + length as i64).map(|x| (x, y, state)));
    space.for_each_run(&pattern, list).unwrap();
    assert_eq!(listed, live);

    let error = space.draw_states(rule, vec![(3, 4, 2), (0, 0, 1), (3, 4, 3)]).unwrap_err();
    assert_eq!(error.to_string(), "the cell (3, 4) has both state 2 and state 3");
    let beyond = space.shift(&pattern, i64::MAX - 68, 0).unwrap();
    assert!(space.for_each_run(&beyond, |_, _, _, _| {}).is_err());
}

/// Draws random cells within `reach` of the origin, and lists them again.
fn assert_scattered_cells_return(space: &mut Space, count: usize, reach: i64) {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut cells: Vec<(i64, i64)> = (0..count).map(|_| (rng.i64(-reach..reach), rng.i64(-reach..reach))).collect();
    let pattern = space.draw(Rule::default(), cells.clone()).unwrap();
    let mut listed = Vec::new();
    space.for_each_run(&pattern, |x, y, length, _| listed.extend((x..x + length as i64).map(|x| (x, y)))).unwrap();
    cells.sort_by_key(|&(x, y)| (y, x));
    cells.dedup();
    assert!(listed == cells, "within {reach}");
}

#[test]
fn scattered_cells_are_drawn_in_batches_in_little_memory() {
    let mut options = hashlife::Options::default();
    options.memory = 2 << 20;
    assert_scattered_cells_return(&mut Space::new(options), 50_000, 500);
}

#[test]
fn cells_are_drawn_and_listed_at_every_density() {
    for (count, reach) in [(50_000, 40), (50_000, 4000), (50_000, 1 << 20), (2000, 1 << 59), (200, i64::MAX)] {
        assert_scattered_cells_return(&mut Space::default(), count, reach);
    }
}
