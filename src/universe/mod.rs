//! One pattern that changes, with its history: a thin layer over a [`Space`].

mod changes;
mod checkpoint;
mod history;
mod time;

pub use checkpoint::{Checkpoint, CheckpointEvent};
pub use history::Revision;

use crate::base::budget::Monitor;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::warning::Warning;
use crate::engine::options::Options;
use crate::engine::stride::Keepsake;
use crate::rule::Rule;
use crate::space::{Keeper, Pattern, Space};
use history::{Change, History};
use num_bigint::BigUint;
use std::cell::Cell;
use std::io::{self, Write};

/// A pattern at some generation, with its undo history and the [`Space`] that it lives in.
///
/// Even questions take `&mut self`, as they may have to free memory first. Loads, edits and
/// steps can be [undone](Self::undo).
pub struct Universe {
    space: Space,
    now: Pattern,
    history: History,
}

impl Default for Universe {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl std::fmt::Debug for Universe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Universe").field("now", &self.now).field("space", &self.space).finish_non_exhaustive()
    }
}

impl Universe {
    /// An empty universe at generation 0, under Conway's rule.
    pub fn new(options: Options) -> Self {
        let mut space = Space::new(options);
        let now = space.empty(Rule::default());
        Self { history: History::new(&now, space.monitor().limit()), space, now }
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

    /// The number of live cells.
    pub fn population(&mut self) -> Result<BigUint, Error> {
        self.ask(Space::population)
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.space.bounds(&self.now)
    }

    /// The space of this universe's patterns.
    pub fn space(&mut self) -> &mut Space {
        &mut self.space
    }

    /// Runs `work` on the space and the present pattern. For as long as it runs out of memory
    /// and some of the history can give way, it is run again.
    pub fn ask<T>(&mut self, work: impl FnMut(&mut Space, &Pattern) -> Result<T, Error>) -> Result<T, Error> {
        self.ask_while(|| true, work)
    }

    /// As [`ask`](Self::ask), for work that writes to `out`. It is not run again once it has written.
    pub fn ask_for_output<T>(
        &mut self,
        mut out: impl Write,
        mut work: impl FnMut(&mut Space, &Pattern, &mut dyn Write) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let has_written = Cell::new(false);
        let mut out = Watched { out: &mut out, has_written: &has_written };
        self.ask_while(|| !has_written.get(), |space, now| work(space, now, &mut out))
    }

    /// As [`Self::ask`], for work that can be run again only while it is `repeatable`.
    fn ask_while<T>(
        &mut self,
        repeatable: impl Fn() -> bool,
        mut work: impl FnMut(&mut Space, &Pattern) -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            let result = work(&mut self.space, &self.now);
            let may_retry = result.as_ref().is_err_and(Error::is_out_of_memory) && repeatable();
            if !(may_retry && self.give_up_history()) {
                self.space.monitor().report_generation(&self.now.generation);
                return result;
            }
        }
    }

    /// Drops the cheapest part of the history that would free memory; false if none would.
    fn give_up_history(&mut self) -> bool {
        [Keepsake::Undo, Keepsake::Start].into_iter().any(|keepsake| self.history.give_up(keepsake, &self.now))
    }

    /// Makes what `work` gives the present.
    fn change(
        &mut self,
        change: Change,
        work: impl FnMut(&mut Space, &Pattern) -> Result<Pattern, Error>,
    ) -> Result<(), Error> {
        self.ask(work).map(|pattern| self.commit(change, pattern))
    }

    fn commit(&mut self, change: Change, pattern: Pattern) {
        if change != Change::Step || pattern.generation != self.now.generation {
            self.history.record(change, &self.now, &pattern);
            self.arrive_at(pattern);
        }
    }

    fn arrive_at(&mut self, pattern: Pattern) {
        self.space.monitor().report_generation(&pattern.generation);
        self.now = pattern;
    }

    /// A handle by which another thread can stop this universe's work, or watch it.
    pub fn monitor(&self) -> Monitor {
        self.space.monitor()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let mut warnings = self.history.take_warnings();
        warnings.extend(self.space.take_warnings());
        warnings
    }
}

/// Output that notes its first use.
struct Watched<'a> {
    out: &'a mut dyn Write,
    has_written: &'a Cell<bool>,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.has_written.set(true);
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
