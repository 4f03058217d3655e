//! Rules of two states, against the set stepper.

use crate::engine::kernel::Lattice;
use crate::engine::store::Keep;
use crate::reference::CellSet;
use crate::{Algorithm, BigInt, BigUint, Error, Options, Rule, Simd, Universe};
use fastrand::Rng;
use num_traits::ToPrimitive;

pub(super) type Cell = (i64, i64);

#[derive(Clone, Copy, Debug)]
pub(super) struct Setup {
    simd: Simd,
    threads: usize,
    pub algorithm: Algorithm,
    pub memory: usize,
    pub collect: Option<Keep>,
    pub stops: bool,
    lattices: &'static [Lattice],
}

pub(super) fn setups() -> Vec<Setup> {
    let plain = Setup {
        simd: Simd::detect(),
        threads: 1,
        algorithm: Algorithm::Hashlife,
        memory: 1 << 28,
        collect: None,
        stops: false,
        lattices: &[],
    };
    let paths = [Simd::Portable, Simd::Avx2, Simd::Avx512].into_iter().filter(|&simd| simd <= Simd::detect());
    let mut setups: Vec<Setup> = paths.map(|simd| Setup { simd, ..plain }).collect();
    for algorithm in [Algorithm::Hashlife, Algorithm::StreamLife] {
        let base = Setup { algorithm, ..plain };
        setups.extend([Setup { threads: 5, ..base }, Setup { threads: 3, memory: 0, ..base }]);
        setups.extend([Setup { collect: Some(Keep::Results), ..base }, Setup { stops: true, ..base }]);
        setups.push(Setup { threads: 3, stops: true, ..base });
    }
    setups.extend([
        Setup { collect: Some(Keep::Nothing), stops: true, ..plain },
        Setup { algorithm: Algorithm::Auto, ..plain },
    ]);
    setups
}

/// A universe under one setup, whose cells are counted from an origin.
pub(super) struct Subject {
    setup: Setup,
    pub universe: Universe,
    origin: (BigInt, BigInt),
    rng: Rng,
}

impl Subject {
    pub fn new(setup: Setup, rule: &Rule, cells: &[Cell], origin: &(BigInt, BigInt)) -> Self {
        let Setup { simd, threads, algorithm, memory, .. } = setup;
        let mut universe = Universe::new(Options { simd, threads, algorithm, memory });
        let list: String = cells.iter().map(|(x, y)| format!("{} {}\n", &origin.0 + x, &origin.1 + y)).collect();
        universe.load_from(format!("#Life 1.06\n#R {rule}\n{list}").as_bytes()).unwrap();
        universe.space().engine().recursion.spread_everything(threads);
        universe.space().engine().recursion.stress.collect = setup.collect;
        universe.space().engine().recursion.stress.lattices = setup.lattices;
        Self { setup, universe, origin: origin.clone(), rng: Rng::with_seed(cells.len() as u64) }
    }

    pub fn step(&mut self, generations: impl Into<BigUint>) {
        let target = self.universe.generation() + generations.into();
        for attempt in 1.. {
            // Stops come ever later, as work that keeps no results would never finish.
            self.universe.space().engine().recursion.stress.stop_after =
                self.setup.stops.then(|| self.rng.u32(..20 * attempt * attempt));
            let result = self.universe.goto(target.clone());
            self.universe.monitor().resume();
            match result {
                Err(Error::Stopped) => assert!(*self.universe.generation() < target),
                other => return other.unwrap(),
            }
        }
    }

    pub fn cells(&mut self) -> Vec<Cell> {
        let mut cells = Vec::new();
        let near = |offset: BigInt| offset.to_i64().unwrap();
        let now = self.universe.snapshot();
        let listed = self.universe.space().for_each_state(&now, |x, y, _| {
            cells.push((near(x - &self.origin.0), near(y - &self.origin.1)));
            Ok(())
        });
        listed.map(|()| cells).unwrap()
    }
}

/// Takes each step under its rule, in every setup, and compares with the set stepper each time.
fn compare(cells: &[Cell], origin: (BigInt, BigInt), steps: &[(&Rule, u64)]) {
    compare_in(setups(), cells, origin, steps);
}

