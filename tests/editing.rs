//! Edits, questions and history, against plain arithmetic on lists of cells.

mod common;

use common::*;
use hashlife::{BigInt, Error, Options, PasteMode, Rect, Rule, Transform, Universe, Warning};
use std::collections::BTreeSet;

type Move = fn(Cell) -> Cell;
const TRANSFORMS: [(Transform, Move); 8] = [
    (Transform::Identity, |(x, y)| (x, y)),
    (Transform::RotateCw, |(x, y)| (-y, x)),
    (Transform::RotateCcw, |(x, y)| (y, -x)),
    (Transform::Rotate180, |(x, y)| (-x, -y)),
    (Transform::FlipX, |(x, y)| (-x, y)),
    (Transform::FlipY, |(x, y)| (x, -y)),
    (Transform::SwapXy, |(x, y)| (y, x)),
    (Transform::SwapXyFlip, |(x, y)| (-y, -x)),
];

fn scatter(rng: &mut fastrand::Rng, reach: i64) -> BTreeSet<Cell> {
    (0..300).map(|_| (rng.i64(-reach..reach), rng.i64(-reach..reach))).collect()
}

fn holding(cells: &BTreeSet<Cell>) -> Universe {
    with_cells(&Vec::from_iter(cells.iter().copied()))
}

fn corners(cells: &BTreeSet<Cell>) -> (Cell, Cell) {
    let (xs, ys): (BTreeSet<i64>, BTreeSet<i64>) = cells.iter().copied().unzip();
    ((*xs.first().unwrap(), *ys.first().unwrap()), (*xs.last().unwrap(), *ys.last().unwrap()))
}

#[test]
fn edits_do_what_they_do_to_a_set() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..64 {
        let reach = [12, 40, 300, 1 << 40][round % 4];
        let set = scatter(&mut rng, reach);
        let mut universe = holding(&set);
        let mut check = |edit: &dyn Fn(&mut Universe) -> Result<(), Error>, expected: BTreeSet<Cell>| {
            edit(&mut universe).unwrap();
            assert_eq!(BTreeSet::from_iter(cells(&mut universe)), expected, "round {round}");
            assert!(universe.undo());
        };
        let (x, y, width, height) =
            (rng.i64(-reach..reach), rng.i64(-reach..reach), rng.i64(0..2 * reach), rng.i64(0..2 * reach));
        let rect = Rect::new(x, y, width as u64, height as u64);
        let inside = |cell: &Cell| (x..x + width).contains(&cell.0) && (y..y + height).contains(&cell.1);
        let (transform, moved) = TRANSFORMS[round / 4 % 8];
        check(&|universe| universe.crop(&rect), set.iter().copied().filter(inside).collect());
        check(&|universe| universe.clear(&rect), set.iter().copied().filter(|cell| !inside(cell)).collect());
        check(&|universe| universe.shift(x, y), set.iter().map(|cell| (cell.0 + x, cell.1 + y)).collect());
        check(&|universe| universe.transform(transform), set.iter().copied().map(moved).collect());
        check(&|universe| universe.set(x, y, true), set.iter().copied().chain([(x, y)]).collect());

        let turned: BTreeSet<Cell> = set.iter().copied().map(moved).collect();
        let (low, high) = corners(&turned);
        let placed: BTreeSet<Cell> = turned.iter().map(|cell| (cell.0 - low.0 + x, cell.1 - low.1 + y)).collect();
        let covered =
            |cell: &Cell| (x..=x + high.0 - low.0).contains(&cell.0) && (y..=y + high.1 - low.1).contains(&cell.1);
        let outside: BTreeSet<Cell> = set.iter().copied().filter(|cell| !covered(cell)).collect();
        for (mode, expected) in [
            (PasteMode::Or, &set | &placed),
            (PasteMode::Xor, &set ^ &placed),
            (PasteMode::And, &outside | &(&set & &placed)),
            (PasteMode::Copy, &outside | &placed),
        ] {
            check(&|universe| universe.paste(&universe.snapshot(), x, y, transform, mode), expected);
        }

        let (low, high) = corners(&set);
        assert_eq!(
            universe.bounding_box(),
            Some(Rect::new(low.0, low.1, (high.0 - low.0 + 1) as u64, (high.1 - low.1 + 1) as u64))
        );
        assert_eq!(universe.population_in(&rect).unwrap(), set.iter().filter(|cell| inside(cell)).count().into());
        assert!(set.iter().all(|&(x, y)| universe.get(x, y) && universe.get(x + 1, y) == set.contains(&(x + 1, y))));
    }
}

