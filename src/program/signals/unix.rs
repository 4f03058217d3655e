//! Signals, as Unix sends them.

use super::Signal;
use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ, c_int, siginfo_t};
use rustix::stdio::{stderr, stdin, stdout};
use signal_hook::iterator::{SignalsInfo, exfiltrator::WithRawSiginfo};
use std::io;

/// Calls `receive` on another thread for every signal from now on.
pub fn listen(receive: impl Fn(Signal) + Send + Sync + 'static) -> io::Result<()> {
    // `nohup` ignores SIGHUP, and a script's `&` SIGINT, so that the run outlives them.
    let heeded = [SIGINT, SIGHUP].into_iter().filter(|&number| !is_ignored(number));
    // Caught, a file-size limit is an error of the save rather than the end of the run.
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(heeded.chain([SIGTERM, SIGXFSZ]))?;
    let listener = move || signals.forever().filter_map(|info| meaning(&info)).for_each(receive);
    std::thread::Builder::new().stack_size(256 << 10).spawn(listener).map(drop)
}

/// A shell that got the same Ctrl-C leaves its loop or script only if its child died of the signal:
/// any exit status tells it that the child took the key for its own. A hangup is passed on alike.
pub fn die_if_expected(signal: Signal) {
    let number = match signal {
        Signal::Keyboard => SIGINT,
        Signal::Hangup => SIGHUP,
        Signal::Interrupt | Signal::Terminate => return,
    };
    _ = signal_hook::low_level::emulate_default_handler(number);
}

fn meaning(info: &siginfo_t) -> Option<Signal> {
    match info.si_signo {
        SIGINT if is_from_keyboard(info) => Some(Signal::Keyboard),
        SIGINT => Some(Signal::Interrupt),
        SIGTERM => Some(Signal::Terminate),
        SIGHUP => Some(Signal::Hangup),
        _ => None,
    }
}

/// Linux gives a positive code to a signal that no process sent. macOS does not tell them apart,
/// so elsewhere a SIGINT counts as Ctrl-C whenever that key could have sent it.
fn is_from_keyboard(info: &siginfo_t) -> bool {
    if cfg!(target_os = "linux") { info.si_code > 0 } else { is_in_foreground() }
}

fn is_in_foreground() -> bool {
    let group = rustix::process::getpgrp();
    [stdin(), stdout(), stderr()].into_iter().any(|stream| rustix::termios::tcgetpgrp(stream) == Ok(group))
}

#[allow(unsafe_code)]
fn is_ignored(number: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
