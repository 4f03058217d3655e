//! Drives the one memoised recursion: which pass is next, on how many threads, and what
//! happens between passes.

use super::pass::{Pass, Scratch, TASKS, Worker};
use super::span::{Span, Spans};
use super::stack::{Job, Stack, Stage};
use crate::error::Halt;
use crate::leaf::{Kernel, Simd};
use crate::monitor::Monitor;
use crate::rule::Rule;
use crate::store::{Id, Keep, Memo, Store};
use crate::tree::{self, Tree};
use num_bigint::BigUint;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, PoisonError};

/// Tasks in a batch, for each thread.
const BATCH: usize = 1024;
/// A task at the lowest level counts as this much work; any other pass on a task, as one.
const BASE_WORK: u64 = 8;
/// A result one level higher outlasts this many more ticks of the collector's clock, as it
/// costs more to find again.
const LEVEL_BONUS: u32 = 2;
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

/// The universe as one tree, or as StreamLife's two, of equal level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layers {
    pub trees: [Tree; 2],
    pub paired: bool,
}

pub(crate) struct Engine {
    /// The rule that the kernel runs, and that the store's results are for.
    rule: Rule,
    simd: Simd,
    kernel: Kernel,
    spans: Spans,
    stack: Stack,
    scratch: Box<Scratch>,
    /// One for each thread of the pool.
    scratches: Vec<Mutex<Box<Scratch>>>,
    threads: usize,
    /// Started by the first long step.
    pool: Option<Arc<ThreadPool>>,
    batch: usize,
    wide: u64,
    /// The work done so far.
    pub work: u64,
    /// A step gives up, as [`Halt::Spent`], once `work` passes this.
    pub work_limit: u64,
    #[cfg(test)]
    pub stress: super::stress::Stress,
}

impl Engine {
    pub fn new(monitor: &Monitor, threads: usize, simd: Simd) -> Self {
        let rule = Rule::default();
        Self {
            kernel: Kernel::new(&rule, simd),
            rule,
            simd,
            spans: Spans::default(),
            stack: Stack::new(monitor),
            scratch: Scratch::new(),
            scratches: Vec::new(),
            threads,
            pool: None,
            // Every level of a step pins a batch and its squares, so little memory means small ones.
            batch: (BATCH * threads).min(monitor.limit() >> 16).max(8),
            wide: WIDE,
            work: 0,
            work_limit: u64::MAX,
            #[cfg(test)]
            stress: super::stress::Stress::default(),
        }
    }

    /// Shares out even the narrowest batches.
    #[cfg(test)]
    pub fn spread_everything(&mut self) {
        self.wide = 0;
    }

