//! The prompt, `watch` and the keyboard's signals, on a pseudo-terminal.
#![cfg(all(unix, feature = "cli"))]

#[allow(dead_code)]
#[path = "../../src/program/terminal.rs"]
mod screen;

use crate::common::*;
use crate::process::*;
use rustix::event::PollFlags;
use rustix::process::Signal;
use rustix::termios::{LocalModes, tcgetattr};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::ptr::null_mut;
use std::sync::Mutex;
use tempfile::TempDir;

const HASHLIFE: &str = env!("CARGO_BIN_EXE_hashlife");
const CTRL_C: &str = "\x03";
const LEAVE_FULL_SCREEN: &str = "\x1b[?25h\x1b[?1049l";

/// The two ends of a new pseudo-terminal.
#[allow(unsafe_code)]
fn open_terminal() -> [File; 2] {
    let (mut user, mut device) = (0, 0);
    // SAFETY: the last three arguments may be null, and the new descriptors have no other owner.
    let ends = unsafe {
        assert_eq!(libc::openpty(&mut user, &mut device, null_mut(), null_mut(), null_mut()), 0);
        [File::from_raw_fd(user), File::from_raw_fd(device)]
    };
    // The clones, unlike these, are closed on exec.
    ends.map(|end| end.try_clone().unwrap())
}

/// A program in a folder and on a terminal of its own.
struct Session {
    child: Child,
    /// The user's end of the terminal; `None` after a hangup.
    user: Option<File>,
    device: File,
    /// What has been shown, from the end of the last text expected.
    shown: String,
    folder: TempDir,
}

impl Session {
    #[allow(unsafe_code)]
    fn start(command: &mut Command) -> Self {
        // No other child may inherit the user's end, or closing it would be no hangup.
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = STARTING.lock();
        let [user, device] = open_terminal();
        let folder = tempfile::tempdir().unwrap();
        command.current_dir(&folder).env("XDG_STATE_HOME", folder.path());
        if command.get_envs().all(|(name, _)| name != "TERM") {
            command.env("TERM", "xterm");
        }
        command.env_remove("NO_COLOR").env_remove("CLICOLOR");
        let stream = || device.try_clone().unwrap();
        command.stdin(stream()).stdout(stream()).stderr(stream());
        let take_terminal = || {
            rustix::process::setsid()?;
            Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
        };
        // SAFETY: the closure makes two system calls, and neither allocates nor locks.
        unsafe { command.pre_exec(take_terminal) };
        let child = ignoring(&[], command).spawn().unwrap();
        Self { child, user: Some(user), device, shown: String::new(), folder }
    }

