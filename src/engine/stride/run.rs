//! Taking one stride after another, and giving things up when one does not fit in memory.

use super::grid::GridWalk;
use super::jump::{ReturnWatch, jump};
use super::lifting::Lifting;
use super::pace::{self, Pace, StrideTimes};
use super::race::Race;
use super::strategy::Strategy;
use super::{Engine, Snapshot};
use crate::base::error::{Error, Fault, Halt};
use crate::base::limits::check_bits;
use crate::engine::kernel::Lattice;
use crate::engine::options::Algorithm;
use crate::engine::step::{Layers, Scale, opposing_share};
use crate::engine::store::Keep;
use crate::engine::tree::{self, Held, Op};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;
use std::time::{Duration, Instant};

/// However young a run is, a stride may take this long. Tests must not depend on the machine's speed.
const LEAST_STRIDE_TIME: Duration = if cfg!(test) { Duration::from_secs(3600) } else { Duration::from_secs(2) };

/// A stride in another medium ends by making a plain tree. While strides take less work than this, they
/// grow fourfold, or eightfold if they have stopped getting slower, so that there are fewer of those.
const QUICK_STRIDE_WORK: u64 = 4_000_000;

/// Earlier patterns that the caller keeps, and may be asked to give up for memory.
#[derive(Clone, Copy)]
pub(crate) enum Keepsake {
    Undo,
    Start,
}

/// Drops the keepsakes of one kind, and says whether that frees anything.
type GiveUp<'a> = &'a mut dyn FnMut(Keepsake) -> bool;

/// One step on its way.
pub(crate) struct Run {
    target: BigUint,
    /// The generations that it has taken so far.
    done: BigUint,
    began: Instant,
    /// How long it goes on before it pauses.
    pub between_pauses: Duration,
}

impl Run {
    pub fn to(target: BigUint, between_pauses: Duration) -> Result<Self, Error> {
        check_bits(target.bits())?;
        Ok(Self { target, done: BigUint::ZERO, began: Instant::now(), between_pauses })
    }

    pub fn has_begun(&self) -> bool {
        !self.done.is_zero()
    }

    pub fn has_arrived(&self, generation: &BigUint) -> bool {
        *generation >= self.target
    }

    fn stride_times(&self) -> StrideTimes {
        StrideTimes { wanted: (self.began.elapsed() / 8).max(LEAST_STRIDE_TIME), allowed: self.between_pauses / 4 }
    }
}

/// The pattern that the strides have reached, and what they have learnt about how to step it.
pub(crate) struct StrideState {
    pub reached: Snapshot,
    /// The generations that they have taken, in this step and those that led up to it.
    travelled: BigUint,
    pace: Pace,
    strategy: Strategy,
    race: Option<Box<Race>>,
    lifting: Lifting,
    grid_walk: GridWalk,
    return_watch: ReturnWatch,
}

impl StrideState {
    pub fn new(start: Snapshot, algorithm: Algorithm) -> Self {
        let (travelled, pace, lifting, grid_walk, return_watch) = Default::default();
        Self {
            reached: start,
            travelled,
            pace,
            strategy: Strategy::new(algorithm),
            race: None,
            lifting,
            grid_walk,
            return_watch,
        }
    }

    /// The state of the engine's last step if that ended at `start`, and otherwise a new one.
    pub fn resume(engine: &mut Engine, start: Snapshot) -> Self {
        let last = engine.last_step.take().filter(|last| last.reached.is_same_as(&start));
        let mut state = last.unwrap_or_else(|| Self::new(start, engine.options.algorithm));
        if let Some((_, cycle)) = engine.last_cycle.as_ref().filter(|(from, _)| from.is_same_as(&state.reached)) {
            state.return_watch = ReturnWatch::knowing(cycle.clone());
        }
        state
    }

    /// Leaves it with the engine, for the next step to [resume](Self::resume).
    pub fn suspend(self, engine: &mut Engine) {
        engine.last_step = Some(self);
    }

    pub fn uses_streamlife(&self) -> bool {
        self.strategy.is_paired()
    }

    pub fn lattice(&self) -> Lattice {
        self.race.as_ref().map_or(Lattice::Plain, |race| race.lattice())
    }

    /// The period of the tiles, if the run is lifted.
    pub fn lifted_period(&self) -> Option<u64> {
        self.lifting.period()
    }

    /// Advances by exactly so many generations.
    pub fn advance(&mut self, engine: &mut Engine, generations: impl Into<BigUint>) -> Result<(), Error> {
        let mut run = Run::to(&self.reached.generation + generations.into(), Duration::MAX)?;
        while !run.has_arrived(&self.reached.generation) {
            self.go_on(engine, &mut run, &mut |_| false)?;
        }
        Ok(())
    }

