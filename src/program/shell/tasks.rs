//! Long commands, which keep their progress in the checkpoint if there is one.

use super::language::Failure;
use super::output::Output;
use super::state::Shell;
use hashlife::{BigUint, Checkpoint, CheckpointEvent, Error, Universe};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A checkpoint that tells `output` of what happens to it.
pub fn checkpoint(path: PathBuf, every: Duration, mut output: Output) -> Checkpoint {
    let name = path.display().to_string();
    Checkpoint::new(path, every, move |event| match event {
        CheckpointEvent::ResumedAt(generation) => {
            output.note(&format!("resuming from {name} at generation {generation}"))
        }
        CheckpointEvent::ResumedAfter(soups) => output.note(&format!("resuming from {name} after {soups} soups")),
        CheckpointEvent::NotWritten(error) => output.warn(&format!("cannot write the checkpoint {name}: {error}")),
    })
}

impl Shell {
    /// Runs `work`, which advances the universe in the way that `text` says. It is given the
    /// generation at which the task began, which is earlier than the present if it is being resumed.
    pub(super) fn task<T>(
        &mut self,
        text: &str,
        work: impl FnOnce(&mut Self, BigUint) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let from = self.checkpointed(|checkpoint, universe| checkpoint.begin(universe, text))?;
        let from = from.unwrap_or_else(|| self.universe.generation().clone());
        let outcome = work(self, from);
        self.end_task(outcome)
    }

    /// Writes the checkpoint, even after a stop.
    pub(super) fn end_task<T>(&mut self, outcome: Result<T, Failure>) -> Result<T, Failure> {
        let (supervisor, is_finished) = (self.supervisor.clone(), outcome.is_ok());
        let written =
            self.checkpointed(|checkpoint, universe| supervisor.shielded(|| checkpoint.end(universe, is_finished)));
        match (outcome, written) {
            (Ok(value), written) => written.map(|_| value),
            (Err(failure), Err(Failure::Problem(problem))) => {
                self.output.warn(&problem.message);
                Err(failure)
            }
            (Err(failure), Err(Failure::Engine(error))) => {
                self.output.warn(&format!("cannot write the checkpoint: {error}"));
                Err(failure)
            }
            (Err(failure), _) => Err(failure),
        }
    }

    /// Within a task, goes forwards to a generation.
    pub(super) fn advance_to(&mut self, target: &BigUint) -> Result<(), Failure> {
        match self.checkpointed(|checkpoint, universe| checkpoint.goto(universe, target))? {
            Some(()) => Ok(()),
            None => Ok(self.universe.goto(target.clone())?),
        }
    }

    /// As [`Self::task`], for work that can only be started again from the beginning.
    pub(super) fn task_in_one_piece<T>(
        &mut self,
        text: &str,
        work: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.task(text, |shell, _| {
            let value = work(shell)?;
            shell
                .checkpointed(|checkpoint, universe| {
                    checkpoint.note_present(universe);
                    Ok(())
                })
                .map(|_| value)
        })
    }

    /// Counts a load, and tells the checkpoint which file the universe now comes from.
    pub(super) fn note_load(&mut self, file: Option<&Path>) {
        self.loads += 1;
        self.settings.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.note_load(file));
    }

    /// Runs `work` if there is a checkpoint.
    pub(super) fn checkpointed<T>(
        &mut self,
        work: impl FnOnce(&mut Checkpoint, &mut Universe) -> Result<T, Error>,
    ) -> Result<Option<T>, Failure> {
        let Some(checkpoint) = &mut self.settings.checkpoint else { return Ok(None) };
        work(checkpoint, &mut self.universe).map(Some).map_err(|error| {
            let verb = match error {
                Error::Io(_) => "write",
                Error::Checkpoint(_) | Error::Read(_) => "use",
                _ => return error.into(),
            };
            Failure::during(&format!("{verb} the checkpoint {}", checkpoint.path().display()), error)
        })
    }
}
