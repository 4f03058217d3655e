//! The store and the recursion together, and making room for work that does not fit at first.

use super::Snapshot;
use super::returns::Cycle;
use super::run::StrideState;
use crate::base::budget::Monitor;
use crate::base::error::{Error, Fault, Halt};
use crate::engine::kernel::Lattice;
use crate::engine::options::Options;
use crate::engine::step::Recursion;
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{Held, Tree};
use num_bigint::BigUint;

pub(crate) struct Engine {
    pub store: Store,
    pub recursion: Recursion,
    pub options: Options,
    /// What the last step learnt, in case the next goes on from where it ended.
    pub(super) last_step: Option<StrideState>,
    /// The last pattern whose period was found, in case it is stepped next.
    pub(super) last_cycle: Option<(Snapshot, Cycle)>,
    /// Where the last [step aside](Self::step_aside) started, and how far it has got.
    last_aside: Option<(Snapshot, StrideState)>,
}

impl Engine {
    pub fn new(options: Options) -> Self {
        let options = options.settled();
        let monitor = Monitor::new(options.memory);
        let recursion = Recursion::new(&monitor, options.threads, options.simd);
        Self { store: Store::new(monitor), recursion, options, last_step: None, last_cycle: None, last_aside: None }
    }

    /// Takes up other options, unless what it holds does not fit in their memory limit.
    pub fn configure(&mut self, options: Options) -> Result<(), Error> {
        // The room under an rlimit shrinks as this engine uses it, but the limit in force stays safe.
        let safe_memory = options.memory.min(self.options.memory);
        let mut options = options.settled();
        options.memory = options.memory.max(safe_memory);
        if self.store.monitor.memory() > options.memory {
            self.free(Keep::Nothing)?;
        }
        if !self.store.monitor.set_limit(options.memory) {
            return Err(Error::OutOfMemory { limit: options.memory });
        }
        self.recursion.refit(&mut self.store, options.threads, options.simd);
        self.forget_last_step();
        self.options = options;
        Ok(())
    }

    pub fn forget_last_step(&mut self) {
        self.last_step = None;
    }

    /// Whether the last step ended under StreamLife.
    pub fn uses_streamlife(&self) -> bool {
        self.last_step.as_ref().is_some_and(StrideState::uses_streamlife)
    }

    /// The lattice that the last step ended on.
    pub fn lattice(&self) -> Lattice {
        self.last_step.as_ref().map_or(Lattice::Plain, StrideState::lattice)
    }

    /// The period of the tiles, if the last step ended lifted.
    pub fn lifted_period(&self) -> Option<u64> {
        self.last_step.as_ref().and_then(StrideState::lifted_period)
    }

    /// What `start` is at a later generation, without disturbing the last step. Asked again for the
    /// same start, it goes on from where it got to.
    pub fn step_aside(&mut self, start: Snapshot, generation: &BigUint) -> Result<Snapshot, Error> {
        let is_on_the_way = |(from, state): &(Snapshot, StrideState)| {
            from.is_same_as(&start) && state.reached.generation <= *generation
        };
        let last = self.last_aside.take().filter(is_on_the_way);
        let mut state =
            last.map_or_else(|| StrideState::new(start.clone(), self.options.algorithm), |(_, state)| state);
        state.advance(self, generation - &state.reached.generation)?;
        Ok(self.last_aside.insert((start, state)).1.reached.clone())
    }

    /// Runs `work` on the store, freeing more and more memory for as long as it does not fit.
    /// Any tree that it starts from must be [`Held`].
    pub fn with_room<T, E: Into<Fault>>(
        &mut self,
        mut work: impl FnMut(&mut Store) -> Result<T, E>,
    ) -> Result<T, Error> {
        let mut remedies = [Keep::ResultsOnly, Keep::Nothing].into_iter();
        loop {
            match (work(&mut self.store).map_err(Into::into), remedies.next()) {
                (Err(Fault::Halt(Halt::Full)), Some(keep)) => self.free(keep)?,
                (result, _) => return result.map_err(|fault| self.store.monitor.explain(fault)),
            }
        }
    }

    /// As [`Self::with_room`], for work that makes a tree.
    pub fn build(&mut self, mut work: impl FnMut(&mut Store) -> Result<Tree, Halt>) -> Result<Held, Error> {
        self.with_room(|store| work(store).map(|tree| Held::new(store, tree)))
    }

    /// Collects whatever no pattern needs, but for what `keep` says.
    pub fn free(&mut self, keep: Keep) -> Result<(), Error> {
        if keep == Keep::Nothing {
            self.last_step = None;
            self.last_cycle = None;
            self.last_aside = None;
            self.recursion.forget(&mut self.store);
        }
        self.store.collect(keep, &mut ()).map_err(|halt| self.store.monitor.explain(halt))
    }
}
