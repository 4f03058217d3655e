//! Moving through the generations, and through the history.

use super::{Change, Revision, Universe};
use crate::base::error::Error;
use crate::engine::stride::Run;
use num_bigint::BigUint;
use std::time::Duration;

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
    pub(super) fn goto_with(
        &mut self,
        generation: impl Into<BigUint>,
        every: Duration,
        mut pause: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let target = generation.into();
        if target < self.now.generation {
            return self.go_back(&target);
        }
        let mut run = Run::to(target, every)?;
        loop {
            self.space.run(&mut run, &mut self.now, &mut self.history)?;
            if run.has_arrived(&self.now.generation) {
                return Ok(());
            }
            pause(self)?;
        }
    }

    /// Steps the last load or edit forwards to `target`.
    fn go_back(&mut self, target: &BigUint) -> Result<(), Error> {
        let start = self.history.start().unwrap_or(&self.now).clone();
        if start.generation > *target {
            return Err(Error::TooEarly { earliest: start.generation });
        }
        self.change(Change::Step, |space, _| space.step(&start, target - &start.generation))
    }

    /// Takes back the last load, edit or step. False if there is none to take back.
    pub fn undo(&mut self) -> bool {
        self.history.undo(&self.now).map(|pattern| self.arrive_at(pattern)).is_some()
    }

    /// Repeats the change that was last undone. False if there is none.
    pub fn redo(&mut self) -> bool {
        self.history.redo(&self.now).map(|pattern| self.arrive_at(pattern)).is_some()
    }

    /// Whether there is something to [undo](Self::undo), and something to [redo](Self::redo).
    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        self.history.can_travel()
    }

    /// Which point of the history the present is.
    pub fn revision(&self) -> Revision {
        self.history.revision()
    }

    /// Makes the last two changes one, for [`undo`](Self::undo).
    pub fn join_last_changes(&mut self) {
        self.history.join_last_changes();
    }

    /// Forgets what could be undone or redone, so that its memory can be used again.
    pub fn clear_history(&mut self) {
        self.history.clear();
    }

    /// Keeps only the last `depth` changes for [`undo`](Self::undo); 0 turns it off. At first,
    /// and at most, it is [`limits::UNDO_DEPTH`](crate::limits::UNDO_DEPTH).
    pub fn set_undo_depth(&mut self, depth: usize) {
        self.history.set_depth(depth);
    }

    /// Goes back to the cells, generation and rule of the last load.
    pub fn reset(&mut self) -> Result<(), Error> {
        let dropped = || Error::Invalid("the loaded pattern was dropped to free memory; load it again".into());
        let loaded = self.history.loaded().ok_or_else(dropped)?.clone();
        self.commit(Change::Edit, loaded);
        Ok(())
    }

    /// Runs `changes` as one change for [`undo`](Self::undo). If it fails, the pattern and its
    /// history are put back as they were. Transactions nest.
    pub fn transaction<T, E>(&mut self, changes: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        Self::transaction_in(self, |universe| universe, changes)
    }

    /// As [`transaction`](Self::transaction), for changes that need all of something that holds the universe.
    pub fn transaction_in<H, T, E>(
        holder: &mut H,
        universe: fn(&mut H) -> &mut Self,
        changes: impl FnOnce(&mut H) -> Result<T, E>,
    ) -> Result<T, E> {
        let before = universe(holder).snapshot();
        universe(holder).history.begin();
        let result = changes(holder);
        universe(holder).history.end(result.is_ok());
        if result.is_err() {
            universe(holder).arrive_at(before);
        }
        result
    }
}
