//! Drives the one memoised recursion: which pass is next, and what happens between passes.

use super::base::{Base, Stepper};
use super::pass::Pass;
use super::rules::Rules;
use super::scale::Scale;
use super::span::{Span, Spans};
use super::stack::{Frame, Job, Stack, Stage};
use super::team::Team;
use crate::base::budget::Monitor;
use crate::base::error::Halt;
use crate::engine::kernel::{Kernel, Lattice, Simd};
use crate::engine::store::{Id, Keep, Memo, Store};
use crate::engine::tree::{self, Held, Tree};
use crate::rule::Rule;
use num_bigint::BigUint;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Tasks in a batch, for each thread.
const BATCH: usize = 1024;
/// A result one level higher outlasts this many more ticks of the collector's clock, as it
/// costs more to find again.
const LEVEL_BONUS: u32 = 2;
/// The most ticks that a level can earn.
const MOST_BONUS: u32 = 60;

/// The universe as one tree, or as StreamLife's two, of equal level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layers {
    pub trees: [Tree; 2],
    pub paired: bool,
}

/// How far [`Recursion::drive`] got.
#[derive(PartialEq, Eq)]
enum Progress {
    Finished,
    Paused,
}

pub(crate) struct Recursion {
    rules: Rules,
    simd: Simd,
    /// That of the running rule.
    base: Arc<Base>,
    spans: Spans,
    stack: Stack,
    team: Team,
    /// The most tasks in a batch. It is even, for the sake of pairs.
    batch: usize,
    /// The work done so far.
    pub work: u64,
    /// A step gives up, as [`Halt::Spent`], once `work` passes this.
    pub work_limit: u64,
    #[cfg(test)]
    pub stress: super::stress::Stress,
}

impl Recursion {
    pub fn new(monitor: &Monitor, threads: usize, simd: Simd) -> Self {
        let (rules, team) = (Rules::new(monitor, simd), Team::useful(threads, simd));
        Self {
            base: rules.base(),
            rules,
            simd,
            spans: Spans::default(),
            stack: Stack::new(monitor),
            batch: batch_size(monitor, &team),
            team,
            work: 0,
            work_limit: u64::MAX,
            #[cfg(test)]
            stress: super::stress::Stress::default(),
        }
    }

    /// Takes up a new memory limit, number of threads and vector path. A new path forgets the results.
    pub fn refit(&mut self, store: &mut Store, threads: usize, simd: Simd) {
        if simd != self.simd {
            self.forget(store);
            *self = Self { work: self.work, ..Self::new(&store.monitor, threads, simd) };
        }
        self.team = Team::useful(threads, simd);
        self.batch = batch_size(&store.monitor, &self.team);
    }

    /// Shares out even the narrowest batches, among threads that may outnumber the cores.
    #[cfg(test)]
    pub fn spread_everything(&mut self, threads: usize) {
        self.team = Team::eager(threads, self.simd);
    }

