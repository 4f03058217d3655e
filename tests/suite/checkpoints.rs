//! A checkpoint belongs to one run, which goes on from it and never sets it back.
#![cfg(unix)]

use crate::common::*;
use crate::process::*;
use std::fs;
use std::path::Path;

fn checkpointed(folder: &Path, arguments: &[&str]) -> Run {
    run_in(folder, &[&["--checkpoint", "run.mc"], arguments].concat(), "")
}

fn saved_generation(folder: &Path) -> String {
    run_in(folder, &["run.mc", "-e", "generation"], "").out.trim().into()
}

/// Kills a run with SIGKILL once its checkpoint has been written so many times, and starts it again.
fn killed_and_resumed(folder: &Path, arguments: &[&str], writes: usize) -> Run {
    let arguments = [&["--checkpoint", "run.mc", "--checkpoint-every", "1ms"], arguments].concat();
    let content = || fs::read(folder.join("run.mc")).ok();
    let mut child = program(folder, &arguments).spawn().unwrap();
    for _ in 0..writes {
        let before = content();
        wait_until("a checkpoint", || content() != before || child.try_wait().unwrap().is_some());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = run_in(folder, &arguments, "");
    assert!(resumed.status == 0 && resumed.err.contains("resuming from run.mc"), "{arguments:?}: {}", resumed.err);
    resumed
}

#[test]
fn a_run_that_is_killed_goes_on_to_the_same_result() {
    for commands in [
        "soup 200 200 40 1; goto 4000; generation; bbox; hash",
        "soup 200 200 40 1; step 3; set 500 500; step 3000; generation; bbox; hash",
        "soup 100 100 40 1; stabilize; bbox; hash",
        "rule B3/S23:T64,64; soup 64 64 40 1; stabilize; hash",
        "soup 100 100 40 1; reach -500 -500 1000 1 20000; hash",
        "soup 100 100 40 1; until population < 400 by 7 within 3000; hash",
        "soup 100 100 40 1; series 9 times 3",
        "search 200 seed demo",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let resumed = killed_and_resumed(folder.path(), &["-e", commands], 4);
        assert_eq!(resumed.out.trim_end(), eval(commands), "{commands}");
    }
}

#[test]
fn a_run_may_go_on_in_the_file_that_it_started_from() {
    for commands in ["stabilize; hash", "step 3000; generation; hash"] {
        let folder = tempfile::tempdir().unwrap();
        run_in(folder.path(), &["-e", "soup 100 100 40 1; save run.mc"], "");
        let arguments = ["run.mc", "--checkpoint-every", "1ms", "-e", commands];
        // Each attempt gets longer, until one is enough.
        let attempt = |number: u32| {
            checkpointed(folder.path(), &[&arguments[..], &["--timeout", &format!("{}ms", 10 * number)]].concat())
        };
        let last = (1..).map(attempt).find(|run| run.status == 0 || !run.err.contains("timed out")).unwrap();
        assert_eq!(last.out.trim_end(), eval(&format!("soup 100 100 40 1; {commands}")), "{}", last.err);
    }
}

#[test]
fn a_search_without_a_seed_takes_up_the_one_that_was_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let resumed = killed_and_resumed(folder.path(), &["-e", "search 100"], 2);
    let seed = resumed.out.rsplit_once("seed ").unwrap().1.split(' ').next().unwrap();
    assert_eq!(resumed.out.trim_end(), eval(&format!("search 100 seed {seed}")));
}

#[test]
fn a_checkpoint_never_goes_back() {
    let folder = tempfile::tempdir().unwrap();
    checkpointed(folder.path(), &["acorn", "-e", "goto 10^6"]);
    for commands in ["goto 10", "step; reset; step 5", "until population > 20"] {
        let run = checkpointed(folder.path(), &["acorn", "-e", &format!("{commands}; echo {{generation}}")]);
        assert_eq!(
            run.out.lines().last(),
            eval(&format!("load acorn; {commands}; echo {{generation}}")).lines().last()
        );
        assert_eq!(saved_generation(folder.path()), "1000000", "{commands}");
    }
    let further = checkpointed(folder.path(), &["acorn", "-e", "goto 10^7; population"]);
    assert!(further.out == "633\n" && further.err.contains("at generation 1000000"), "{}", further.err);
    assert_eq!(saved_generation(folder.path()), "10000000");
}

#[test]
fn any_other_file_is_refused_before_the_first_step() {
    let folder = tempfile::tempdir().unwrap();
    let within = |name: &str| folder.path().join(name);
    run_in(folder.path(), &["acorn", "--checkpoint", "acorn.mc", "-e", "save in.rle; save copy.mc; goto 99"], "");
    run_in(folder.path(), &["--checkpoint", "search.mc", "-e", "search 3 seed a"], "");
    fs::write(within("run.hl"), "step").unwrap();
    for (file, arguments) in [
        ("acorn.mc", ["glider", "-e", "step"]),
        ("acorn.mc", ["acorn", "-e", "shift 1 0; step 1000"]),
        ("acorn.mc", ["acorn", "-e", "rule HighLife; stabilize"]),
        ("acorn.mc", ["acorn", "-e", "search 1"]),
        ("search.mc", ["--json", "-e", "search 3 seed b"]),
        ("search.mc", ["--json", "-e", "step"]),
        ("in.rle", ["in.rle", "-e", "step"]),
        ("copy.mc", ["in.rle", "-e", "series 2 by 1"]),
        ("run.hl", ["glider", "-f", "run.hl"]),
    ] {
        let before = fs::read(within(file)).unwrap();
        let run = run_in(folder.path(), &[&["--checkpoint", file], &arguments[..]].concat(), "");
        assert!(run.status == 1 && run.err.contains("cannot use the checkpoint"), "{arguments:?}: {}", run.err);
        assert!(fs::read(within(file)).unwrap() == before, "{arguments:?}");
    }
}

#[test]
fn whatever_advances_the_universe_writes_the_checkpoint() {
    for commands in [
        "stabilize",
        "until generation == 9",
        "reach 9 0 1 9",
        "series 3 by 5",
        "plot 3 by 5",
        "verify 7",
        "gif a.gif 3",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = checkpointed(folder.path(), &["r-pentomino", "-e", &format!("{commands}; generation")]);
        assert_eq!(
            run.out.lines().last().unwrap(),
            checked_generation(folder.path(), "load r-pentomino"),
            "{commands}"
        );
    }
}

#[test]
fn a_file_saved_from_a_checkpoint_does_not_pass_for_one() {
    let folder = tempfile::tempdir().unwrap();
    checkpointed(folder.path(), &["acorn", "-e", "goto 100"]);
    run_in(folder.path(), &["run.mc", "-e", "set 90 90; save run.mc"], "");
    assert_eq!(checkpointed(folder.path(), &["acorn", "-e", "goto 200"]).status, 1);
}
