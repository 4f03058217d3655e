//! Signalling and awaiting the program, for the tests of stops.

use crate::common::{eval, run_in};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use std::ffi::OsStr;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// Chaos that grows for ever, so that no step of it is ever finished.
pub const ENDLESS: &str = "rule B34/S34; soup 64 64 40 1";

/// The generation of `run.mc`, once its cells are found to be those of an unbroken run.
pub fn checked_generation(folder: &Path, start: &str) -> String {
    let saved = run_in(folder, &["run.mc", "-e", "generation; bbox; hash"], "").out;
    let generation = saved.lines().next().unwrap();
    assert_eq!(saved.trim_end(), eval(&format!("{start}; goto {generation}; generation; bbox; hash")));
    generation.into()
}

/// Has the command ignore just these of SIGINT and SIGHUP, however the tests were started.
#[allow(unsafe_code)]
pub fn ignoring<'a>(ignored: &'static [Signal], command: &'a mut Command) -> &'a mut Command {
    // SAFETY: `signal` may be called between fork and exec, and installs no code of ours.
    unsafe {
        command.pre_exec(move || {
            for signal in [Signal::INT, Signal::HUP] {
                libc::signal(signal.as_raw(), if ignored.contains(&signal) { libc::SIG_IGN } else { libc::SIG_DFL });
            }
            Ok(())
        })
    }
}

/// A command for one of our own executables, under the emulator if the tests have one.
pub fn built(executable: impl AsRef<OsStr>) -> Command {
    let Some(runner) = std::env::var_os("HASHLIFE_TEST_RUNNER") else { return Command::new(executable) };
    let mut command = Command::new(runner);
    command.arg(executable);
    command
}

pub fn send(signal: Signal, child: &Child) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

pub fn is_ready(file: impl AsFd, direction: PollFlags) -> bool {
    poll(&mut [PollFd::new(&file, direction)], Some(&Timespec::default())) == Ok(1)
}

/// Whether `done` comes true. The deadline only turns a hang into a failure.
fn eventually(mut done: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline {
        if done() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    false
}

pub fn wait_until(what: &str, done: impl FnMut() -> bool) {
    assert!(eventually(done), "waited in vain for {what}");
}

/// Waits for the child without reading from it.
pub fn ended(child: &mut Child) -> ExitStatus {
    if !eventually(|| child.try_wait().unwrap().is_some()) {
        child.kill().unwrap();
        panic!("the program did not end");
    }
    child.wait().unwrap()
}