fn compare_in(setups: Vec<Setup>, cells: &[Cell], origin: (BigInt, BigInt), steps: &[(&Rule, u64)]) {
    let (mut set, mut generation): (CellSet, u64) = (cells.iter().copied().collect(), 0);
    let mut expected = Vec::new();
    for &(rule, count) in steps {
        (generation..generation + count).for_each(|generation| set.step(rule, generation));
        generation += count;
        expected.push(set.cells());
    }
    // Collecting before each pass over a deep tree is slow, so only one setup does it there.
    let deep = origin.0.bits().max(origin.1.bits()) > 11;
    let applies = |setup: &Setup| match setup.algorithm {
        Algorithm::Hashlife => !deep || setup.collect != Some(Keep::Nothing),
        _ => steps[0].0.is_life() && (!deep || setup.collect.is_none()),
    };
    for setup in setups.into_iter().filter(applies) {
        let mut subject = Subject::new(setup, steps[0].0, cells, &origin);
        for (&(rule, count), expected) in steps.iter().zip(&expected) {
            if subject.universe.rule() != rule {
                subject.universe.edit(|space, now| space.with_rule(now, rule.clone())).unwrap();
            }
            subject.step(count);
            assert!(
                subject.cells() == *expected,
                "{setup:?} differs at {} of {steps:?}, from {cells:?}",
                subject.universe.generation()
            );
            assert_eq!(subject.universe.population().unwrap(), expected.len().into());
        }
    }
}

fn soup(rng: &mut Rng, (left, top): Cell, width: i64, height: i64) -> Vec<Cell> {
    (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))).filter(|_| rng.u8(..5) < 2).collect()
}

/// Near a border between nodes of some level, up to 2^100 away.
fn offset(rng: &mut Rng) -> (BigInt, BigInt) {
    let mut along = || (BigInt::from(rng.i8(-1..=1)) << [0, 5, 6, 7, 10, 63, 100][rng.usize(..7)]) + rng.i64(-20..20);
    (along(), along())
}

fn random_counts(rng: &mut Rng, first_birth: u8, most: u8, suffix: &str) -> String {
    let mut digits =
        |from: u8| (from..=most).filter(|_| rng.u8(..3) == 0).map(|digit| digit.to_string()).collect::<String>();
    format!("B{}/S{}{suffix}", digits(first_birth), digits(0))
}

fn random_map(rng: &mut Rng) -> String {
    format!("MAP{}", (0..86).map(|_| rng.alphanumeric()).collect::<String>())
}

#[test]
fn life_soups_at_any_offset_in_any_steps() {
    let (mut rng, life) = (Rng::with_seed(1), Rule::default());
    for _ in 0..8 {
        let steps: Vec<_> = [3, 20, 70, 300].into_iter().map(|most| (&life, rng.u64(..most))).collect();
        compare(&soup(&mut rng, (0, 0), 24, 20), offset(&mut rng), &steps);
    }
}

/// Each lattice alone, and all of them handing over at random.
fn setups_on_lattices() -> Vec<Setup> {
    let choices: [&[Lattice]; 4] = [&[Lattice::Fifteen], &[Lattice::Twelve], &[Lattice::Ten], &Lattice::ALL];
    let plain = setups().into_iter().filter(|setup| setup.algorithm == Algorithm::Hashlife);
    plain.flat_map(|setup| choices.map(|lattices| Setup { lattices, ..setup })).collect()
}

#[test]
fn every_lattice_at_any_offset_in_any_steps() {
    let mut rng = Rng::with_seed(9);
    for name in ["B3/S23", "B3/S23", "B36/S23", "B2-a/S12", "B0/S8", "B013/S23"] {
        let rule: Rule = name.parse().unwrap();
        let most = if rule.is_life() { [3, 40, 500, 200] } else { [3, 40, 20, 9] };
        let steps = most.map(|most| (&rule, rng.u64(1..most)));
        compare_in(setups_on_lattices(), &soup(&mut rng, (0, 0), 24, 20), offset(&mut rng), &steps);
    }
}

/// Strides leap while they are cheap, and one that proves dear is given up for a shorter one.
#[test]
fn every_lattice_lasts_through_leaps_that_fail() {
    let target = soup(&mut Rng::with_seed(11), (0, 0), 12, 12);
    for distance in [1 << 14, 1 << 20, 1 << 30] {
        let cells: Vec<Cell> =
            GLIDER.map(|(x, y)| (x - distance, y - distance)).into_iter().chain(target.clone()).collect();
        let after = |setup: Setup| {
            let mut subject = Subject::new(setup, &Rule::default(), &cells, &Default::default());
            subject.step(1u64 << 40);
            subject.cells()
        };
        let (plain, scaled) = (after(setups()[0]), setups_on_lattices());
        assert!(scaled[..4].iter().all(|&setup| after(setup) == plain), "from {distance} away");
    }
}

