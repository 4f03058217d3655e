//! Stepping: one stride after another, each ending at an exact generation.
//!
//! Three things shape a stride. [`Pace`] chooses its length, [`Strategy`] its algorithm, and if
//! it does not fit in memory, the [`Remedy`]s give things up until it does. Between strides,
//! a [`Lookout`] watches for a return, which makes all the rest one jump.

use super::jump::Lookout;
use super::pace::{self, Pace};
use super::strategy::Strategy;
use super::{Space, check_bits, check_coordinates};
use crate::base::error::{Error, Fault, Halt};
use crate::bounded::Walk;
use crate::engine::options::Algorithm;
use crate::engine::step::{Layers, opposing_share};
use crate::engine::store::Keep;
use crate::engine::tree::{self, Held, Op};
use crate::space::Pattern;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;
use std::time::{Duration, Instant};

/// However young a run is, a stride may take this long. Tests must not depend on the machine's speed.
const PATIENCE: Duration = if cfg!(test) { Duration::from_secs(3600) } else { Duration::from_secs(2) };

/// Whoever keeps earlier patterns while a step moves on from them.
pub(crate) trait Keeper {
    /// The run is about to leave the pattern that it started from.
    fn leaving(&mut self, _first: &Pattern) {}

    /// Drops keepsakes of one kind, for memory; false if, with `now` in use, that frees nothing.
    fn give_up(&mut self, _: Keepsake, _now: &Pattern) -> bool {
        false
    }
}

impl Keeper for () {}

/// What a [`Keeper`] may be asked to give up.
#[derive(Clone, Copy)]
pub(crate) enum Keepsake {
    Undo,
    Start,
}

/// What is tried when a stride does not fit, from the cheapest.
#[derive(Clone, Copy)]
enum Remedy {
    GiveUp(Keepsake),
    OneLayer,
    ShorterStride,
    ForgetResults,
}

/// One step on its way.
pub(crate) struct Run {
    target: BigUint,
    done: BigUint,
    began: Instant,
    /// How long it goes on before it pauses.
    between_pauses: Duration,
}

impl Run {
    pub fn to(target: BigUint, between_pauses: Duration) -> Result<Self, Error> {
        check_bits(target.bits())?;
        Ok(Self { target, done: BigUint::ZERO, began: Instant::now(), between_pauses })
    }

    pub fn has_arrived(&self, now: &Pattern) -> bool {
        now.generation >= self.target
    }

    /// How long a stride should take, so that a stop loses little, and how long it may, so that
    /// pauses come in time.
    fn stride_times(&self) -> [Duration; 2] {
        [(self.began.elapsed() / 8).max(PATIENCE), self.between_pauses / 4]
    }
}

/// Those who follow a run: the pattern that keeps up with it, and the keeper of earlier ones.
struct Following<'a> {
    now: &'a mut Pattern,
    keeper: &'a mut dyn Keeper,
}

/// What has been learnt about how to step one pattern and its descendants.
pub(super) struct Momentum {
    pub reached: Pattern,
    pace: Pace,
    strategy: Strategy,
    walk: Walk,
    lookout: Lookout,
}

impl Momentum {
    pub fn new(start: &Pattern, algorithm: Algorithm) -> Self {
        let (pace, walk, lookout) = Default::default();
        Self { reached: start.clone(), pace, strategy: Strategy::new(algorithm), walk, lookout }
    }

    pub fn is_paired(&self) -> bool {
        self.strategy.is_paired()
    }
}

impl Space {
    /// The pattern exactly `generations` later.
    pub fn step(&mut self, pattern: &Pattern, generations: impl Into<BigUint>) -> Result<Pattern, Error> {
        self.check_owner(pattern)?;
        let mut run = Run::to(&pattern.generation + generations.into(), Duration::MAX)?;
        let mut now = pattern.clone();
        self.run(&mut run, &mut now, &mut ()).map(|()| now)
    }

    /// Advances `now` until the run arrives or a pause is due. If it fails, `now` is at the last
    /// exact generation reached.
    pub(crate) fn run(&mut self, run: &mut Run, now: &mut Pattern, keeper: &mut dyn Keeper) -> Result<(), Error> {
        self.store.monitor.check().map_err(|halt| self.explain(halt))?;
        self.store.monitor.report_generation(&now.generation);
        let stepped = if now.has_walls() { &self.with_marks(now)? } else { &*now };
        let mut momentum = self.momentum_from(stepped);
        let outcome = self.run_on(run, &mut momentum, &mut Following { now, keeper });
        self.momentum = outcome.is_ok().then_some(momentum);
        outcome
    }

