//! What the terminal can do, and leaving it as it was found, however the program ends.

use crossterm::cursor::{Hide, Show};
use crossterm::execute;
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static FULL_SCREEN: AtomicBool = AtomicBool::new(false);
#[cfg(unix)]
static MODES: std::sync::OnceLock<rustix::termios::Termios> = std::sync::OnceLock::new();

/// Whether `TERM` names a terminal that knows no escape sequences. The list is the line editor's.
pub fn is_dumb() -> bool {
    let term = std::env::var_os("TERM").unwrap_or_default();
    ["dumb", "cons25", "emacs"].iter().any(|name| term.eq_ignore_ascii_case(name))
}

/// Whether messages go to a terminal that knows escape sequences.
pub fn shows_messages() -> bool {
    io::stderr().is_terminal() && !is_dumb()
}

/// Whether a short message can be written without waiting, as it cannot after Ctrl-S.
pub fn takes_messages() -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        poll(&mut [PollFd::new(&io::stderr(), PollFlags::OUT)], Some(&Timespec::default())) != Ok(0)
    }
    #[cfg(not(unix))]
    true
}

/// A panic on any thread ends the program. Restoring the terminal first also keeps the panic's
/// message off the alternate screen, with which it would vanish.
pub fn abort_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
        std::process::abort();
    }));
}

/// Notes the terminal's modes before the line editor changes them.
pub fn remember_modes() {
    #[cfg(unix)]
    if let Ok(modes) = rustix::termios::tcgetattr(io::stdin()) {
        _ = MODES.set(modes);
    }
}

/// For an exit from any thread, which runs no destructors.
pub fn restore() {
    drop(FullScreen);
    #[cfg(unix)]
    if let Some(modes) = MODES.get() {
        _ = rustix::termios::tcsetattr(io::stdin(), rustix::termios::OptionalActions::Now, modes);
        if shows_messages() {
            _ = execute!(io::stderr(), crossterm::event::DisableBracketedPaste);
        }
    }
}

/// The alternate screen in raw mode, until it is dropped.
pub struct FullScreen;

impl FullScreen {
    pub fn enter() -> io::Result<Self> {
        enable_raw_mode()?;
        FULL_SCREEN.store(true, Relaxed);
        let screen = Self;
        execute!(io::stdout(), EnterAlternateScreen, Hide).map(|()| screen)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        if FULL_SCREEN.swap(false, Relaxed) {
            _ = execute!(io::stdout(), Show, LeaveAlternateScreen);
            _ = disable_raw_mode();
        }
    }
}
