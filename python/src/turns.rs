//! The one space of the process, and whose turn it is to use it.
//!
//! There are two locks, and neither is held while the space is at work:
//!
//! | Lock | Guards | Taken |
//! |---|---|---|
//! | [`SHARED_SPACE`] | Which [`SharedSpace`] this process uses. The child of a fork makes a new one | Only under the GIL, and so never during a fork |
//! | [`SharedSpace::state`] | The space while it is idle, and what is known of the present turn | For moments, and never while waiting for the GIL |
//!
//! A [`Turn`] moves the space out of that state, and moves it back when it is dropped, on whatever thread.
//! Three things stop a turn, through the space's [`Monitor`]:
//!
//! - the watchdog, if the turn is *hurried* and lasts more than a tick or two;
//! - its [`Brake`], if a signal's handler has raised an exception;
//! - a fork or a signal's handler that needs the space, unless the turn is *shielded*.

use hashlife::{Monitor, Options, Space, program};
use pyo3::prelude::*;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How often a waiting thread lets Python handle signals.
pub const POLL: Duration = Duration::from_millis(20);
/// A hurried turn is stopped when the watchdog has seen it twice, this far apart.
pub const TICK: Duration = Duration::from_millis(8);
/// The watchdog leaves after so many ticks with no new turn.
const IDLE_TICKS: u32 = 30;

static SHARED_SPACE: Mutex<Option<Arc<SharedSpace>>> = Mutex::new(None);

thread_local! {
    /// The turn of a fork that this thread is making.
    static FORKING: RefCell<Option<Turn>> = const { RefCell::new(None) };
    /// The number of the turn whose answer this thread is waiting for, or 0.
    static AWAITED: Cell<u64> = const { Cell::new(0) };
}

struct SharedSpace {
    state: Mutex<TurnState>,
    space_returned: Condvar,
    monitor: Monitor,
}

#[derive(Default)]
struct TurnState {
    /// `None` during a turn.
    space: Option<Box<Space>>,
    /// The number of the latest turn.
    turn: u64,
    /// Whether that turn may last only a tick or two.
    is_hurried: bool,
    /// When that turn does not make way for anybody.
    shielded: Option<Range<Instant>>,
    /// The threads that wait for the space.
    waiting: usize,
    watchdog: Option<JoinHandle<()>>,
}

/// The sole use of the space, until it is dropped.
pub struct Turn {
    shared: Arc<SharedSpace>,
    number: u64,
    space: Option<Box<Space>>,
}

/// A way to stop one turn from another thread, which never stops a later one.
pub struct Brake {
    shared: Arc<SharedSpace>,
    turn: u64,
}

/// A panic leaves nothing that is locked here half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl TurnState {
    fn can_make_way(&self) -> bool {
        !self.shielded.as_ref().is_some_and(|times| times.contains(&Instant::now()))
    }
}

impl SharedSpace {
    fn new(space: Box<Space>) -> Arc<Self> {
        let monitor = space.monitor();
        let state = TurnState { space: Some(space), ..TurnState::default() };
        Arc::new(Self { state: state.into(), space_returned: Condvar::new(), monitor })
    }

    fn current(_gil: Python) -> Arc<Self> {
        let create = || {
            let mut options = Options::default();
            options.memory = program::engine_share(options.memory);
            options.simd = program::widest_vectors().unwrap_or(options.simd);
            Self::new(Space::new(options).into())
        };
        lock(&SHARED_SPACE).get_or_insert_with(create).clone()
    }

    /// Waits for a turn without the GIL, and calls `meanwhile` with it now and then.
    fn wait_for_turn(self: &Arc<Self>, py: Python, meanwhile: impl Fn() -> PyResult<()>) -> PyResult<Turn> {
        let mut turn = self.begin_turn(&mut lock(&self.state));
        loop {
            if let Some(turn) = turn {
                return Ok(turn);
            }
            meanwhile()?;
            turn = py.detach(|| {
                let mut state = lock(&self.state);
                state.waiting += 1;
                let waited = self.space_returned.wait_timeout_while(state, POLL, |state| state.space.is_none());
                let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
                state.waiting -= 1;
                self.begin_turn(&mut state)
            });
        }
    }

