//! Reading and writing pattern files, and rule strings.

use crate::common::*;
use hashlife::{BigInt, Error, Format, Limit, Rect, Rule, Universe, Warning};
use std::fs;
use std::path::Path;

const CORPUS: &str = "tests/conformance";
const FORMATS: [Format; 5] = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106, Format::Board];

fn rows(table: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(Path::new(CORPUS).join(table)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(Into::into).collect()).collect()
}

fn written(universe: &mut Universe, format: Format) -> String {
    let mut bytes = Vec::new();
    universe.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_corpus_gives_its_expected_rows() {
    for row in rows("expected.tsv") {
        let mut universe = Universe::default();
        let read = universe.load_from(fs::File::open(Path::new(CORPUS).join(&row[0])).unwrap());
        read.unwrap_or_else(|error| panic!("{}: {error}", row[0]));
        assert!(universe.verify(row[1].parse().unwrap()).unwrap(), "{}", row[0]);
        let (width, height) = universe.bounding_box().map(|bounds| (bounds.width, bounds.height)).unwrap_or_default();
        assert_eq!(
            [universe.population().unwrap(), width, height].map(|number| number.to_string()),
            row[2..5],
            "{}",
            row[0]
        );
    }
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let messages = rows("reject.tsv").into_iter().map(|row| {
        let run = run_in(Path::new(CORPUS), &[&row[0], "-e", "population"], "");
        assert_eq!((run.status, run.out.as_str()), (1, ""), "{}", row[0]);
        if let Some((_, line)) = row[1].rsplit_once("(line ") {
            assert!(run.err.contains(&format!("line {}:", line.trim_end_matches(')'))), "{}", run.err);
        }
        // The folders in which a rule is sought depend on the machine.
        run.err.split_once(": no ").map_or(run.err.clone(), |(start, _)| format!("{start}\n"))
    });
    insta::assert_snapshot!(messages.collect::<String>());
}

#[test]
fn doubtful_text_is_refused_and_the_universe_kept() {
    let mut universe = builtin("glider");
    let before = cells(&mut universe);
    let texts = [
        "[[0,1],\n[1]]",
        "[[0,2]]",
        "[[0,1],[1,0]",
        "x = 3, y = 1\n2o?o!",
        "x = 3, y = 1\n1 2o!",
        "x = 3, y = 1\n0o!",
        "x = 3, y = 1\n2B!",
        "x = 3, y = 1, rul = B36/S23\n3o!",
        "#CXRLE Pos=1\n3o!",
        "#CXRLE Gen=1,23\n3o!",
        "#C only a comment",
        "!Name: x\n.O.\nO-O",
        "xs4_3",
        "yl144_1_16_afb5f3db909e60548f086e22ee3353ac",
        "[M2]\n.........*$",
        "[M2]\n2000000 0 0 0 0",
        "x = 1, y = 1, rule = R5,C2,S33-57,B34-45\nAB!",
        "x = 1, y = 1, rule = WireWorld\nAD!",
        "#MCell 4.20\n#L 3A!",
        "#Life 1.05\n#P 0 0\n.*\n*x",
    ];
    let messages: String = texts
        .iter()
        .map(|text| format!("{text:?}\n  {}\n", universe.load_from(text.as_bytes()).unwrap_err()))
        .collect();
    assert_eq!(cells(&mut universe), before);
    insta::assert_snapshot!(messages);
}

fn random_universe(rng: &mut fastrand::Rng) -> Universe {
    let mut universe = Universe::default();
    let rule = ["B3/S23", "B36/S23", "B2-a/S12", "B03/S23", "B3/S23:T300,300"][rng.usize(..5)].parse().unwrap();
    universe.load_soup(rule, rng.u32(..90), rng.u32(1..90), rng.u8(..=100), rng.u64(..)).unwrap();
    universe.shift(rng.i32(-70..70), rng.i32(-70..70)).unwrap();
    universe.step(rng.u32(..5)).unwrap();
    universe
}

#[test]
fn writing_then_reading_keeps_what_the_format_holds() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let mut universe = random_universe(&mut rng);
        if round % 3 == 0 && universe.rule().bounds().is_none() {
            universe.shift(BigInt::from(rng.i64(..)) << rng.u32(..200), rng.i64(..)).unwrap();
        }
        for format in FORMATS {
            let mut copy = loaded(&written(&mut universe, format));
            assert_eq!(copy.digest().unwrap(), universe.digest().unwrap(), "{format:?}");
            let same = (copy.bounding_box(), copy.rule(), copy.generation())
                == (universe.bounding_box(), universe.rule(), universe.generation());
            let warned = universe.take_warnings().iter().any(|warning| matches!(warning, Warning::NotSaved(_)));
            assert_ne!(same, warned, "{format:?} must keep everything, or say so");
            if let Format::Rle | Format::Macrocell = format {
                assert!(same && copy.snapshot().name() == universe.snapshot().name());
            }
        }
    }
}