#[test]
fn densities_count_the_cells_of_each_pixel() {
    let set = scatter(&mut fastrand::Rng::with_seed(2), 200);
    for zoom in 0..9 {
        let side = 301usize.div_ceil(1 << zoom);
        let mut expected = vec![0.0; side * side];
        for (x, y) in
            set.iter().map(|(x, y)| (x + 151, y + 77)).filter(|(x, y)| (0..301).contains(x) && (0..301).contains(y))
        {
            expected[(y >> zoom) as usize * side + (x >> zoom) as usize] += 0.25f32.powi(zoom as i32);
        }
        assert_eq!(holding(&set).densities(&Rect::new(-151, -77, 301u32, 301u32), zoom, side, side).unwrap(), expected);
    }
}

/// The value is from a separate program, written from the definition in docs/commands.md.
#[test]
fn the_digest_is_fixed_and_ignores_position() {
    assert_eq!(
        eval("load gosper-gun; shift -(10^40) 12345; hash"),
        "d9f5c90f59c6593f70c52a71534a60b21585b4e8bcfa05acadfe5de11e4e5e39"
    );
}

/// The values are from a separate program, written from the definition in docs/commands.md.
#[test]
fn a_seed_gives_the_same_soup_for_good() {
    assert_eq!(eval("soup 5 3 50 1; cells").replace('\n', ", "), "1 0, 3 0, 0 1, 1 1, 2 1, 3 1, 0 2, 3 2, 4 2");
}

#[test]
fn history_goes_back_and_forth() {
    let mut universe = builtin("acorn");
    let expected = expected_after(&mut universe, 40);
    universe.step(100u32).unwrap();
    universe.goto(40u32).unwrap();
    assert_eq!(cells(&mut universe), expected);

    universe.set_rule("HighLife".parse().unwrap()).unwrap();
    assert!(matches!(universe.goto(39u32), Err(Error::TooEarly { earliest }) if earliest == 40u32.into()));
    assert!(universe.undo() && universe.undo());
    assert_eq!((universe.generation(), universe.rule()), (&100u32.into(), &Rule::default()));

    let failed = universe.transaction(|universe| universe.step(5u32).and_then(|()| universe.verify(u64::MAX)));
    assert!(failed.is_err() && universe.redo());
    assert_eq!(cells(&mut universe), expected);
    universe.reset().unwrap();
    assert_eq!((cells(&mut universe).len(), universe.generation()), (7, &0u32.into()));
    assert!(!universe.redo());
}

#[test]
fn a_failed_transaction_puts_back_the_pattern_and_its_history() {
    let mut universe = builtin("glider");
    universe.step(1u32).unwrap();
    let before = universe.snapshot();
    let failed = universe.transaction(|universe| {
        universe.set(9, 9, true).unwrap();
        assert!(universe.undo() && universe.undo());
        Err::<(), ()>(())
    });
    assert!(failed.is_err() && universe.snapshot() == before && *universe.generation() == 1u32.into());

    let outer = universe.transaction(|universe| {
        universe.set(9, 9, true)?;
        assert!(universe.transaction(|inner| inner.set(20, 20, true).and_then(|()| inner.goto(0u32))).is_err());
        universe.set(30, 30, true)
    });
    assert!(outer.is_ok() && universe.get(9, 9) && !universe.get(20, 20) && universe.get(30, 30));
    assert!(universe.undo() && universe.snapshot() == before);
    assert!(universe.undo() && *universe.generation() == 0u32.into());
}