    /// Takes one more stride, or jumps over all the whole periods that remain.
    pub fn go_on(&mut self, engine: &mut Engine, run: &mut Run, give_up: GiveUp) -> Result<(), Error> {
        let mut remaining = &run.target - &self.reached.generation;
        if !run.has_begun() {
            self.pace.begin_step(LEAST_STRIDE_TIME / 4);
            let (last_race, now) = (self.race.take(), &self.reached);
            let has_race = Race::suits(engine, now, &self.travelled, &remaining);
            self.race = has_race.then(|| last_race.unwrap_or_else(|| Race::new(engine, now).into()));
        }
        if self.lifting.period().is_none() {
            let bits_ahead = remaining.bits().saturating_sub(self.travelled.bits().max(pace::FIRST_EXPONENT));
            self.return_watch.look(engine, &self.reached, bits_ahead, self.strategy.is_paired())?;
        }

        // The remainder goes first, while the pattern is where the engine has seen it.
        if let Some(cycle) = self.return_watch.cycle_at(&self.reached).cloned() {
            let (periods, remainder) = remaining.div_rem(&cycle.period.into());
            if remainder.is_zero() {
                let landed = jump(engine, &self.reached, &cycle, &periods)?;
                *self =
                    Self { return_watch: ReturnWatch::knowing(cycle), ..Self::new(landed, engine.options.algorithm) };
                run.done += remaining;
                engine.store.monitor.report_generation(&self.reached.generation);
                return Ok(());
            }
            remaining = remainder;
        }
        let lifted = self.lifting.look(engine, &self.reached, &remaining, &self.travelled);
        if let Some(origin) = lifted.map_err(|halt| engine.store.monitor.explain(halt))? {
            (self.pace, self.strategy, self.race) = (Pace::default(), Strategy::new(engine.options.algorithm), None);
            self.arrive(engine, run, origin);
            return Ok(());
        }
        self.review_lattice(engine, &remaining)?;
        let work_before = engine.recursion.work;
        let (cells, generations) = self.stride(engine, run, &remaining, give_up)?;
        let work = engine.recursion.work - work_before;
        self.return_watch.count_stride(work);
        self.lifting.count_stride(work);
        if let Some(race) = &mut self.race {
            race.count_stride(&generations, work, generations == remaining);
        }
        self.arrive(engine, run, self.reached.after(generations, cells));
        Ok(())
    }

    fn arrive(&mut self, engine: &Engine, run: &mut Run, later: Snapshot) {
        let generations = &later.generation - &self.reached.generation;
        run.done += &generations;
        self.travelled += generations;
        self.reached = later;
        engine.store.monitor.report_generation(&self.reached.generation);
    }

    /// The length of the next stride, if the step goes on for that long.
    fn plan(&mut self, run: &Run, remaining: &BigUint) -> BigUint {
        let (now, exponent) = (&self.reached.generation, self.pace.exponent());
        if let Some(runner) = self.lifting.runner(remaining) {
            runner.stride(now, exponent)
        } else if let Some(runner) = self.race.as_mut().and_then(|race| race.scaled_runner()) {
            runner.stride(now, exponent)
        } else {
            self.pace.stride(&run.done)
        }
    }

    /// Whether strides run on the plain tree itself.
    fn is_plain(&self) -> bool {
        self.lattice() == Lattice::Plain && self.lifting.period().is_none()
    }

    /// Makes attempts at a stride until one succeeds, and returns its cells and its length.
    fn stride(
        &mut self,
        engine: &mut Engine,
        run: &Run,
        remaining: &BigUint,
        give_up: GiveUp,
    ) -> Result<(Held, BigUint), Error> {
        let level = self.reached.tree().level;
        let mut misfits = 0;
        loop {
            let planned = self.plan(run, remaining);
            let stride = (&planned).min(remaining);
            let allowances = [self.pace.allowance(level), self.strategy.allowance(stride.bits())];
            let (work_before, started) = (engine.recursion.work, Instant::now());
            engine.recursion.work_limit =
                allowances.into_iter().flatten().min().map_or(u64::MAX, |most| work_before + most);

            match self.attempt(engine, stride, remaining) {
                Ok((cells, generations)) => {
                    tree::check_coordinates(&engine.store, cells.tree())?;
                    let work = engine.recursion.work - work_before;
                    self.review_algorithm(engine, &generations, remaining, work);
                    let took = started.elapsed();
                    self.pace.note_time(generations.bits(), took);
                    if generations == planned {
                        let is_level = self.pace.is_level_with_last(took);
                        self.pace.completed(planned.bits(), level, work, took, run.stride_times());
                        if !self.is_plain() && work < QUICK_STRIDE_WORK {
                            self.pace.hasten(if is_level { 2 } else { 1 });
                        }
                    }
                    return Ok((cells, generations));
                }
                Err(Fault::Halt(Halt::Spent)) if self.lifting.drop_if_failed() => self.pace = Pace::default(),
                Err(Fault::Halt(Halt::Spent)) => {
                    let was_a_trial = self.strategy.give_up_trial();
                    if !was_a_trial {
                        self.pace.overreached();
                    }
                }
                Err(Fault::Halt(Halt::Full)) => {
                    misfits += 1;
                    self.make_room(engine, misfits, stride.bits(), give_up)?;
                }
                Err(fault) => return Err(engine.store.monitor.explain(fault)),
            }
        }
    }

