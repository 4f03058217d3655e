//! Who takes a pass: the thread that drives the step, or all the threads of a pool.

use super::pass::{Pass, Scratch, TASKS, Worker};
use super::stack::{Stage, Task};
use crate::store::Store;
use crate::store::pool::{self, Pool};
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

/// A pass with less work than this stays on one thread. Sharing narrower ones, even with
/// threads that spin, loses more to moving cache lines than it gains.
const WIDE: u64 = 160;
/// Threads fall asleep after this many times `WIDE` work without them, and only a pass of as
/// much repays waking them.
const SLEEP: u64 = 4;
/// A step enters the pool after this many times `WIDE` work, about a millisecond's worth, so
/// that small steps do not wait for threads to wake. Even narrow work then has them rebuild
/// the index.
const LONG: u64 = 32;

pub(super) struct Team {
    threads: usize,
    /// Started by the first long step.
    pool: Option<Arc<Pool>>,
    /// For the passes that are not shared.
    scratch: Box<Scratch>,
    /// One for each thread of the pool.
    scratches: Vec<Mutex<Box<Scratch>>>,
    /// [`WIDE`], except in tests.
    wide: u64,
    /// The work that can still be done without the threads before they fall asleep.
    awake_for: u64,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        Self { threads, pool: None, scratch: Scratch::new(), scratches: Vec::new(), wide: WIDE, awake_for: 0 }
    }

    /// A team that shares out even the narrowest passes.
    #[cfg(test)]
    pub fn eager(threads: usize) -> Self {
        Self { wide: 0, ..Self::new(threads) }
    }

    /// The work after which a step is long enough to enter the pool.
    pub fn long_step(&self) -> u64 {
        if self.threads > 1 { LONG * self.wide } else { u64::MAX }
    }

    /// The pool for a step to enter, unless the system has no threads to spare.
    pub fn pool(&mut self) -> Option<Arc<Pool>> {
        if !self.pool.as_ref().is_some_and(|pool| pool.is_alive()) {
            self.scratches = (0..self.threads).map(|_| Scratch::new().into()).collect();
            self.pool = Pool::start(self.threads).map(Arc::new);
        }
        if self.pool.is_none() {
            self.threads = 1;
        }
        self.awake_for = 0;
        self.pool.clone()
    }

    /// Takes a batch of tasks through a pass, for which the store has room.
    #[inline]
    pub fn run(&mut self, pass: Pass, store: &mut Store, tasks: &mut [Task], work: u64) {
        self.awake_for = self.awake_for.saturating_sub(work);
        let least_work = if self.awake_for > 0 { self.wide } else { SLEEP * self.wide };
        if work >= least_work && pool::is_current() {
            self.awake_for = SLEEP * self.wide;
            self.share(pass, store, tasks);
        } else {
            let mut worker = Worker::new(pass, store.exclusive());
            tasks.chunks_mut(TASKS).for_each(|tasks| worker.run(tasks, &mut self.scratch));
        }
    }

    fn share(&self, pass: Pass, store: &Store, tasks: &mut [Task]) {
        let start = || {
            let scratch = &self.scratches[rayon::current_thread_index().expect("this is the pool")];
            (Worker::new(pass, store.shared()), scratch.lock().unwrap_or_else(PoisonError::into_inner))
        };
        // Running the kernel takes longer, so smaller groups keep the threads level.
        let group = if pass.stage == Stage::Base { TASKS / 4 } else { TASKS };
        tasks.par_chunks_mut(group).for_each_init(start, |(worker, scratch), tasks| worker.run(tasks, scratch));
    }
}
