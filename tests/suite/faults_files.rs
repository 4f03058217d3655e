//! Files that are cut short, hold several patterns, or could be taken in another rule than was meant.

use crate::common::*;
use hashlife::{Error, Options, Pattern, ReadOptions, Rule, RuleLibrary, Space, Universe, Warning};
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use tempfile::{TempDir, tempdir};

/// The start of a rule file of three states on the von Neumann neighbourhood.
const TABLE: &str = "@RULE Moss\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
const HIGHLIFE_REPLICATOR: &str = "2b3o$bo2bo$o3bo$o2bo$3o!";

fn read(space: &mut Space, bytes: impl AsRef<[u8]>) -> Result<Pattern, Error> {
    space.read_bytes(bytes.as_ref(), &ReadOptions::default())
}

fn refusal(text: &str) -> String {
    read(&mut Space::default(), text).expect_err(text).to_string()
}

fn saved(space: &mut Space, pattern: &Pattern, name: &str) -> Vec<u8> {
    let folder = tempdir().unwrap();
    space.save(pattern, folder.path().join(name)).unwrap();
    fs::read(folder.path().join(name)).unwrap()
}

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// The words that a run prints, which must succeed.
fn words(folder: &TempDir, arguments: &[&str]) -> String {
    let run = run_in(folder.path(), arguments, "");
    assert_eq!(run.status, 0, "{arguments:?}: {}", run.err);
    run.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// One live cell in a table that has these lines.
fn in_table(lines: &str) -> String {
    format!("x = 1, y = 1, rule = Moss\nA!\n{TABLE}{lines}\n")
}

/// Patterns with and without comments, states, a grid and a rule file, some way from the origin and from generation 0.
fn samples(space: &mut Space) -> Vec<Pattern> {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut patterns = vec![space.empty(Rule::default())];
    for rule in ["B3/S23", "B03/S23", "345/2/4", "B36/S23:T60,60", "R2,C2,S5-10,B7-9"] {
        patterns.push(space.soup(rule.parse().unwrap(), rng.u32(9..20), rng.u32(9..20), 45, rng.u64(..)).unwrap());
    }
    let two_states = in_table("0,1,0,0,0,1\n0,0,1,0,0,1").replace("n_states:3", "n_states:2");
    let with_states = in_table("0,1,0,0,0,1\n1,0,0,0,0,2\n@COLORS\n1 0 90 200");
    for text in ["#N Glider\n#C It moves.\n#C Rule: B2/S is another\nbo$2bo$3o!", &two_states, &with_states] {
        patterns.push(read(space, text).unwrap());
    }
    let later = |pattern: &Pattern| space.step(pattern, 3u32).and_then(|stepped| space.shift(&stepped, -7, 4)).unwrap();
    patterns.iter().map(later).collect()
}

fn assert_same(found: &Pattern, expected: &Pattern, context: &str) {
    assert_eq!((found, found.generation()), (expected, expected.generation()), "{context}");
}

#[test]
fn the_corpus_gives_its_populations() {
    let corpus = Path::new("tests/conformance/faults");
    for row in fs::read_to_string(corpus.join("expected.tsv")).unwrap().lines().skip(1) {
        let row: Vec<&str> = row.split('\t').collect();
        let run = run_in(corpus, &[row[0], "-e", &format!("step {}; population", row[1])], "");
        assert_eq!(run.out.trim(), row[2], "{}: {}", row[0], run.err);
    }
}

#[test]
fn a_saved_file_cut_at_any_byte_is_refused_or_the_same() {
    let mut space = Space::default();
    for pattern in samples(&mut space) {
        for name in ["a.rle", "a.mc", "a.rle.gz", "a.mc.gz", "a.cells", "a.lif"] {
            // What is left of these is what a person, or another program, writes for an empty pattern.
            let empty_pattern: &[u8] = match name {
                "a.cells" | "a.lif" if pattern.rule().states() > 2 => continue,
                "a.cells" => b"!",
                "a.lif" => b"#Life 1.06\n",
                _ => b"none",
            };
            let bytes = saved(&mut space, &pattern, name);
            assert_same(&read(&mut space, &bytes).unwrap(), &pattern, name);
            for cut in (0..bytes.len()).map(|length| &bytes[..length]).filter(|&cut| cut != empty_pattern) {
                if let Ok(found) = read(&mut space, cut) {
                    assert_same(&found, &pattern, &String::from_utf8_lossy(cut));
                }
            }
        }
    }
}

#[test]
fn a_saved_file_that_was_changed_and_left_whole_loads() {
    let mut space = Space::default();
    for pattern in samples(&mut space) {
        for name in ["a.rle", "a.mc"] {
            let text = String::from_utf8(saved(&mut space, &pattern, name)).unwrap();
            let rewrapped = if name == "a.rle" { text.replace('$', "$\n") } else { text.replace('\n', "\n\n") };
            for changed in [
                format!("\u{feff}{}", text.replace('\n', "\r\n")),
                format!("#C above\n{text}#C below\n"),
                text.trim_end().into(),
                rewrapped,
            ] {
                let found = read(&mut space, &changed).unwrap_or_else(|error| panic!("{error}\n{changed}"));
                assert_same(&found, &pattern, &changed);
                assert!(!found.comments().any(|comment| comment.contains("nd of th")), "{changed}");
            }
        }
    }
    let pattern = read(&mut space, in_table("0,1,0,0,0,1\n0,0,1,0,0,1")).unwrap();
    let text = String::from_utf8(saved(&mut space, &pattern, "a.rle")).unwrap();
    let edited = text.replace("0,1,0,0,0,1\n", "") + "1,0,0,0,0,2\n";
    assert_eq!(read(&mut space, edited).unwrap(), read(&mut space, in_table("0,0,1,0,0,1\n1,0,0,0,0,2")).unwrap());
}

#[test]
fn rle_without_its_end_loads_only_if_it_reaches_its_last_row() {
    for (data, population) in [("3o$3o", 6), ("3o$o\n", 4), ("3o$o2b", 4), ("3o$o$", 4)] {
        assert_eq!(cells(&mut loaded(&format!("x = 3, y = 2\n{data}"))).len(), population, "{data}");
    }
    for data in ["", "3o", "3o\n", "3o$", "3o$\n", "3o$2o", "3o$o2\n"] {
        assert!(refusal(&format!("x = 3, y = 2\n{data}")).contains("cut short"), "{data}");
    }
    assert_eq!(cells(&mut loaded("bo$2bo$3o")).len(), 5);
    for text in ["bo$2bo$\n2o", "[M2]\n*$\n4 0 0 0 1\n**$\n", "[M2]\n#FRAMES 2 0 2^1\n*$\n4 0 0 0 1\n#FRAME 0 2\n"] {
        assert!(refusal(text).contains("cut short"), "{text}");
    }
}

#[test]
fn each_of_several_patterns_can_be_reached() {
    let three = "x = 1, y = 1\no! one\n\n#N Two\nx = 2, y = 1, rule = B2/S\n2o!\nand then\n3o!\n";
    let zip = archive(&[("a.rle", b"4o!"), ("notes.md", b"# 2 rows"), ("b.cells", b"!b\nOOOOO")]);
    let folder =
        folder_with(&[("p.rle", three.as_bytes()), ("p.zip", &zip), ("q.rle", b"o!\n2o!"), ("q.rle:2", b"6o!")]);
    let first = run_in(folder.path(), &["p.rle", "-e", "population"], "");
    assert!(first.out == "1\n" && first.err.contains("3 patterns"), "{}", first.err);
    let commands = "pop; rule; load p.rle:3; pop; paste p.zip:2 0 9; pop; load q.rle:2; pop";
    assert_eq!(words(&folder, &["p.rle:2", "-e", commands]), "2 B2/S 3 8 6");
    for (name, cause) in [
        ("-", "3 patterns"),
        ("p.zip", "2 patterns"),
        ("p.rle:4", "holds 3"),
        ("p.rle:0", "holds 3"),
        ("p.zip:3", "holds 2"),
    ] {
        let run = run_in(folder.path(), &[name, "-e", "population"], three);
        assert!(run.status == 1 && run.err.contains(cause), "{name}: {}", run.err);
    }
}

#[test]
fn saved_files_can_be_joined() {
    let mut space = Space::default();
    let mut patterns = samples(&mut space);
    patterns.reverse();
    let joined: Vec<u8> = patterns.iter().flat_map(|pattern| saved(&mut space, pattern, "a.rle")).collect();
    space.take_warnings();
    assert_same(&read(&mut space, &joined).unwrap(), &patterns[0], "the first");
    assert_eq!(space.take_warnings(), [Warning::SeveralPatterns(patterns.len())]);
    for (number, pattern) in (1..).zip(&patterns) {
        let mut options = ReadOptions::default();
        options.number = Some(number);
        assert_same(&space.read_bytes(&joined, &options).unwrap(), pattern, &number.to_string());
    }
}

#[test]
fn a_picture_may_name_its_rule_and_a_board_holds_only_life() {
    for line in ["!Rule: B36/S23", "! rule = HighLife", "!Rule:23/36"] {
        assert_eq!(loaded(&format!("!Name: a\n{line}\nOOO")).rule().to_string(), "B36/S23");
    }
    assert_eq!(loaded("!Rule: the usual one\nOOO").snapshot().comments().count(), 1);
    assert!(refusal("!Rule: Nowhere\nOOO").contains("unknown"));
    for rule in ["HighLife", "Life:T9,9"] {
        let run = run(&["-e", &format!("rule {rule}; set 0 0; save a.json")]);
        assert!(run.status == 1 && run.err.contains("'board'"), "{}", run.err);
    }
    assert_eq!(eval("load blinker; save a.json; load a.json; population; rule HighLife; board"), "3\n[[1,1,1]]");
}

#[test]
fn a_rule_that_nothing_has_used_holds_for_the_next_load() {
    assert_eq!(eval(&format!("rule HighLife; load {HIGHLIFE_REPLICATOR}; step 12; population")), "24");
    for (commands, rule, is_told) in [
        ("rule HighLife; echo; load glider", "B36/S23", false),
        ("load block; rule HighLife; load xq4_153", "B36/S23", false),
        ("rule HighLife; load x = 1, y = 1, rule = Life o!", "B3/S23", false),
        ("rule HighLife; load glider; load glider", "B3/S23", true),
        ("load block; rule HighLife; step; load glider", "B3/S23", true),
        ("load block; rule HighLife; period; load glider", "B3/S23", true),
    ] {
        let run = run(&["-e", &commands.replace("echo", "echo a"), "-e", "rule"]);
        assert_eq!((run.out.lines().last(), run.err.contains("has changed")), (Some(rule), is_told), "{commands}");
    }
}

#[test]
fn words_that_may_belong_to_a_rule_are_never_skipped() {
    for written in
        ["R2,C2,S5-10,B7-9, NN", "R2, C2, S5-10, B7-9, NN", "R2,C2,S5-10,B7-9 ,NN by Ann", "r2,c2,s5-7, 8-10,b7-9,nn"]
    {
        for text in [format!("x = 1, y = 1, rule = {written}\no!"), format!("#R {written}\n0 0")] {
            assert_eq!(loaded(&text).rule().to_string(), "R2,C0,S5-10,B7-9,NN", "{text}");
        }
    }
    for written in
        ["R2,C2,S5-10,B7-9 NN", "R2,C2,S5-10,B7-9, NQ", "B3/S23 4", "B3/S23 T30,30", "B2/S345 C4", "B45/S34 L"]
    {
        let message = refusal(&format!("x = 1, y = 1, rule = {written}\no!"));
        assert!(message.starts_with("line 1:") && message.contains("part of the rule"), "{written}: {message}");
    }
}

#[test]
fn names_and_short_forms_mean_what_they_do_elsewhere() {
    for (written, rule) in [
        ("Conway--", "B3/S2-ei3"),
        ("B - ibis", "B2n34cyz6n8/S2-n3-a4cq68"),
        (
            "Snowflakes (MCell)",
            "MAPBTBogCKlgABMQ4AUYkgAACWogADgtwAAEpgAABwzAABMOIAAGUgGAO0FAAAVpQAAEkYAAMIzAAClRQCADbeASA",
        ),
        ("9:43 at Knight:T20", "237/34578/4:T20,20"),
        ("olife", "B2in3/S2-in3"),
        ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
        ("InverseLife", "B0123478/S34678"),
        ("Super", "B3/S23"),
        ("LifeV", "B3/S23V"),
        ("Life:T", "B3/S23"),
        ("Life:T,10", "B3/S23:T0,10"),
        ("R2,C5,M1,S0..10,B2..9,NN", "R2,C5,M1,S0..10,B2..9,NN"),
    ] {
        assert_eq!(written.parse::<Rule>().unwrap().to_string(), rule);
        assert_eq!(loaded(&format!("x = 1, y = 1, rule = {written}\no!")).rule().to_string(), rule);
    }
    assert!("Critters".parse::<Rule>().unwrap().to_string().starts_with("M15,14,13,3,"));
    assert!("OLIFE".parse::<Rule>().unwrap_err().to_string().contains("could be meant"));
}

#[test]
fn a_rule_file_keeps_its_meaning_when_its_name_is_a_common_one() {
    let mut space = Space::default();
    let pattern = read(&mut space, in_table("1,0,0,0,0,2").replace("Moss", "Arrow").replace("A!", "BA!")).unwrap();
    assert_eq!(pattern.rule().states(), 3);
    let packed = space.pack(&pattern).unwrap();
    assert_eq!(read(&mut space, packed).unwrap(), pattern);
    assert!(
        refusal("#C This pattern needs the rule file Arrow.rule.\nx = 1, y = 1, rule = Arrow\nA!").contains("unknown")
    );
}

#[test]
fn larger_than_life_runs_on_its_grid_as_written() {
    for grid in ["T0,12", "T12,0", "P0,12", "P3,12"] {
        for rule in ["R2,C0,S5-10,B7-9", "R2,C3,S8-16,B11-14,NL"] {
            let mut universe = Universe::default();
            let width = if grid == "P3,12" { 3 } else { 12 };
            universe.load_soup(format!("{rule}:{grid}").parse().unwrap(), width, 12, 50, 1).unwrap();
            assert_eq!(universe.rule().to_string(), format!("{rule}:{grid}"));
            assert!((0..4).all(|_| universe.verify(5).unwrap()), "{rule}:{grid}");
        }
    }
    assert!("R5,C2,S33-57,B34-45:T9,40".parse::<Rule>().unwrap_err().to_string().contains("at least 10"));
}

#[test]
fn tables_are_read_as_they_are_meant() {
    let rule = |text: &str| loaded(text).rule().clone();
    let plain = rule(&in_table("var a={1,2}\nvar b={1,2}\n0,a,b,0,0,1"));
    for lines in [
        "0,{1,2},{1, 2},0,0,1",
        "var a={1,2]\nvar b=[1,2];\n0,a,b,0,0,1;",
        "var a={1,2}\n0,a,{1,2},0,0,1 a note: grows",
        "n_states:3 states\n0,{1,2},{1,2},0,0,1: grows",
    ] {
        assert_eq!(rule(&in_table(lines)), plain, "{lines}");
    }
    assert_eq!(rule(&in_table("010001 note: north, 1")), rule(&in_table("0,1,0,0,0,1")));
    assert_eq!(rule(&in_table("010001\nsymmetries:rotate4")), rule(&in_table("010001").replace("none", "rotate4")));
    for lines in ["0,1,0,0,0,1,2", "0 1 0 0 0 1 2", "0100012", "0,1,0,0,0,1; 0,2,0,0,0,1", "0,1,0,0,0,1,2 grows"] {
        assert!(refusal(&in_table(lines)).starts_with("line 8: a transition has too many"), "{lines}");
    }
    assert!(refusal(&in_table("0,{1,2},0,0,1")).contains("needs 6 entries"));
}

#[test]
fn a_table_that_was_saved_with_surplus_entries_still_opens() {
    let mut space = Space::default();
    let earlier = format!("#C This pattern needs the rule file Moss.rule.\n{}", in_table("0,1,0,0,0,1,2"));
    let pattern = read(&mut space, earlier).unwrap();
    assert_eq!(pattern, read(&mut space, in_table("0,1,0,0,0,1")).unwrap());
    let again = saved(&mut space, &pattern, "a.rle");
    assert_eq!(read(&mut space, again).unwrap(), pattern);
}

#[test]
fn rule_files_are_found_where_their_patterns_are() {
    let becoming = |state: u8| format!("{TABLE}1,0,0,0,0,{state}\n");
    let utf16: Vec<u8> = format!("\u{feff}{}", becoming(2)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with(&[
        ("WireWorld.rule", becoming(0).replace("Moss", "WireWorld").as_bytes()),
        ("in/Moss.rule", becoming(2).as_bytes()),
        ("in/a.rle", b"o!"),
        ("a.zip", &archive(&[("Moss.rule", &utf16), ("a.rle", b"o!")])),
        ("b.rle", format!("x = 1, y = 1, rule = Life\no!\n{}", becoming(2)).as_bytes()),
        ("c.rle", in_table("1,0,0,0,0,2").as_bytes()),
    ]);
    assert_eq!(words(&folder, &["-e", "rule WireWorld; set 0 0; step; get 0 0"]), "0");
    for file in ["in/a.rle", "a.zip", "b.rle", "c.rle"] {
        assert_eq!(words(&folder, &[file, "-e", "rule Life; rule Moss; step; get 0 0"]), "2", "{file}");
        assert_eq!(words(&folder, &["--rule", "Moss", "-e", &format!("load {file}; step; get 0 0")]), "2", "{file}");
    }
    for arguments in [["-e", "population"], ["-e", "load glider"], ["-e", "let a = 1"]] {
        assert_eq!(run_in(folder.path(), &[&["--rule", "Moss"], &arguments[..]].concat(), "").status, 2);
    }
}

#[test]
fn patterns_are_read_as_they_are_posted() {
    let glider = "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!";
    let expected = (cells(&mut loaded(glider)), 0);
    for post in [
        format!("```\n{glider}\n```"),
        format!("# A find\nLook at these 5 cells!\n\n```rle\n{glider}\n```\nBye."),
        format!("Look: [code]{glider}[/code] bye"),
        format!("[CODE]\n{glider}\n[/CODE]\n"),
    ] {
        let mut universe = loaded(&post);
        assert_eq!((cells(&mut universe), universe.snapshot().comments().count()), expected, "{post}");
        assert_eq!(universe.rule().to_string(), "B36/S23");
    }
    assert_eq!(cells(&mut loaded("[[0.0, 1.0], [1.00, 0]]")), cells(&mut loaded("[[0,1],[1,0]]")));
    assert!(refusal("[[0.5]]").starts_with("line 1:"));
}

#[test]
fn compiling_a_table_heeds_a_stop_and_the_memory_limit() {
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables = ["a", "b", "c", "d"].map(|name| format!("var {name}={{{}}}\n", all.join(","))).concat();
    let table = format!(
        "@RULE Huge\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:rotate8\n{variables}1,a,b,c,d,d,c,b,a,2\n"
    );
    let folder = folder_with(&[("Huge.rule", table.as_bytes())]);
    let mut library = RuleLibrary::default();
    library.folders.push(folder.path().into());
    let embedded = format!("x = 1, y = 1, rule = Huge\nA!\n{table}");

    let mut options = Options::default();
    options.memory = 4 << 20;
    let mut space = Space::new(options);
    assert!(matches!(space.parse_rule("Huge", &library), Err(Error::OutOfMemory { .. })));
    assert!(matches!(read(&mut space, embedded), Err(Error::OutOfMemory { .. })));

    let mut space = Space::default();
    space.monitor().stop();
    assert!(matches!(space.parse_rule("Huge", &library), Err(Error::Stopped)));
    for (limit, cause) in [(["--timeout", "1ms"], "timed out"), (["--memory", "24M"], "out of memory")] {
        let run = run_in(folder.path(), &[&limit[..], &["--rule", "Huge", "-e", "rule"]].concat(), "");
        assert!(run.status == 1 && run.err.contains(cause), "{}", run.err);
    }
}