    /// Advances a line of its own, beside any other step.
    pub(super) fn advance(&mut self, line: &mut Momentum, generations: impl Into<BigUint>) -> Result<(), Error> {
        let mut run = Run::to(&line.reached.generation + generations.into(), Duration::MAX)?;
        let now = &mut line.reached.clone();
        self.run_on(&mut run, line, &mut Following { now, keeper: &mut () })
    }

    fn run_on(&mut self, run: &mut Run, momentum: &mut Momentum, following: &mut Following) -> Result<(), Error> {
        let resumed = Instant::now();
        while !run.has_arrived(&momentum.reached) {
            let next = self.next_pattern(run, momentum, following.keeper)?;
            let seen = match following.now.has_walls() {
                true => self.fold_marks(next.clone(), &following.now.rule)?,
                false => next.clone(),
            };
            if run.done.is_zero() {
                following.keeper.leaving(following.now);
            }
            run.done += &next.generation - &momentum.reached.generation;
            self.store.monitor.report_generation(&next.generation);
            *following.now = seen;
            momentum.reached = next;
            if resumed.elapsed() >= run.between_pauses {
                break;
            }
        }
        Ok(())
    }

    fn momentum_from(&mut self, now: &Pattern) -> Momentum {
        let is_now = |pattern: &Pattern| pattern == now && pattern.generation == now.generation;
        let last = self.momentum.take().filter(|last| is_now(&last.reached));
        let mut momentum = last.unwrap_or_else(|| Momentum::new(now, self.options.algorithm));
        // An equal pattern may have other comments and marks.
        momentum.reached.clone_from(now);
        if let Some((_, cycle)) = self.last_cycle.as_ref().filter(|(pattern, _)| is_now(pattern)) {
            momentum.lookout = Lookout::knowing(Some(cycle.clone()));
        }
        momentum
    }

    /// The pattern after one more stride, or after a jump over all the whole periods that remain.
    fn next_pattern(&mut self, run: &Run, momentum: &mut Momentum, keeper: &mut dyn Keeper) -> Result<Pattern, Error> {
        let mut remaining = &run.target - &momentum.reached.generation;
        let bits_ahead = remaining.bits().saturating_sub(run.done.bits().max(pace::FIRST));
        let is_paired = momentum.is_paired();
        momentum.lookout.look(self, &momentum.reached, bits_ahead, is_paired)?;

        // The remainder goes first, while the pattern is where the engine has seen it.
        if let Some(cycle) = momentum.lookout.cycle_at(&momentum.reached).cloned() {
            let (periods, remainder) = remaining.div_rem(&cycle.period.into());
            if remainder.is_zero() {
                let landed = self.jump(&momentum.reached, &cycle, &periods)?;
                *momentum = Momentum {
                    lookout: Lookout::knowing(Some(cycle)),
                    ..Momentum::new(&landed, self.options.algorithm)
                };
                return Ok(landed);
            }
            remaining = remainder;
        }
        let work = self.engine.work;
        let (cells, generations) = self.next_stride(run, remaining, momentum, keeper)?;
        momentum.lookout.count_stride(self.engine.work - work);
        Ok(momentum.reached.grown_into(cells, &momentum.reached.generation + generations))
    }

