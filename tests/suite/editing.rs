//! Edits, questions and history, against plain arithmetic on lists of cells.

use crate::common::*;
use hashlife::{
    BigInt, Combination, Error, Options, PasteMode, Pattern, Rect, Rule, Space, Transform, Universe, Warning,
};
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
            (PasteMode::Subtract, &set - &placed),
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

fn drawn(space: &mut Space, cells: impl IntoIterator<Item = Cell>) -> Pattern {
    space.draw(Rule::default(), cells).unwrap()
}

#[test]
fn patterns_combine_and_compare_as_sets_do() {
    let (mut space, mut rng) = (Space::default(), fastrand::Rng::with_seed(3));
    for (round, (transform, moved)) in TRANSFORMS.into_iter().enumerate() {
        let [a, b] = [12, 12 << round].map(|reach| scatter(&mut rng, reach));
        let [first, second] = [&a, &b].map(|set| drawn(&mut space, set.clone()));
        for (how, expected) in [
            (Combination::Or, &a | &b),
            (Combination::And, &a & &b),
            (Combination::Xor, &a ^ &b),
            (Combination::Minus, &a - &b),
        ] {
            assert_eq!(space.combine(&first, &second, how).unwrap(), drawn(&mut space, expected));
        }
        let (dx, dy) = (rng.i64(-999..999), rng.i64(1..1 << 40));
        let image = drawn(&mut space, b.iter().copied().map(moved).map(|(x, y)| (x + dx, y + dy)));
        let found = space.compare(&image, &second).unwrap();
        assert_eq!((found.transform, found.dx, found.dy), (Some(transform), Some(dx.into()), Some(dy.into())));
        assert_eq!(space.compare(&first, &second).unwrap().relation, hashlife::Relation::Different);
    }
    let [life, seeds] = ["Life", "Seeds"].map(|rule| space.empty(rule.parse().unwrap()));
    assert!(matches!(space.combine(&life, &seeds, Combination::Or), Err(Error::Invalid(_))));
}

#[test]
fn metafy_and_sample_do_what_they_do_to_a_set() {
    let (mut space, mut rng) = (Space::default(), fastrand::Rng::with_seed(4));
    for zoom in [0, 1, 2, 3, 4, 5, 6, 7, 11, 40] {
        let pitch = 1i64 << zoom;
        let set: BTreeSet<Cell> = (0..200).map(|_| (rng.i64(-36..5), rng.i64(-3..9))).collect();
        let mut tile = || Vec::from_iter((0..12).map(|_| (rng.i64(-pitch - 2..2 * pitch), rng.i64(-2..2 * pitch))));
        let (on, off) = (tile(), tile());
        let (low, high) = corners(&set);
        let mut expected = BTreeSet::new();
        for (x, y) in (low.0..=high.0).flat_map(|x| (low.1..=high.1).map(move |y| (x, y))) {
            let copy = if set.contains(&(x, y)) { &on } else { &off };
            expected.extend(copy.iter().map(|cell| (cell.0 + x * pitch, cell.1 + y * pitch)));
        }
        let [small, on_tile, off_tile] =
            [&Vec::from_iter(set), &on, &off].map(|cells| drawn(&mut space, cells.clone()));
        let large = space.metafy(&small, &on_tile, &off_tile, pitch as u64).unwrap();
        assert_eq!(large, drawn(&mut space, expected.clone()), "pitch {pitch}");

        let (x, y) = (on[0].0 + 100 * pitch, on[0].1);
        let offsets = expected.iter().map(|cell| (cell.0 - x, cell.1 - y));
        let sampled = offsets.filter(|(x, y)| x % pitch == 0 && y % pitch == 0).map(|(x, y)| (x / pitch, y / pitch));
        assert_eq!(space.sample(&large, x, y, pitch as u64).unwrap(), drawn(&mut space, sampled), "pitch {pitch}");
    }
}

#[test]
fn metafy_works_at_any_size() {
    let commands = "load gosper-gun; step 10^30; store gun; let live = population; let area = width * height
        metafy 2o$2o! 2$2bo! 2^200; assert population == 4 * live + (area - live)
        sample 1 1 2^200; compare gun";
    assert_eq!(eval(commands), "identical");
}

#[test]
fn a_paste_takes_the_phase_and_the_place_asked_for() {
    let listed = |cells: Vec<Cell>| Vec::from_iter(cells.iter().map(|(x, y)| format!("{x} {y}"))).join("\n");
    let later = expected_after(&mut builtin("acorn"), 30);
    assert_eq!(eval("paste acorn here phase 30; cells"), listed(later.clone()));
    let (low, _) = corners(&later.iter().copied().collect());
    let placed = later.iter().map(|(x, y)| (x - low.0 + 5, y - low.1 + 7)).collect();
    assert_eq!(eval("paste acorn 5 7 phase 30 xor; cells"), listed(placed));
    // In Seeds, a domino gives birth above and below itself.
    assert_eq!(eval("rule Seeds; paste 2o! here phase 1; cells"), "0 -1\n1 -1\n0 1\n1 1");
    assert_eq!(eval("load 3o!; paste bo! here subtract; cells"), "0 0\n2 0");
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
    let animate = |universe: &mut hashlife::Universe, out: &mut dyn std::io::Write| {
        universe.advance(|space, now| Ok((space.write_gif(now, 3, &2u32.into(), None, None, &mut *out)?, ())))
    };
    assert!(animate(&mut universe, &mut &mut [0; 1000][..]).is_err());
    assert_eq!(*universe.generation(), 5u32.into());
    animate(&mut universe, &mut Vec::new()).unwrap();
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
