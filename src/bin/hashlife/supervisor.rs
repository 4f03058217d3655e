//! Watches over the running command from other threads: signals, the timeout, and progress.

use crate::render::numbers::{brief, duration, mebibytes};
use hashlife::Monitor;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The exit status after a signal.
pub const INTERRUPTED: u8 = 130;

const TICK: Duration = Duration::from_millis(10);
const PROGRESS_AFTER: Duration = Duration::from_millis(500);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// Signals this close together are one: `timeout` signals both its child and its group.
#[cfg(unix)]
const ECHO: Duration = Duration::from_millis(30);

/// Why a command was stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Interrupt,
    Terminate,
    Timeout(Duration),
}

#[derive(Default)]
struct State {
    /// When the running command began.
    began: Option<Instant>,
    /// A signal that has not been dealt with, and when it came.
    signal: Option<(Cause, Instant)>,
    timed_out: bool,
    /// Work is under way that must finish even after a stop.
    shielded: bool,
    /// The program is waiting for input, so a signal can simply end it.
    waiting: bool,
    /// When progress is next due; `None` once the command has written something.
    progress_due: Option<Instant>,
    progress_shown: bool,
}

#[derive(Clone)]
pub struct Supervisor {
    state: Arc<Mutex<State>>,
    monitor: Monitor,
    timeout: Option<Duration>,
}

impl Supervisor {
    pub fn start(monitor: Monitor, timeout: Option<Duration>, show_progress: bool) -> std::io::Result<Self> {
        let supervisor = Self { state: Arc::default(), monitor, timeout };
        let thread = || std::thread::Builder::new().stack_size(256 << 10);
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
            // Caught, a file-size limit is an error of the save rather than the end of the run.
            let (mut signals, this) =
                (signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?, supervisor.clone());
            thread().spawn(move || {
                let stops = signals.forever().filter(|&signal| signal != SIGXFSZ);
                stops.for_each(|signal| {
                    this.on_signal(if signal == SIGINT { Cause::Interrupt } else { Cause::Terminate })
                });
            })?;
        }
        if timeout.is_some() || show_progress {
            let this = supervisor.clone();
            thread().spawn(move || {
                loop {
                    std::thread::sleep(TICK);
                    this.on_tick(show_progress);
                }
            })?;
        }
        Ok(supervisor)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A command begins; false if a signal has come first.
    pub fn begin(&self) -> bool {
        let (mut state, now) = (self.state(), Instant::now());
        (state.began, state.progress_due, state.timed_out) = (Some(now), Some(now + PROGRESS_AFTER), false);
        state.signal.is_none()
    }

    /// The command has ended; says why, if it was told to stop.
    pub fn end(&self) -> Option<Cause> {
        self.hide_progress();
        let mut state = self.state();
        state.began = None;
        self.monitor.resume();
        state.signal.map(|signal| signal.0).or(self.timeout.filter(|_| state.timed_out).map(Cause::Timeout))
    }

    /// Forgets the signal that came, if any, and returns it.
    pub fn take_signal(&self) -> Option<Cause> {
        self.monitor.resume();
        self.state().signal.take().map(|signal| signal.0)
    }

    /// Runs work that only a second signal can stop.
    pub fn shielded<T>(&self, work: impl FnOnce() -> T) -> T {
        self.state().shielded = true;
        self.monitor.resume();
        let result = work();
        self.state().shielded = false;
        result
    }

    /// Runs a read that may block for ever.
    pub fn waiting<T>(&self, read: impl FnOnce() -> T) -> T {
        let mut state = self.state();
        if state.signal.is_some() {
            exit();
        }
        state.waiting = true;
        drop(state);
        let result = read();
        self.state().waiting = false;
        result
    }

    /// Clears the progress line, for the rest of this command.
    pub fn hide_progress(&self) {
        let mut state = self.state();
        state.progress_due = None;
        if std::mem::take(&mut state.progress_shown) {
            _ = write!(std::io::stderr(), "\r\x1b[K");
        }
    }

    #[cfg(unix)]
    fn on_signal(&self, cause: Cause) {
        let mut state = self.state();
        if state.waiting || state.signal.is_some_and(|(_, first)| first.elapsed() > ECHO) {
            exit();
        }
        state.signal.get_or_insert((cause, Instant::now()));
        if !state.shielded {
            self.monitor.stop();
        }
    }

    fn on_tick(&self, show_progress: bool) {
        let (mut state, now) = (self.state(), Instant::now());
        let Some(elapsed) = state.began.map(|began| now - began) else { return };
        if !state.shielded && self.timeout.is_some_and(|timeout| elapsed >= timeout) {
            state.timed_out = true;
            self.monitor.stop();
        }
        if show_progress && state.progress_due.is_some_and(|due| now >= due) {
            (state.progress_due, state.progress_shown) = (Some(now + PROGRESS_EVERY), true);
            let monitor = &self.monitor;
            let line = format!(
                "generation {} | {} | {} | {} collections",
                brief(&monitor.generation()),
                duration(elapsed),
                mebibytes(monitor.memory()),
                monitor.collections()
            );
            let columns =
                crossterm::terminal::size().ok().filter(|size| size.0 > 0).map_or(79, |size| usize::from(size.0) - 1);
            _ = std::io::stderr().write_all(format!("\r{line:.columns$}\x1b[K").as_bytes());
        }
    }
}

fn exit() -> ! {
    crate::terminal::restore();
    std::process::exit(INTERRUPTED.into())
}
