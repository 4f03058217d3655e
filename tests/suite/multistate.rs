//! Files in rules of more than two states: RLE, macrocell, MCell and zip archives.

use crate::shortcuts::Shortcuts;
use hashlife::{Error, Format, Pattern, ReadOptions, Universe, Warning};
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

const CORPUS: &str = "tests/conformance/multistate";
/// A rule in which 1 becomes 2, and 2 dies.
const FADE: &str = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1002\n2000\n";

fn corpus(file: &str) -> Vec<u8> {
    fs::read(Path::new(CORPUS).join(file)).unwrap()
}

fn rows(table: &str) -> Vec<Vec<String>> {
    let text = String::from_utf8(corpus(table)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(Into::into).collect()).collect()
}

fn corpus_options() -> ReadOptions {
    let mut options = ReadOptions::default();
    options.rules.folders.push(CORPUS.into());
    options.rules.markings = true;
    options
}

fn load(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Universe, Error> {
    let mut universe = Universe::default();
    let pattern = universe.read(bytes.as_ref(), options)?;
    universe.load(&pattern).map(|()| universe)
}

fn loaded(bytes: impl AsRef<[u8]>) -> Universe {
    load(bytes, &ReadOptions::default()).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    load(bytes, &ReadOptions::default()).unwrap_err().to_string()
}

fn written(universe: &mut Universe, format: Format) -> String {
    let mut bytes = Vec::new();
    universe.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The header and the cells of the universe's RLE, on one line.
fn rle(universe: &mut Universe) -> String {
    let text = written(universe, Format::Rle);
    let lines = text.lines().filter(|line| !line.starts_with("#C ")).take_while(|line| !line.starts_with('@'));
    lines.collect::<Vec<_>>().join(" ")
}

/// The rule, population, box and counts of states, as the corpus has them.
fn figures(universe: &mut Universe) -> Vec<String> {
    let bounds = universe.bounding_box().unwrap();
    let states = universe.ask(|space, now| space.states(now)).unwrap();
    let states: Vec<String> = states.iter().map(|(state, count)| format!("{state}:{count}")).collect();
    let (rule, population) = (universe.rule().to_string(), universe.population().unwrap());
    let numbers = [population.into(), bounds.x, bounds.y, bounds.width.into(), bounds.height.into()];
    [rule].into_iter().chain(numbers.map(|number| number.to_string())).chain([states.join(" ")]).collect()
}

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_corpus_gives_its_expected_rows() {
    for row in rows("expected.tsv") {
        let mut universe =
            load(corpus(&row[0]), &corpus_options()).unwrap_or_else(|error| panic!("{}: {error}", row[0]));
        universe.step(row[1].parse::<u64>().unwrap()).unwrap();
        assert_eq!(figures(&mut universe), row[2..9], "{}", row[0]);
    }
}

#[test]
fn every_spelling_is_read_whole_from_a_header() {
    let file = String::from_utf8(corpus("spellings.rle")).unwrap();
    let (before, after) = file.split_once("rule = ").unwrap();
    let (_, cells) = after.split_once('\n').unwrap();
    for row in rows("spellings.tsv") {
        let read = load(format!("{before}rule = {}\n{cells}", row[0]), &corpus_options());
        if row[1] == "error" {
            assert!(read.is_err(), "{}", row[0]);
            continue;
        }
        let mut universe = read.unwrap_or_else(|error| panic!("{}: {error}", row[0]));
        universe.step(5u32).unwrap();
        assert_eq!(figures(&mut universe), row[1..8], "{}", row[0]);
    }
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let messages = rows("reject.tsv").into_iter().map(|row| {
        let message = load(corpus(&row[0]), &corpus_options()).unwrap_err().to_string();
        if let Some((_, line)) = row[1].rsplit_once("(line ") {
            assert!(message.starts_with(&format!("line {}:", line.trim_end_matches(')'))), "{message}");
        }
        format!("{}: {message}\n", row[0])
    });
    insta::assert_snapshot!(messages.collect::<String>());
}

#[test]
fn a_saved_file_opens_whole_without_its_rule_folder_or_the_option_for_markings() {
    for row in rows("expected.tsv") {
        let mut universe = load(corpus(&row[0]), &corpus_options()).unwrap();
        let before = universe.snapshot();
        for format in [Format::Rle, Format::Macrocell] {
            let text = written(&mut universe, format);
            let read = universe.read(text.as_bytes(), &ReadOptions::default());
            let after = read.unwrap_or_else(|error| panic!("{}: {error}", row[0]));
            let facts = |pattern: &Pattern| (pattern.generation().clone(), pattern.comments().collect::<String>());
            assert_eq!((&after, facts(&after)), (&before, facts(&before)), "{}", row[0]);
            assert_eq!(written(&mut loaded(&text), format), text, "{}", row[0]);
        }
    }
}

#[test]
fn states_are_written_as_golly_writes_them() {
    let mut universe = loaded("x = 0, y = 0, rule = /2/256\no2.2X$pAyO!");
    assert_eq!(rle(&mut universe), "#CXRLE Pos=0,0 x = 5, y = 2, rule = /2/256 A2.2X$pAyO!");
    let macrocell = written(&mut loaded("#CXRLE Pos=0,1\nx = 2, y = 2, rule = /2/3\nAB$.A!"), Format::Macrocell);
    assert_eq!(macrocell.lines().skip(1).take(3).collect::<Vec<_>>(), ["#R /2/3", "1 1 2 0 1", "2 1 0 0 0"]);
    assert_eq!(rle(&mut loaded("[M2]\n#R /2/3\n1 1 2 0 1")), "#CXRLE Pos=-1,0 x = 2, y = 2, rule = /2/3 AB$.A!");

    let mut bosco = loaded("x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\no!");
    written(&mut bosco, Format::Macrocell);
    assert_eq!(bosco.take_warnings(), [Warning::LargerMacrocell]);
}

#[test]
fn only_a_rule_file_that_is_not_installed_is_carried() {
    let text = written(&mut loaded(format!("x = 2, y = 1, rule = Fade\nAB!\n{FADE}")), Format::Rle);
    assert!(text.contains("#C This pattern needs the rule file Fade.rule.\n") && text.ends_with(FADE), "{text}");
    assert!(!written(&mut loaded("x = 2, y = 1, rule = WireWorld\nAB!"), Format::Rle).contains("@RULE"));
}

#[test]
fn formats_without_states_refuse_them() {
    let mut universe = loaded("x = 2, y = 1, rule = /2/3\nAB!");
    for format in [Format::Plaintext, Format::Life106, Format::Board] {
        let mut bytes = Vec::new();
        assert!(matches!(universe.write(format, &mut bytes), Err(Error::Invalid(_))) && bytes.is_empty());
    }
}

#[test]
fn the_rule_in_force_decides_what_states_mean() {
    let cells = |text: &str, options: &ReadOptions| {
        load(text, options).map(|mut universe| rle(&mut universe).rsplit(' ').next().unwrap().to_owned()).ok()
    };
    let history = "x = 3, y = 1, rule = LifeHistory\nABC!";
    let mut options = ReadOptions::default();
    options.default_rule = "/2/4".parse().unwrap();
    assert_eq!(cells(".A$2B!", &options).unwrap(), ".A$2B!");
    assert_eq!(cells("3D!", &options), None);
    assert_eq!(cells(history, &options).unwrap(), "ABC!");

    options.rules.markings = true;
    assert_eq!(cells(history, &options).unwrap(), "ABC!");
    options.rule = Some("B36/S23".parse().unwrap());
    assert_eq!(cells(history, &options).unwrap(), "ABC!");
    assert_eq!(cells("x = 2, y = 1, rule = /2/3\nAB!", &options), None);
    options.rule = Some("/2/5".parse().unwrap());
    assert_eq!(cells("x = 2, y = 1, rule = Nowhere\nAD!", &options).unwrap(), "AD!");
}

#[test]
fn an_embedded_rule_outranks_any_other_and_limits_the_states() {
    let wires = FADE.replace("Fade", "WireWorld");
    assert_eq!(loaded(format!("x = 2, y = 1, rule = WireWorld:T9,9\nAB!\n{wires}")).rule().states(), 3);
    let too_high = refusal(format!("x = 2, y = 2, rule = WireWorld\nAB$\nC!\n{wires}"));
    assert_eq!(too_high, "line 3: state 3 does not exist in a rule of 3 states");
    assert!(refusal(format!("x = 1, y = 1, rule = Other\nA!\n{FADE}")).starts_with("line 3: the embedded rule is"));
    assert_eq!(loaded(format!("x = 1, y = 1, rule = B3/S23\no!\n{FADE}")).snapshot().comments().count(), 7);
}

#[test]
fn mcell_games_are_read_or_refused_by_name() {
    assert_eq!(rle(&mut loaded("#MCell 4.20\n#L .2A$\n#L C")), "#CXRLE Pos=0,0 x = 3, y = 2, rule = B3/S23 b2o$o!");
    assert_eq!(loaded(corpus("mcell-history.mcl")).rule().with_marks().to_string(), "LifeHistory");
    assert!(refusal("#MCell 4.20\n#GAME 1-D binary\n#RULE R1,W6E\n#L A").contains("1-D binary"));
    assert!(refusal("#MCell 4.20\n#L A2\n#L A").starts_with("line 2:"));
    assert!(refusal("#MCell 4.20\n#L A\n#BOARD 9x9").starts_with("line 3:"));
}

#[test]
fn archives_give_their_one_pattern_or_say_why_not() {
    let pattern = ("in/a.rle", "x = 2, y = 1, rule = Fade\nAB!");
    let whole = archive(&[("Fade.rule", FADE), pattern, ("README", "?")]);
    assert_eq!(rle(&mut loaded(&whole)), "#CXRLE Pos=0,0 x = 2, y = 1, rule = Fade AB!");
    assert!(refusal(archive(&[pattern])).ends_with("(in in/a.rle)"));
    assert!(refusal(archive(&[("run.lua", "")])).contains("run.lua"));
    assert!(refusal(&whole[..whole.len() / 2]).contains("cut short"));

    // The size of a member stands 24 bytes into its entry in the list at the end.
    let with_stated_size = |size: u32| {
        let mut bytes = archive(&[("a.rle", &format!("{}o!", "b".repeat(9999)))]);
        let entry = bytes.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
        bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert!(refusal(with_stated_size(3 << 30)).contains("too large"));
    assert!(refusal(with_stated_size(100)).contains("damaged"));
}