#[test]
fn text_reads_the_same_however_it_is_saved_again() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let mut universe = Universe::default();
    // Large enough that line ends and characters straddle the reader's chunks.
    universe.load_soup(Rule::default(), 400, 300, 40, 1).unwrap();
    let digest = universe.digest().unwrap();
    for format in FORMATS {
        let text = written(&mut universe, format);
        let variants: [Vec<u8>; 11] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "\r\r\n").into(),
            format!("\u{feff}{text}").into(),
            format!("\n\n    {}", text.replace('\n', " \n    ")).into(),
            text.replace('\n', "\n\u{a0}\u{a0}").replace(' ', "\u{a0}").into(),
            text.to_uppercase().into(),
            text.to_lowercase().into(),
            text.trim_end().into(),
            utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(&text, u16::to_be_bytes),
        ];
        for (index, bytes) in variants.iter().enumerate() {
            let mut copy = Universe::default();
            copy.load_from(&bytes[..]).unwrap_or_else(|error| panic!("{format:?} {index}: {error}"));
            assert_eq!(copy.digest().unwrap(), digest, "{format:?} {index}");
        }
    }
}

#[test]
fn positions_and_generations_are_never_cut() {
    let universe = loaded("#CXRLE Pos=-3000000001,0 Gen=1,234\nx = 3, y = 1\n3o!");
    assert_eq!(
        (universe.bounding_box(), universe.generation()),
        (Some(Rect::new(-3_000_000_001i64, 0, 3u32, 1u32)), &1234u32.into())
    );
    // Golly's alignment of macrocell roots.
    assert_eq!(cells(&mut loaded("[M2]\n*$\n4 0 0 0 1")), [(0, 1)]);
    assert_eq!(cells(&mut loaded("[M2]\n$$$$$$$*$\n4 0 1 0 0")), [(0, 0)]);
    // In Golly, a #P with no coordinates moves nothing.
    assert_eq!(cells(&mut loaded("#Life 1.05\n#P\n*\n#P 5 5\n*\n#P\n**")), [(0, 0), (5, 5), (5, 6), (6, 6)]);
}

#[test]
fn huge_runs_load_and_the_longest_are_refused() {
    let mut universe = loaded("1000000000000b1000000000000o1000000000000$o!");
    assert_eq!(universe.population().unwrap(), 1_000_000_000_001u64.into());
    assert!(matches!(universe.write(Format::Life106, Vec::new()), Err(Error::Limit(Limit::ListedCells))));

    let mut universe = loaded("o!");
    universe.set(power(2, 128), 0, true).unwrap();
    assert_eq!(loaded(&written(&mut universe, Format::Rle)).bounding_box(), universe.bounding_box());
    assert_eq!(universe.take_warnings(), [Warning::FarCoordinates]);
    universe.set(0, power(2, 128), true).unwrap();
    assert!(matches!(universe.write(Format::Rle, Vec::new()), Err(Error::Limit(Limit::RunLength))));
}

#[test]
fn a_position_counts_anywhere_above_the_cells() {
    assert_eq!(cells(&mut loaded("#C first\n#CXRLE Pos=5,5\no!")), [(5, 5)]);
    assert_eq!(cells(&mut loaded("#CXRLE Pos=1,1\n#C saved again\n#CXRLE Pos=5,5\no!")), [(1, 1)]);
    assert!(Universe::default().load_from("o$\n#CXRLE Pos=5,5\no!".as_bytes()).is_err());
}

#[test]
fn long_comments_are_kept_whole() {
    let text = format!("#C {}\n", "a".repeat(997)).repeat(2000) + "o!";
    assert_eq!(loaded(&text).snapshot().comments().count(), 2000);
}

#[test]
fn comments_cannot_carry_control_codes_or_break_out() {
    let mut universe = loaded("#N a\u{1b}[2Jb\n#C c\u{2028}3o!\u{85}d\u{b}e\n#C XRLE Pos=9,9\no!");
    for format in FORMATS {
        let text = written(&mut universe, format);
        assert!(text.chars().all(|c| c == '\n' || (' '..='~').contains(&c)), "{text:?}");
        assert_eq!(cells(&mut loaded(&text)), [(0, 0)]);
    }
}

#[test]
fn comments_hold_nothing_that_xml_forbids() {
    assert_eq!(loaded("#N a\u{ffff}b\u{fffe}\no!").snapshot().name(), Some("ab"));
}

#[test]
fn macrocell_comments_are_wrapped_within_the_lines_that_golly_reads() {
    let text = written(&mut loaded(&format!("#C {}\no!", "é".repeat(15_000))), Format::Macrocell);
    assert!(text.lines().all(|line| line.len() < 10_000));
    assert_eq!(text.matches('é').count(), 15_000);
}

