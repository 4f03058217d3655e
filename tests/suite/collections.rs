//! Many patterns in, and one answer for each: `--each` and `search in`.

use crate::common::*;
use serde_json::Value;
use std::fs;
use std::io::Write;

#[test]
fn each_pattern_is_answered_in_order_and_a_bad_one_spoils_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("all/sub")).unwrap();
    let rows: String =
        (1..=200).map(|length| format!("#N {length}\r\nx = {length}, y = 1\r\n{length}o!\r\n")).collect();
    fs::write(path("all/a.rle"), rows).unwrap();
    fs::write(path("all/b.rle"), "x = 1, y = 1\no!\nx = 1, y = 1\n?!\n").unwrap();
    fs::write(path("all/notes.txt"), "no pattern").unwrap();
    fs::write(path("all/sub/c.cells"), "OO\nOO").unwrap();
    let mut zip = zip::ZipWriter::new(fs::File::create(path("z.zip")).unwrap());
    for (name, text) in [("1.rle", "3o!"), ("2.rle", "x = 1, y = 1, rule = WireWorld\nC!")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();

    let commands = "default n = 0; let n = n + 1; echo {population * n}";
    let run = run_in(
        folder.path(),
        &["--each", "all", "missing", "z.zip", "-", "-e", commands],
        "xq4_153\n#C a boat\nxs5_253\n",
    );
    let mut expected: Vec<String> = (1..=200).map(|length| format!("all/a.rle:{length}: {length}")).collect();
    expected.extend(
        ["all/b.rle:1: 1", "all/sub/c.cells: 4", "z.zip:1: 3", "z.zip:2: 1", "-:1: 5", "-:2: 5"].map(String::from),
    );
    assert_eq!((run.status, Vec::from_iter(run.out.replace('\\', "/").lines().map(String::from))), (1, expected));
    assert!(
        run.err.contains("b.rle:2: error: cannot load it: line 4") && run.err.contains("missing: error"),
        "{}",
        run.err
    );

    let json = run_in(folder.path(), &["--json", "--each", "z.zip", "-e", "rule"], "").out;
    let last: Value = json.lines().last().unwrap().parse().unwrap();
    assert_eq!((&last["source"], &last["rule"]), (&"z.zip:2".into(), &"WireWorld".into()));
}

#[test]
fn each_pattern_has_its_own_timeout() {
    let patterns = "x = 2, y = 2, rule = B2/S\n2o$2o!\nx = 2, y = 2\n2o$2o!\n";
    let run = run_in(
        ".".as_ref(),
        &["--timeout", "300ms", "--each", "-", "-e", "soup 40 40 50 1; step 10^100; echo done"],
        patterns,
    );
    assert!(run.status == 1 && run.out == "-:2: done\n" && run.err.contains("-:1: error: timed out"), "{}", run.err);
}

#[test]
fn given_soups_have_the_published_census_and_their_samples_load() {
    let soups = eval("for i in 0..2000; hashsoup C1 demo{i}; rle; end");
    let totals: Value = run_in(".".as_ref(), &["--json", "-e", "search in -"], &soups).out.parse().unwrap();
    let counts =
        totals["objects"].as_array().unwrap()[..3].iter().map(|entry| format!("{} {}", entry["name"], entry["count"]));
    assert_eq!(Vec::from_iter(counts).join(" ").replace('"', ""), "block 14499 blinker 13497 beehive 7636");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("codes"), "xs4_33\nxq4_153\nxs4_3?\nxp2_7\n").unwrap();
    let run = run_in(folder.path(), &["-e", "search in codes"], "");
    assert!(
        run.status == 1 && run.out.contains("1  blinker (xp2_7)  in codes:4") && run.err.contains("codes:3: line 3"),
        "{}",
        run.err
    );
    assert_eq!(run_in(folder.path(), &["codes:4", "-e", "apgcode"], "").out, "xp2_7\n");
}
