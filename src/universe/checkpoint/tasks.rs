//! The long operations, each with the progress that it keeps and goes on from.

use super::record::{Record, SearchRecord, StabilizingRecord};
use super::{Checkpoint, CheckpointEvent, Progress, refusal};
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::objects::analysis::{Settling, Stabilizing, settle_further, to_stabilize};
use crate::objects::search::{Haul, search_awhile};
use crate::space::{Pattern, ReadOptions, Space};
use crate::universe::{Change, Universe};
use base64::prelude::{BASE64_STANDARD, Engine};
use num_bigint::BigUint;

impl Progress {
    fn at(pattern: Pattern) -> Self {
        Self { pattern, stabilizing: None, search: None }
    }
}

impl Checkpoint {
    /// As [`Universe::goto`]. It starts from the file's generation if that is on its way.
    pub fn goto(&mut self, universe: &mut Universe, target: &BigUint) -> Result<(), Error> {
        if self.relative().is_some_and(|saved| saved.generation <= *target) {
            self.take_up(universe)?;
        }
        // The pattern of an earlier note would only take up memory while the run moves on.
        self.unsaved = None;
        let ran = universe.goto_with(target.clone(), self.every, |universe| {
            self.note(&mut universe.space, Progress::at(universe.now.clone())).map(|()| self.unsaved = None)
        });
        self.note_present(universe);
        ran.and_then(|()| self.write_if_due(&mut universe.space))
    }

    /// Takes the universe to the file's generation, if this very task had got that far. It is for a
    /// task that checks something on its way, and so cannot skip to just any later generation.
    pub fn resume(&mut self, universe: &mut Universe) -> Result<(), Error> {
        if self.own_record().is_some() { self.take_up(universe) } else { Ok(()) }
    }

    /// Takes note that the task has advanced the universe by other means.
    pub fn note_present(&mut self, universe: &Universe) {
        self.unsaved = Some(Progress::at(universe.snapshot()));
    }

    /// As [`Space::stabilize`].
    pub fn stabilize(&mut self, universe: &mut Universe, limit: &BigUint) -> Result<bool, Error> {
        let is_answer = |saved: &Record| {
            saved.generation <= &saved.task.from + limit
                && saved.stabilizing.as_ref().is_some_and(|run| run.has_settled)
        };
        if self.own_record().is_some_and(is_answer) {
            return self.take_up(universe).map(|()| true);
        }
        let (mut run, start) = universe.ask(|space, now| self.stabilizing(space, now, limit))?;
        let progress = |run: &Stabilizing, pattern: &Pattern, has_settled| Progress {
            stabilizing: Some(StabilizingRecord { start: start.clone(), looks: run.looks.clone(), has_settled }),
            ..Progress::at(pattern.clone())
        };
        let Settling { pattern, proof } = loop {
            let outcome = universe.ask(|space, _| settle_further(space, &mut run, self.every));
            self.unsaved = Some(progress(&run, &run.now, false));
            match outcome? {
                Some(settling) => break settling,
                None => self.write_if_due(&mut universe.space)?,
            }
        };
        self.unsaved = Some(progress(&run, &pattern, proof.is_some()));
        // The answer may lie before a checkpoint that was loaded, and is then no step from it.
        let change = if pattern.generation < universe.now.generation { Change::Edit } else { Change::Step };
        universe.commit(change, pattern);
        Ok(proof.is_some())
    }

    /// The run that `stabilize` takes up or starts, and its start as a record keeps it.
    fn stabilizing(
        &mut self,
        space: &mut Space,
        now: &Pattern,
        limit: &BigUint,
    ) -> Result<(Stabilizing, String), Error> {
        let now = to_stabilize(space, now)?;
        let saved = self.own_record().filter(|saved| saved.generation <= &saved.task.from + limit);
        let Some(StabilizingRecord { start: packed, looks, .. }) = saved.and_then(|saved| saved.stabilizing.clone())
        else {
            let packed = BASE64_STANDARD.encode(space.pack(&now)?);
            return Ok((Stabilizing::new(now, limit.clone()), packed));
        };
        let bytes = BASE64_STANDARD.decode(&packed).map_err(|_| refusal("its record of the run is damaged"))?;
        let start =
            space.read_bytes(&bytes, &ReadOptions { rule: Some(now.rule.clone()), ..ReadOptions::default() })?;
        let reached = self.read_to_go_on(space, &now)?;
        Ok((Stabilizing::resumed(start, reached, looks, limit.clone()), packed))
    }