    pub fn set_rule(&mut self, store: &mut Store, rule: &Rule) {
        if rule.tables() != self.rule.tables() {
            (self.rule, self.kernel) = (rule.clone(), Kernel::new(rule, self.simd));
            self.forget(store);
        }
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Forgets every result, and all that only results need.
    pub fn forget(&mut self, store: &mut Store) {
        store.forget_results();
        self.spans = Spans::default();
    }

    /// Advances by `count` generations, at least one, on the unbounded plane. Ids not held by
    /// roots are stale afterwards, whether or not it succeeds.
    pub fn advance(
        &mut self,
        store: &mut Store,
        mut layers: Layers,
        count: &BigUint,
        odd: bool,
    ) -> Result<Layers, Halt> {
        if self.spans.bytes() > store.monitor.limit() / 8 {
            self.forget(store);
        }
        if !(odd && self.rule.alternates()) {
            let span = self.spans.intern(count);
            return self.advance_span(store, layers, span, count.bits() as u32);
        }
        layers = self.advance_span(store, layers, Span::ODD, 1)?;
        if count.bits() == 1 { Ok(layers) } else { self.advance(store, layers, &(count - 1u32), false) }
    }

    /// Advances by a span of less than 2^`bits` generations.
    fn advance_span(&mut self, store: &mut Store, layers: Layers, span: Span, bits: u32) -> Result<Layers, Halt> {
        // Cells in the central quarter cannot leave the central half, which is the result,
        // in an eighth of the width.
        let [first, second] = layers.trees;
        let level = (first.level.max(second.level) + 2).max(bits + 3);
        let ids = [tree::expand(store, first, level)?.id, tree::expand(store, second, level)?.id];
        let ticket = store.memos.intern(&Memo { layers: ids, step: span.memo_step(layers.paired) })?;
        let mut results = [0, 1].map(|layer| store.memos.get(ticket).value.result(layer));
        if !results[0].is_known() {
            self.stack.reserve(0)?;
            self.stack.push_root(ticket, level, if layers.paired { Job::Paired } else { Job::Plain }, span);
            self.resolve(store).inspect_err(|_| self.stack.abandon(store))?;
            results = [0, 1].map(|layer| store.memos.get(self.stack.tasks[0].ticket).value.result(layer));
            self.stack.pop();
        }
        let [first, second] = results.map(|id| Tree { id, level: level - 1 });
        Ok(Layers { trees: [tree::trim(store, first)?, tree::trim(store, second)?], ..layers })
    }

    /// Runs until only the root's frame is left, and is done.
    fn resolve(&mut self, store: &mut Store) -> Result<(), Halt> {
        if self.drive(store, false)? {
            return Ok(());
        }
        if self.pool.is_none() {
            self.scratches.resize_with(self.threads, || Scratch::new().into());
            self.pool =
                ThreadPoolBuilder::new().num_threads(self.threads).stack_size(512 << 10).build().ok().map(Arc::new);
        }
        match self.pool.clone() {
            Some(pool) => pool.install(|| self.drive(store, true)),
            None => {
                // The system has no threads to spare.
                self.threads = 1;
                self.drive(store, false)
            }
        }
        .map(drop)
    }

    /// Takes one pass after another. Outside the pool, it returns false once the step proves
    /// long enough for threads.
    fn drive(&mut self, store: &mut Store, in_pool: bool) -> Result<bool, Halt> {
        let long = self.work + LONG * self.wide;
        let mut asleep_at = 0;
        loop {
            if self.stack.reserve(self.batch).is_err() {
                store.collect(Keep::Results, &mut self.stack)?;
                self.stack.reserve(self.batch)?;
            }
            self.stack.descend(self.batch);
            let depth = self.stack.frames.len();
            let frame = self.stack.frames[depth - 1];
            if frame.stage == Stage::Done {
                if depth == 1 {
                    return Ok(true);
                }
                self.stack.pop();
                continue;
            }

            let count = self.stack.tasks.len() - frame.start;
            let work = count as u64 * if frame.stage == Stage::Base { BASE_WORK } else { 1 };

            if !in_pool && self.threads > 1 && self.work + work >= long {
                return Ok(false);
            }
            self.work += work;
            store.monitor.check()?;
            if self.work > self.work_limit {
                return Err(Halt::Spent);
            }
            #[cfg(test)]
            self.stress.interfere(store, &mut self.stack)?;

            let span = match frame.stage {
                Stage::Split | Stage::AskPairs(9) => self.spans.halves(frame.span, frame.level).0,
                Stage::Join | Stage::AskPairs(_) => self.spans.halves(frame.span, frame.level).1,
                _ => frame.span,
            };
            let stamp = store.stamp(((frame.level - Tree::LOWEST) * LEVEL_BONUS).min(60) as u8);
            let pass =
                Pass { kernel: &self.kernel, level: frame.level, job: frame.job, stage: frame.stage, span, stamp };
            match pass.reserve(store, count) {
                Err(Halt::Full) => {
                    store.collect(Keep::Results, &mut self.stack)?;
                    pass.reserve(store, count)?;
                }
                other => other?,
            }

            let tasks = &mut self.stack.tasks[frame.start..];
            if in_pool && work >= self.wide * if self.work < asleep_at { 1 } else { SLEEP } {
                asleep_at = self.work + SLEEP * self.wide;
                let store = &*store;
                let start = || {
                    let scratch = &self.scratches[rayon::current_thread_index().expect("this is the pool")];
                    (Worker::new(pass, store.shared()), scratch.lock().unwrap_or_else(PoisonError::into_inner))
                };
                let group = if frame.stage == Stage::Base { TASKS / 4 } else { TASKS };
                tasks.par_chunks_mut(group).for_each_init(start, |(worker, scratch), tasks| worker.run(tasks, scratch));
            } else {
                let mut worker = Worker::new(pass, store.exclusive());
                tasks.chunks_mut(TASKS).for_each(|tasks| worker.run(tasks, &mut self.scratch));
            }

            let (stage, job) = pass.outcome();
            let frame = &mut self.stack.frames[depth - 1];
            let from = |claims: bool| if claims && stage != Stage::Done { frame.start } else { usize::MAX };
            frame.cursors = [from(true), from(frame.job == Job::Paired)];
            (frame.stage, frame.asked) = (stage, (job, span));
        }
    }
}

impl Layers {
    pub fn single(tree: Tree) -> Self {
        Self { trees: [tree, Tree { id: Id::EMPTY, level: Tree::LOWEST }], paired: false }
    }
}