    fn press(&mut self, keys: &str) {
        self.user.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    fn read(&mut self) {
        let mut bytes = [0; 1 << 14];
        while let Some(mut user) = self.user.as_ref().filter(|user| is_ready(user, PollFlags::IN)) {
            let Ok(count @ 1..) = user.read(&mut bytes) else { break };
            self.shown += &String::from_utf8_lossy(&bytes[..count]);
        }
    }

    /// Waits for some text, and returns what came before it.
    fn expect(&mut self, text: &str) -> String {
        wait_until(text, || {
            self.read();
            self.shown.contains(text)
        });
        let (before, after) = self.shown.split_once(text).map(|parts| (parts.0.into(), parts.1.into())).unwrap();
        self.shown = after;
        before
    }

    fn end(&mut self) -> ExitStatus {
        let status = ended(&mut self.child);
        self.read();
        status
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.device).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn hashlife(arguments: &[&str]) -> Session {
    Session::start(built(HASHLIFE).args(arguments))
}

/// A step that has shown its progress, and has written no checkpoint yet.
fn stepping(flags: &[&str]) -> Session {
    let commands = format!("{ENDLESS}; step 10^100");
    let mut session = hashlife(&[flags, &["--checkpoint", "run.mc", "-e", &commands]].concat());
    session.expect("collections");
    session
}

#[test]
fn ctrl_c_leaves_a_checkpoint_and_dies_of_the_signal() {
    let mut session = stepping(&[]);
    session.press(CTRL_C);
    assert_eq!(session.end().signal(), Some(libc::SIGINT));
    let generation = checked_generation(session.folder.path(), ENDLESS);
    session.expect(&format!("at generation {generation}"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_sigint_from_another_process_is_an_exit_status_even_on_a_terminal() {
    let mut session = stepping(&[]);
    send(Signal::INT, &session.child);
    assert_eq!(session.end().code(), Some(130));
}

#[test]
fn ctrl_c_returns_to_the_prompt() {
    let mut session = stepping(&["-i"]);
    session.press(CTRL_C);
    session.expect("interrupted");
    session.expect("hashlife> ");
    session.press("quit\r");
    assert_eq!(session.end().code(), Some(0));
}

#[test]
fn a_terminal_that_goes_away_leaves_a_checkpoint() {
    for flags in [&[][..], &["-i"]] {
        let mut session = stepping(flags);
        session.user = None;
        assert_eq!(session.end().signal(), Some(libc::SIGHUP));
        assert_ne!(checked_generation(session.folder.path(), ENDLESS), "0");
    }
}

#[test]
fn watch_steps_by_key_and_gives_the_terminal_back() {
    let mut session = hashlife(&["glider", "-i", "-e", "watch 0"]);
    session.expect("generation 0 | population 5");
    assert!(session.is_raw());
    session.press(" ]]]..");
    session.expect("generation 8 | population 5 | paused");
    session.press("q");
    session.expect(LEAVE_FULL_SCREEN);
    session.expect("hashlife> ");
    session.press("echo at={generation}; undo; echo at={generation}; quit\r");
    session.expect("at=8\r\nat=0");
    assert!(session.end().success() && !session.is_raw());
}

#[test]
fn watch_ends_on_sigterm_and_on_a_hangup() {
    let watching = || {
        let mut session = hashlife(&["glider", "-e", "watch"]);
        session.expect("generation 1 ");
        session
    };
    let mut session = watching();
    send(Signal::TERM, &session.child);
    session.expect(LEAVE_FULL_SCREEN);
    assert!(session.end().code() == Some(130) && !session.is_raw());

    let mut session = watching();
    session.user = None;
    assert!(!session.end().success());
}

#[test]
fn a_panic_gives_the_terminal_back_before_it_is_reported() {
    const ROLE: &str = "PANIC_IN_FULL_SCREEN";
    if std::env::var_os(ROLE).is_some() {
        screen::abort_on_panic();
        let _screen = screen::FullScreen::enter().unwrap();
        panic!("a bug");
    }
    let (tests, this) = (std::env::current_exe().unwrap(), std::thread::current().name().unwrap().to_owned());
    let mut session = Session::start(built(tests).env(ROLE, "1").args(["--nocapture", &this]));
    session.expect(LEAVE_FULL_SCREEN);
    session.expect("a bug");
    assert!(!session.end().success() && !session.is_raw());
}

#[test]
fn prompts_stay_out_of_redirected_results() {
    for term in ["xterm", "dumb", "emacs"] {
        let (program, mut shell) = (built(HASHLIFE), Command::new("sh"));
        shell.args(["-c", r#"exec "$0" "$@" glider >results"#]).arg(program.get_program()).args(program.get_args());
        let mut session = Session::start(shell.env("TERM", term));
        session.expect("hashlife> ");
        session.press("population; quit\r");
        assert!(session.end().success());
        assert_eq!(fs::read_to_string(session.folder.path().join("results")).unwrap(), "5\n", "{term}");
    }
}

#[test]
fn usage_errors_and_help_heed_the_colour_flag() {
    let is_coloured = |arguments: &[&str]| {
        let mut session = hashlife(arguments);
        session.expect("--help").contains('\x1b')
    };
    for mistake in ["--wrong", "--timeout=1M", "-Dx=(", "-h"] {
        assert!(is_coloured(&[mistake]), "{mistake}");
        assert!(!is_coloured(&[mistake, "--color", "never"]), "{mistake}");
        assert!(!is_coloured(&["--color=always", "--color=never", mistake]), "{mistake}");
    }
    assert!(run(&["--wrong", "--color", "always"]).err.contains('\x1b'));
}

#[test]
fn a_rule_flag_with_markings_acts_as_a_load_does() {
    let loaded = run_in(std::path::Path::new("."), &["-", "-e", "rule"], "x = 1, y = 1, rule = LifeHistory\nA!");
    let flagged = run(&["--rule", "LifeHistory", "-e", "rule"]);
    assert_eq!((flagged.out.trim(), flagged.err.as_str()), ("B3/S23", ""));
    assert_eq!((flagged.out, flagged.err), (loaded.out, loaded.err));
}
