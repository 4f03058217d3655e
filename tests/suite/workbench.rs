//! The workbench, against published figures and against brute force on the set stepper.

use crate::common::*;
use hashlife::reference::CellSet;
use hashlife::{Exploration, Rule};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

type Cells = BTreeSet<Cell>;

fn cells_of(commands: &str) -> Cells {
    let cell = |line: &str| line.split_once(' ').and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()));
    eval(&format!("{commands}; cells")).lines().filter_map(cell).collect()
}

fn stepped(cells: &Cells, rule: &Rule, generations: u64) -> Cells {
    let mut set: CellSet = cells.iter().copied().collect();
    (0..generations).for_each(|generation| set.step(rule, generation));
    set.cells().into_iter().collect()
}

fn moved(cells: &Cells, (dx, dy): Cell) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn corner(cells: &Cells) -> Cell {
    (cells.iter().map(|cell| cell.0).min().unwrap_or(0), cells.iter().map(|cell| cell.1).min().unwrap_or(0))
}

fn normal(cells: &Cells) -> Cells {
    moved(cells, (-corner(cells).0, -corner(cells).1))
}

fn turns(cells: &Cells) -> impl Iterator<Item = Cells> {
    (0..8).map(|way: i64| {
        let turn = |&(x, y): &Cell| if way & 4 == 0 { (x, y) } else { (y, x) };
        normal(&cells.iter().map(turn).map(|(x, y)| (x * (1 - 2 * (way & 1)), y * (1 - (way & 2)))).collect())
    })
}

fn random_cells(random: &mut fastrand::Rng, side: i64) -> Cells {
    (0..side * side).filter(|&at| at == 0 || random.bool()).map(|at| (at % side, at / side)).collect()
}

#[test]
fn a_match_is_drawn_by_its_paste_and_replaced_in_its_own_frame() {
    let ash = "load acorn; step 5206; paste lwss 900 0 rcw phase 1; paste lwss 920 0 flip_x phase 2";
    for (source, new) in [("glider", "o6b2o$7b2o!"), ("lwss", "lwss"), ("blinker", "xs5_253"), ("eater", "block")] {
        let all = cells_of(ash);
        let (mut old_cells, mut new_cells) = (Cells::new(), Cells::new());
        for copy in answer(&format!("{ash}; find {source} all"))["matches"].as_array().unwrap() {
            let [x, y, transform, phase] = ["x", "y", "transform", "phase"].map(|key| copy[key].as_str().unwrap());
            old_cells.extend(cells_of(&format!("paste {source} {x} {y} {transform} phase {phase}")));
            let [old, new] =
                [source, new].map(|each| cells_of(&format!("load {each}; step {phase}; transform {transform}")));
            new_cells.extend(moved(
                &new,
                (x.parse::<i64>().unwrap() - corner(&old).0, y.parse::<i64>().unwrap() - corner(&old).1),
            ));
        }
        assert!(old_cells.is_subset(&all) && old_cells.is_empty() == (source == "eater"));
        assert_eq!(cells_of(&format!("{ash}; remove {source}")), &all - &old_cells);
        assert_eq!(cells_of(&format!("{ash}; replace {source} {new}")), &(&all - &old_cells) | &new_cells, "{source}");
    }
}

#[test]
fn replacing_runs_on_the_tree_keeps_marks_and_wraps() {
    assert_eq!(values("load gosper-gun; step 30*10^12; remove glider", "count"), "1000000000000");
    assert_eq!(values("paste block 0 0; paste block 9 0; remove block 0 0 10 2", "count"), "1");
    assert_eq!(
        eval("rule LifeHistory; paste block 0 0; set 9 9 4; replace block 3o!; rle").lines().last(),
        Some("3A9$9.D!")
    );
    assert_eq!(
        eval("rule B3/S23:T8,8; paste block 0 0; shift 3 3; replace block 3o!; cells"),
        "1 replaced\n-4 3\n-3 3\n3 3"
    );
    assert_eq!(values("pattern 3o$bo!; compare 3o$2bo!", "differing x y width height"), "2 1 1 2 1");
    assert_eq!(values("rule WireWorld; pattern ABC!; compare ACC!", "differing x"), "1 1");
}

#[test]
fn gliders_have_their_published_collisions() {
    for (target, all, clean) in [("glider", 71, 28), ("block", 6, 3)] {
        let found = answer(&format!("load {target}; collide"));
        let collisions = found["collisions"].as_array().unwrap();
        assert_eq!(
            (collisions.len(), collisions.iter().filter(|each| each["population"] == "0").count()),
            (all, clean)
        );
        for each in collisions.iter().step_by(5) {
            let start = format!("pattern {}", each["rle"].as_str().unwrap());
            let settled = answer(&format!("{start}; rewind 1000; undo; stabilize"));
            assert_eq!((&settled["lifespan"], &settled["population"]), (&each["lifespan"], &each["population"]));
        }
    }
}

