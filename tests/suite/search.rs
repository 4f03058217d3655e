//! `hashsoup` and `search`, against lifelib's soups, apgsearch's totals, and one census a soup.

use crate::common::*;
use hashlife::{Error, Haul, Options, Rule, SoupSymmetry, Space};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;

type Counts = BTreeMap<String, i64>;

fn space(threads: usize, memory: usize) -> Space {
    let mut options = Options::default();
    (options.threads, options.memory) = (threads, memory);
    Space::new(options)
}

fn search(rule: &str, symmetry: &str, seed: &str, from: u64, count: u64) -> Haul {
    let mut haul = Haul::new(rule.parse().unwrap(), symmetry.parse().unwrap(), seed, from);
    space(2, 512 << 20).search(&mut haul, count).map(|()| haul).unwrap()
}

fn longest(haul: &Haul) -> Vec<(String, u64)> {
    haul.totals(false).longest.into_iter().map(|soup| (soup.seed, soup.lifespan)).collect()
}

fn counts(haul: &Haul) -> Counts {
    haul.objects().into_iter().map(|entry| (entry.apgcode, entry.count as i64)).collect()
}

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(format!("tests/soups/{file}.tsv")).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// What a haul has more of than apgsearch found.
fn surplus(haul: &Haul) -> Vec<(String, i64)> {
    let mut surplus = counts(haul);
    for row in rows(&format!("census-{}-{}-{}", haul.symmetry(), haul.seed(), haul.soups())) {
        *surplus.entry(row[0].clone()).or_default() -= row[1].parse::<i64>().unwrap();
    }
    surplus.into_iter().filter(|(_, more)| *more != 0).collect()
}

/// Each soup that a search sees settle has the engine's census and lifespan. Returns how many do.
fn compare_with_censuses(rule: &str, symmetry: &str, count: u64) -> usize {
    let (whole, mut space) = (search(rule, symmetry, "each", 0, count), space(1, 256 << 20));
    let (mut totals, mut lifespans) = (Counts::new(), Vec::new());
    for number in 0..count {
        let seed = format!("each{number}");
        let mut alone = Haul::new(whole.rule().clone(), whole.symmetry(), "each", number);
        space.search(&mut alone, 1).unwrap();
        counts(&alone).into_iter().for_each(|(code, count)| *totals.entry(code).or_default() += count);
        if longest(&alone).is_empty() {
            continue;
        }
        let soup = space.hashsoup(whole.rule().clone(), whole.symmetry(), &seed).unwrap();
        let (ash, settled) = space.stabilize(&soup, 1_000_000u32).unwrap();
        assert!(settled, "{rule} {seed}");
        let census = space.census(&ash, 1_000_000u32).unwrap().unwrap().objects;
        let expected: Counts = census.into_iter().map(|each| (each.apgcode, each.count.try_into().unwrap())).collect();
        let lived = (seed, u64::try_from(ash.generation()).unwrap());
        assert_eq!((counts(&alone), longest(&alone)), (expected, vec![lived.clone()]), "{rule}");
        lifespans.push(lived);
    }
    lifespans.sort_by_key(|(_, lifespan)| Reverse(*lifespan));
    assert_eq!((counts(&whole), &longest(&whole)[..]), (totals, &lifespans[..lifespans.len().min(10)]), "{rule}");
    lifespans.len()
}

#[test]
fn each_symmetry_gives_catagolues_soup() {
    let rows = rows("soups");
    assert!(SoupSymmetry::ALL.iter().all(|symmetry| rows.iter().any(|row| row[0] == symmetry.name())));
    for row in rows {
        let [symmetry, seed, x, y, rle] = &row[..] else { panic!("{row:?}") };
        let mut universe = loaded(&format!("#CXRLE Pos={x},{y}\nx = 0, y = 0\n{rle}"));
        let soup = universe.space().hashsoup(Rule::default(), symmetry.parse().unwrap(), seed).unwrap();
        assert!(soup == universe.snapshot(), "{symmetry}");
    }
}