#[test]
fn files_that_other_programs_misread_are_saved_with_a_warning() {
    let at_generation = |digits: usize| format!("#CXRLE Gen={}\n2o$2o!", "1".repeat(digits));
    for (text, format, warning) in [
        (at_generation(9_997), Format::Macrocell, None),
        (at_generation(9_998), Format::Macrocell, Some(Warning::LongGeneration)),
        (at_generation(9_998), Format::Rle, None),
        (at_generation(20_000), Format::Rle, Some(Warning::LongGeneration)),
        ("#r B03/S23\no!".into(), Format::Macrocell, Some(Warning::StrobingMacrocell)),
        // Its steps from even and from odd generations are the same.
        ("#r B01234/S0123\no!".into(), Format::Macrocell, Some(Warning::StrobingMacrocell)),
        ("#r B03/S238\no!".into(), Format::Macrocell, None),
        ("#r B03/S23\no!".into(), Format::Rle, None),
        ("#C found in 1970\no!".into(), Format::Life106, Some(Warning::DigitsInComments)),
        ("#C a dot\no!".into(), Format::Life106, None),
        ("3000000000 0".into(), Format::Life106, Some(Warning::FarCoordinates)),
    ] {
        let mut universe = loaded(&text);
        written(&mut universe, format);
        assert_eq!(universe.take_warnings(), Vec::from_iter(warning), "{format:?} {text:.40}");
    }
}

fn assert_holds_only_the_gun(path: &Path) {
    let mut saved = Universe::default();
    saved.load_from(fs::File::open(path).unwrap()).unwrap();
    assert_eq!(cells(&mut saved), cells(&mut builtin("gosper-gun")));
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gun.rle.gz");
    let mut universe = builtin("gosper-gun");
    universe.save(&path).unwrap();
    // Only the writer finds that a run is too long, and by then a file is open.
    universe.set(power(2, 200), 0, true).unwrap();
    assert!(matches!(universe.save(&path), Err(Error::Limit(Limit::RunLength))));
    assert_holds_only_the_gun(&path);
}

#[cfg(unix)]
#[test]
fn a_save_that_runs_out_of_room_half_way_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gun.rle");
    builtin("gosper-gun").save(&path).unwrap();
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" -e 'soup 500 500 50 1; save gun.rle'";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, &HASHLIFE]).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("too large"), "{output:?}");
    assert_holds_only_the_gun(&path);
}

#[test]
fn rules_take_the_canonical_form_that_golly_writes() {
    for (spellings, canonical) in [
        (
            "b3/s23 S23/B3 b3s23 S23B3 B3/23 3/S23 23/B3 23B3 3S23 23/3 Life LifeHistory B33/S32 B3/S23: B3/S23:T0,0",
            "B3/S23",
        ),
        ("23/36 HighLife B36/S23Super", "B36/S23"),
        ("B2 /2 Seeds", "B2/S"),
        ("B2cekin/S12 b2-a_s12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("b2/s34h 34/2H", "B2/S34H"),
        ("w22", "W22"),
        ("Life:t30 Life:T30, Life:T30+30,30", "B3/S23:T30,30"),
        ("Life:T10+13,8", "B3/S23:T10+3,8"),
        ("Life:T10-17,8", "B3/S23:T10-7,8"),
        ("Life:K10,8 Life:k10,8*", "B3/S23:K10,8*"),
        ("Life:K10*+3,8", "B3/S23:K10*+1,8"),
        ("MAPAAD//w== MAPAAD//x", "MAPAAD//w"),
    ] {
        spellings
            .split(' ')
            .for_each(|text| assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}"));
    }
    let bad = "23 B9/S B5/S2V B2a/S2H B2a2-c/S B0e/S B3/B3 W31 MAPabc Life:S10,10 Life:P4+1,4 Life:T0+1,5 Life:Q5";
    insta::assert_snapshot!(
        bad.split(' ').map(|text| format!("{}\n", text.parse::<Rule>().unwrap_err())).collect::<String>()
    );
}

#[test]
fn long_runs_are_written_as_quickly_as_they_are_read() {
    let data = "3b1000000000000o$o5b2000000000001o2bo!";
    assert_eq!(eval(&format!("pattern {data}; rle")).lines().last(), Some(data));
    let stripes = "2o2b".repeat(100) + "o!";
    assert_eq!(cells(&mut loaded(&stripes)), Vec::from_iter((0..401).filter(|x| x % 4 < 2).map(|x| (x, 0))));
}

#[test]
fn bare_digits_are_not_an_empty_pattern() {
    let error = Universe::default().load_from("010\n001\n111\n".as_bytes()).unwrap_err();
    assert!(error.to_string().contains("only digits"), "{error}");
}