    /// Makes attempts at a stride until one succeeds, and returns its cells and its length.
    fn next_stride(
        &mut self,
        run: &Run,
        remaining: BigUint,
        momentum: &mut Momentum,
        keeper: &mut dyn Keeper,
    ) -> Result<(Held, BigUint), Error> {
        let level = momentum.reached.tree().level;
        let mut misfits = 0;
        loop {
            let planned = momentum.pace.stride(&run.done);
            let stride = (&planned).min(&remaining);
            let allowances = [momentum.pace.allowance(level), momentum.strategy.allowance(stride.bits())];
            let (work_before, started) = (self.engine.work, Instant::now());
            self.engine.work_limit = allowances.into_iter().flatten().min().map_or(u64::MAX, |most| work_before + most);

            match self.attempt(momentum, stride, &remaining) {
                Ok((cells, generations)) => {
                    check_coordinates(&self.store, cells.tree())?;
                    let work = self.engine.work - work_before;
                    self.review_algorithm(momentum, &generations, &remaining, work);
                    if generations == planned {
                        momentum.pace.completed(planned.bits(), level, work, started.elapsed(), run.stride_times());
                    }
                    return Ok((cells, generations));
                }
                Err(Fault::Halt(Halt::Spent)) => {
                    let was_a_trial = momentum.strategy.give_up_trial();
                    if !was_a_trial {
                        momentum.pace.overreached();
                    }
                }
                Err(Fault::Halt(Halt::Full)) => {
                    misfits += 1;
                    self.make_room(misfits, stride.bits(), momentum, keeper)?;
                }
                Err(fault) => return Err(self.explain(fault)),
            }
        }
    }

    /// Tells the strategy how a stride went, where it has a choice.
    fn review_algorithm(&self, momentum: &mut Momentum, generations: &BigUint, remaining: &BigUint, work: u64) {
        let rule = &momentum.reached.rule;
        if rule.is_life() && rule.grid().is_none() {
            // A stride makes about one node for every four units of work; look at the later half.
            let opposing = || opposing_share(&self.store, self.engine.kernel(), work as usize / 8);
            let strides_ahead = 1 << (remaining.bits() - generations.bits()).min(32);
            momentum.strategy.completed(generations.bits(), work, strides_ahead, opposing);
        }
    }

    /// After a stride of `bits` bits has not fitted so many times in a row, gives up the next
    /// cheapest thing.
    fn make_room(
        &mut self,
        misfits: u32,
        bits: u64,
        momentum: &mut Momentum,
        keeper: &mut dyn Keeper,
    ) -> Result<(), Error> {
        use Remedy::{ForgetResults, GiveUp, OneLayer, ShorterStride};
        momentum.walk = Walk::default();
        momentum.lookout.drop_search();
        if misfits == 1 {
            // Work between the passes of a step, which cannot collect, may have been the cause.
            return self.free(Keep::ResultsOnly);
        }
        for remedy in [GiveUp(Keepsake::Undo), OneLayer, ShorterStride, ForgetResults, GiveUp(Keepsake::Start)] {
            let helps = match remedy {
                GiveUp(keepsake) => keeper.give_up(keepsake, &momentum.reached),
                OneLayer => momentum.strategy.give_up_pairs(),
                ShorterStride => momentum.pace.shorten(bits),
                // Every remedy ends with this, so alone it is worth just one try.
                ForgetResults => misfits == 2,
            };
            if helps {
                return self.free(Keep::Nothing);
            }
        }
        Err(self.explain(Halt::Full))
    }

    /// The cells after some generations, and how many: `stride` on the plane.
    fn attempt(
        &mut self,
        momentum: &mut Momentum,
        stride: &BigUint,
        remaining: &BigUint,
    ) -> Result<(Held, BigUint), Fault> {
        let Self { store, engine, .. } = self;
        let Momentum { reached: now, strategy, walk, .. } = momentum;
        store.monitor.check()?;
        if now.is_empty() {
            return Ok((now.cells.clone(), remaining.clone()));
        }
        engine.set_rule(store, &now.rule)?;
        if now.rule.grid().is_some() {
            return walk.stride(store, engine, now, stride, remaining);
        }
        let paired = now.rule.is_life() && strategy.wants_pairs();
        let layers = match &strategy.layers {
            Some(layers) if paired => Layers { trees: layers.each_ref().map(Held::tree), paired },
            _ => Layers { paired, ..Layers::single(now.tree()) },
        };
        let [first, second] = engine.advance(store, layers, stride, now.generation.bit(0))?.trees;
        if !paired {
            strategy.layers = None;
            return Ok((Held::new(store, first), stride.clone()));
        }
        let layers = [first, second].map(|layer| Held::new(store, layer));
        let merged = store
            .retrying(Keep::ResultsOnly, |store| tree::combine(store, Op::Or, layers[0].tree(), layers[1].tree()))?;
        strategy.layers = Some(layers);
        Ok((Held::new(store, merged), stride.clone()))
    }
}