#[test]
fn every_lattice_holds_growth_at_the_speed_of_light() {
    let rule: Rule = "B1/S".parse().unwrap();
    for (corner, count) in [((29, 30), 119), ((-24, -23), 96), ((39, -39), 79)] {
        compare_in(setups_on_lattices(), &[corner], Default::default(), &[(&rule, count), (&rule, 1)]);
    }
}

#[test]
fn a_soup_wide_enough_for_threads_to_share() {
    compare(&soup(&mut Rng::with_seed(2), (-90, -90), 200, 180), Default::default(), &[(&Rule::default(), 37)]);
}

#[test]
fn every_family_of_rules_and_changes_between_them() {
    let mut rng = Rng::with_seed(3);
    let mut names: Vec<String> = [
        "B2-a/S12",
        "B3-cnqy5e/S23-a4itz",
        "B2ce3ai/S1e2-k",
        "W30",
        "W110",
        "B0/S8",
        "B0123478/S01234678",
        "B03/S23",
        "B01/S2V",
        "B013/S2H",
    ]
    .map(Into::into)
    .into();
    for _ in 0..4 {
        names.extend([random_counts(&mut rng, 2, 8, ""), random_counts(&mut rng, 0, 8, ""), random_map(&mut rng)]);
        names.extend([random_counts(&mut rng, 1, 6, "H"), random_counts(&mut rng, 1, 4, "V")]);
    }
    let rules: Vec<Rule> = names.iter().map(|name| name.parse().unwrap()).collect();
    for (rule, other) in rules.iter().zip(rules.iter().cycle().skip(7)) {
        let steps = [(rule, rng.u64(1..4)), (rule, rng.u64(16..36)), (other, rng.u64(1..5))];
        compare(&soup(&mut rng, (0, 0), 9, 7), offset(&mut rng), &steps);
    }
}

#[test]
fn growth_at_the_speed_of_light() {
    let rule: Rule = "B1/S".parse().unwrap();
    for (corner, count) in [((31, 32), 127), ((-32, -31), 128), ((63, -63), 65)] {
        compare(&[corner], Default::default(), &[(&rule, count), (&rule, 1)]);
    }
}

#[test]
fn every_surface() {
    let mut rng = Rng::with_seed(4);
    let grids = "P13,9 T12,9 T1,1 T2,7 T12+5,9 T12,9-2 K12*,9 K12*+1,9 K9,12* K9,12*+1 C12,9 C1,3 S11 T0,9 P10,0 T70,63 K61*,64 S65 C62,60";
    for (index, grid) in grids.split(' ').enumerate() {
        for base in ["B3/S23", ["B36/S125", "B03/S23", "B2-a/S12", &random_map(&mut rng)][index % 4]] {
            let rule: Rule = format!("{base}:{grid}").parse().unwrap();
            let grid = rule.grid().unwrap();
            let side = |side: u32| if side == 0 { 10 } else { i64::from(side) };
            let cells = soup(&mut rng, (grid.left(), grid.top()), side(grid.width), side(grid.height));
            let long = if grid.width.max(grid.height) > 20 || grid.width.min(grid.height) == 0 { 20 } else { 700 };
            compare(&cells, Default::default(), &[(&rule, 1), (&rule, 6), (&rule, long)]);
        }
    }
}

pub(super) const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const LWSS: [Cell; 9] = [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];

#[test]
fn a_glider_crosses_the_seams_of_a_large_grid() {
    for grid in ["T200,170", "K200*,170", "C180,200", "S190", "P200,170", "T0,120"] {
        let rule: Rule = format!("B3/S23:{grid}").parse().unwrap();
        compare(&GLIDER, Default::default(), &[(&rule, 333), (&rule, 2500)]);
    }
}

