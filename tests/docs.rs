//! What the help and the manual show must be what the program does.

mod common;

use common::*;
use std::fs;
use std::path::Path;

#[test]
fn every_command_has_an_example_that_runs_and_a_place_in_the_manual() {
    let (overview, manual) = (eval("help"), fs::read_to_string("docs/commands.md").unwrap());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("setup.hl"), "step").unwrap();
    for name in overview.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()) {
        assert!(
            manual.contains(&format!("`{name}`")) || manual.contains(&format!("`{name} ")),
            "{name} is not in the manual"
        );
        let help = eval(&format!("help {name}"));
        let run = run_in(folder.path(), &["glider", "-e", help.split_once("Example: ").unwrap().1], "");
        assert!(run.status == 0 || run.err.contains("needs a terminal"), "{name}: {}", run.err);
    }
    insta::assert_snapshot!(overview);
}

#[test]
fn every_pattern_is_built_in_with_its_discoverer() {
    let listed = eval("patterns");
    for entry in fs::read_dir("patterns").unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        let author = builtin(&name).snapshot().author().unwrap().to_owned();
        assert!(listed.lines().any(|line| line.starts_with(&format!("{name} ")) && line.contains(&author)), "{name}");
    }
}

/// In a `console` block, what follows each `hashlife>` is its output, less the status lines.
#[test]
fn transcripts_are_real() {
    for page in ["README.md", "docs/tutorial.md"] {
        let text = fs::read_to_string(page).unwrap();
        let lines = text.split("```console\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
        let (typed, shown): (Vec<&str>, Vec<&str>) =
            lines.partition(|line| line.starts_with("hashlife> ") || line.starts_with("      ... "));
        let commands: Vec<&str> = typed.iter().map(|line| &line["hashlife> ".len()..]).collect();
        assert!(!commands.is_empty());
        assert_eq!(eval(&commands.join("\n")), shown.join("\n"), "{page}");
    }
}

#[test]
fn the_example_command_files_run() {
    for (name, setting) in [("collisions", "lanes=3"), ("soup-search", "soups=12"), ("gun-growth", "rows=11")] {
        let run = run_in(Path::new("examples"), &["-f", &format!("{name}.hl"), "-D", setting], "");
        assert_eq!(run.status, 0, "{}", run.err);
        insta::assert_snapshot!(name, run.out);
    }
}