    /// The cells after some generations, and how many. On the plane that is `stride`.
    fn attempt(
        &mut self,
        engine: &mut Engine,
        stride: &BigUint,
        remaining: &BigUint,
    ) -> Result<(Held, BigUint), Fault> {
        let (Engine { store, recursion, .. }, now) = (engine, &self.reached);
        store.monitor.check()?;
        if now.tree().is_empty() {
            return Ok((now.cells.clone(), remaining.clone()));
        }
        if let Some(runner) = self.lifting.runner(remaining) {
            self.strategy.layers = None;
            return Ok((runner.advance(store, recursion, &now.generation, stride)?, stride.clone()));
        }
        if let Some(runner) = self.race.as_mut().and_then(|race| race.scaled_runner()) {
            return Ok((runner.advance(store, recursion, &now.generation, stride)?, stride.clone()));
        }
        recursion.set_rule(store, &now.rule, &Scale::PLAIN)?;
        if now.rule.has_grid() {
            return self.grid_walk.stride(store, recursion, now, stride, remaining);
        }
        let paired = now.rule.is_life() && self.strategy.wants_pairs();
        let layers = match &self.strategy.layers {
            Some(layers) if paired => Layers { trees: layers.each_ref().map(Held::tree), paired },
            _ => Layers { paired, ..Layers::single(now.tree()) },
        };
        let [first, second] = recursion.advance(store, layers, stride, now.generation.bit(0))?.trees;
        if !paired {
            self.strategy.layers = None;
            return Ok((Held::new(store, first), stride.clone()));
        }
        let layers = [first, second].map(|layer| Held::new(store, layer));
        let merged = store
            .retrying(Keep::ResultsOnly, |store| tree::combine(store, Op::Or, layers[0].tree(), layers[1].tree()))?;
        self.strategy.layers = Some(layers);
        Ok((Held::new(store, merged), stride.clone()))
    }

    /// Lets the other lattices run, unless StreamLife does, which knows only the plain one.
    fn review_lattice(&mut self, engine: &mut Engine, remaining: &BigUint) -> Result<(), Error> {
        if self.lifting.period().is_some() {
            self.race = None;
        }
        let has_pairs = self.reached.rule.is_life() && (self.strategy.is_paired() || self.strategy.wants_pairs());
        let Some(race) = self.race.as_mut().filter(|_| !has_pairs) else { return Ok(()) };
        match race.give_rivals_a_turn(engine, remaining) {
            Err(Halt::Full) => self.race = None,
            other => other.map_err(|halt| engine.store.monitor.explain(halt))?,
        }
        Ok(())
    }

    /// Tells the strategy how a stride went, where it has a choice.
    fn review_algorithm(&mut self, engine: &Engine, generations: &BigUint, remaining: &BigUint, work: u64) {
        if self.reached.rule.is_life() && !self.reached.rule.has_grid() && self.is_plain() {
            // A stride makes about one node for every four units of work; look at the later half.
            let opposing = || opposing_share(&engine.store, engine.recursion.kernel(), work as usize / 8);
            let strides_ahead = 1 << (remaining.bits() - generations.bits()).min(32);
            self.strategy.completed(generations.bits(), work, strides_ahead, opposing);
        }
    }

    /// After a stride of `bits` bits has not fitted so many times in a row, gives up the next cheapest thing.
    fn make_room(&mut self, engine: &mut Engine, misfits: u32, bits: u64, give_up: GiveUp) -> Result<(), Error> {
        self.grid_walk = GridWalk::default();
        self.race = None;
        self.return_watch.drop_searches();
        if misfits == 1 {
            // Work between the passes of a step, which cannot collect, may have been the cause.
            return engine.free(Keep::ResultsOnly);
        }
        // Every remedy ends by forgetting the results, so that alone is worth just one try.
        let may_forget_results = misfits == 2;
        let has_remedy = give_up(Keepsake::Undo)
            || self.strategy.give_up_pairs()
            || self.pace.shorten(bits)
            || may_forget_results
            || self.lifting.give_up()
            || give_up(Keepsake::Start);
        if has_remedy { engine.free(Keep::Nothing) } else { Err(engine.store.monitor.explain(Halt::Full)) }
    }
}