#[test]
fn opposing_streams_that_pass_graze_and_collide() {
    let life = Rule::default();
    for (ship, (dx, dy)) in [(&GLIDER[..], (1, 1)), (&LWSS[..], (1, 0))] {
        // Lanes are told apart modulo some power of two, so the widest gaps alias narrow ones.
        for gap in [0, 3, 5, 6, 7, 8, 9, 10, 11, 13, 17, 26, 45, 512, 1024, 4096, 32768] {
            let one_way = (1..5).flat_map(|n| ship.iter().map(move |(x, y)| (x - 23 * n * dx, y - 23 * n * dy)));
            let cells: Vec<Cell> = one_way.clone().chain(one_way.map(|(x, y)| (gap % 2 - x, gap - y))).collect();
            compare(&cells, (gap.into(), (3 * gap).into()), &[(&life, 256), (&life, 131)]);
        }
    }
}

#[test]
fn auto_switches_to_streamlife_for_opposing_streams_alone() {
    // Irregular gaps, so that Hashlife meets each pair of stretches of the streams only once.
    let mut rng = Rng::with_seed(6);
    let mut stream = || -> Vec<Cell> {
        let places: Vec<i64> = (1..=100).map(|ship| 24 * ship + rng.i64(0..12)).collect();
        places.into_iter().flat_map(|back| GLIDER.map(|(x, y)| (x - back, y - back))).collect()
    };
    let (down, other) = (stream(), stream());
    let distance = 1 << 12;
    for (way, opposing) in [(-1, true), (1, false)] {
        let beside = || other.iter().map(|(x, y)| (way * x, way * y + 40));
        let cells: Vec<Cell> = down.iter().copied().chain(beside()).collect();
        let setup = Setup { algorithm: Algorithm::Auto, simd: Simd::detect(), ..setups()[0] };
        let mut subject = Subject::new(setup, &Rule::default(), &cells, &Default::default());
        subject.step(4 * distance as u64);
        assert_eq!(subject.universe.space().stats().algorithm == Algorithm::StreamLife, opposing);

        let moved = |by: i64| move |(x, y): Cell| (x + by, y + by);
        let mut expected: Vec<Cell> = down.iter().copied().map(moved(distance)).collect();
        expected.extend(beside().map(moved(way * distance)));
        expected.sort_unstable_by_key(|&(x, y)| (y, x));
        assert!(subject.cells() == expected);
    }
}

#[test]
fn a_step_after_a_caught_panic_is_exact() {
    let (life, cells) = (Rule::default(), soup(&mut Rng::with_seed(7), (0, 0), 90, 90));
    let mut set: CellSet = cells.iter().copied().collect();
    (0..100).for_each(|generation| set.step(&life, generation));
    for setup in setups().into_iter().filter(|setup| setup.collect.is_none() && !setup.stops) {
        let mut subject = Subject::new(setup, &life, &cells, &Default::default());
        let universe = &mut subject.universe;
        universe.space().engine().recursion.stress.stop_after = Some(7);
        universe.space().engine().recursion.stress.panics = true;
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| universe.goto(100u32))).is_err());
        universe.goto(100u32).unwrap();
        assert!(subject.cells() == set.cells(), "{setup:?}");
    }
}

/// Wide lanes decide only in large squares, so these streams are far longer than the set stepper
/// could follow. Plain Hashlife, which it checks above, stands in for it.
#[test]
fn distant_streams_pass_or_collide_at_every_scale() {
    let mut rng = Rng::with_seed(7);
    for round in 0..24 {
        let (ship, (dx, dy)) = [(&GLIDER[..], (1, 1)), (&LWSS[..], (1, 0))][round % 2];
        let spacing = [64, 128, 512, 4096][round / 2 % 4];
        let mut cells = Vec::new();
        for way in [1, -1] {
            for stream in 0..3 {
                let side = way * spacing * (3 * stream + rng.i64(0..3)) * i64::from(stream > 0) + rng.i64(-6..6);
                let places = (1..4).map(|number| 1500 * number + rng.i64(0..900));
                let placed =
                    |back: i64| ship.iter().map(move |(x, y)| (way * (x - back * dx), way * (y - back * dy) + side));
                cells.extend(places.flat_map(placed).collect::<Vec<_>>());
            }
        }
        let origin = (rng.i64(-9000..9000).into(), rng.i64(-9000..9000).into());
        let [plain, paired] = [Algorithm::Hashlife, Algorithm::StreamLife].map(|algorithm| {
            let mut subject = Subject::new(Setup { algorithm, ..setups()[0] }, &Rule::default(), &cells, &origin);
            subject.step(1u32 << 15);
            subject.cells()
        });
        assert!(plain == paired, "round {round}");
    }
}

