//! Stops, checkpoints and the memory limit, with real processes and signals.
#![cfg(unix)]

mod common;

use common::*;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

/// Chaos that grows for ever, so that no step of it is ever finished.
const ENDLESS: &str = "rule B34/S34; soup 64 64 40 1";

fn start_checkpointed(folder: &Path, commands: &str) -> Child {
    let child =
        program(folder, &["--checkpoint", "run.mc", "--checkpoint-every", "5ms", "-e", commands]).spawn().unwrap();
    while !folder.join("run.mc").exists() {
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

/// The checkpoint's generation, once its cells are found to be those of an unbroken run.
fn checked_generation(folder: &Path, start: &str) -> String {
    let saved = run_in(folder, &["run.mc", "-e", "generation; bbox; hash"], "").out;
    let generation = saved.lines().next().unwrap();
    assert_eq!(saved.trim_end(), eval(&format!("{start}; goto {generation}; generation; bbox; hash")));
    generation.into()
}

#[test]
fn a_signal_leaves_an_exact_checkpoint_and_says_where() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let child = start_checkpointed(folder.path(), &format!("{ENDLESS}; step 10^100; echo never"));
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(130), 0));
        let generation = checked_generation(folder.path(), ENDLESS);
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("at generation {generation}\n")));
    }
}

#[test]
fn a_checkpoint_is_whole_whenever_the_process_is_killed() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5 {
        let folder = tempfile::tempdir().unwrap();
        let mut child = start_checkpointed(folder.path(), &format!("{ENDLESS}; step 10^100"));
        std::thread::sleep(Duration::from_millis(rng.u64(..60)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_ne!(checked_generation(folder.path(), ENDLESS), "0");
    }
}

#[test]
fn a_timeout_and_a_full_memory_stop_at_an_exact_generation() {
    for (flag, value) in [("--timeout", "300ms"), ("--memory", "1M")] {
        let folder = tempfile::tempdir().unwrap();
        let start = "rule B2/S; soup 64 64 20 1";
        let run =
            run_in(folder.path(), &[flag, value, "--checkpoint", "run.mc", "-e", &format!("{start}; step 10^100")], "");
        let generation = checked_generation(folder.path(), start);
        assert!(
            run.status == 1 && run.err.contains(flag) && run.err.contains(&format!("at generation {generation}\n")),
            "{}",
            run.err
        );
    }
}

#[test]
fn threads_algorithms_and_memory_do_not_change_a_saved_file() {
    let saved = |flags: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        let run = run_in(folder.path(), &[flags, &["-e", "soup 300 300 40 7; step 3001; save out.mc"]].concat(), "");
        assert_eq!(run.status, 0, "{}", run.err);
        std::fs::read(folder.path().join("out.mc")).unwrap()
    };
    let plain = saved(&["--threads", "1"]);
    for flags in [&["--threads", "32"][..], &["--algorithm", "streamlife"], &["--threads", "4", "--memory", "3M"]] {
        assert!(saved(flags) == plain, "{flags:?}");
    }
}

#[test]
fn a_timeout_ends_a_silent_load_and_an_empty_soup() {
    for arguments in [&["-"][..], &["-e", "soup 65536 65536 0 1"]] {
        let mut child = program(Path::new("."), &[&["--timeout", "50ms"], arguments].concat()).spawn().unwrap();
        let _open = child.stdin.take();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("timed out"));
    }
}
