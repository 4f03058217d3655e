//! Commands that could silently mean something else, and limits that must hold.

use crate::common::*;
use hashlife::{Combination, Space};

fn error_of(arguments: &[&str]) -> String {
    let run = run(arguments);
    assert_eq!(run.status, 1, "{arguments:?}: {}", run.out);
    run.err
}

#[test]
fn cells_of_one_parity_are_not_taken_for_the_other() {
    let odd = "rule B03/S23; soup 8 8 50 1; step; store a";
    for commands in
        ["new; paste a here", "paste glider 20 20", "new; rule Life; paste a 0 0 phase 2", "new; metafy a a 16"]
    {
        assert!(error_of(&["-e", &format!("{odd}; {commands}")]).contains("background"), "{commands}");
    }
    let population = eval(&format!("{odd}; step 9; population"));
    assert_eq!(eval(&format!("{odd}; new; paste a here phase 1; step 8; population")), population);
    assert_eq!(
        eval("rule B01245/S0125; pattern 2o$2o!; store a; step; compare a; step; compare a"),
        "different\nidentical"
    );

    let mut space = Space::default();
    let even = space.draw("B01245/S0125".parse().unwrap(), [(0, 0), (1, 0), (0, 1), (1, 1)]).unwrap();
    let odd = space.step(&even, 1u32).unwrap();
    assert!(odd != even && space.step(&odd, 1u32).unwrap() == even);
    assert!(space.combine(&even, &odd, Combination::Or).is_err());
}

#[test]
fn a_comma_that_could_part_arguments_is_refused_with_both_readings() {
    for commands in ["set 100,200 1", "clear 100,200 5 5", "soup 1,500 1,500", "paste glider 100,200"] {
        assert!(error_of(&["-e", commands]).contains("could be one number or several"), "{commands}");
    }
    assert!(error_of(&["-e", "set 100,200 1"]).contains("write '100200' or '100 200'"));
    let plain = "set 1,000 5; set 1,500 -2,500; paste block 1,500 20 or; shift 1,100 1,200; step 1,200; bbox";
    assert_eq!(eval(plain), "2600 1220 2 2");
}

#[test]
fn shifts_and_transforms_wrap_round_a_torus() {
    for (grid, edit, cells) in [
        ("T8,6", "shift 3 3", "-4 -3\n3 -3\n-4 -2"),
        ("T8,6", "shift 8*10^30+3 -3", "-4 -3\n3 -3\n-4 -2"),
        ("T8,6", "shift -4 0; transform flip_x", "-4 0\n3 0\n3 1"),
        ("T8,4", "shift 2 0; transform rcw", "0 -2\n-1 -1\n0 -1"),
        ("T0,4", "shift 100 2", "100 -2\n101 -2\n101 -1"),
    ] {
        assert_eq!(eval(&format!("rule B3/S23:{grid}; set 0 0; set 1 0; set 1 1; {edit}; cells")), cells, "{edit}");
    }
    // A shift commutes with steps, on a shifted torus too.
    let [before, after] = ["shift 13 -22; step 9", "step 9; shift 13 -22"]
        .map(|commands| eval(&format!("rule B3/S23:T12+5,10; soup 12 10 40 1; {commands}; cells")));
    assert_eq!(before, after);
    assert!(error_of(&["-e", "rule B3/S23:P8,6; set 0 0; shift 9 0"]).contains("does not fit"));
}

#[test]
fn a_warning_in_a_loop_is_given_once() {
    let run = run(&["r-pentomino", "-e", "shift 10^10 0; for i in 0..3; save a.rle; end; save a.rle"]);
    assert_eq!(run.err.matches("warning").count(), 2, "{}", run.err);
}

#[test]
fn json_holds_any_text_of_a_rule_file() {
    let run = run_in("tests/conformance/faults".as_ref(), &["json-tab.rle", "--json", "-e", "rle"], "");
    let answer: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    assert!(answer["rle"].as_str().unwrap().contains('\t'));
}

#[test]
fn the_timeout_ends_whatever_would_go_on() {
    for commands in [
        "load blinker; while population > 0; step; end",
        "for i in 0..10^30; end",
        "if 1 == 1; for i in 0..10^30; let n = i; end; end",
        "load blinker; series 10^30 by 0",
        "let n = 3^130000; let m = 2^200000-1; while 1 == 1; let k = gcd(n, m); end",
    ] {
        assert!(error_of(&["--timeout", "100ms", "-e", commands]).contains("timed out"), "{commands}");
    }
}

#[test]
fn coordinates_stay_below_their_limit() {
    let run = run(&["-e", "set 0 0; shift 2^1048575 0; population; shift 2^1048575 0"]);
    assert!(run.out == "1\n" && run.err.contains("must stay below"), "{:.200}", run.err);
}

#[test]
fn the_hash_of_a_neighbourhood_starts_no_comment() {
    assert_eq!(eval("rule R2,C2,S2-3,B3,N#; rule # the rest is a comment"), eval("rule \"R2,C2,S2-3,B3,N#\"; rule"));
    assert!(eval("rule R2,C2,S2-3,B3,N#; rule").ends_with("N#"));
}

#[test]
fn the_corpus_has_its_periods() {
    let asked = |file, command| run_in("tests/conformance/faults".as_ref(), &[file, "-e", command], "").out;
    assert!(asked("identify-long.rle", "identify").contains("323"));
    assert!(asked("strobe-period.rle", "period").starts_with("period 2"));
}