/// Each rule meets the same squares again and again, as a guest and as the resident.
#[test]
fn rules_in_turn_never_take_each_others_results() {
    let mut rng = Rng::with_seed(8);
    let cells = soup(&mut rng, (0, 0), 30, 30);
    let rules = ["B3/S23", "B36/S23", "B3/S238", "B013/S23"].map(|name| name.parse::<Rule>().unwrap());
    let futures = rules.each_ref().map(|rule| {
        let mut set: CellSet = cells.iter().copied().collect();
        let next = |generation: u64| {
            set.step(rule, generation);
            set.cells()
        };
        (0..150).map(next).collect::<Vec<_>>()
    });
    for setup in setups() {
        let mut subject = Subject::new(setup, &rules[0], &cells, &Default::default());
        for _ in 0..16 {
            let (which, count) = (rng.usize(..rules.len()), [32, 64, 100, 128, 150][rng.usize(..5)]);
            subject.universe.reset().unwrap();
            subject.universe.edit(|space, now| space.with_rule(now, rules[which].clone())).unwrap();
            subject.step(count);
            assert!(subject.cells() == futures[which][count - 1], "{setup:?} differs in {}", rules[which]);
        }
    }
}

#[test]
fn rules_in_turn_keep_their_results() {
    let (mut space, cells) = (crate::Space::default(), soup(&mut Rng::with_seed(9), (0, 0), 60, 60));
    let patterns =
        ["B3/S23", "B36/S23", "B3/S238"].map(|rule| space.draw(rule.parse().unwrap(), cells.clone()).unwrap());
    let mut work_of = |pattern, generations: u32| {
        let before = space.engine().recursion.work;
        space.step(pattern, generations).unwrap();
        space.engine().recursion.work - before
    };
    let first = patterns.each_ref().map(|pattern| work_of(pattern, 2048));
    // Another count, so that the answer to the whole step is no help.
    let again = patterns.each_ref().map(|pattern| work_of(pattern, 2047));
    assert!(first.iter().zip(again).all(|(&first, again)| again < first / 4), "{first:?} {again:?}");
}

#[test]
fn more_rules_than_have_numbers() {
    let mut rng = Rng::with_seed(10);
    let (mut space, cells) = (crate::Space::default(), soup(&mut rng, (0, 0), 8, 8));
    for _ in 0..2 * crate::engine::step::RuleNumber::COUNT + 9 {
        let rule: Rule = random_counts(&mut rng, 3, 8, "").parse().unwrap();
        let start = space.draw(rule, cells.clone()).unwrap();
        assert!(space.verify(&start, 40).unwrap().is_some(), "{}", start.rule());
    }
}

#[test]
fn huge_steps_add_up() {
    let mut rng = Rng::with_seed(5);
    for setup in setups().into_iter().filter(|setup| setup.collect.is_none()) {
        let cells =
            soup(&mut rng, (0, 0), 6, 6).into_iter().chain(GLIDER.map(|(x, y)| (x + 90, y + 90))).collect::<Vec<_>>();
        let [a, b] = [rng.u128(..), rng.u128(..) >> 30].map(|count| BigUint::from(count).pow(2));
        let [mut apart, mut together] =
            [(); 2].map(|()| Subject::new(setup, &Rule::default(), &cells, &Default::default()));
        apart.step(a.clone());
        apart.step(b.clone());
        together.step(a + b);
        assert_eq!(apart.universe.bounding_box(), together.universe.bounding_box(), "{setup:?}");
        assert_eq!(
            apart.universe.ask(crate::Space::digest).unwrap(),
            together.universe.ask(crate::Space::digest).unwrap(),
            "{setup:?}"
        );
    }
}

#[test]
fn a_glider_moves_a_quarter_of_any_distance() {
    let quarter = BigUint::from(3u32).pow(40);
    for setup in setups().into_iter().filter(|setup| setup.collect.is_none()) {
        let mut subject = Subject::new(setup, &Rule::default(), &GLIDER, &Default::default());
        subject.step(&quarter * 4u32);
        subject.origin = (quarter.clone().into(), quarter.clone().into());
        assert_eq!(subject.cells(), GLIDER, "{setup:?}");
    }
}

#[test]
fn the_empty_universe_stays_empty() {
    compare(&[], Default::default(), &[(&Rule::default(), 1000), (&"B0/S".parse().unwrap(), 7)]);
}
