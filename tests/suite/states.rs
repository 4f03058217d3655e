//! The program under rules of more than two states, or of a larger neighbourhood.

use crate::common::{eval, run, run_in};
use hashlife::{BigUint, Rect, Rule, Space};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

/// A ship of Brian's Brain, which moves up at the speed of light.
const SHIP: &str = "rule /2/3; pattern 2A$2B!";
/// An electron in a WireWorld loop of six cells. In lower case, the name is not that of Golly's file.
const CLOCK: &str = "rule wireworld; pattern .BA$C2.C$.2C!";

/// Writes a rule file in which state 1 becomes `next`.
fn write_rule(folder: &Path, name: &str, next: u8) {
    let table = format!("n_states:5\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{next}\n");
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(format!("{name}.rule")), format!("@RULE {name}\n@TABLE\n{table}")).unwrap();
}

#[test]
fn a_rule_is_sought_beside_the_pattern_and_then_in_each_folder() {
    let root = tempfile::tempdir().unwrap();
    for (folder, next) in [("own", 2), ("first", 3), ("second", 4)] {
        write_rule(&root.path().join(folder), "Turn", next);
    }
    for path in ["own/dot.rle", "dot.rle"] {
        fs::write(root.path().join(path), "x = 1, y = 1, rule = Turn\nA!").unwrap();
    }
    for (arguments, commands, state) in [
        ("own/dot.rle --rules first", "", "2"),
        ("dot.rle --rules first --rules second", "", "3"),
        ("dot.rle --rules second --rules first", "", "4"),
        ("own/dot.rle --rule Turn", "", "2"),
        ("--rule Turn --rules second", "set 0 0;", "4"),
        ("--rules first", "load own/dot.rle; rule Life; rule Turn;", "2"),
        ("--rules first", "x = 1, y = 1, rule = Turn\nA!\n", "3"),
    ] {
        let commands = format!("{commands} step; get 0 0");
        let arguments: Vec<&str> = arguments.split(' ').chain(["-e", &commands]).collect();
        let run = run_in(root.path(), &arguments, "");
        assert_eq!(run.out.trim_end(), state, "{arguments:?}: {}", run.err);
    }
    assert_eq!(run(&["--rule", "Turn"]).status, 2);
    assert_eq!(run(&["--rules", "nowhere"]).status, 2);
}

#[test]
fn markings_are_kept_on_request() {
    let load = "pattern x = 3, y = 1, rule = LifeHistory ABC!";
    let pasted = "x = 3, y = 1, rule = LifeHistory\nABC!\nstates";
    assert_eq!(eval(pasted), "1 2");
    assert_eq!(eval(&format!("markings on\n{pasted}")), "1 1\n2 1\n3 1");
    assert_eq!(run(&["--markings", "-e", &format!("{load}; get 1 0; markings")]).out, "2\non\n");
    assert_eq!(run(&["--rule", "LifeHistory", "-e", "markings on; new; rule"]).out, "LifeHistory\n");
}

#[test]
fn questions_and_edits_tell_states_apart() {
    assert_eq!(eval(&format!("{SHIP}; cells; echo {{get(0, 1)}}")), "0 0 1\n1 0 1\n0 1 2\n1 1 2\n2");
    assert_eq!(eval(&format!("{SHIP}; set 0 0 2; set 1 0 0; paste B! 5 5; states")), "2 4");
    assert_eq!(eval("rule /2/3\n.B$AB!\nstates"), "1 1\n2 2");
    assert!(run(&["-e", &format!("{SHIP}; set 0 0 3")]).err.contains("which has 3 states"));
    let out = run(&["--json", "-e", &format!("{SHIP}; states; get 0 1; cells 0 1 1 1")]).out;
    let results: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(results[0]["states"], json!({ "1": "2", "2": "2" }));
    assert_eq!((&results[1]["alive"], &results[1]["state"]), (&json!(true), &json!("2")));
    assert_eq!(results[2]["cells"], json!([["0", "1", "2"]]));
}

#[test]
fn periods_see_states() {
    assert!(eval(&format!("{CLOCK}; period; identify")).starts_with("period 6: an oscillator\noscillator, period 6\n"));
    assert!(eval(&format!("{SHIP}; identify")).starts_with("spaceship, period 1, moving (0, -1): c orthogonal\n"));
    assert_eq!(eval(&format!("{SHIP}; shift 2^100 0; period")), "period 1, moving (0, -1): c orthogonal");
}

