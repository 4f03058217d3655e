//! A file that keeps a long run's progress, so that the same run can go on after it has died.
//!
//! A *run* is a series of *tasks*: the commands that advance the universe or search. The file holds
//! the pattern that the latest task has reached, and a [`Record`] of that task. Two rules keep it safe:
//!
//! - A file is written only by the run that it belongs to, or by one that steps the same pattern.
//! - It never goes back. A run that is started again does not write until it has caught up.

mod record;
mod tasks;

use super::Universe;
use crate::base::atomic::check_writable;
use crate::base::budget::Monitor;
use crate::base::error::Error;
use crate::format::{self, CheckpointFile};
use crate::space::{Pattern, ReadOptions, Space};
use num_bigint::BigUint;
use record::{Record, SearchRecord, StabilizingRecord, Task, identity};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// A macrocell file in which a run keeps its progress. Each long operation is a task: call
/// [`begin`](Self::begin), then the operation here in place of the universe's own, and then
/// [`end`](Self::end), whether or not it succeeded.
///
/// A task goes on from the file if that holds its own earlier progress. Any other file that is in
/// the way is refused.
pub struct Checkpoint {
    path: PathBuf,
    every: Duration,
    tell: Box<dyn FnMut(CheckpointEvent)>,
    last_write: Instant,
    /// What the file holds, and its stamp when that was so.
    saved: Option<Record>,
    stamp: Option<Stamp>,
    /// Whether the file has nothing in it that this run has yet to reach.
    is_caught_up: bool,
    /// Whether the last pattern loaded came from the file.
    was_loaded: bool,
    /// The identity of the pattern that the file held at first, and that of its origin.
    first_held: Option<(String, String)>,
    run: Option<(String, String)>,
    task: Task,
    unsaved: Option<Progress>,
}

/// What a user should hear of at once, while the task goes on.
#[derive(Debug)]
#[non_exhaustive]
pub enum CheckpointEvent {
    /// The task goes on from this generation.
    ResumedAt(BigUint),
    /// The search goes on after so many soups.
    ResumedAfter(u64),
    /// The file could not be written. The next attempt may succeed.
    NotWritten(Error),
}

/// What the running task has reached.
struct Progress {
    pattern: Pattern,
    stabilizing: Option<StabilizingRecord>,
    search: Option<SearchRecord>,
}

/// A file's length, and when it was written.
type Stamp = (u64, Option<SystemTime>);

