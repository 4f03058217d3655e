//! What each command does. Each takes all of its arguments before it acts, so that a mistake
//! in one changes nothing.

pub mod analysis;
pub mod edit;
pub mod files;
pub mod help;
pub mod identify;
pub mod objects;
pub mod pictures;
pub mod query;
pub mod script;
pub mod series;
pub mod soups;
pub mod time;
pub mod watch;

use super::args::Args;
use super::language::Failure;
use super::state::Shell;
use serde_json::Value;
use std::fmt::Display;

type Outcome = Result<(), Failure>;

impl Shell {
    /// Writes the running command's result, as `plain` text or with these JSON `keys`.
    fn answer(&mut self, plain: impl Display, keys: Value) -> Outcome {
        self.output.result(self.universe.generation(), plain, keys)
    }

    /// Writes a plain result a line at a time, as it may be too large to hold.
    fn answer_lines(&mut self, lines: impl IntoIterator<Item = String>) -> Outcome {
        lines.into_iter().try_for_each(|line| {
            self.heed_stop()?;
            Ok(writeln!(self.output.stream(), "{line}")?)
        })
    }

    /// Writes a JSON result in which the null under `key` becomes a list, an item at a time.
    fn answer_list(&mut self, keys: Value, key: &str, items: impl Iterator<Item = Value>) -> Outcome {
        let object = self.output.object(self.universe.generation(), keys).to_string();
        // A quote within a string is escaped, so only the key itself can match.
        let (before, after) = object.split_once(&format!(r#""{key}":null"#)).expect("the list has its place");
        write!(self.output.stream(), r#"{before}"{key}":["#)?;
        for (index, item) in items.enumerate() {
            if let Err(stop) = self.heed_stop() {
                // It stays unclosed, so that no parser takes it for whole.
                writeln!(self.output.stream())?;
                return Err(stop);
            }
            write!(self.output.stream(), "{}{item}", if index == 0 { "" } else { "," })?;
        }
        Ok(writeln!(self.output.stream(), "]{after}")?)
    }

    /// Runs `changes` as one change to undo, or as none if it fails.
    fn transaction<T>(&mut self, changes: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        hashlife::Universe::transaction_in(self, |shell| &mut shell.universe, changes)
    }

    pub(super) fn heed_stop(&self) -> Outcome {
        if self.universe.monitor().is_stopped() { Err(hashlife::Error::Stopped.into()) } else { Ok(()) }
    }

    /// Writes a result that is only text for people.
    fn answer_text(&mut self, text: &str) -> Outcome {
        self.answer(text, serde_json::json!({ "text": text }))
    }
}
