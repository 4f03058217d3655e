//! What the help and the manual show must be what the program does.

use crate::common::*;
use std::fs;
use std::path::Path;

#[test]
fn every_command_has_an_example_that_runs_and_a_place_in_the_manual() {
    let pages = fs::read_dir("docs").unwrap().filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok());
    let manual: String = pages.collect();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("setup.hl"), "step").unwrap();
    let all = eval("help all");
    let names = all.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !name.is_empty()) {
        assert!(
            manual.contains(&format!("`{name}`")) || manual.contains(&format!("`{name} ")),
            "{name} is not in the manual"
        );
        let help = fitting_help(name);
        let example = help.split_once("Example: ").unwrap().1.replace('\n', " ");
        let run = run_in(folder.path(), &["glider", "-e", &example], "");
        assert!(run.status == 0 || run.err.contains("needs a terminal"), "{name}: {}", run.err);
    }
}

/// The help on a topic, which must leave room for the prompt in a terminal of 80 by 24.
fn fitting_help(topic: &str) -> String {
    let help = eval(&format!("help {topic}"));
    assert!(help.lines().count() <= 22 && help.lines().all(|line| line.chars().count() <= 80), "{help}");
    help
}

#[test]
fn help_fits_a_small_terminal() {
    for group in eval("help all").lines().filter(|line| !line.starts_with(' ')) {
        assert!(fitting_help(group).starts_with(&format!("{group}\n")), "{group} is no topic");
    }
    insta::assert_snapshot!(["", "edit", "paste", "numbers", "lines"].map(fitting_help).join("\n\n"));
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