impl Checkpoint {
    /// One at `path`, gzipped if that ends in `.gz`, which a task writes about `every` so often.
    pub fn new(path: PathBuf, every: Duration, tell: impl FnMut(CheckpointEvent) + 'static) -> Self {
        Self {
            path,
            every,
            tell: Box::new(tell),
            last_write: Instant::now(),
            saved: None,
            stamp: None,
            is_caught_up: true,
            was_loaded: false,
            first_held: None,
            run: None,
            task: Task::default(),
            unsaved: None,
        }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes the file that the universe was loaded from, or that it came from none. A macrocell
    /// file that was loaded may be replaced by its own future.
    pub fn note_load(&mut self, file: Option<&Path>) {
        let (loaded, own) = (file.and_then(|file| file.canonicalize().ok()), self.path.canonicalize().ok());
        self.was_loaded = loaded.is_some() && loaded == own;
    }

    /// Begins a task that advances the universe, whose `text` says all that it does. It fails if
    /// the file cannot be written, or belongs to something else.
    ///
    /// It returns the generation at which the task began. That is the present one, unless the
    /// universe was loaded from what this very task left unfinished.
    pub fn begin(&mut self, universe: &mut Universe, text: &str) -> Result<BigUint, Error> {
        self.begin_task(universe, text, None)?;
        let saved = self.saved.as_ref().filter(|saved| !self.is_caught_up && !saved.is_finished);
        if let Some(Record { task, generation, .. }) = saved
            && (task.number, &task.text, &task.origin) == (self.task.number, &self.task.text, &self.task.origin)
            && generation == universe.generation()
        {
            self.task.from = task.from.clone();
        }
        Ok(self.task.from.clone())
    }

    /// Ends the task, and writes what it has reached. No stop may be in force.
    pub fn end(&mut self, universe: &mut Universe, is_finished: bool) -> Result<(), Error> {
        let written = universe.ask(|space, _| self.write(space, is_finished));
        self.unsaved = None;
        let is_saved_task =
            |saved: &Record| (saved.task.number, &saved.task.text) == (self.task.number, &self.task.text);
        self.is_caught_up |=
            is_finished && self.saved.as_ref().is_some_and(|saved| self.is_run_of(saved) && is_saved_task(saved));
        written
    }

    fn begin_task(&mut self, universe: &mut Universe, text: &str, search: Option<&SearchRecord>) -> Result<(), Error> {
        check_writable(&self.path)?;
        self.examine_file(&universe.monitor())?;
        let start = universe.history.start().unwrap_or(&universe.now).clone();
        let mut origin = universe.ask(|space, _| identity(space, &start))?;
        if let Some((_, earlier_origin)) = self.first_held.as_ref().filter(|(held, _)| *held == origin) {
            origin = earlier_origin.clone();
        }
        let run = self.run.clone().unwrap_or_else(|| (origin.clone(), text.into()));
        let task =
            Task { number: self.task.number + 1, text: text.into(), origin, from: universe.generation().clone() };
        if let Some(saved) = self.saved.as_ref().filter(|_| !self.is_caught_up && !self.was_loaded) {
            let is_earlier_task = saved.run == run && task.number < saved.task.number;
            let goes_on_from_it = match search {
                Some(wanted) => saved.searches.iter().any(|search| search.serves(wanted)),
                None => saved.task.origin == task.origin && (saved.searches.is_empty() || saved.run == run),
            };
            if !is_earlier_task && !goes_on_from_it {
                return Err(refusal("it belongs to another run; load it to go on from it, or choose another name"));
            }
        }
        (self.run, self.task, self.last_write) = (Some(run), task, Instant::now());
        Ok(())
    }

    /// Finds out what the file holds, unless it is as it was left.
    fn examine_file(&mut self, monitor: &Monitor) -> Result<(), Error> {
        let stamp = self.stamp_now();
        if stamp.is_none() {
            (self.saved, self.is_caught_up) = (None, true);
        } else if stamp != self.stamp {
            self.saved = match format::examine_checkpoint(File::open(&self.path)?, monitor)
                .map_err(|fault| monitor.explain(fault))?
            {
                CheckpointFile::Recorded(record) => {
                    Some(serde_json::from_str(&record).map_err(|_| refusal("its record of the run is damaged"))?)
                }
                CheckpointFile::Macrocell if self.was_loaded => None,
                CheckpointFile::Macrocell => {
                    return Err(refusal("it holds another pattern; load it to go on from it, or choose another name"));
                }
                CheckpointFile::Other => return Err(refusal("it is another kind of file; choose another name")),
            };
            self.first_held = self.saved.as_ref().map(|saved| (saved.pattern.clone(), saved.task.origin.clone()));
            self.is_caught_up = self.saved.is_none();
        }
        self.stamp = stamp;
        Ok(())
    }

    /// `None` if there is nothing to lose: no file, an empty one, or a device.
    fn stamp_now(&self) -> Option<Stamp> {
        let file = fs::metadata(&self.path).ok().filter(|file| file.is_file() && file.len() > 0)?;
        Some((file.len(), file.modified().ok()))
    }

    fn is_run_of(&self, saved: &Record) -> bool {
        self.run.as_ref() == Some(&saved.run)
    }

    /// The file's record, if its pattern has the same origin as the running task's.
    fn relative(&self) -> Option<&Record> {
        self.saved.as_ref().filter(|saved| saved.task.origin == self.task.origin)
    }

    /// The file's pattern, in the rule and with the comments of `now`.
    fn read(&self, space: &mut Space, now: &Pattern) -> Result<Pattern, Error> {
        let options = ReadOptions { rule: Some(now.rule.clone()), ..ReadOptions::default() };
        let pattern = space.read(File::open(&self.path)?, &options)?;
        if Some(identity(space, &pattern)?) != self.saved.as_ref().map(|saved| saved.pattern.clone()) {
            return Err(refusal("its cells have been changed since it was written"));
        }
        Ok(Pattern { comments: now.comments.clone(), ..pattern })
    }

    /// Takes note of the task's progress, and writes it if that is due.
    fn note(&mut self, space: &mut Space, progress: Progress) -> Result<(), Error> {
        self.unsaved = Some(progress);
        self.write_if_due(space)
    }

    fn write_if_due(&mut self, space: &mut Space) -> Result<(), Error> {
        if self.last_write.elapsed() < self.every {
            return Ok(());
        }
        match self.write(space, false) {
            // A full disk must not end a run of days.
            Err(error) if matches!(error, Error::Io(_)) || error.is_out_of_memory() => {
                (self.tell)(CheckpointEvent::NotWritten(error));
            }
            written => written?,
        }
        self.last_write = Instant::now();
        Ok(())
    }

    /// Writes the progress that was noted last, unless the file holds more.
    fn write(&mut self, space: &mut Space, is_finished: bool) -> Result<(), Error> {
        let Some(progress) = self.unsaved.as_ref().filter(|progress| !self.is_behind(progress)) else { return Ok(()) };
        if self.stamp_now().is_some_and(|stamp| Some(stamp) != self.stamp) {
            return Err(refusal("something else has written it meanwhile"));
        }
        let mut searches = self.saved.as_ref().map(|saved| saved.searches.clone()).unwrap_or_default();
        if let Some(latest) = &progress.search {
            searches.retain(|search| !search.serves(latest));
            searches.push(latest.clone());
        }
        let record = Record {
            run: self.run.clone().unwrap_or_default(),
            task: self.task.clone(),
            is_finished,
            pattern: identity(space, &progress.pattern)?,
            generation: progress.pattern.generation.clone(),
            stabilizing: progress.stabilizing.clone(),
            searches,
        };
        let text = serde_json::to_string(&record).map_err(std::io::Error::from)?;
        space.save_checkpoint(&progress.pattern, &self.path, &text)?;
        (self.saved, self.stamp, self.is_caught_up) = (Some(record), self.stamp_now(), true);
        Ok(())
    }

    fn is_behind(&self, progress: &Progress) -> bool {
        let has_later_task = |saved: &Record| self.is_run_of(saved) && saved.task.number > self.task.number;
        let is_catching_up = !self.is_caught_up && self.saved.as_ref().is_some_and(has_later_task);
        let is_earlier = self.relative().is_some_and(|saved| progress.pattern.generation < saved.generation);
        is_earlier
            || (is_catching_up && self.relative().is_none_or(|saved| progress.pattern.generation == saved.generation))
    }
}

fn refusal(cause: &str) -> Error {
    Error::Checkpoint(cause.into())
}