    /// As [`Space::reach`].
    pub fn reach(&mut self, universe: &mut Universe, rect: &Rect, limit: &BigUint) -> Result<bool, Error> {
        let last = &self.task.from + limit;
        let start = match self.own_record().filter(|saved| saved.generation <= last) {
            Some(_) => universe.ask(|space, now| self.read_to_go_on(space, now))?,
            None => universe.snapshot(),
        };
        let mut run = universe.space.start_reaching(&start, rect, last)?;
        loop {
            let outcome = universe.ask(|space, _| space.reach_further(&mut run, self.every))?;
            let reached = universe.ask(|space, _| space.reached(&run))?;
            self.note(&mut universe.space, Progress::at(reached.clone()))?;
            if let Some(has_arrived) = outcome {
                universe.commit(Change::Step, reached);
                return Ok(has_arrived);
            }
        }
    }

    /// Begins a search, in place of [`begin`](Self::begin). An empty haul takes the totals that the
    /// file has for it, if they are of at most `count` soups; and if `any_seed` will do, their seed.
    pub fn begin_search(
        &mut self,
        universe: &mut Universe,
        haul: &mut Haul,
        count: u64,
        any_seed: bool,
    ) -> Result<(), Error> {
        let wanted = SearchRecord::new(haul, any_seed.then_some(self.task.number + 1));
        let seed = if any_seed { "" } else { haul.seed() };
        self.begin_task(universe, &format!("search {count} {} seed {seed}", wanted.soups), Some(&wanted))?;
        let saved = self.saved.iter().flat_map(|saved| &saved.searches).find(|search| search.serves(&wanted));
        let mut is_worth_keeping = true;
        if let Some(SearchRecord { seed, totals, .. }) = saved {
            let earlier = Haul::new(haul.rule().clone(), haul.symmetry(), seed, 0).with_record(totals)?;
            is_worth_keeping = earlier.soups() <= count;
            if is_worth_keeping {
                (self.tell)(CheckpointEvent::ResumedAfter(earlier.soups()));
                *haul = earlier;
            }
        }
        // The totals are kept beside a pattern, which must not be an earlier one than the file has.
        let pattern = match self.relative().filter(|saved| saved.generation > *universe.generation()) {
            Some(_) => universe.ask(|space, now| self.read(space, now))?,
            None => universe.snapshot(),
        };
        let search = Some(SearchRecord::new(haul, wanted.unseeded_task));
        self.unsaved = is_worth_keeping.then_some(Progress { search, ..Progress::at(pattern) });
        Ok(())
    }

    /// Searches until the haul has `count` soups.
    pub fn search(&mut self, universe: &mut Universe, haul: &mut Haul, count: u64) -> Result<(), Error> {
        loop {
            let searched = universe.ask(|space, _| search_awhile(space, haul, count - haul.soups(), self.every));
            if let Some(search) = self.unsaved.as_mut().and_then(|progress| progress.search.as_mut()) {
                search.totals = haul.record();
            }
            if searched.is_err() || haul.soups() == count {
                return searched;
            }
            self.write_if_due(&mut universe.space)?;
        }
    }

    /// The file's record, if an earlier attempt at the running task wrote it.
    fn own_record(&self) -> Option<&Record> {
        let is_same_task = |saved: &&Record| (&saved.task.text, &saved.task.from) == (&self.task.text, &self.task.from);
        self.relative().filter(|saved| !self.is_caught_up && is_same_task(saved))
    }

    /// Takes the universe to the file's generation, if an earlier process left a later one there.
    fn take_up(&mut self, universe: &mut Universe) -> Result<(), Error> {
        if !self.is_caught_up && self.relative().is_some_and(|saved| saved.generation > *universe.generation()) {
            universe.change(Change::Step, |space, now| self.read_to_go_on(space, now))?;
        }
        Ok(())
    }

    fn read_to_go_on(&mut self, space: &mut Space, now: &Pattern) -> Result<Pattern, Error> {
        let pattern = self.read(space, now)?;
        (self.tell)(CheckpointEvent::ResumedAt(pattern.generation.clone()));
        Ok(pattern)
    }
}
