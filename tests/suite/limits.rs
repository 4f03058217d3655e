//! `--memory` bounds the whole process, whatever a command file asks the shell to keep.
#![cfg(target_os = "linux")]

use crate::common::program;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

/// Runs commands and then `echo alive` at the prompt under the limit, and checks the peak of
/// resident memory. Returns the first line of the results, and the messages.
fn within_limit(flags: &[&str], commands: &str) -> (String, String) {
    within_mebibytes(80, flags, commands)
}

fn within_mebibytes(limit: usize, flags: &[&str], commands: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let [script, messages] = ["run.hl", "messages"].map(|name| folder.path().join(name));
    std::fs::write(&script, commands).unwrap();
    let mut command = program(folder.path(), &["--memory", &format!("{limit}M"), "-f", "run.hl", "-i"]);
    let mut child = command.args(flags).stderr(std::fs::File::create(&messages).unwrap()).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "echo alive").unwrap();

    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let is_last = |line: &String| line.len() < 100 && line.contains("alive");
    let first = lines.next().unwrap();
    assert!(is_last(&first) || lines.any(|line| is_last(&line)));
    let peak = peak_memory(child.id());
    drop(child.stdin.take());
    assert!(child.wait().unwrap().success());
    // An emulator's own memory would count too.
    assert!(peak <= limit << 20 || crate::common::runner().is_some(), "{} MiB for {commands:.80}", peak >> 20);
    (first, std::fs::read_to_string(messages).unwrap())
}

fn peak_memory(process: u32) -> usize {
    let status = std::fs::read_to_string(Path::new("/proc").join(process.to_string()).join("status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() << 10
}

fn assert_refused(commands: &str, what: &str) {
    let (_, messages) = within_limit(&[], commands);
    assert!(messages.contains(&format!("no room for {what}")) && messages.contains("--memory"), "{messages:.500}");
}

#[test]
fn stored_patterns_count() {
    assert_refused("load glider; for i in 0..1500000; store n{i}; end", "another stored pattern");
    assert_eq!(within_limit(&[], "load glider; for i in 0..300000; store n; end; recall n; pop").0, "5");
}

#[test]
fn variables_count() {
    let many: String = (0..1_000_000).map(|index| format!("let v{index} = 1\n")).collect();
    assert_refused(&many, "the variables");
    let huge: String = (0..1000).map(|index| format!("let v{index} = n\n")).collect();
    assert_refused(&format!("let n = 2^2000000\n{huge}"), "the variables");
}

#[test]
fn blocks_count() {
    let looped = |body: String| format!("let n = 0\nfor i in 0..1\n{body}\nend\necho {{n}}");
    assert_refused(&looped("let n = n + 1\n".repeat(1_000_000)), "so long a block");
    assert_refused(&looped("if 1 == 1; new; else; new; end\n".repeat(300_000)), "so long a block");
    assert_eq!(within_limit(&[], &looped("let n = n + 1\n".repeat(200_000))).0, "200000");
}

#[test]
fn the_longest_lines_run() {
    assert_eq!(within_limit(&[], &format!("echo {{0{}}}", "+1".repeat(2_000_000))).0, "2000000");
    assert_eq!(within_limit(&[], &format!("echo {}", "a ".repeat(2_000_000))).0.len(), 3_999_999);
    assert_eq!(within_limit(&[], &format!("{}echo done", "let n=1;".repeat(500_000))).0, "done");
}

#[test]
fn a_mistake_in_the_longest_line_is_shown_briefly() {
    let long_name = "n".repeat(4_000_000);
    for (line, place) in [
        (format!("set {}", "1 ".repeat(2_000_000)), "run.hl:1:11"),
        (format!("let {long_name} = 1/0"), "run.hl:1:4000008"),
        (format!("let {long_name} = 1\nstep {}", "m".repeat(4_000_000)), "run.hl:2:6"),
    ] {
        let (_, messages) = within_limit(&[], &line);
        assert!(messages.contains(place) && messages.len() < 20_000, "{messages:.500}");
    }
}

#[test]
fn waiting_operands_text_and_pastes_count() {
    let nested = format!("let n = 2^2000000; let m = {}0{}", "n+n*(".repeat(190), ")".repeat(190));
    assert_refused(&nested, "this expression");
    assert_refused(&format!("let n = 10^1000; echo {}", "{n}".repeat(100_000)), "this text");
    assert_refused(&format!("x = 1, y = 1\n{}", ("bo".repeat(5000) + "$\n").repeat(9000)), "the pasted RLE");
}

#[test]
fn a_file_that_sources_itself_counts_its_lines() {
    assert_refused(&format!("source run.hl #{}", "-".repeat(1_000_000)), "line 1 of run.hl");
}

#[test]
fn far_matches_are_listed_in_json() {
    let blocks = "2o2b".repeat(40);
    let rows = format!("{blocks}${blocks}3$").repeat(40);
    let (result, _) = within_limit(&["--json"], &format!("pattern {rows}!; shift 2^30000 2^30000; find block"));
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert_eq!(result["count"], "1600");
    assert_eq!(result["matches"].as_array().unwrap().len(), 1600);
    assert_eq!(result["matches"][0]["x"], crate::common::power(2, 30000).to_string());
}

#[test]
fn a_step_that_fills_the_memory_stays_within_it() {
    within_limit(&["--threads", "2"], "soup 2048 2048 50 1; step 3000");
}

#[test]
fn a_small_limit_holds_or_is_refused() {
    for limit in [20, 28] {
        within_mebibytes(limit, &["--threads", "2"], "soup 1024 1024 50 1; step 1000");
    }
    assert_eq!(crate::common::run(&["--memory", "6M"]).status, 2);
}

#[test]
fn the_working_space_of_larger_than_life_counts() {
    let commands = "rule R500,C0,M1,S1..9,B400..900,NM; soup 1000 1000 1 1; step";
    assert!(within_mebibytes(24, &[], commands).1.contains("--memory"));
    assert!(!within_mebibytes(72, &["--threads", "2"], commands).1.contains("--memory"));
}
