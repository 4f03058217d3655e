//! Stepping: one stride after another, each ending at an exact generation.

use super::Universe;
use super::edit::check_bits;
use crate::bounded::Walk;
use crate::error::{Error, Fault, Halt};
use crate::step::{Layers, opposing_share};
use crate::store::Keep;
use crate::tree::{self, Held, Op};
use num_bigint::BigUint;
use num_traits::Zero;
use std::time::{Duration, Instant};

type Observer<'a> = &'a mut dyn FnMut(&mut Universe) -> Result<(), Error>;

impl Universe {
    /// Advances by exactly `generations`. If it is stopped, or runs out of memory, the universe
    /// stays at the last exact generation that it reached.
    pub fn step(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        self.goto(self.generation() + generations.into())
    }

    /// Goes to a generation: forwards as [`step`](Self::step) does, or backwards as far as the
    /// last load or edit. Going backwards changes nothing unless it arrives.
    pub fn goto(&mut self, generation: impl Into<BigUint>) -> Result<(), Error> {
        self.goto_with(generation, Duration::MAX, |_| Ok(()))
    }

    /// As [`goto`](Self::goto), calling `pause` at an exact generation about `every` so often,
    /// for instance to save a checkpoint. If `pause` fails, so does the run. Going backwards,
    /// there are no pauses.
    pub fn goto_with(
        &mut self,
        generation: impl Into<BigUint>,
        every: Duration,
        mut pause: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let target = generation.into();
        check_bits(target.bits())?;
        if target >= self.now.generation {
            return self.run_to(&target, true, every, &mut pause);
        }
        let start = match self.history.start() {
            Some(start) if start.generation <= target => start.clone(),
            start => return Err(Error::TooEarly { earliest: start.unwrap_or(&self.now).generation.clone() }),
        };
        let reached = self.exploring(|universe| {
            let generations = target - &start.generation;
            universe.replace_now(start);
            universe.advance(generations).map(|()| universe.snapshot())
        })?;
        self.commit_step(reached);
        Ok(())
    }

    /// Runs `explore`, which may advance the universe, and puts it back.
    pub(crate) fn exploring<T>(&mut self, explore: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let before = self.snapshot();
        let result = explore(self);
        self.replace_now(before);
        result
    }

    /// Advances with no entry in the history.
    pub(crate) fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        let target = self.generation() + generations.into();
        check_bits(target.bits())?;
        self.run_to(&target, false, Duration::MAX, &mut |_| Ok(()))
    }

    fn run_to(&mut self, target: &BigUint, undoable: bool, every: Duration, pause: Observer) -> Result<(), Error> {
        let began = Instant::now();
        let (mut paused, mut failures) = (began, 0);
        let mut done = BigUint::ZERO;
        let mut walk = Walk::default();
        while self.now.generation < *target {
            self.engine.set_rule(&mut self.store, &self.now.rule);
            let remaining = target - &self.now.generation;
            let planned = self.pace.stride(&done);
            let stride = (&planned).min(&remaining);
            let (level, work, started) = (self.now.tree().level, self.engine.work, Instant::now());
            let allowances = [self.pace.allowance(level), self.strategy.allowance(stride.bits())];
            self.engine.work_limit =
                allowances.into_iter().flatten().min().map_or(u64::MAX, |allowance| work + allowance);

            match self.take_stride(stride, &remaining, &mut walk) {
                Ok((cells, generations)) => {
                    check_bits(u64::from(cells.tree().level) - 2).inspect_err(|_| self.strategy.restart())?;
                    let work = self.engine.work - work;
                    if self.now.rule.is_life() && self.now.rule.grid().is_none() {
                        // A stride makes about one node for every four units of work; look at the later half.
                        let opposing = || opposing_share(&self.store, self.engine.kernel(), work as usize / 8);
                        let ahead = 1 << (remaining.bits() - generations.bits()).min(32);
                        self.strategy.completed(generations.bits(), work, ahead, opposing);
                    }
                    if generations == planned {
                        let target = (began.elapsed() / 8).max(Duration::from_secs(2)).min(every / 2);
                        self.pace.completed(planned.bits(), level, work, started.elapsed(), target);
                    }
                    if undoable && done.is_zero() {
                        self.remember();
                    }
                    self.now.cells = cells;
                    self.now.generation += &generations;
                    self.store.monitor.report_generation(&self.now.generation);
                    (done, failures) = (done + generations, 0);
                }
                Err(Fault::Halt(Halt::Spent)) if self.strategy.give_up_trial() => {}
                Err(Fault::Halt(Halt::Spent)) => self.pace.overreached(),
                Err(Fault::Halt(Halt::Full)) => {
                    (walk, failures) = (Walk::default(), failures + 1);
                    self.make_room(failures, stride)?;
                }
                Err(fault) => return Err(self.explain(fault)),
            }
            if paused.elapsed() >= every && !done.is_zero() && self.now.generation < *target {
                let before = self.snapshot();
                pause(self)?;
                if (before.tree(), &before.generation, &before.rule)
                    != (self.now.tree(), self.generation(), self.rule())
                {
                    walk = Walk::default();
                }
                paused = Instant::now();
            }
        }
        Ok(())
    }

    /// After a stride has not fitted so many times in a row, gives up the next cheapest thing.
    fn make_room(&mut self, failures: u32, stride: &BigUint) -> Result<(), Error> {
        match failures {
            // Work between the passes of a step, which cannot collect, may have been the cause.
            1 => self.free(Keep::ResultsOnly),
            _ if self.drop_undo()
                || self.strategy.give_up_pairs()
                || self.pace.shorten(stride.bits())
                || failures == 2
                || self.drop_start() =>
            {
                self.free(Keep::Nothing)
            }
            _ => Err(self.explain(Halt::Full)),
        }
    }

    /// The cells after some generations, and how many: `stride` on the plane.
    fn take_stride(
        &mut self,
        stride: &BigUint,
        remaining: &BigUint,
        walk: &mut Walk,
    ) -> Result<(Held, BigUint), Fault> {
        self.store.monitor.check()?;
        if self.now.tree().is_empty() {
            return Ok((self.now.cells.clone(), remaining.clone()));
        }
        if self.now.rule.grid().is_some() {
            return walk.stride(&mut self.store, &mut self.engine, &self.now, stride, remaining);
        }
        let paired = self.now.rule.is_life() && self.strategy.wants_pairs();
        let layers = match &self.strategy.layers {
            Some(layers) if paired => Layers { trees: layers.each_ref().map(Held::tree), paired },
            _ => Layers { paired, ..Layers::single(self.now.tree()) },
        };
        let [first, second] = self.engine.advance(&mut self.store, layers, stride, self.now.generation.bit(0))?.trees;
        if !paired {
            self.strategy.layers = None;
            return Ok((Held::new(&mut self.store, first), stride.clone()));
        }
        let layers = [first, second].map(|layer| Held::new(&mut self.store, layer));
        let merged = self
            .store
            .retrying(Keep::ResultsOnly, |store| tree::combine(store, Op::Or, layers[0].tree(), layers[1].tree()))?;
        self.strategy.layers = Some(layers);
        Ok((Held::new(&mut self.store, merged), stride.clone()))
    }
}