    fn begin_turn(self: &Arc<Self>, state: &mut TurnState) -> Option<Turn> {
        let space = state.space.take()?;
        state.turn += 1;
        state.shielded = None;
        Some(Turn { shared: self.clone(), number: state.turn, space: Some(space) })
    }

    /// Stops the turn that is under way, if `is_meant`.
    fn stop_if(&self, is_meant: impl Fn(&TurnState) -> bool) {
        let state = lock(&self.state);
        if state.space.is_none() && is_meant(&state) {
            self.monitor.stop();
        }
    }

    /// The watchdog's work: to stop hurried turns that go on too long.
    fn watch(&self) {
        let (mut seen, mut idle_ticks) = (0, 0);
        loop {
            let mut state = lock(&self.state);
            idle_ticks = if state.turn == seen { idle_ticks + 1 } else { 0 };
            seen = state.turn;
            if state.is_hurried && idle_ticks > 0 {
                self.monitor.stop();
            }
            if idle_ticks > IDLE_TICKS || state.watchdog.is_none() {
                state.watchdog = None;
                return;
            }
            drop(state);
            thread::park_timeout(TICK);
        }
    }
}

impl Turn {
    /// Waits for the space. Signals are handled meanwhile, and may end the wait. If this is itself a
    /// signal's handler, the call that it has interrupted makes way, and starts again afterwards.
    pub fn take(py: Python) -> PyResult<Self> {
        let shared = SharedSpace::current(py);
        shared.wait_for_turn(py, || {
            shared.stop_if(|state| state.turn == AWAITED.get() && state.can_make_way());
            py.check_signals()
        })
    }

    /// Between these times, it makes way for no fork and no handler.
    pub fn shield(&self, times: Range<Instant>) {
        lock(&self.shared.state).shielded = Some(times);
    }

    pub fn space(&mut self) -> &mut Space {
        self.space.as_mut().expect("it is here until the turn ends")
    }

    /// Runs `work`, and stops it after a tick or two.
    pub fn hurried<T>(&mut self, work: impl FnOnce(&mut Space) -> T) -> T {
        let mut state = lock(&self.shared.state);
        state.is_hurried = true;
        if state.watchdog.is_none() {
            let shared = self.shared.clone();
            state.watchdog = thread::Builder::new().stack_size(256 << 10).spawn(move || shared.watch()).ok();
        }
        drop(state);
        work(self.space())
    }

    pub fn brake(&self) -> Brake {
        Brake { shared: self.shared.clone(), turn: self.number }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = lock(&self.shared.state);
        (state.space, state.is_hurried) = (self.space.take(), false);
        self.shared.monitor.resume();
        if state.waiting > 0 {
            self.shared.space_returned.notify_one();
        }
    }
}

impl Brake {
    pub fn stop(&self) {
        self.shared.stop_if(|state| state.turn == self.turn);
    }

    /// Runs signal handlers on behalf of the thread that waits for this turn.
    pub fn check_signals(&self, py: Python) -> PyResult<()> {
        let outer = AWAITED.replace(self.turn);
        let handled = py.check_signals();
        AWAITED.set(outer);
        handled
    }

    pub fn monitor(&self) -> &Monitor {
        &self.shared.monitor
    }
}

/// Takes a turn for the fork. Another thread's call makes way for it, and starts again afterwards.
#[pyfunction]
pub fn before_fork(py: Python) -> PyResult<()> {
    let shared = SharedSpace::current(py);
    let mut turn = shared.wait_for_turn(py, || {
        shared.stop_if(TurnState::can_make_way);
        Ok(())
    })?;
    // Python warns of a fork that leaves threads behind. Configuring ends those of the space.
    let same_options = turn.space().options().clone();
    _ = turn.space().configure(same_options);
    let watchdog = lock(&shared.state).watchdog.take();
    if let Some(watchdog) = watchdog {
        watchdog.thread().unpark();
        _ = watchdog.join();
    }
    FORKING.set(Some(turn));
    Ok(())
}

#[pyfunction]
pub fn after_fork_in_parent() {
    FORKING.take();
}

/// Moves the space behind a new lock, as a thread that is gone may have held the old one.
#[pyfunction]
pub fn after_fork_in_child() {
    let Some(mut turn) = FORKING.take() else { return };
    turn.shared.monitor.resume();
    *lock(&SHARED_SPACE) = turn.space.take().map(SharedSpace::new);
    std::mem::forget(turn);
}
