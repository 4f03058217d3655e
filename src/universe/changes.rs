//! Making the patterns of a [`Space`] the present: by a load, an edit or a step.

use super::{Change, Universe};
use crate::base::error::Error;
use crate::engine::stride::Keepsake;
use crate::format::ReadOptions;
use crate::rule::Rule;
use crate::space::{Keeper, Pattern, Space};
use std::io::Read;

impl Universe {
    /// [Reads](Space::read) a pattern, leaving the universe as it is.
    pub fn read(&mut self, input: impl Read, options: &ReadOptions) -> Result<Pattern, Error> {
        // There is no second attempt, so history that is in the way goes first.
        if self.space.uses_more_than_one_in(2) {
            self.space.prepare_for_stream()?;
            if self.space.uses_more_than_one_in(3) {
                self.history.give_up(Keepsake::Undo, &self.now);
            }
        }
        self.space.read(input, options)
    }

    /// Makes a pattern the present, and what [`reset`](Self::reset) returns to.
    pub fn load(&mut self, pattern: &Pattern) -> Result<(), Error> {
        self.change(Change::Load, |space, _| space.fitted(pattern.clone()))
    }

    /// [Reads](Self::read) a pattern under its own rule, and [loads](Self::load) it.
    pub fn load_from(&mut self, input: impl Read) -> Result<(), Error> {
        let pattern = self.read(input, &ReadOptions::default())?;
        self.load(&pattern)
    }

    /// Loads an empty universe at generation 0.
    pub fn load_empty(&mut self, rule: Rule) {
        let empty = self.space.empty(rule);
        self.commit(Change::Load, empty);
    }

    /// Makes what `work` gives the present. It is run as by [`ask`](Self::ask).
    ///
    /// ```
    /// let mut universe = hashlife::Universe::default();
    /// universe.edit(|space, now| space.set_state(now, 5, 5, 1))?;
    /// assert!(universe.undo());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn edit(&mut self, mut work: impl FnMut(&mut Space, &Pattern) -> Result<Pattern, Error>) -> Result<(), Error> {
        self.change(Change::Edit, |space, now| work(space, now).and_then(|edited| space.fitted(edited)))
    }

    /// As [`edit`](Self::edit), for work that only steps the present, as [`Space::stabilize`] does.
    /// It passes on whatever else the work gives.
    pub fn advance<T>(
        &mut self,
        work: impl FnMut(&mut Space, &Pattern) -> Result<(Pattern, T), Error>,
    ) -> Result<T, Error> {
        let (reached, outcome) = self.ask(work)?;
        self.space.check_owner(&reached)?;
        self.commit(Change::Step, reached);
        Ok(outcome)
    }
}
