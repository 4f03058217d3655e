//! Running one operation on the shared space, so that short ones are cheap and long ones polite.
//!
//! Most calls take microseconds, less than it costs to wake a thread or to win the GIL back. So a
//! call first runs in a hurry, on the caller's thread. If the watchdog stops it, it starts again on
//! a thread of its own, and finds what it had done remembered. The caller then waits without the
//! GIL, handles signals and shows progress. Operations change no pattern, so any can start again.

use crate::callbacks::call_back;
use crate::errors::{self, Failure};
use crate::turns::{Brake, POLL, TICK, Turn, lock};
use hashlife::{Error, Space, Warning, program};
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

const PROGRESS_AFTER: Duration = Duration::from_millis(500);
const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// A call that has run for less than this loses little by starting again.
const YOUNG: Duration = Duration::from_millis(50);
/// As much as the program has on its main thread.
const STACK: usize = 8 << 20;

/// The operations whose last call was long. In a loop the next is too, so it is not tried in a hurry.
/// Locked only under the GIL.
static LONG: Mutex<Vec<&str>> = Mutex::new(Vec::new());

/// Something to do on the space, perhaps more than once and on another thread.
pub trait Work<T>: FnMut(&mut Space) -> Result<T, Error> + Send + 'static {}

impl<T, F: FnMut(&mut Space) -> Result<T, Error> + Send + 'static> Work<T> for F {}

struct Outcome<T> {
    result: Result<T, Failure>,
    warnings: Vec<Warning>,
}

impl<T> Outcome<T> {
    /// `None` if there was a stop, as whatever the work gave may then be incomplete.
    fn of(work: &mut impl Work<T>, space: &mut Space) -> Option<Self> {
        let result = match catch_unwind(AssertUnwindSafe(|| work(space))) {
            Ok(result) => result.map_err(Failure::Error),
            Err(panic) => Err(Failure::panic(&*panic)),
        };
        let warnings = space.take_warnings();
        (!space.monitor().is_stopped()).then_some(Self { result, warnings })
    }

    /// Issues the warnings, and gives the result or raises the error.
    fn deliver(self, py: Python, file: Option<&Path>) -> PyResult<T> {
        self.warnings.iter().try_for_each(|warning| errors::warn(py, warning))?;
        self.result.map_err(|failure| failure.exception(file))
    }
}

/// Runs `work`, in a hurry if it can.
pub fn run<T: Send + 'static, W: Work<T>>(py: Python, work: W) -> PyResult<T> {
    run_as(py, std::any::type_name::<W>(), work)
}

/// The same, for work whose type does not tell which `operation` it is.
pub fn run_as<T: Send + 'static>(py: Python, operation: &'static str, mut work: impl Work<T>) -> PyResult<T> {
    let was_long = lock(&LONG).contains(&operation);
    if !was_long {
        let hurried = Turn::take(py)?.hurried(|space| Outcome::of(&mut work, space));
        if let Some(outcome) = hurried {
            return outcome.deliver(py, None);
        }
    }
    let began = Instant::now();
    let outcome = at_length(py, work)?;
    let is_long = began.elapsed() > TICK;
    lock(&LONG).retain(|&other| other != operation);
    lock(&LONG).extend(is_long.then_some(operation));
    outcome.deliver(py, None)
}

/// Runs `work` that is known to be long, or that waits on a `file`, which its errors then name.
pub fn run_long<T: Send + 'static>(py: Python, file: Option<&Path>, work: impl Work<T>) -> PyResult<T> {
    at_length(py, work)?.deliver(py, file)
}

/// Runs `work` on a thread of its own, and again whenever it has made way for a fork or a signal's
/// handler. Each time that costs it work, it is shielded for twice as long, so it does finish.
fn at_length<T: Send + 'static>(py: Python, mut work: impl Work<T>) -> PyResult<Outcome<T>> {
    let mut progress = Progress { began: Instant::now(), due: PROGRESS_AFTER, line: None };
    let mut patience = YOUNG;
    loop {
        let mut turn = Turn::take(py)?;
        let began = Instant::now();
        turn.shield(began + YOUNG..began + patience);
        let (brake, (sender, receiver)) = (turn.brake(), mpsc::sync_channel(1));
        let answer = move || {
            let outcome = Outcome::of(&mut work, turn.space());
            let took = began.elapsed();
            drop(turn);
            _ = sender.send((outcome, took, work));
        };
        let started = thread::Builder::new().stack_size(STACK).spawn(answer);
        started.map_err(|refusal| Failure::Error(refusal.into()).exception(None))?;
        let (outcome, took, same_work) = wait(py, receiver, &brake, &mut progress)?;
        if let Some(outcome) = outcome {
            return Ok(outcome);
        }
        work = same_work;
        if took > YOUNG {
            patience *= 2;
        }
    }
}

/// Waits for a thread's answer. If a signal's handler raises, the thread is stopped. The few phases
/// that cannot stop at once finish unwatched, and the next call waits for its turn.
fn wait<'py, T: Send>(
    py: Python<'py>,
    answer: Receiver<T>,
    brake: &Brake,
    progress: &mut Progress<'py>,
) -> PyResult<T> {
    let answer = Mutex::new(answer);
    let listen = || py.detach(|| lock(&answer).recv_timeout(POLL).ok());
    loop {
        if let Some(answer) = listen() {
            return Ok(answer);
        }
        if let Err(raised) = brake.check_signals(py).and_then(|()| progress.update(py, brake)) {
            brake.stop();
            listen();
            return Err(raised);
        }
    }
}

/// The line that a long call shows, until it is dropped.
struct Progress<'py> {
    began: Instant,
    due: Duration,
    line: Option<Bound<'py, PyAny>>,
}

impl<'py> Progress<'py> {
    fn update(&mut self, py: Python<'py>, brake: &Brake) -> PyResult<()> {
        let elapsed = self.began.elapsed();
        if elapsed < self.due {
            return Ok(());
        }
        self.due = elapsed + PROGRESS_EVERY;
        call_back(py, || self.show(py, program::progress(brake.monitor(), elapsed))).unwrap_or(Ok(()))
    }

    fn show(&mut self, py: Python<'py>, text: String) -> PyResult<()> {
        let line = match &self.line {
            Some(line) => line,
            None => self.line.insert(py.import("hashlife._progress")?.call_method0("line")?),
        };
        line.call_method1("show", (text,)).map(drop)
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if let Some(line) = &self.line {
            call_back(line.py(), || line.call_method0("clear"));
        }
    }
}
