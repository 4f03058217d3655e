//! Files and rule strings as other programs and people write them. Where Golly reads the text,
//! the expected cells and rules are bgolly's.

use crate::common::*;
use flate2::{Compression, write::GzEncoder};
use hashlife::{Rule, RuleError, Universe, Warning};
use std::io::Write;

const ROW: [Cell; 3] = [(0, 0), (1, 0), (2, 0)];

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap_or_else(|error| panic!("{error}")).to_string()
}

fn refusal(text: &str) -> String {
    Universe::default().load_from(text.as_bytes()).expect_err(text).to_string()
}

/// The rule, the cells and the warnings that a text loads with.
fn read(text: &str) -> (String, Vec<Cell>, Vec<Warning>) {
    let mut universe = Universe::default();
    universe.load_from(text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    (universe.rule().to_string(), cells(&mut universe), universe.take_warnings())
}

#[test]
fn a_rule_line_counts_in_every_format() {
    let lines = [
        ("#rW110", "W110"),
        ("#RW110", "W110"),
        ("#r/2", "B2/S"),
        ("#r23/36", "B36/S23"),
        ("#rB/S2", "B/S2"),
        ("#rMAPAAD//w", "MAPAAD//w"),
        ("#rHighLife", "B36/S23"),
        ("#rseeds", "B2/S"),
        ("#RULE B36/S23", "B36/S23"),
        ("#Rule: B36/S23", "B36/S23"),
        ("#rules = 23/36", "B36/S23"),
        ("#U 23/36", "B36/S23"),
        ("#R 23/36 HighLife", "B36/S23"),
        ("#R 23/36 (HighLife)", "B36/S23"),
        ("#R B36 / S23", "B36/S23"),
        ("#R Day & Night", "B3678/S34678"),
        ("#Reflector", "B3/S23"),
        ("#R-pentomino", "B3/S23"),
        ("#README", "B3/S23"),
        ("#Rules are made to be broken", "B3/S23"),
    ];
    let files = [
        "@\nx=3,y=1\n3o!",
        "[M2]\n@\n***$\n4 0 0 0 1",
        "#Life 1.05\n@\n#P 0 0\n***",
        "@\n0 0\n1 0\n2 0",
        "@\nOOO",
        "@\nxp2_7",
    ];
    for (line, rule) in lines {
        for text in files.map(|file| file.replace('@', line)) {
            let (found, cells, warnings) = read(&text);
            assert_eq!((found.as_str(), cells.len(), warnings), (rule, 3, vec![]), "{text:?}");
        }
    }
    for line in ["#rNowhere", "#RULE Nowhere", "#r345/2/400", "#rB9/S"] {
        assert!(refusal(&format!("{line}\n3o!")).starts_with("line 1: "), "{line}");
    }
}

#[test]
fn what_is_left_of_a_header_is_never_cells() {
    for (fields, rule, remark) in [
        ("rule = Replicator 2", "B1357/S02468", None),
        ("rule = Replicator 2, color = red", "B1357/S02468", None),
        ("rule = Day & Night", "B3678/S34678", None),
        ("rule = Life without Death", "B3/S012345678", None),
        ("rule = Conway's Life", "B3/S23", None),
        ("rule = 3-4 Life", "B34/S34", None),
        ("rule = LeapLife", "B2n3/S23-q", None),
        ("rule = B36/S23 HighLife", "B36/S23", None),
        ("rule = B36 / S23", "B36/S23", None),
        ("rule = B36 S23", "B36/S23", None),
        ("rule = B2/S34 H", "B2/S34H", None),
        ("rule = B2/ Seeds", "B2/S", None),
        ("rule=B36/S23,color=red", "B36/S23", None),
        ("color = (0,90,200)", "B3/S23", None),
        ("color = (0, 90, 200), rule = 23/36", "B36/S23", None),
        ("color = 0,90,200", "B3/S23", None),
        ("author = uncle bob, url = http://example.org/a", "B3/S23", None),
        ("rule = B3/S23 2", "B3/S23", Some("2")),
        ("rule = B3/S23 by bob", "B3/S23", Some("by bob")),
        ("rule = HighLife (p2)", "B36/S23", Some("(p2)")),
        ("12", "B3/S23", Some("12")),
    ] {
        for gap in ["\n", " "] {
            let text = format!("x = 3, y = 1, {fields}{gap}3o!");
            assert_eq!(read(&text), (rule.into(), ROW.into(), vec![]), "{text:?}");
            assert_eq!(loaded(&text).snapshot().comments().next(), remark, "{text:?}");
        }
    }
    assert_eq!(read("x = 3, y = 1, rule = B3/S23 2o\no!").1, ROW);
    assert_eq!(read("x = 3, y = 1, rule = Day & Night:T30, 20\n3o!").0, "B3678/S34678:T30,20");
    for fields in ["rule = Life 2", "B36/S23", "rule B36/S23", "rule: HighLife", "rules = HighLife"] {
        assert!(refusal(&format!("x = 3, y = 1, {fields}\n3o!")).starts_with("line 1: "), "{fields}");
    }
}

#[test]
fn odd_rule_spellings_mean_what_they_do_in_golly() {
    for (text, rule) in [
        ("B3-i3-a/S23", "B3-ai/S23"),
        ("B3/S2-i32-a", "B3/S2-ai3"),
        ("B33-a/S23", "B3-a/S23"),
        ("B3-a3/S23", "B3-a/S23"),
        ("B3a3i/S23", "B3ai/S23"),
        ("Life:T20+0,20+3", "B3/S23:T20,20+3"),
        ("Life:T20+3,20-20", "B3/S23:T20+3,20"),
    ] {
        assert_eq!(canonical(text), rule);
    }
    assert!("Life:T20+1,20+3".parse::<Rule>().is_err());
    for marker in ["History", "Super"] {
        assert_eq!(eval(&format!("rule MAPAAAAAAAAAACAAAAAAAAAAA{marker}; set 0 0; step; cells")), "1 1");
    }
}

#[test]
fn a_rule_tells_of_its_markings_and_its_grid() {
    let parse = |text: &str| text.parse().map(|rule: Rule| (rule.has_grid(), rule.with_marks().states())).unwrap();
    assert_eq!(parse("B36/S23Super:T0,9"), (true, 26));
    assert_eq!(parse("Life:T0,0"), (false, 2));
}

#[test]
fn other_families_are_refused_as_such() {
    for (text, expected) in
        [("3D4,5/5", "three-dimensional"), ("B3/S23FC", "far-corners"), ("B3/S23FE:T20", "far-edges")]
    {
        let error = text.parse::<Rule>().unwrap_err();
        assert!(matches!(error, RuleError::Unsupported { family, .. } if family == expected), "{error}");
    }
}

#[test]
fn letters_mark_live_cells() {
    for data in ["3z!", "xyz!", "z\n2o!"] {
        assert_eq!(read(&format!("x = 3, y = 1\n{data}")), ("B3/S23".into(), ROW.into(), vec![]));
    }
    assert_eq!(read("x = 3, y = 1\na2k!"), ("B3/S23".into(), ROW.into(), vec![]));
    for text in [
        "x = 3, y = 1\nthe blinker\n3o!",
        "x = 3, y = 1\nblinker\n3o!",
        "hello!",
        "x = 3, y = 1, rule = LifeHistory\n3d!",
    ] {
        assert!(refusal(text).contains("no meaning in RLE"), "{text:?}");
    }
}

#[test]
fn pictures_in_every_dialect() {
    for (picture, rle) in [
        ("! a glider\n2k3h@!\n.O\n..O\nOOO", "$bo$2bo$3o!"),
        ("2k3h@!\n.O\n2.O\n3O", "$bo$2bo$3o!"),
        ("! blocks\n2O12.2O\n2O12.2O", "2o12b2o$2o12b2o!"),
        (".#.\n..#\n###", "bo$2bo$3o!"),
        ("###\n#..\n.#.", "3o$o$bo!"),
        ("#C a glider\n###\n#..\n.#.", "3o$o$bo!"),
        ("!Name: block\n##\n##", "2o$2o!"),
        ("...\n#.#", "$obo!"),
        ("###\n#\n #", "3o$o$bo!"),
        ("#####\n# a glider\n#\n.O\n..O\nOOO", "bo$2bo$3o!"),
        ("#R\n0 0\n1 0\n2 0", "3o!"),
    ] {
        assert_eq!(read(picture), read(rle), "{picture:?}");
    }
    for text in ["#####\n# a glider\n#####\n.#.\n..#\n###", "! bits\n110\n011", "! zero\n0O", "! far\n99999999999.O"] {
        assert!(refusal(text).starts_with("line "), "{text:?}");
    }
}

#[test]
fn a_dollar_that_could_be_ten_cells_or_a_new_row_is_refused() {
    for text in ["...ooo$$$ooo", "***$$$***", "oo$oo"] {
        assert!(refusal(text).starts_with("line 1: $ could end a row"), "{text:?}");
    }
    assert_eq!(read("o$o\n.o"), read("o10bo$bo!"));
    assert_eq!(read(".o\no$o"), read("bo$o10bo!"));
    assert_eq!(read(".o$..o$ooo!"), read("bo$2bo$3o!"));
}

#[test]
fn viewer_commands_after_the_data_are_not_kept() {
    let printed = |text: &str| run_in(".".as_ref(), &["-", "-e", "rle"], text).out;
    let posted = printed("x = 3, y = 1\n3o! [[ ZOOM 4 ]]\n[[ THEME 2\nT 10 ]] a blinker");
    assert_eq!(posted, "#CXRLE Pos=0,0\n#C a blinker\nx = 3, y = 1, rule = B3/S23\n3o!\n");
}

#[test]
fn gzip_may_be_padded_or_joined() {
    let packed = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let joined = [packed("2o"), packed("o!")].concat();
    for (bytes, tail) in
        [(&joined, &[0; 512][..]), (&joined, b"\r\n"), (&joined, b"\n-- \nBob"), (&packed("2o"), b"o!")]
    {
        let mut universe = Universe::default();
        universe.load_from(&[bytes, tail].concat()[..]).unwrap();
        assert_eq!((cells(&mut universe), universe.take_warnings()), (ROW.into(), vec![]));
    }
    let error = Universe::default().load_from(&joined[..joined.len() - 3]).unwrap_err();
    assert!(error.to_string().contains("cut short"), "{error}");
}
