//! Leaves the terminal as it was found, however the program ends.

use crossterm::cursor::{Hide, Show};
use crossterm::execute;
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static FULL_SCREEN: AtomicBool = AtomicBool::new(false);
#[cfg(unix)]
static MODES: std::sync::OnceLock<rustix::termios::Termios> = std::sync::OnceLock::new();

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
        _ = execute!(io::stderr(), crossterm::event::DisableBracketedPaste);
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
