//! The public face of the engine.

mod edit;
mod files;
mod history;
mod pace;
mod pattern;
mod query;
mod run;
mod strategy;

pub use edit::PasteMode;
pub use files::ReadOptions;
pub use pattern::Pattern;
pub use query::Stats;

use crate::error::{Error, Fault, Halt};
use crate::monitor::Monitor;
use crate::options::Options;
use crate::rule::Rule;
use crate::step::Engine;
use crate::store::{Keep, Store};
use crate::tree::{Held, Tree};
use crate::warning::Warning;
use history::History;
use num_bigint::BigUint;
use pace::Pace;
use strategy::Strategy;

/// A pattern at some generation, with its undo history and all that is remembered about its
/// future.
///
/// Even questions take `&mut self`, as they may have to free memory first. Loads, edits and
/// steps can be [undone](Self::undo).
pub struct Universe {
    pub(crate) store: Store,
    pub(crate) engine: Engine,
    pub(crate) now: Pattern,
    history: History,
    pace: Pace,
    strategy: Strategy,
    options: Options,
    warnings: Vec<Warning>,
}

impl Default for Universe {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl std::fmt::Debug for Universe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Universe").field("now", &self.now).field("options", &self.options).finish_non_exhaustive()
    }
}

impl Universe {
    /// An empty universe at generation 0, under Conway's rule.
    pub fn new(options: Options) -> Self {
        let options = options.settled();
        let monitor = Monitor::new(options.memory);
        let mut store = Store::new(monitor.clone());
        let now = Pattern::new(&mut store, Tree::EMPTY, Rule::default());
        Self {
            engine: Engine::new(&monitor, options.threads, options.simd),
            history: History::new(&now),
            pace: Pace::default(),
            strategy: Strategy::new(options.algorithm),
            warnings: Vec::new(),
            store,
            now,
            options,
        }
    }

    /// The generation of the cells.
    pub fn generation(&self) -> &BigUint {
        &self.now.generation
    }

    /// The rule that the cells follow.
    pub fn rule(&self) -> &Rule {
        &self.now.rule
    }

    /// The pattern as it is now. Keeping it costs nothing until the universe moves on.
    pub fn snapshot(&self) -> Pattern {
        self.now.clone()
    }

    /// A handle by which another thread can stop this universe's work, or watch it.
    pub fn monitor(&self) -> Monitor {
        self.store.monitor.clone()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Runs `work` on the store and the present tree, freeing more and more memory for as long
    /// as it does not fit. Any other tree that it uses must be [`Held`].
    pub(crate) fn with_room<T, E: Into<Fault>>(
        &mut self,
        mut work: impl FnMut(&mut Store, Tree) -> Result<T, E>,
    ) -> Result<T, Error> {
        for attempt in 0.. {
            match work(&mut self.store, self.now.tree()).map_err(Into::into) {
                Err(Fault::Halt(Halt::Full)) if attempt < 2 || self.drop_undo() || self.drop_start() => {
                    self.free(if attempt == 0 { Keep::ResultsOnly } else { Keep::Nothing })?;
                }
                result => return result.map_err(|fault| self.explain(fault)),
            }
        }
        unreachable!("there is only so much to drop")
    }

    /// As [`Self::with_room`], for work that makes a tree.
    pub(crate) fn build(
        &mut self,
        mut work: impl FnMut(&mut Store, Tree) -> Result<Tree, Halt>,
    ) -> Result<Held, Error> {
        self.with_room(|store, now| work(store, now).map(|tree| Held::new(store, tree)))
    }

    fn free(&mut self, keep: Keep) -> Result<(), Error> {
        if keep == Keep::Nothing {
            self.engine.forget(&mut self.store);
        }
        self.store.collect(keep, &mut ()).map_err(|halt| self.explain(halt))
    }

    pub(crate) fn explain(&self, fault: impl Into<Fault>) -> Error {
        self.store.monitor.explain(fault)
    }
}
