//! Watches over the running command from other threads: signals, the timeout, and progress.

use crate::program::render::numbers::{brief, duration, mebibytes};
use crate::program::signals::{self, Signal};
use crate::program::terminal;
use hashlife::Monitor;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub use crate::program::signals::INTERRUPTED;

const TICK: Duration = Duration::from_millis(10);
const PROGRESS_AFTER: Duration = Duration::from_millis(500);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// Signals this close together are one: `timeout` signals both its child and its group.
const ECHO: Duration = Duration::from_millis(30);

/// Why a command was stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Signal,
    Timeout(Duration),
}

#[derive(Default)]
struct State {
    /// When the latest command began, or the block that it is in.
    began: Option<Instant>,
    /// How many blocks are running, one within another.
    open_blocks: usize,
    running: bool,
    /// A signal that has not been dealt with.
    signal: Option<Signal>,
    /// When someone first asked for that stop. To ask again is to quit.
    asked: Option<Instant>,
    timed_out: bool,
    /// The page has asked for a stop.
    cancelled: bool,
    /// The terminal is to show no progress.
    quiet: bool,
    /// Work is under way that must finish even after a stop.
    shielded: bool,
    /// The program is waiting for input, so a signal can simply end it.
    waiting: bool,
    /// When progress is next due; `None` once the command has written something.
    progress_due: Option<Instant>,
    progress_shown: bool,
}

impl State {
    /// Notes a signal, and says whether the program must end at once.
    fn receive(&mut self, signal: Signal, now: Instant) -> bool {
        self.signal = self.signal.max(Some(signal));
        // One hangup often comes twice, from the shell and from the kernel, and neither is impatience.
        let is_repeated = signal != Signal::Hangup && now - *self.asked.get_or_insert(now) > ECHO;
        self.waiting || is_repeated
    }
}

#[derive(Clone)]
pub struct Supervisor {
    state: Arc<Mutex<State>>,
    monitor: Monitor,
    timeout: Option<Duration>,
}

impl Supervisor {
    pub fn start(monitor: Monitor, timeout: Option<Duration>, show_progress: bool) -> std::io::Result<Self> {
        let supervisor = Self::deaf(monitor, timeout, show_progress)?;
        let this = supervisor.clone();
        signals::listen(move |signal| this.on_signal(signal))?;
        Ok(supervisor)
    }

