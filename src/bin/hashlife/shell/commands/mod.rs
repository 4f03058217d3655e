//! What each command does. Each takes all of its arguments before it acts, so that a mistake
//! in one changes nothing.

pub mod analysis;
pub mod edit;
pub mod files;
pub mod help;
pub mod pictures;
pub mod query;
pub mod script;
pub mod series;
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

    /// Writes a result that is only text for people.
    fn answer_text(&mut self, text: &str) -> Outcome {
        self.answer(text, serde_json::json!({ "text": text }))
    }
}
