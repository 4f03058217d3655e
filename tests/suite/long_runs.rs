//! Stops, checkpoints and the memory limit, with real processes and signals.
#![cfg(unix)]

use crate::common::*;
use crate::process::*;
use rustix::process::Signal;
use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

fn start_checkpointed(folder: &Path, commands: &str) -> Child {
    start_ignoring(&[], folder, commands)
}

fn start_ignoring(ignored: &'static [Signal], folder: &Path, commands: &str) -> Child {
    let mut command = program(folder, &["--checkpoint", "run.mc", "--checkpoint-every", "5ms", "-e", commands]);
    let child = ignoring(ignored, &mut command).spawn().unwrap();
    wait_until("the first checkpoint", || folder.join("run.mc").exists());
    child
}

#[test]
fn a_signal_leaves_an_exact_checkpoint_and_says_where() {
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::HUP, None)] {
        let folder = tempfile::tempdir().unwrap();
        let child = start_checkpointed(folder.path(), &format!("{ENDLESS}; step 10^100; echo never"));
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (status, 0));
        assert_eq!(output.status.signal(), status.is_none().then_some(signal.as_raw()));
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
    for (flag, value) in [("--timeout", "300ms"), ("--memory", "24M")] {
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
    for flags in [&["--threads", "32"][..], &["--algorithm", "streamlife"], &["--threads", "4", "--memory", "24M"]] {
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

#[test]
fn signals_that_were_ignored_stay_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = start_ignoring(&[Signal::INT, Signal::HUP], folder.path(), &format!("{ENDLESS}; step 10^100"));
    send(Signal::INT, &child);
    send(Signal::HUP, &child);
    // A run that had stopped would write one more checkpoint at most.
    let checkpoint = folder.path().join("run.mc");
    for _ in 0..3 {
        fs::remove_file(&checkpoint).unwrap();
        wait_until("another checkpoint", || checkpoint.exists());
    }
    send(Signal::TERM, &child);
    assert_eq!(ended(&mut child).code(), Some(130));
}

#[test]
fn a_checkpoint_that_cannot_be_written_is_refused_before_stepping() {
    let folder = tempfile::tempdir().unwrap();
    let within = |name: &str| folder.path().join(name);
    fs::create_dir(within("folder")).unwrap();
    fs::write(within("kept.mc"), "").unwrap();
    fs::set_permissions(within("kept.mc"), PermissionsExt::from_mode(0o444)).unwrap();
    symlink("missing/x.mc", within("astray.mc")).unwrap();
    symlink("loop.mc", within("loop.mc")).unwrap();
    for name in
        ["missing/x.mc", "folder", "missing/", "kept.mc", "kept.mc/x.mc", "astray.mc", "loop.mc", &"x".repeat(300)]
    {
        let run = run_in(folder.path(), &["glider", "--json", "--checkpoint", name, "-e", "step 4"], "");
        assert_eq!(run.status, 1, "{name}");
        assert!(run.err.contains(r#""generation":"0","error":"cannot write the checkpoint"#), "{}", run.err);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4, "a temporary file was left");
}

#[test]
fn going_back_leaves_the_checkpoint_alone() {
    let folder = tempfile::tempdir().unwrap();
    let run = run_in(folder.path(), &["acorn", "--checkpoint", "run.mc", "-e", "goto 100; goto 10; generation"], "");
    assert_eq!(run.out, "10\n");
    assert_eq!(checked_generation(folder.path(), "load acorn"), "100");
}

#[test]
fn a_save_follows_links_to_a_file_that_is_not_there_yet() {
    let folder = tempfile::tempdir().unwrap();
    let within = |name: &str| folder.path().join(name);
    fs::create_dir(within("runs")).unwrap();
    symlink("runs/latest.rle", within("link.rle")).unwrap();
    symlink("first.rle", within("runs/latest.rle")).unwrap();
    let run = run_in(folder.path(), &["glider", "-e", "save link.rle; load runs/first.rle; population"], "");
    assert_eq!(run.out, "5\n", "{}", run.err);
    assert!(within("link.rle").is_symlink() && within("runs/latest.rle").is_symlink());
}

#[test]
fn a_save_spares_a_file_that_only_others_may_write() {
    let folder = tempfile::tempdir().unwrap();
    let (theirs, copy) = (folder.path().join("theirs.rle"), folder.path().join("hashlife"));
    fs::write(&theirs, "o!").unwrap();
    fs::set_permissions(&theirs, PermissionsExt::from_mode(0o464)).unwrap();
    let original = env!("CARGO_BIN_EXE_hashlife");
    let mut command = built(original);
    if rustix::process::geteuid().is_root() {
        // Root may write anything, so be nobody, who needs a copy of the program within reach.
        fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o777)).unwrap();
        assert!(Command::new("cp").arg(original).arg(&copy).status().unwrap().success());
        command = built(copy);
        command.uid(65534).gid(65534);
    }
    let output =
        command.current_dir(&folder).args(["glider", "-e", "save mine.rle; save theirs.rle"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot save theirs.rle: Permission denied"));
    assert_eq!(fs::read(theirs).unwrap(), b"o!");
}

#[test]
fn output_that_nobody_reads_heeds_the_timeout() {
    for (commands, flag) in [
        ("cells", "--color=never"),
        ("cells", "--json"),
        ("rle", "--color=never"),
        ("for i in 0..10^9; echo {i}; end", "--json"),
    ] {
        let arguments = [flag, "--timeout", "500ms", "-e", "soup 512 512 50 1", "-e", commands];
        let mut child = program(Path::new("."), &arguments).spawn().unwrap();
        assert_eq!(ended(&mut child).code(), Some(1));
        let message = std::io::read_to_string(child.stderr.unwrap()).unwrap();
        assert!(message.contains("timed out after"), "{commands}: {message}");
    }
}

#[test]
fn the_first_sigterm_ends_a_run_whose_results_and_messages_nobody_reads() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut command = program(Path::new("."), &["-e", "soup 512 512 50 1; cells"]);
    let mut child = command.stdout(writer.try_clone().unwrap()).stderr(writer.try_clone().unwrap()).spawn().unwrap();
    reader.read_exact(&mut [0]).unwrap();
    wait_until("a full pipe", || !is_ready(&writer, rustix::event::PollFlags::OUT));
    send(Signal::TERM, &child);
    assert_eq!(ended(&mut child).code(), Some(130));
}

#[test]
fn a_reader_that_pauses_gets_everything() {
    let arguments = ["-e", "soup 300 300 50 1; population; cells"];
    let child = program(Path::new("."), &arguments).spawn().unwrap();
    std::thread::sleep(Duration::from_millis(600));
    let out = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let (population, cells) = out.split_once('\n').unwrap();
    assert_eq!(cells.lines().count().to_string(), population);
}