    /// One that hears no signals.
    pub fn deaf(monitor: Monitor, timeout: Option<Duration>, show_progress: bool) -> std::io::Result<Self> {
        let supervisor = Self { state: Arc::default(), monitor, timeout };
        if timeout.is_some() || show_progress {
            let this = supervisor.clone();
            std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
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

    /// A command begins; false if a signal has come first, or its block is out of time.
    pub fn begin(&self) -> bool {
        let (mut state, now) = (self.state(), Instant::now());
        if state.open_blocks == 0 {
            state.began = Some(now);
        }
        state.running = true;
        state.timed_out = self.is_out_of_time(&state);
        state.progress_due = Some(now + PROGRESS_AFTER).filter(|_| !state.quiet);
        state.signal.is_none() && !state.timed_out && !state.cancelled
    }

    /// Until the block is closed, all of its commands share one timeout.
    pub fn open_block(&self) {
        let mut state = self.state();
        if state.open_blocks == 0 {
            state.began = Some(Instant::now());
        }
        state.open_blocks += 1;
    }

    pub fn close_block(&self) {
        self.state().open_blocks -= 1;
    }

    pub fn is_in_block(&self) -> bool {
        self.state().open_blocks > 0
    }

    fn is_out_of_time(&self, state: &State) -> bool {
        self.timeout.zip(state.began).is_some_and(|(timeout, began)| began.elapsed() >= timeout)
    }

    /// The command has ended; says why, if it was told to stop.
    pub fn end(&self) -> Option<Cause> {
        self.hide_progress();
        let mut state = self.state();
        state.running = false;
        self.monitor.resume();
        let timeout = self.timeout.filter(|_| state.timed_out);
        state.signal.map(|_| Cause::Signal).or(timeout.map(Cause::Timeout))
    }

    /// Why the latest command should be over by now, even if only its output is left to write.
    pub fn overdue(&self) -> Option<Cause> {
        let state = self.state();
        let timeout = self.timeout.filter(|_| self.is_out_of_time(&state));
        state.signal.map(|_| Cause::Signal).or(timeout.map(Cause::Timeout))
    }

    /// Whether the running command has been told to stop.
    pub fn has_stopped(&self) -> bool {
        self.monitor.is_stopped()
    }

    /// The signal that has come, if any.
    pub fn signal(&self) -> Option<Signal> {
        self.state().signal
    }

    /// Forgets a signal that was meant only for the command; false if the session must end too.
    pub fn carry_on(&self) -> bool {
        let mut state = self.state();
        if state.signal.is_some_and(Signal::ends_session) {
            return false;
        }
        state.signal = None;
        state.asked = None;
        self.monitor.resume();
        true
    }

    /// Stops the running command and any that follow, until [`Self::forget_cancel`].
    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        if !state.shielded {
            self.monitor.stop();
        }
    }

    pub fn forget_cancel(&self) {
        if std::mem::take(&mut self.state().cancelled) {
            self.monitor.resume();
        }
    }

    /// Keeps progress off the terminal, where the prompt is waiting, or lets it back.
    pub fn set_quiet(&self, quiet: bool) {
        self.state().quiet = quiet;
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
        if let Some(signal) = state.signal {
            exit(signal);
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
        let was_shown = std::mem::take(&mut state.progress_shown);
        drop(state);
        if was_shown {
            _ = write!(std::io::stderr(), "\r\x1b[K");
        }
    }

    fn on_signal(&self, signal: Signal) {
        let mut state = self.state();
        if state.receive(signal, Instant::now()) {
            exit(signal);
        }
        if !state.shielded {
            self.monitor.stop();
        }
    }

    fn on_tick(&self, show_progress: bool) {
        let (mut state, now) = (self.state(), Instant::now());
        let Some(elapsed) = state.began.filter(|_| state.running).map(|began| now - began) else { return };
        if !state.shielded && self.is_out_of_time(&state) {
            state.timed_out = true;
            self.monitor.stop();
        }
        // A write that blocked here would hold the lock, and keep every stop waiting.
        if show_progress && state.progress_due.is_some_and(|due| now >= due) && terminal::takes_messages() {
            (state.progress_due, state.progress_shown) = (Some(now + PROGRESS_EVERY), true);
            let line = progress(&self.monitor, elapsed);
            let columns =
                crossterm::terminal::size().ok().filter(|size| size.0 > 0).map_or(79, |size| usize::from(size.0) - 1);
            _ = std::io::stderr().write_all(format!("\r{line:.columns$}\x1b[K").as_bytes());
        }
    }
}

/// One line on how far the work has come.
pub fn progress(monitor: &Monitor, elapsed: Duration) -> String {
    let (time, memory) = (duration(elapsed), mebibytes(monitor.memory()));
    if let Some(activity) = monitor.activity() {
        return format!("{activity} | {time} | {memory}");
    }
    if let Some((done, all)) = monitor.soups() {
        return format!("{done} of {all} soups | {} | {time} | {memory}", soups_a_second(done, elapsed));
    }
    let (generation, collections) = (brief(&monitor.generation()), monitor.collections());
    format!("generation {generation} | {time} | {memory} | {collections} collections")
}

pub fn soups_a_second(soups: u64, time: Duration) -> String {
    let rate = soups as f64 / time.as_secs_f64().max(1e-6);
    format!("{rate:.*} soups a second", if rate < 10.0 { 1 } else { 0 })
}

fn exit(signal: Signal) -> ! {
    terminal::restore();
    signal.exit()
}

#[cfg(test)]
mod tests {
    use super::{Signal::*, *};

    /// Whether each of some signals, a second apart, ends the program at once.
    fn quits<const N: usize>(signals: [Signal; N]) -> [bool; N] {
        let (mut state, mut now) = (State::default(), Instant::now());
        signals.map(|signal| {
            now += Duration::from_secs(1);
            state.receive(signal, now)
        })
    }

    #[test]
    fn asking_twice_quits_but_a_hangup_never_cuts_a_checkpoint_short() {
        assert_eq!(quits([Keyboard, Keyboard]), [false, true]);
        assert_eq!(quits([Terminate, Hangup, Hangup]), [false; 3]);
        assert_eq!(quits([Hangup, Terminate, Terminate]), [false, false, true]);
    }

    #[test]
    fn the_prompt_survives_ctrl_c_but_not_a_hangup_after_it() {
        let monitor = hashlife::Universe::default().monitor();
        let supervisor = Supervisor { state: Arc::default(), monitor: monitor.clone(), timeout: None };
        supervisor.on_signal(Keyboard);
        assert!(monitor.is_stopped() && supervisor.carry_on() && !monitor.is_stopped());
        supervisor.on_signal(Keyboard);
        supervisor.on_signal(Hangup);
        assert!(!supervisor.carry_on());
    }
}