#[test]
fn undo_can_be_turned_off() {
    let mut universe = builtin("glider");
    universe.set_undo_depth(0);
    universe.step(8u32).unwrap();
    assert!(!universe.undo());
    universe.goto(4u32).unwrap();
    assert_eq!(universe.bounding_box(), Some(Rect::new(1, 1, 3u32, 3u32)));
}

#[test]
fn patterns_are_values_of_their_own_space() {
    let (mut space, mut other) = (hashlife::Space::default(), hashlife::Space::default());
    let row = [(-1, 0), (0, 0), (1, 0)];
    let blinker = space.draw(Rule::default(), row).unwrap();
    let [turned, back] = [1u32, 2].map(|generations| space.step(&blinker, generations).unwrap());
    assert_eq!(turned, space.draw(Rule::default(), row.map(|(x, y)| (y, x))).unwrap());
    assert!(back == blinker && turned != blinker);
    assert_eq!((blinker.generation(), back.generation()), (&0u32.into(), &2u32.into()));
    assert_ne!(space.with_rule(&blinker, "HighLife".parse().unwrap()).unwrap(), blinker);
    assert_ne!(other.draw(Rule::default(), row).unwrap(), blinker);
    assert!(matches!(other.population(&blinker), Err(Error::Invalid(_))));
    assert!(matches!(space.draw("Life:P2,2".parse().unwrap(), row), Err(Error::OutsideGrid(_))));
}

#[test]
fn an_animation_starts_at_the_present_or_changes_nothing() {
    let mut universe = builtin("glider");
    universe.step(5u32).unwrap();
    assert!(universe.write_gif(3, &2u32.into(), &mut [0; 1000][..]).is_err());
    assert_eq!(*universe.generation(), 5u32.into());
    universe.write_gif(3, &2u32.into(), Vec::new()).unwrap();
    assert_eq!(*universe.generation(), 9u32.into());
    assert!(universe.undo() && *universe.generation() == 5u32.into());
}

#[test]
fn history_gives_way_before_a_step_fails() {
    let mut options = Options::default();
    options.memory = 2 << 20;
    let (mut tight, mut roomy) = (Universe::new(options), Universe::default());
    for universe in [&mut tight, &mut roomy] {
        universe.load_soup(Rule::default(), 600, 600, 40, 1).unwrap();
        (0..60).for_each(|_| universe.step(3u32).unwrap());
    }
    assert_eq!(tight.digest().unwrap(), roomy.digest().unwrap());
    assert_eq!((tight.take_warnings(), roomy.take_warnings()), (vec![Warning::HistoryDropped], vec![]));
}

#[test]
fn edits_outside_a_grid_or_a_limit_change_nothing() {
    let mut universe = loaded("x = 3, y = 1, rule = B3/S23:T8,8\n3o!");
    assert!(matches!(universe.set(4, 0, true), Err(Error::OutsideGrid(_))));
    assert!(matches!(universe.set_rule("Life:P2,2".parse().unwrap()), Err(Error::OutsideGrid(_))));
    assert!(matches!(universe.shift(BigInt::from(1) << (1 << 20), 0), Err(Error::Limit(_))));
    assert!(matches!(universe.restore(&builtin("glider").snapshot()), Err(Error::Invalid(_))));
    assert_eq!(cells(&mut universe), [(-1, 0), (0, 0), (1, 0)]);
}

#[test]
fn a_step_or_a_goto_that_gets_nowhere_changes_nothing() {
    let mut universe = builtin("acorn");
    universe.step(1000u32).unwrap();
    universe.step(1u32).unwrap();
    assert!(universe.undo());
    universe.monitor().stop();
    assert!(matches!((universe.goto(900u32), universe.step(1u32)), (Err(Error::Stopped), Err(Error::Stopped))));
    assert_eq!(*universe.generation(), 1000u32.into());
    assert!(universe.redo());
    assert_eq!(run(&["--rule", "HighLife", "-e", "undo"]).status, 1);
}
