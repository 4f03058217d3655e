//! What each release saved still opens, and what it printed is still printed.
//!
//! `tests/released` has a folder for each released commit, made by that commit's program and
//! never changed afterwards.

use crate::common::*;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir("tests/released").unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<PathBuf> = entries.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
}

fn output(release: &Path, arguments: &[&str]) -> String {
    let run = run_in(release, arguments, "");
    assert_eq!(run.status, 0, "{arguments:?}: {}", run.err);
    run.out
}

/// Whether `new` has every key and value of `old`, at any depth. It may have more keys.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            // These have come to be known in more cases.
            let is_filled_in = |key: &str, old: &Value| old.is_null() && ["min_rule", "max_rule"].contains(&key);
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(old, new) || is_filled_in(key, old)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => old == new,
    }
}

#[test]
fn saved_files_open_whole() {
    for release in releases() {
        for row in fs::read_to_string(release.join("files.tsv")).unwrap().lines().skip(1) {
            let (file, expected) = row.split_once('\t').unwrap();
            let printed = output(&release, &[file, "-e", "generation; rule; population; bbox; hash"]);
            assert_eq!(printed.split_whitespace().collect::<Vec<_>>().join(" "), expected, "{file}");
        }
    }
}

#[test]
fn command_files_print_the_same() {
    for release in releases() {
        assert_eq!(output(&release, &["-f", "script.hl"]), fs::read_to_string(release.join("script.out")).unwrap());
    }
}

#[test]
fn json_keeps_every_key_and_value() {
    for release in releases() {
        let expected = fs::read_to_string(release.join("both.jsonl")).unwrap();
        let printed = output(&release, &["--json", "-f", "script.hl", "-f", "asked.hl"]);
        assert_eq!(printed.lines().count(), expected.lines().count());
        for (old, new) in expected.lines().zip(printed.lines()) {
            assert!(keeps(&old.parse().unwrap(), &new.parse().unwrap()), "{old}\nhas become\n{new}");
        }
    }
}
