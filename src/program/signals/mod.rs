//! The ways in which a system asks the program to stop, and how the program ends after each.

#[cfg(any(windows, test))]
mod console;
#[cfg(unix)]
mod unix;

#[cfg(windows)]
pub use console::listen;
#[cfg(unix)]
pub use unix::listen;

/// The exit status after a signal.
pub const INTERRUPTED: u8 = 130;

/// A request to stop. Of two that come together, the greater decides how the program ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(windows, allow(dead_code, reason = "Windows has no SIGINT that another process sends"))]
pub enum Signal {
    /// SIGINT from another process.
    Interrupt,
    /// Ctrl-C or Ctrl-Break at the terminal.
    Keyboard,
    /// SIGTERM.
    Terminate,
    /// The terminal has gone: SIGHUP, or the closing of a console.
    Hangup,
}

impl Signal {
    /// Whether it ends a session at the prompt, rather than just the command.
    pub fn ends_session(self) -> bool {
        matches!(self, Self::Terminate | Self::Hangup)
    }

    /// Ends the process, from any thread.
    pub fn exit(self) -> ! {
        #[cfg(unix)]
        unix::die_if_expected(self);
        std::process::exit(INTERRUPTED.into())
    }
}
