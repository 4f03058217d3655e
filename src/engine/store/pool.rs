//! The library's own threads.
//!
//! A host may call us from a rayon pool of its own, while it holds locks. Waiting there for
//! shared work would run the host's other jobs on our stack, and they may want the same locks.
//! So work is shared only from within a [`Pool`], and a host's thread only ever sleeps on one.

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use std::cell::OnceCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Acquire;
use std::thread::{self, JoinHandle};

const STACK: usize = 512 << 10;

thread_local! {
    /// Set on the threads of a [`Pool`] alone: how many chores it has yet to finish.
    static CHORES: OnceCell<Arc<AtomicUsize>> = const { OnceCell::new() };
}

pub(crate) struct Pool {
    threads: ManuallyDrop<ThreadPool>,
    handles: ManuallyDrop<Vec<JoinHandle<()>>>,
    /// The process in which the threads run.
    process: u32,
}

impl Pool {
    /// `None` if the system has no threads to spare.
    pub fn start(threads: usize) -> Option<Self> {
        let chores = Arc::new(AtomicUsize::new(0));
        let enrol = move |_| CHORES.with(|own| _ = own.set(chores.clone()));
        let mut handles = Vec::new();
        let spawn = |worker: ThreadBuilder| {
            handles.push(thread::Builder::new().stack_size(STACK).spawn(|| worker.run())?);
            Ok(())
        };
        let threads = ThreadPoolBuilder::new().num_threads(threads).start_handler(enrol).spawn_handler(spawn).build();
        let (threads, handles) = (ManuallyDrop::new(threads.ok()?), ManuallyDrop::new(handles));
        Some(Self { threads, handles, process: std::process::id() })
    }

    /// False in the child of a fork, which inherits the pool but none of its threads.
    pub fn is_alive(&self) -> bool {
        self.process == std::process::id()
    }

    /// Runs `work` in the pool, or not at all if the system has no thread to spare. Afterwards
    /// no chore holds a lock, so the process may fork.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Option<T> {
        let enter = || {
            self.threads.install(|| {
                let outcome = work();
                finish_chores();
                outcome
            })
        };
        let in_hosts_pool = rayon::current_thread_index().is_some();
        if !in_hosts_pool {
            return Some(enter());
        }
        thread::scope(|scope| {
            let go_between = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, enter).ok()?;
            Some(go_between.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Ending threads that a fork left behind could wait for ever on their locks.
        if !self.is_alive() {
            return;
        }
        // SAFETY: this is the field's last use.
        unsafe { ManuallyDrop::drop(&mut self.threads) };
        let handles = std::mem::take(&mut *self.handles);
        // A fork may follow, and should meet no thread of ours. Windows has none, and cannot join at a thread's exit.
        if cfg!(unix) && !is_current() {
            handles.into_iter().for_each(|handle| _ = handle.join());
        }
    }
}

/// Whether this thread belongs to a [`Pool`], so that rayon's iterators share work within it.
#[inline]
pub(crate) fn is_current() -> bool {
    CHORES.with(|chores| chores.get().is_some())
}

/// Leaves `chore` to an idle thread of this pool. Outside a pool it stays undone.
#[cfg(all(target_os = "linux", not(test)))]
pub(super) fn offer_chore(chore: impl FnOnce() + Send + 'static) {
    use std::sync::atomic::Ordering::{Relaxed, Release};
    let Some(chores) = CHORES.with(|chores| chores.get().cloned()) else { return };
    chores.fetch_add(1, Relaxed);
    rayon::spawn(move || {
        chore();
        chores.fetch_sub(1, Release);
    });
}

fn finish_chores() {
    while CHORES.with(|chores| chores.get().is_some_and(|count| count.load(Acquire) > 0)) {
        rayon::yield_now();
        thread::yield_now();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    #[test]
    fn a_hosts_pool_is_not_taken_for_ours_and_runs_none_of_its_jobs_meanwhile() {
        let host = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let (ours, other_job_ran) = (Pool::start(2).unwrap(), Arc::new(AtomicBool::new(false)));
        host.install(|| {
            let ran = other_job_ran.clone();
            rayon::spawn(move || ran.store(true, SeqCst));
            assert!(!is_current());
            assert_eq!(ours.run(is_current), Some(true));
            assert!(!other_job_ran.load(SeqCst));
        });
    }
}