    /// The lattices that a test wants strides to take in turn.
    pub fn forced_lattices(&self) -> &'static [Lattice] {
        #[cfg(test)]
        return self.stress.lattices;
        #[cfg(not(test))]
        &[]
    }

    /// Whether a test wants even small tiles lifted, at once.
    pub fn lifts_eagerly(&self) -> bool {
        #[cfg(test)]
        return self.stress.lifts_eagerly;
        #[cfg(not(test))]
        false
    }

    /// Chooses the rule that runs. The others keep their results, until there are too many rules.
    pub fn set_rule(&mut self, store: &mut Store, rule: &Rule, scale: &Scale) -> Result<(), Halt> {
        while !self.rules.choose(rule, scale, &store.monitor)? {
            self.forget(store);
        }
        self.base = self.rules.base();
        Ok(())
    }

    /// The kernel of a binary rule.
    pub fn kernel(&self) -> &Kernel {
        &self.base.kernel
    }

    /// Forgets every result, and all that only results need.
    pub fn forget(&mut self, store: &mut Store) {
        store.forget_results();
        self.rules.vacate();
        self.spans = Spans::default();
        self.stack = Stack::new(&store.monitor);
    }

    /// Advances by `count` generations, at least one, on the unbounded plane. Ids not held by
    /// roots are stale afterwards, whether or not it succeeds. At another scale than the plain one,
    /// each 16 of the count stand for a full step of four leaves, and the rest must be less than that.
    pub fn advance(&mut self, store: &mut Store, layers: Layers, count: &BigUint, odd: bool) -> Result<Layers, Halt> {
        if self.spans.have_outgrown(store.monitor.limit() / 8) {
            self.forget(store);
        }
        let mut working_space = store.monitor.lease();
        working_space.resize(self.team.threads() * self.base.working_bytes())?;
        if !matches!(self.base.stepper, Stepper::Blocks(_)) {
            return self.advance_count(store, layers, count, odd);
        }
        let blocks = Layers::single(tree::convert(store, layers.trees[0])?);
        let [blocks, _] = self.advance_count(store, blocks, count, odd)?.trees;
        let blocks = Held::new(store, blocks);
        store.retrying(Keep::ResultsOnly, |store| tree::convert(store, blocks.tree())).map(Layers::single)
    }

    /// A count that starts at an odd generation takes that one apart, if it matters.
    fn advance_count(
        &mut self,
        store: &mut Store,
        mut layers: Layers,
        count: &BigUint,
        odd: bool,
    ) -> Result<Layers, Halt> {
        if !(odd && self.rules.rule().alternates()) {
            let span = self.spans.intern(count);
            return self.advance_span(store, layers, span, count.bits() as u32);
        }
        layers = self.advance_span(store, layers, Span::ODD, 1)?;
        if count.bits() == 1 { Ok(layers) } else { self.advance_count(store, layers, &(count - 1u32), false) }
    }

    /// Advances by a span of less than 2^`bits` generations.
    fn advance_span(&mut self, store: &mut Store, layers: Layers, span: Span, bits: u32) -> Result<Layers, Halt> {
        // Cells in the central quarter cannot leave the central half, which is the result,
        // in an eighth of the width.
        let [first, second] = layers.trees;
        let level = (first.level.max(second.level) + 2).max(bits + 3 + self.base.slowness).max(self.base.lowest);
        let ids = [tree::expand(store, first, level)?.id, tree::expand(store, second, level)?.id];
        let [first, second] =
            self.results(store, ids, layers.paired, level, span)?.map(|id| Tree { id, level: level - 1 });
        Ok(Layers { trees: [tree::trim(store, first)?, tree::trim(store, second)?], ..layers })
    }

    /// The centre of one square after a full step, which is a quarter of its side.
    pub fn result(&mut self, store: &mut Store, square: Tree) -> Result<Id, Halt> {
        Ok(self.results(store, [square.id, Id::EMPTY], false, square.level, Span::FULL)?[0])
    }

    /// The result of each layer's square.
    fn results(
        &mut self,
        store: &mut Store,
        ids: [Id; 2],
        paired: bool,
        level: u32,
        span: Span,
    ) -> Result<[Id; 2], Halt> {
        let step = span.memo_step(self.rules.number(), paired);
        let ticket = store.memos.intern(&Memo { layers: ids, step })?;
        let mut results = [0, 1].map(|layer| store.memos.get(ticket).value.result(layer));
        if !results[0].is_known() {
            self.stack.reserve(2)?;
            self.stack.push_root(ticket, level, self.base.lowest, if paired { Job::Paired } else { Job::Plain }, span);
            self.resolve_or_clear(store)?;
            results = [0, 1].map(|layer| store.memos.get(self.stack.tickets[0]).value.result(layer));
            self.stack.pop();
        }
        Ok(results)
    }

    /// As [`Self::resolve`], but however that fails, no frame and no open question is left.
    fn resolve_or_clear(&mut self, store: &mut Store) -> Result<(), Halt> {
        match catch_unwind(AssertUnwindSafe(|| self.resolve(store))) {
            Ok(outcome) => outcome.inspect_err(|_| self.stack.abandon(store)),
            Err(panic) => {
                // A host may catch it and go on. A pass was cut short, so the stack cannot be
                // trusted to name every open question.
                self.team.reset();
                self.forget(store);
                resume_unwind(panic)
            }
        }
    }

    /// Runs until only the root's frame is left, and is done: at first on this thread, and in
    /// the pool once the step proves long.
    fn resolve(&mut self, store: &mut Store) -> Result<(), Halt> {
        let long = self.work.saturating_add(self.team.long_step());
        if self.drive(store, long)? == Progress::Finished {
            return Ok(());
        }
        let pool = self.team.pool();
        let mut finish = || self.drive(store, u64::MAX).map(drop);
        let in_pool = pool.and_then(|pool| pool.run(&mut finish));
        in_pool.unwrap_or_else(finish)
    }

    /// Takes one pass after another, but none that would bring the work up to `pause_at`.
    fn drive(&mut self, store: &mut Store, pause_at: u64) -> Result<Progress, Halt> {
        while self.find_next_batch(store)? {
            let tasks = self.stack.width() as u64;
            let work = if self.stack.top().stage == Stage::Base { tasks * self.base.work() } else { tasks };
            if self.work + work >= pause_at {
                return Ok(Progress::Paused);
            }
            self.spend(store, work)?;
            self.take_pass(store, work)?;
        }
        Ok(Progress::Finished)
    }

    /// Brings a batch that is ready for a pass to the top of the stack; false if the root is done.
    #[inline]
    fn find_next_batch(&mut self, store: &mut Store) -> Result<bool, Halt> {
        if self.stack.top().stage == Stage::Done {
            if self.stack.frames.len() == 1 {
                return Ok(false);
            }
            self.stack.pop();
        }
        let claims = self.stack.open_claims();
        if claims > 0 {
            let tasks = claims.min(self.base.most_tasks(self.batch));
            if self.stack.reserve(tasks).is_err() {
                store.collect(Keep::Results, &mut self.stack)?;
                self.stack.reserve(tasks)?;
            }
            self.stack.descend(tasks);
        }
        Ok(true)
    }

    /// Counts the work of a pass, and halts if the step may not go on.
    #[inline]
    fn spend(&mut self, store: &mut Store, work: u64) -> Result<(), Halt> {
        self.work += work;
        store.monitor.check()?;
        if self.work > self.work_limit {
            return Err(Halt::Spent);
        }
        if !self.rules.is_resident() {
            self.rules.count_as_guest(store, work)?;
        }
        #[cfg(test)]
        self.stress.interfere(store, &mut self.stack)?;
        Ok(())
    }

    /// Takes the top batch through its next pass, collecting first if there is no room for it.
    #[inline]
    fn take_pass(&mut self, store: &mut Store, work: u64) -> Result<(), Halt> {
        let &Frame { level, job, stage, span, .. } = self.stack.top();
        let span = match stage {
            Stage::Split | Stage::AskNinePairs => self.spans.halves(span, level - self.base.slowness).0,
            Stage::Join | Stage::AskFourPairs => self.spans.halves(span, level - self.base.slowness).1,
            _ => span,
        };
        let bonus = ((level - self.base.lowest) * LEVEL_BONUS).min(MOST_BONUS);
        let (rule, is_resident) = (self.rules.number(), self.rules.is_resident());
        let pass =
            Pass { base: &self.base, rule, is_resident, level, job, stage, span, stamp: store.stamp(bonus as u8) };

        let tasks = self.stack.width();
        match pass.reserve(store, tasks) {
            Err(Halt::Full) => {
                store.collect(Keep::Results, &mut self.stack)?;
                pass.reserve(store, tasks)?;
            }
            other => other?,
        }
        let (batch, questions) = self.stack.resume(store);
        self.team.run(pass, store, batch, questions, work);
        if stage == Stage::Base && self.base.was_cut_short.load(Relaxed) {
            self.base.was_cut_short.store(false, Relaxed);
            // Once tiles have been learnt, the batch takes the same pass again.
            let Scale::Tiles { rule, full_step } = &self.base.scale else { return Err(Halt::Stopped) };
            return rule.upgrade().ok_or(Halt::Spent)?.learn(span.generations(*full_step));
        }

        let (next_stage, asked_job) = pass.outcome();
        self.stack.move_on(next_stage, (asked_job, span));
        Ok(())
    }
}

/// Every level of a step pins a batch and its squares, so little memory means small ones.
fn batch_size(monitor: &Monitor, team: &Team) -> usize {
    (BATCH * team.threads()).min(monitor.limit() >> 16).max(8).next_multiple_of(2)
}

impl Layers {
    pub fn single(tree: Tree) -> Self {
        Self { trees: [tree, Tree { id: Id::EMPTY, level: Tree::LOWEST }], paired: false }
    }
}
