//! Calls from here into the package's Python code, which must not outlast the interpreter.
//!
//! When Python finalises, it ends any daemon thread that asks for the GIL by unwinding its stack, and
//! through Rust's frames that aborts the process. Python code asks for the GIL at any time. So once the
//! interpreter is on its way out, only the thread that is ending it may call back.

use crate::turns::POLL;
use pyo3::prelude::*;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ThreadId};

/// How often an exit waits for a callback that is under way.
const EXIT_POLLS: u32 = 25;

static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();

/// Runs `callback`, unless it is too late for that.
pub fn call_back<T>(_gil: Python, callback: impl FnOnce() -> T) -> Option<T> {
    if EXITING_THREAD.get().is_some_and(|&exiting| exiting != thread::current().id()) {
        return None;
    }
    UNDER_WAY.fetch_add(1, SeqCst);
    let answer = callback();
    UNDER_WAY.fetch_sub(1, SeqCst);
    Some(answer)
}

/// For `atexit`: lets the callbacks of other threads finish, and allows them no more.
#[pyfunction]
pub fn before_exit(py: Python) {
    _ = EXITING_THREAD.set(thread::current().id());
    for _ in (0..EXIT_POLLS).take_while(|_| UNDER_WAY.load(SeqCst) > 0) {
        py.detach(|| thread::sleep(POLL));
    }
}