/// In a few soups a lone glider meets the ash long after the rest has settled, and vanishes with a
/// block (as in `demo69`) or leaves one (as in `mirror20`).
#[test]
fn totals_are_apgsearchs_but_for_late_collisions() {
    let more = |gliders: i64, blocks: i64| [("xq4_153".to_owned(), gliders), ("xs4_33".to_owned(), blocks)];
    assert_eq!(surplus(&search("B3/S23", "C1", "demo", 0, 3000)), more(-1, -1));
    assert_eq!(surplus(&search("B3/S23", "D4_+2", "mirror", 0, 1000)), more(-16, 16));
}

#[test]
fn a_search_is_a_census_of_each_soup() {
    assert_eq!(compare_with_censuses("B3/S23", "C1", 40), 40);
    assert_eq!(compare_with_censuses("B3/S23", "D8_1", 12), 12);
    for rule in ["B36/S125", "B2-a/S12", "B2/S34H", "B0123478/S01234678", "B3/S23:T40,40"] {
        assert_eq!(compare_with_censuses(rule, "C1", 6), 6, "{rule}");
    }
    for rule in ["g3b358s023678", "g4b3s23", "g3b2os2m34h", "B3/S23|B36/S23", "r2b7t9s6t10", "B45/S34L"] {
        assert_eq!(compare_with_censuses(rule, "C1", 4), 4, "{rule}");
    }
}

/// lifelib takes the objects of `demo33` and three later soups for one where they touch across a corner that hexagons lack.
#[test]
fn totals_in_other_families_are_lifelibs() {
    for (rule, count) in [("g4b3s23", 100), ("r2b7t9s6t10", 100), ("b2os2m34h", 33)] {
        let expected = rows(&format!("census-{rule}-demo-{count}"))
            .into_iter()
            .map(|row| (row[0].clone(), row[1].parse().unwrap()));
        assert_eq!(counts(&search(rule, "C1", "demo", 0, count)), Counts::from_iter(expected), "{rule}");
    }
}

#[test]
fn a_haul_is_written_as_apgsearch_writes_it() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), &["-e", "search 2000 seed demo haul demo.txt"], "").status, 0);
    let haul = std::fs::read_to_string(folder.path().join("demo.txt")).unwrap();
    let [head, table, samples] = haul.split("\n\n").collect::<Vec<_>>()[..] else { panic!("{haul}") };
    let total: u64 = table.lines().skip(1).map(|line| line.split_once(' ').unwrap().1.parse::<u64>().unwrap()).sum();
    assert!(head.starts_with("testing\n@VERSION hashlife-"));
    assert!(head.ends_with(&format!(
        "@MD5 fe01ce2a7fbac8fafaed7c982a04e229\n@ROOT demo\n@RULE b3s23\n@SYMMETRY C1\n@NUM_SOUPS 2000\n@NUM_OBJECTS {total}"
    )));
    assert!(table.starts_with("@CENSUS TABLE\nxs4_33 14499\nxp2_7 13497\nxs6_696 7636\n"));
    assert!(samples.starts_with("@SAMPLE_SOUPIDS\nxs4_33 0 ") && samples.lines().count() == table.lines().count());
    assert!(run(&["-e", "rule B2/S013V; search 1 haul x.txt"]).err.contains("no name for the rule"));
}

#[test]
#[ignore = "takes minutes"]
fn a_long_search_is_a_census_of_each_soup() {
    for (rule, count) in [("B3/S23", 20_000), ("B36/S23", 500), ("B3678/S34678", 500), ("B2-a/S12", 500)] {
        let settled = compare_with_censuses(rule, "C1", count);
        println!("{rule}: {settled} of {count} soups settle");
        assert!(settled as u64 > count * 9 / 10);
    }
}

#[test]
fn a_switch_engine_counts_as_its_code_alone() {
    let haul = search("B3/S23", "C1", "demo", 17823, 1);
    assert_eq!(counts(&haul), Counts::from([("yl144_1_16_afb5f3db909e60548f086e22ee3353ac".into(), 1)]));
    assert_eq!(haul.objects()[0].samples, ["demo17823"]);
}

