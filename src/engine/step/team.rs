//! Who takes a pass: the thread that drives the step, or all the threads of a pool.

use super::pass::{Pass, Scratch, TASKS, Worker};
use super::questions::Questions;
use super::stack::{SLOTS, Stage, Tasks};
use crate::base::budget::machine;
use crate::engine::kernel::Simd;
use crate::engine::store::Store;
use crate::engine::store::pool::{self, Pool};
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
    simd: Simd,
    /// Started by the first long step.
    pool: Option<Arc<Pool>>,
    /// For the passes that are not shared.
    scratch: Box<Scratch>,
    /// For each thread of the pool: its working space, and what it has asked in this pass.
    desks: Vec<Mutex<(Box<Scratch>, Questions)>>,
    /// [`WIDE`], except in tests.
    wide: u64,
    /// The work that can still be done without the threads before they fall asleep.
    awake_for: u64,
}

impl Team {
    /// A team of as many of the `threads` as are worth starting.
    pub fn useful(threads: usize, simd: Simd) -> Self {
        Self::new(if threads > 1 { threads.min(machine::useful_threads()) } else { 1 }, simd)
    }

    fn new(threads: usize, simd: Simd) -> Self {
        Self { threads, simd, pool: None, scratch: Scratch::new(simd), desks: Vec::new(), wide: WIDE, awake_for: 0 }
    }

    /// A team that shares out even the narrowest passes.
    #[cfg(test)]
    pub fn eager(threads: usize, simd: Simd) -> Self {
        Self { wide: 0, ..Self::new(threads, simd) }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Forgets what the threads had asked in a pass that was cut short.
    pub fn reset(&mut self) {
        self.pool = None;
    }

    /// The work after which a step is long enough to enter the pool.
    pub fn long_step(&self) -> u64 {
        if self.threads > 1 { LONG * self.wide } else { u64::MAX }
    }

    /// The pool for a step to enter, unless the system has no threads to spare.
    pub fn pool(&mut self) -> Option<Arc<Pool>> {
        if !self.pool.as_ref().is_some_and(|pool| pool.is_alive()) {
            self.desks = (0..self.threads).map(|_| (Scratch::new(self.simd), Questions::default()).into()).collect();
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
    pub fn run(&mut self, pass: Pass, store: &mut Store, batch: Tasks, questions: &mut Questions, work: u64) {
        self.awake_for = self.awake_for.saturating_sub(work);
        let least_work = if self.awake_for > 0 { self.wide } else { SLEEP * self.wide };
        // A team of one may run inside another's pool, but has no desks there.
        let can_share = pool::is_current() && !self.desks.is_empty() && !pass.takes_a_lock();
        if work >= least_work && can_share {
            self.awake_for = SLEEP * self.wide;
            return self.share(pass, store, batch, questions);
        }
        let mut worker = Worker::new(pass, store.exclusive());
        let mut rest = batch;
        while !rest.tickets.is_empty() {
            worker.run(rest.take(TASKS), questions, &mut self.scratch);
        }
    }

    #[inline(never)]
    fn share(&self, pass: Pass, store: &Store, batch: Tasks, questions: &mut Questions) {
        let desk = |thread: usize| self.desks[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let start =
            || (Worker::new(pass, store.shared()), desk(rayon::current_thread_index().expect("this is the pool")));
        // Running the kernel takes longer, so smaller groups keep the threads level. It uses no
        // slots, whose order depends on the size of a group.
        let size = if pass.stage == Stage::Base { (TASKS / 4 / pass.base.leaves_in_result()).max(1) } else { TASKS };
        let groups = batch.tickets.par_chunks(size).zip(batch.slots.par_chunks_mut(SLOTS * size)).enumerate();
        groups.for_each_init(start, |(worker, desk), (number, (tickets, slots))| {
            let (scratch, questions) = &mut **desk;
            worker.run(Tasks { tickets, slots, first_slot: (number * SLOTS * size) as u32 }, questions, scratch);
        });
        (0..self.threads).for_each(|thread| questions.append(&mut desk(thread).1));
    }
}