#[test]
fn envelope_and_reach() {
    assert_eq!(eval("load r-pentomino; envelope 1103; population; generation"), "8403\n0");
    // A glider's lowest row goes down by one in every four generations.
    let first = |row: &str| eval(&format!("load glider; reach 0 {row} 10^31 1"));
    assert_eq!(first("3"), "reached at generation 1");
    assert_eq!(first("10^30+3"), format!("reached at generation 4{:030}", 1));
    assert_eq!(eval("load block; reach 9 9 1 1 50"), "undecided: not reached within 50 generations");
}

#[test]
fn what_people_read() {
    let commands = format!("{CLOCK}; info; show; show -20 0 50 3; show -50 0 100 3; census");
    let plain = run(&["-e", &commands]);
    let coloured = run(&["--color", "always", "-e", &format!("{SHIP}; show; show -2 0 50 2")]).out.replace('\x1b', "^");
    insta::assert_snapshot!(format!("{}{}{coloured}", plain.out, plain.err));
}

#[test]
fn pictures_have_the_colours_of_the_rule() {
    let folder = tempfile::tempdir().unwrap();
    let commands = format!("{SHIP}; shift 31 31; image a.png 30 31 2 2 scale 1; gif a.gif 2");
    assert_eq!(run_in(folder.path(), &["-e", &commands], "").err, "");
    let (grey, red, yellow) = ([48, 48, 48], [255, 0, 0], [255, 255, 0]);

    let mut decoder = png::Decoder::new(BufReader::new(File::open(folder.path().join("a.png")).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = [0; 12];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!(pixels, [grey, red, grey, yellow].as_flattened());

    let mut decoder = gif::DecodeOptions::new().read_info(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let palette = decoder.read_next_frame().unwrap().unwrap().palette.clone().unwrap();
    assert!(palette.starts_with([grey, red, yellow].as_flattened()));
}

#[test]
fn a_far_view_has_the_mean_colour() {
    let mut space = Space::default();
    let red = space.draw("/2/3".parse::<Rule>().unwrap(), [(3, 3)]).unwrap();
    let both = space.set_state(&red, 4, 3, 2).unwrap();
    for zoom in [3, 5, 6, 200] {
        let side: BigUint = BigUint::from(2u32) << zoom;
        let pixels = space.colours(&both, &Rect::new(-1, -1, side.clone(), side), zoom, 2, 1).unwrap();
        assert_eq!(pixels, [[255, 128, 0], [48, 48, 48]], "zoom {zoom}");
    }
}

#[test]
fn every_example_works_or_is_refused_in_every_family() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("setup.hl"), "step").unwrap();
    let all = eval("help all");
    let names = all.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut examples = vec!["show core".to_owned()];
    for name in names.filter(|name| !name.is_empty()) {
        let example = eval(&format!("help {name}")).split_once("Example: ").unwrap().1.replace('\n', " ");
        // A load would replace the rule, and these rules' patterns need never die.
        let kept = example.split("; ").filter(|part| !part.starts_with("load ")).collect::<Vec<_>>().join("; ");
        examples.push(if name == "until" { format!("{kept} within 9") } else { kept });
    }
    for start in [
        SHIP,
        CLOCK,
        "rule /2/3:T16,16; pattern 2A$2B!",
        "rule LifeHistory; pattern 3C2$BDF!",
        "rule LifeSuper; pattern 3I2$BDpA!",
        "rule LifeInvestigator; pattern 3A3$DEF!",
        "rule R2,C2,S3-4,B9; pattern 2o$2o!",
        "rule R2,C3,S3-4,B9; pattern 2A$2A$B!",
    ] {
        assert_eq!(eval(&format!("markings on; {start}; assert population > 0")), "");
        for example in &examples {
            let run = run_in(folder.path(), &["--markings", "--timeout", "2s", "-e", start, "-e", example], "");
            assert!(run.status <= 1 && !run.err.contains("panicked"), "{start}; {example}: {}", run.err);
            assert!(!run.err.contains("disagree"), "{start}; {example}: {}", run.err);
        }
    }
}
