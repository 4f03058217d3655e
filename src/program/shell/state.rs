//! What commands work on, and how the work of each is supervised and reported.

use super::journal::Journal;
use super::language::{Failure, Problem};
use super::memory::{Named, Share};
use super::output::Output;
use super::rules::Rules;
use crate::program::render::numbers::{brief, duration, mebibytes};
use crate::program::render::text::Style;
use crate::program::supervisor::{Cause, INTERRUPTED, Supervisor};
use hashlife::{BigInt, Checkpoint, Error, Pattern, Rule, Universe};
use std::path::PathBuf;
use std::time::Duration;

/// The exit status after wrong usage.
const WRONG_USAGE: u8 = 2;

/// What the command line decides for the whole run.
pub struct Settings {
    /// The rule of `--rule`, as it was last found.
    pub rule: Option<Rule>,
    /// That rule as it was written. `markings`, or a rule file that comes with a pattern, may give it
    /// another meaning.
    pub rule_text: Option<String>,
    pub rules: Rules,
    /// Whether results may be in colour.
    pub colour: bool,
    pub checkpoint: Option<Checkpoint>,
    /// The limit on the whole process, in bytes.
    pub memory: usize,
    pub has_prompt: bool,
}

pub struct Shell {
    pub universe: Universe,
    pub output: Output,
    pub supervisor: Supervisor,
    pub(super) settings: Settings,
    pub(super) variables: Named<BigInt>,
    pub(super) stored: Named<Pattern>,
    /// Room for the running command's text, and for the operands in its expressions.
    pub(super) text_room: Share,
    pub(super) operand_room: Share,
    /// The folder of the command file that is being run.
    pub(super) folder: Option<PathBuf>,
    /// How many command files are being run, one from another.
    pub(super) depth: usize,
    /// Whether the universe may have changed since the last status line.
    pub(super) changed: bool,
    /// The prompt starts afresh after an error, yet the rest of a bad paste is still to come.
    pub(super) paste_failed: bool,
    /// How many times the universe has been replaced by a load.
    pub loads: u64,
    /// Set by `web`, for the prompt to see.
    pub wants_page: bool,
    /// It is kept while the page is served.
    pub journal: Option<Journal>,
}

impl Shell {
    pub fn new(universe: Universe, output: Output, supervisor: Supervisor, settings: Settings) -> Self {
        Self {
            universe,
            output,
            supervisor,
            settings,
            variables: Named::new(),
            stored: Named::new(),
            text_room: Share::default(),
            operand_room: Share::default(),
            folder: None,
            depth: 0,
            changed: false,
            paste_failed: false,
            loads: 0,
            wants_page: false,
            journal: None,
        }
    }

    pub fn stored_names(&self) -> impl Iterator<Item = &str> {
        self.stored.names()
    }

    /// How the present pattern is drawn in the terminal.
    pub(super) fn style(&self) -> Style {
        Style::of(&self.universe.rule().with_marks(), self.has_colour())
    }

    pub(super) fn has_colour(&self) -> bool {
        self.settings.colour && !self.output.is_for_page
    }

    /// The folders in which `rule` seeks a rule file.
    pub fn rule_folders(&self) -> Vec<PathBuf> {
        self.settings.rules.library(None).folders
    }

    /// Runs one command's work under the timeout, then reports warnings and explains errors.
    pub fn supervised<T>(
        &mut self,
        command: &'static str,
        work: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.output.command = command;
        let result = if self.supervisor.begin() { self.using_rule(command, work) } else { Err(Error::Stopped.into()) };
        let cause = self.supervisor.end();
        (self.text_room, self.operand_room) = Default::default();
        let flushed = self.output.flush();
        for warning in self.universe.take_warnings() {
            self.output.warn(&warning.to_string());
        }
        match result {
            Ok(value) => Ok(flushed.map(|()| value)?),
            Err(Failure::Engine(error)) => {
                Err(Failure::Problem(Problem { command: Some(command), ..self.explain(&error, cause) }.into()))
            }
            Err(Failure::Problem(mut problem)) => {
                problem.command.get_or_insert(command);
                Err(Failure::Problem(problem))
            }
            Err(Failure::Quit) => Err(Failure::Quit),
        }
    }

    /// Says `what` did not fit, where the running command is not the only cause.
    pub(super) fn no_room_for(&self, what: &str, error: Error) -> Failure {
        let Error::OutOfMemory { .. } = error else { return error.into() };
        let limit = mebibytes(self.settings.memory);
        Failure::new(format!("out of memory: there is no room for {what} in the {limit} that --memory allows"))
    }

    fn explain(&self, error: &Error, cause: Option<Cause>) -> Problem {
        // Exact where that is readable: people copy it into a `goto`.
        let generation = self.universe.generation();
        let generation = if generation.bits() <= 400 { generation.to_string() } else { brief(generation) };
        let what = match (error, cause) {
            (Error::Stopped, Some(Cause::Timeout(limit))) => format!("timed out after {} (--timeout)", duration(limit)),
            (Error::Stopped, _) => "interrupted".into(),
            (Error::OutOfMemory { .. }, _) => format!(
                "out of memory: this needs more than the {} that --memory allows",
                mebibytes(self.settings.memory)
            ),
            (Error::MemoryRefused, _) => format!("out of memory: {error}"),
            _ => return Problem { message: error.to_string(), ..Problem::default() },
        };
        let interrupted = matches!(error, Error::Stopped) && !matches!(cause, Some(Cause::Timeout(_)));
        Problem {
            message: format!("{what}; the pattern is at generation {generation}"),
            interrupted,
            ..Problem::default()
        }
    }

    /// Shows a failure, and returns the exit status that it calls for.
    pub fn report(&mut self, failure: Failure) -> u8 {
        let problem = match failure {
            Failure::Quit => return 0,
            Failure::Problem(problem) => *problem,
            Failure::Engine(error) => self.explain(&error, None),
        };
        self.output.error(&problem, self.universe.generation());
        match problem.interrupted {
            true => INTERRUPTED,
            false if self.settings.rules.is_misused => WRONG_USAGE,
            false => 1,
        }
    }

    /// After a change, shows where the universe stands and how long it took to get there.
    pub fn status(&mut self, took: Duration) {
        if !std::mem::take(&mut self.changed) {
            return;
        }
        let population = self.supervised("population", |shell| Ok(shell.universe.population()?));
        let population = population.map_or("unknown".into(), |population| brief(&population));
        let size = self
            .universe
            .bounding_box()
            .map_or("empty".into(), |bounds| format!("{} x {}", brief(&bounds.width), brief(&bounds.height)));
        let rule = self.universe.rule().with_marks();
        let rule = if rule == Rule::default() { String::new() } else { format!(" | {rule}") };
        self.output.note(&format!(
            "generation {} | population {population} | {size}{rule} | {}",
            brief(self.universe.generation()),
            duration(took)
        ));
    }
}