/// The last generation of two patterns before they interact, up to symmetry.
fn last_apart(mut one: Cells, mut other: Cells, rule: &Rule) -> Option<Cells> {
    for _ in 0..110 {
        let both = &one | &other;
        (one, other) = (stepped(&one, rule, 1), stepped(&other, rule, 1));
        if stepped(&both, rule, 1) != &one | &other {
            return turns(&both).min();
        }
    }
    None
}

#[test]
fn collisions_are_those_of_every_lane_and_timing() {
    let mut random = fastrand::Rng::with_seed(22);
    let mut targets = ["boat", "blinker", "toad", "beehive", "eater", "beacon", "loaf", "clock"];
    random.shuffle(&mut targets);
    let cases = [
        (targets[0], "glider", "B3/S23"),
        (targets[1], "lwss", "B3/S23"),
        (targets[2], "glider", "B38/S238"),
        ("glider", "lwss", "B3/S23"),
    ];
    for (target, ship, rule_text) in cases {
        let (rule, start) = (rule_text.parse().unwrap(), format!("load {target}; rule {rule_text}"));
        let (still, flying) = (cells_of(&start), cells_of(&format!("load {ship}")));
        let drift = |cells: &Cells| {
            (
                corner(&stepped(cells, &rule, 4)).0 - corner(cells).0,
                corner(&stepped(cells, &rule, 4)).1 - corner(cells).1,
            )
        };
        let mut expected = BTreeSet::new();
        for flying in turns(&flying).flat_map(|turned| [0, 1, 2, 3].map(|phase| stepped(&turned, &rule, phase))) {
            let (dx, dy) = (drift(&flying).0 - drift(&still).0, drift(&flying).1 - drift(&still).1);
            let back = 14 / dx.abs().max(dy.abs());
            for (lane, distance) in
                (-14..=14).flat_map(|lane| (0..dx.abs().max(dy.abs())).map(move |distance| (lane, distance)))
            {
                let (x, y) = if dx.abs() >= dy.abs() { (distance, lane) } else { (lane, distance) };
                expected.extend(last_apart(still.clone(), moved(&flying, (x - back * dx, y - back * dy)), &rule));
            }
        }
        let found = answer(&format!("{start}; collide {ship}"));
        let starts = found["collisions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| Cells::from_iter(cells(&mut loaded(each["rle"].as_str().unwrap()))));
        // Each start runs into one of the expected generations, and no two into the same.
        let reached = starts.map(|start| {
            (0..40).find_map(|time| turns(&stepped(&start, &rule, time)).min().filter(|form| expected.contains(form)))
        });
        let mut reached: Vec<Cells> = reached.map(Option::unwrap).collect();
        reached.sort();
        assert_eq!(reached, Vec::from_iter(expected), "{ship} at {target}");
    }
}

#[test]
fn a_stream_is_its_recipe() {
    let recipe = "pattern 3o$o$bo!; stream 109 90 93 91 90 90 90";
    assert_eq!(eval(&format!("{recipe}; bbox; paste block -5 -2; step 1000; population")), "0 0 166 166\n0");
    let keys = "ships rewindable objects";
    assert_eq!(values(&format!("{recipe}; paste block -5 -2; synthesis"), keys), "8 true []");
    assert_eq!(values("load glider; paste block -9 -9; synthesis", "rewindable"), "false");
    assert!(run(&["glider", "-e", "stream 14 13"]).err.contains("13 generations apart"));

    let mut random = fastrand::Rng::with_seed(3);
    for ship in ["glider", "hwss", "copperhead", "loafer"] {
        let mut gaps: Vec<String> = (0..9).map(|_| random.u32(200..300).to_string()).collect();
        gaps.push(power(10, 30).to_string());
        let found = answer(&format!("load {ship}; transform rcw; stream {}; step 7; gaps", gaps.join(", ")));
        assert_eq!((found["streams"].as_array().unwrap().len(), &found["streams"][0]["gaps"]), (1, &gaps.into()));
    }
    assert_eq!(eval("load glider; stream 14 15; gaps"), "3 glider, going south-east in lane -2: 14 15");
    assert_eq!(answer("load gosper-gun; step 150; gaps 20 10 99 99")["streams"][0]["gaps"][2], "30");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a recipe"), "\u{feff}# slow\r\n[109, 90,\r\n93]\r\n").unwrap();
    assert!(run_in(folder.path(), &["glider", "-e", "stream from a recipe; gaps"], "").out.ends_with(": 109 90 93\n"));
}

#[test]
fn the_snark_has_its_repeat_time_and_its_output_is_where_it_says() {
    let found = answer("load snark; circuit");
    assert_eq!((&found["restored"], &found["repeat_time"]), (&true.into(), &"43".into()));
    let [name, x, y, transform, generation] =
        ["name", "x", "y", "transform", "generation"].map(|key| found["outputs"][0][key].as_str().unwrap());
    assert!(
        cells_of(&format!("paste {name} {x} {y} {transform}"))
            .is_subset(&cells_of(&format!("load snark; step {generation}")))
    );
    assert!(run(&["block", "-e", "circuit"]).err.contains("has 0 ships"));
}

#[test]
fn a_circuit_does_what_two_gliders_show() {
    let (mut random, life, mut restored) = (fastrand::Rng::with_seed(5), Rule::default(), 0);
    let glider = cells_of("load glider");
    let behind = |gap: u64| {
        moved(&stepped(&glider, &life, (4 - gap % 4) % 4), (-(gap.div_ceil(4) as i64), -(gap.div_ceil(4) as i64)))
    };
    let mut circuits = vec![
        "paste eater 9 9".to_owned(),
        "paste eater 9 9; paste blinker 40 0".into(),
        "paste pentadecathlon 9 13".into(),
    ];
    circuits.extend((0..40).map(|_| {
        let (object, turn) = (
            ["eater", "block", "boat", "eater-2", "blinker"][random.usize(..5)],
            ["rcw", "identity", "flip_x"][random.usize(..3)],
        );
        format!("paste {object} {} 12 {turn}", random.i64(3..22))
    }));
    for circuit in circuits {
        let (rest, found) = (cells_of(&circuit), answer(&format!("load glider; {circuit}; circuit")));
        let (calm, after_one) = (stepped(&rest, &life, 420), stepped(&(&rest | &glider), &life, 420));
        let ships = &after_one - &calm;
        let is_restored = calm.is_subset(&after_one)
            && (ships.is_empty() || (ships.len() == 5 && ships.iter().all(|cell| cell.0.abs() > 50)));
        assert_eq!(found["restored"], is_restored, "{circuit}");
        let Some(repeat_time) = found["repeat_time"].as_str().map(|time| time.parse::<u64>().unwrap()) else {
            continue;
        };
        restored += 1;
        for gap in (1..repeat_time + 12)
            .filter(|_| !circuit.contains("blinker ") || circuit.contains("eater"))
            .filter(|_| !circuit.contains("penta"))
        {
            let expected = &after_one | &stepped(&(&rest | &behind(gap)), &life, 420);
            let works = glider.is_disjoint(&behind(gap))
                && stepped(&(&glider | &behind(gap)), &life, 4) == moved(&(&glider | &behind(gap)), (1, 1))
                && stepped(&(&(&rest | &glider) | &behind(gap)), &life, 420) == expected;
            assert_eq!(
                works,
                gap >= repeat_time || found["overclocks"].as_array().unwrap().contains(&gap.to_string().into()),
                "{circuit}: {gap}"
            );
        }
    }
    assert!(restored > 3);
}

#[test]
fn a_herschel_conduit_has_its_published_delay_and_repeat_time() {
    // F117, by David Buckingham.
    let conduit = "32bo$30b3o$17bo11bo$17b3o9b2o$20bo$7b2o10b2o$8bo$8bobo$9b2o$32b2o$32b2o5$9bo$9bobo$9b3o$11bo11b2o$23bo$24b3o$26bo2$2b2o$3bo$3o$o!";
    let found = answer(&format!("pattern {conduit}; circuit herschel"));
    let output =
        serde_json::json!([{ "name": "herschel", "transform": "identity", "x": "49", "y": "9", "generation": "117" }]);
    assert_eq!((&found["outputs"], &found["repeat_time"]), (&output, &"63".into()));
    assert_eq!(
        values(&format!("pattern {conduit}; clear 0 5 11 4; circuit herschel"), "restored repeat_time"),
        "false null"
    );
}

/// Each of the 102 transitions, as `B2a` or `S8`.
fn transitions() -> Vec<String> {
    let letters = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
    let of_count = |(count, letters): (usize, &&str)| match letters.is_empty() {
        true => vec![count.to_string()],
        false => letters.chars().map(|letter| format!("{count}{letter}")).collect(),
    };
    ["B", "S"]
        .iter()
        .flat_map(|half| letters.iter().enumerate().flat_map(of_count).map(move |name| format!("{half}{name}")))
        .collect()
}

fn rule_of(transitions: &BTreeSet<String>) -> Rule {
    let half = |mark| String::from_iter(transitions.iter().filter_map(|name| name.strip_prefix(mark)));
    format!("B{}/S{}", half('B'), half('S')).parse().unwrap()
}

fn life_transitions() -> BTreeSet<String> {
    transitions().into_iter().filter(|name| ["B3", "S2", "S3"].contains(&&name[..2])).collect()
}

#[test]
fn a_range_has_each_transition_that_can_change_unseen() {
    for question in ["rulerange 60", "rulerange 10^100", "identify"] {
        assert_eq!(
            values(&format!("load gosper-gun; {question}"), "min_rule max_rule"),
            "B3/S23 B34ce5k6c7c8/S234cez5ekr6eik7c8"
        );
    }
    assert_eq!(eval("load r-pentomino; rulerange 10^100"), eval("load r-pentomino; rulerange 3000"));
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..12 {
        let own: BTreeSet<String> =
            transitions().into_iter().filter(|name| name.as_str() > "B2" && random.u8(..3) == 0).collect();
        let (start, generations) = (random_cells(&mut random, 4), random.u64(1..6));
        let run_in = |rule: &Rule| Vec::from_iter((1..=generations).map(|time| stepped(&start, rule, time)));
        let is_free = |name: &String| {
            name != "B0" && run_in(&rule_of(&(&own ^ &[name.clone()].into()))) == run_in(&rule_of(&own))
        };
        let free: BTreeSet<String> = transitions().into_iter().filter(is_free).collect();
        let mut universe = hashlife::Universe::default();
        let pattern = universe.space().draw(rule_of(&own), start.iter().copied()).unwrap();
        let range = universe.space().rule_range(&pattern, generations).unwrap().unwrap();
        assert_eq!(
            (range.min_rule.rule(), range.max_rule.rule()),
            (rule_of(&(&own - &free)), rule_of(&(&own | &free)))
        );
    }
    let strobing = "rule B0124/S013; soup 4 4 50 1";
    let ends = values(&format!("{strobing}; rulerange 5"), "min_rule max_rule");
    ends.split(' ').for_each(|rule| {
        assert_eq!(cells_of(&format!("{strobing}; rule {rule}; step 4")), cells_of(&format!("{strobing}; step 4")))
    });
}

#[test]
fn exploring_finds_what_each_rule_in_turn_does() {
    let (mut random, mut returns) = (fastrand::Rng::with_seed(11), 0);
    for case in 0..10 {
        let start = if case < 3 { cells_of("load glider") } else { random_cells(&mut random, 3) };
        let mut open: Vec<String> =
            transitions().into_iter().filter(|name| name != "B0" && name.as_bytes()[1] <= b'3').collect();
        random.shuffle(&mut open);
        let open = BTreeSet::from_iter(open.into_iter().take(7));
        let least = &life_transitions() - &open;
        let mut expected = BTreeMap::new();
        for choice in 0..1 << open.len() {
            let rule = rule_of(
                &open
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| choice >> bit & 1 == 1)
                    .map(|(_, name)| name)
                    .chain(&least)
                    .cloned()
                    .collect(),
            );
            let mut run =
                std::iter::successors(Some(start.clone()), |now| Some(stepped(now, &rule, 1))).zip(0u64..=12).skip(1);
            if let Some((end, period)) = run.find(|(now, _)| normal(now) == normal(&start)) {
                *expected
                    .entry((period, corner(&end).0 - corner(&start).0, corner(&end).1 - corner(&start).1))
                    .or_insert(0) += 1;
            }
        }
        let (mut space, mut explored) = (hashlife::Space::default(), Exploration::default());
        let pattern = space.draw(Rule::default(), start.iter().copied()).unwrap();
        space
            .explore(&pattern, [&rule_of(&least), &rule_of(&(&least | &open))], 12, Duration::MAX, &mut explored)
            .unwrap();
        let mut found = BTreeMap::new();
        for way in &explored.found {
            let (period, shift) =
                (way.period.period, ((&way.period.dx).try_into().unwrap(), (&way.period.dy).try_into().unwrap()));
            [way.rules.min_rule, way.rules.max_rule]
                .iter()
                .for_each(|end| assert_eq!(stepped(&start, &end.rule(), period), moved(&start, shift)));
            *found.entry((period, shift.0, shift.1)).or_insert(0) += 1 << way.rules.freedom();
        }
        returns += found.len();
        assert_eq!(found, expected);
    }
    assert!(returns > 3);
}

#[test]
fn named_objects_load_and_pictures_take_an_area() {
    assert_eq!(
        eval("load Weekender; period; paste koks-galaxy 50 0; echo {count(KOKS-galaxy)}").lines().last(),
        Some("1")
    );
    assert!(eval("patterns weekender").contains("David Eppstein"));
    let folder = tempfile::tempdir().unwrap();
    for (arguments, size) in [("0 0 10 4 scale 3", [30, 12]), ("2 0 0 5 6 scale 2", [10, 12])] {
        assert_eq!(run_in(folder.path(), &["glider", "-e", &format!("gif a.gif 3 {arguments}")], "").err, "");
        let gif = std::fs::read(folder.path().join("a.gif")).unwrap();
        assert_eq!([gif[6], gif[8]], size);
    }
}
