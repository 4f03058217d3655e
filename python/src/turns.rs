//! The one space, and whose turn it is to use it.
//!
//! A [`Turn`] takes the space off a desk, and puts it back when it is dropped, on whatever thread.
//! The desk's own lock is held only for moments, and never while waiting for the GIL. A fork takes a
//! turn too, so the child finds the space whole.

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

/// Locked only under the GIL, and so never during a fork.
static OFFICE: Mutex<Option<Arc<Office>>> = Mutex::new(None);

thread_local! {
    /// The turn of a fork that this thread is making.
    static FORKING: RefCell<Option<Turn>> = const { RefCell::new(None) };
    /// The number of the turn whose answer this thread is waiting for, or 0.
    static AWAITED: Cell<u64> = const { Cell::new(0) };
}

struct Office {
    desk: Mutex<Desk>,
    space_returned: Condvar,
    monitor: Monitor,
}

#[derive(Default)]
struct Desk {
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
    office: Arc<Office>,
    number: u64,
    space: Option<Box<Space>>,
}

/// A way to stop one turn from another thread, which never stops a later one.
pub struct Brake {
    office: Arc<Office>,
    turn: u64,
}

/// A panic leaves nothing that is locked here half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Desk {
    fn can_make_way(&self) -> bool {
        !self.shielded.as_ref().is_some_and(|times| times.contains(&Instant::now()))
    }
}

impl Office {
    fn new(space: Box<Space>) -> Arc<Self> {
        let monitor = space.monitor();
        let desk = Desk { space: Some(space), ..Desk::default() };
        Arc::new(Self { desk: desk.into(), space_returned: Condvar::new(), monitor })
    }

    fn current(_gil: Python) -> Arc<Self> {
        let open = || {
            let mut options = Options::default();
            options.memory = program::engine_share(options.memory);
            options.simd = program::widest_vectors().unwrap_or(options.simd);
            Self::new(Space::new(options).into())
        };
        lock(&OFFICE).get_or_insert_with(open).clone()
    }

    /// Waits for a turn without the GIL, and calls `meanwhile` with it now and then.
    fn wait_for_turn(self: &Arc<Self>, py: Python, meanwhile: impl Fn() -> PyResult<()>) -> PyResult<Turn> {
        let mut turn = self.lend(&mut lock(&self.desk));
        loop {
            if let Some(turn) = turn {
                return Ok(turn);
            }
            meanwhile()?;
            turn = py.detach(|| {
                let mut desk = lock(&self.desk);
                desk.waiting += 1;
                let waited = self.space_returned.wait_timeout_while(desk, POLL, |desk| desk.space.is_none());
                let (mut desk, _) = waited.unwrap_or_else(PoisonError::into_inner);
                desk.waiting -= 1;
                self.lend(&mut desk)
            });
        }
    }

    fn lend(self: &Arc<Self>, desk: &mut Desk) -> Option<Turn> {
        let space = desk.space.take()?;
        desk.turn += 1;
        desk.shielded = None;
        Some(Turn { office: self.clone(), number: desk.turn, space: Some(space) })
    }

    /// Stops the turn that is under way, if `is_meant`.
    fn stop_if(&self, is_meant: impl Fn(&Desk) -> bool) {
        let desk = lock(&self.desk);
        if desk.space.is_none() && is_meant(&desk) {
            self.monitor.stop();
        }
    }

    /// The watchdog's work: to stop hurried turns that go on too long.
    fn watch(&self) {
        let (mut seen, mut idle_ticks) = (0, 0);
        loop {
            let mut desk = lock(&self.desk);
            idle_ticks = if desk.turn == seen { idle_ticks + 1 } else { 0 };
            seen = desk.turn;
            if desk.is_hurried && idle_ticks > 0 {
                self.monitor.stop();
            }
            if idle_ticks > IDLE_TICKS || desk.watchdog.is_none() {
                desk.watchdog = None;
                return;
            }
            drop(desk);
            thread::park_timeout(TICK);
        }
    }
}

impl Turn {
    /// Waits for the space. Signals are handled meanwhile, and may end the wait. If this is itself a
    /// signal's handler, the call that it has interrupted makes way, and starts again afterwards.
    pub fn take(py: Python) -> PyResult<Self> {
        let office = Office::current(py);
        office.wait_for_turn(py, || {
            office.stop_if(|desk| desk.turn == AWAITED.get() && desk.can_make_way());
            py.check_signals()
        })
    }

    /// Between these times, it makes way for no fork and no handler.
    pub fn shield(&self, times: Range<Instant>) {
        lock(&self.office.desk).shielded = Some(times);
    }

    pub fn space(&mut self) -> &mut Space {
        self.space.as_mut().expect("it is here until the turn ends")
    }

    /// Runs `work`, and stops it after a tick or two.
    pub fn hurried<T>(&mut self, work: impl FnOnce(&mut Space) -> T) -> T {
        let mut desk = lock(&self.office.desk);
        desk.is_hurried = true;
        if desk.watchdog.is_none() {
            let office = self.office.clone();
            desk.watchdog = thread::Builder::new().stack_size(256 << 10).spawn(move || office.watch()).ok();
        }
        drop(desk);
        work(self.space())
    }

    pub fn brake(&self) -> Brake {
        Brake { office: self.office.clone(), turn: self.number }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut desk = lock(&self.office.desk);
        (desk.space, desk.is_hurried) = (self.space.take(), false);
        self.office.monitor.resume();
        if desk.waiting > 0 {
            self.office.space_returned.notify_one();
        }
    }
}

impl Brake {
    pub fn stop(&self) {
        self.office.stop_if(|desk| desk.turn == self.turn);
    }

    /// Runs signal handlers on behalf of the thread that waits for this turn.
    pub fn check_signals(&self, py: Python) -> PyResult<()> {
        let outer = AWAITED.replace(self.turn);
        let handled = py.check_signals();
        AWAITED.set(outer);
        handled
    }

    pub fn monitor(&self) -> &Monitor {
        &self.office.monitor
    }
}

/// Takes a turn for the fork. Another thread's call makes way for it, and starts again afterwards.
#[pyfunction]
pub fn before_fork(py: Python) -> PyResult<()> {
    let office = Office::current(py);
    let mut turn = office.wait_for_turn(py, || {
        office.stop_if(Desk::can_make_way);
        Ok(())
    })?;
    // Python warns of a fork that leaves threads behind. Configuring ends those of the space.
    let same_options = turn.space().options().clone();
    _ = turn.space().configure(same_options);
    let watchdog = lock(&office.desk).watchdog.take();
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

/// Moves the space to a new office, as a thread that is gone may have held the old one's lock.
#[pyfunction]
pub fn after_fork_in_child() {
    let Some(mut turn) = FORKING.take() else { return };
    turn.office.monitor.resume();
    *lock(&OFFICE) = turn.space.take().map(Office::new);
    std::mem::forget(turn);
}