#[test]
fn explosive_soups_are_undecided() {
    for rule in ["B2/S", "B3/S012345678"] {
        let haul = search(rule, "C1", "bang", 4, 2);
        assert_eq!((haul.totals(false).undecided, haul.objects()), (vec!["bang4".into(), "bang5".into()], vec![]));
    }
}

#[test]
fn a_replicator_is_undecided() {
    assert_eq!(search("B36/S23", "C1", "each", 53, 1).totals(false).undecided, ["each53"]);
}

#[test]
fn ranges_add_up_whatever_the_threads_and_the_memory() {
    let part = |from, count| search("B3/S23", "C2_4", "sum", from, count);
    let (whole, [first, middle, last]) = (part(5, 300), [part(5, 90), part(95, 10), part(105, 200)]);
    assert_eq!(last.plus(&first).unwrap().plus(&middle).unwrap(), whole);
    assert_eq!(whole.plus(&middle).unwrap_err().to_string(), "both searches count the soup sum95");
    let with_gap = first.plus(&last).unwrap();
    assert_eq!(middle.with_record(&with_gap.record()).unwrap(), with_gap);
    assert_eq!(
        middle.with_record("soups 0 9\nsoups 5 7").unwrap_err().to_string(),
        "line 2: this is no part of a haul"
    );
    assert!(first.plus(&search("B3/S23", "C1", "sum", 95, 1)).is_err());

    let (mut continued, mut small) = (first, space(1, 8 << 20));
    small.search(&mut continued, 210).unwrap();
    assert_eq!(continued, whole);
    assert!(small.search(&mut continued, u64::MAX).is_err());
}

#[test]
fn a_stopped_search_keeps_an_unbroken_run() {
    let (mut space, mut haul) = (space(2, 512 << 20), search("B3/S23", "C1", "stop", 7, 0));
    let monitor = space.monitor();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while monitor.soups().is_none_or(|(done, _)| done < 100) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            monitor.stop();
        });
        assert!(matches!(space.search(&mut haul, 1 << 60), Err(Error::Stopped)));
    });
    assert_eq!(haul, search("B3/S23", "C1", "stop", 7, haul.soups()));
    assert_eq!(monitor.soups(), None);
}

#[test]
fn the_commands_report_and_say_where_to_go_on() {
    assert_eq!(eval("let n = 0; hashsoup d2_X demo{n}; hash"), eval("hashsoup D2_x demo0; hash"));
    insta::assert_snapshot!(eval("search 30 from 2 D2_+1 seed \"a b\""));

    let result = |arguments: &[&str]| {
        let run = run(&[&["--json"], arguments].concat());
        (serde_json::from_str::<Value>(&run.out).unwrap(), run.status)
    };
    let (found, _) = result(&["-e", "search 1 seed demo from 3"]);
    assert_eq!(
        json!([found["soups"], found["seed"], found["symmetry"], found["from"]]),
        json!(["1", "demo", "C1", "3"])
    );
    assert_eq!(found["objects"][0]["samples"], json!(["demo3"]));
    let (settled, _) = result(&["-e", "hashsoup C1 demo3; stabilize"]);
    assert_eq!(found["longest"], json!([{ "seed": "demo3", "lifespan": settled["lifespan"] }]));
    assert_ne!(result(&["-e", "search 0"]).0["seed"], result(&["-e", "search 0"]).0["seed"]);

    let (stopped, status) = result(&["--timeout", "300ms", "-e", "search 10^15"]);
    assert!(status != 0 && stopped["stopped"] == true && stopped["next"] == stopped["soups"]);
    assert!(run(&["--timeout", "300ms", "-e", "search 10^15"]).out.contains("to go on: search "));
    assert!(run(&["-e", "search 5 D8_2"]).err.contains("'D8_2' is not one of C1, "));
}
